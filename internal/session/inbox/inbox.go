// Package inbox holds the calls that wait for a person. docs/inbox.md describes it.
package inbox

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

const (
	formatVersion = 1
	// MaxItems keeps a runaway agent from filling the disk, and the reviewer's day.
	MaxItems = 500
	// MaxContent is the most that a person can be asked to read.
	MaxContent = 1 << 20
	idLength   = 12

	waitingEnding = ".json"
)

// A Kind says what approving an item does.
type Kind string

// The kinds.
const (
	Write   Kind = "write"   // the content is written
	Call    Kind = "call"    // the same call is let through once
	Refused Kind = "refused" // nothing: it was denied, and is here to be seen
)

// An Item is one thing that waits. All its texts have been masked.
type Item struct {
	Version int    `json:"v"`
	ID      string `json:"id"`
	Kind    Kind   `json:"kind"`
	// Key is the digest of all that makes the call this one.
	Key string `json:"key"`
	// Time is when it was first tried, and Count how often.
	Time  time.Time `json:"time"`
	Count int       `json:"count"`

	Host      string   `json:"host,omitempty"`
	Session   string   `json:"session,omitempty"`
	Agent     string   `json:"agent,omitempty"`
	AgentType string   `json:"agent_type,omitempty"`
	Project   string   `json:"project,omitempty"`
	Cwd       string   `json:"cwd,omitempty"`
	Tool      string   `json:"tool"`
	Summary   string   `json:"summary"`
	Rules     []string `json:"rules"`
	Reason    string   `json:"reason"`
	Remedies  []string `json:"remedies,omitempty"`
	// Origin says what the agent had been exposed to.
	Origin []string `json:"origin,omitempty"`
	Marks  []string `json:"marks,omitempty"`

	// Input is the call, and Diff what it would change, for an item that is no Write.
	Input string `json:"input,omitempty"`
	Diff  string `json:"diff,omitempty"`
	// Path gets Content, if what it holds still has the digest Before.
	Path    string `json:"path,omitempty"`
	Before  string `json:"before,omitempty"`
	Content string `json:"content,omitempty"`
}

// Digest is the SHA-256 of some texts, which cannot run into each other.
func Digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// An Inbox is the folder of one user's items, a file for each.
type Inbox struct{ store state.Folder }

// In returns the inbox of a state folder.
func In(store state.Folder) Inbox { return Inbox{store} }

// Check returns why nothing could be queued. An inbox that has not been made yet is sound.
func (b Inbox) Check() error {
	folder := b.store.Path(state.Inbox)
	info, err := os.Stat(folder)
	switch {
	case err == nil && !info.IsDir():
		return fmt.Errorf("no call can be queued: %s is not a folder", folder)
	case err != nil && (!disk.IsAbsent(err) || disk.IsLink(folder)):
		return fmt.Errorf("no call can be queued: %w", err)
	}
	return nil
}

func nameOf(id, ending string) state.Name { return state.Inbox.File(id + ending) }

func (b Inbox) lock() (*disk.File, error) { return b.store.Lock(state.Inbox.File("lock")) }

// IDOf is the id of the item with a key.
func IDOf(key string) string { return key[:idLength] }

// Add queues an item, or counts it again if it is already waiting.
func (b Inbox) Add(item Item) error {
	lock, err := b.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	item.Version, item.ID, item.Count = formatVersion, IDOf(item.Key), 1
	if earlier, err := b.read(item.ID, waitingEnding); err == nil {
		item = earlier // which a person may be reading right now
		item.Count++
	} else if b.Count() >= MaxItems {
		return fmt.Errorf("the inbox is full, with %d items", MaxItems)
	}
	return b.write(item, waitingEnding)
}

func (b Inbox) write(item Item, ending string) error {
	if _, err := b.read(item.ID, ending); errors.Is(err, disk.ErrNewer) {
		return err
	}
	data, err := json.Marshal(item)
	if err != nil {
		return err
	}
	return b.store.Replace(nameOf(item.ID, ending), append(data, '\n'))
}

func (b Inbox) read(id, ending string) (Item, error) {
	var item Item
	path := b.store.Path(nameOf(id, ending))
	data, err := disk.ReadVersioned(path, 32*MaxContent, formatVersion)
	if err != nil {
		return item, err
	}
	if err := json.Unmarshal(data, &item); err != nil || item.ID != id {
		return item, fmt.Errorf("%s is damaged; drop it with: agent-guard inbox reject %s", path, id)
	}
	return item, nil
}

// IDs lists the items that wait, readable or not.
func (b Inbox) IDs() []string {
	var ids []string
	for _, entry := range b.store.List(state.Inbox) {
		if id, ok := strings.CutSuffix(entry.Name(), waitingEnding); ok && len(id) == idLength {
			ids = append(ids, id)
		}
	}
	return ids
}

// Count is the number of items that wait.
func (b Inbox) Count() int { return len(b.IDs()) }

// List returns the items, the oldest first, and an error for those that cannot be read.
func (b Inbox) List() (items []Item, err error) {
	for _, id := range b.IDs() {
		if item, fault := b.Get(id); fault == nil {
			items = append(items, item)
		} else {
			err = errors.Join(err, fault)
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return a.Time.Compare(b.Time) })
	return items, err
}

// Get returns an item that waits.
func (b Inbox) Get(id string) (Item, error) { return b.read(id, waitingEnding) }

// Complete returns the id that starts with prefix.
func (b Inbox) Complete(prefix string) (string, error) {
	ids := slices.DeleteFunc(b.IDs(), func(id string) bool { return prefix == "" || !strings.HasPrefix(id, strings.ToLower(prefix)) })
	switch len(ids) {
	case 0:
		return "", fmt.Errorf("no item %q waits in the inbox", prefix)
	case 1:
		return ids[0], nil
	}
	return "", fmt.Errorf("%q is the start of %d ids; give more of it", prefix, len(ids))
}

// Reject drops an item.
func (b Inbox) Reject(id string) error { return b.store.Remove(nameOf(id, waitingEnding)) }
