// Package inbox holds the calls that wait for a person. docs/inbox.md describes it.
package inbox

import (
	"cmp"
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
	// MaxItems is for one session and day. It keeps a runaway agent from filling the disk, and no other run out.
	MaxItems = 500
	// ItemLasts is as long as a session can be resumed.
	ItemLasts = state.KeepFor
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
	// Time is when it was first tried, and Count how often. Latest is set once it has been tried again.
	Time   time.Time `json:"time"`
	Latest time.Time `json:"latest,omitzero"`
	Count  int       `json:"count"`

	// Run is the last that tried it, and Earlier are the others.
	Run
	Earlier []Run `json:"earlier,omitempty"`

	Agent     string   `json:"agent,omitempty"`
	AgentType string   `json:"agent_type,omitempty"`
	Cwd       string   `json:"cwd,omitempty"`
	Tool      string   `json:"tool"`
	Summary   string   `json:"summary"`
	Rules     []string `json:"rules"`
	Reason    string   `json:"reason"`
	Remedies  []string `json:"remedies,omitempty"`
	// MayLast means that the remedies cover no more than the call, so that a person may add them at one key.
	MayLast bool `json:"may_last,omitempty"`
	// Stakes are those of a Call. An earlier release did not note them.
	Stakes *Stakes `json:"stakes,omitempty"`
	// Origin says what the agent had been exposed to.
	Origin []string `json:"origin,omitempty"`
	Marks  []string `json:"marks,omitempty"`

	// Input is the call, and Diff what it would change, for an item that is no Write.
	Input string `json:"input,omitempty"`
	Diff  string `json:"diff,omitempty"`
	Proposal
}

// A Run is a session of an agent.
type Run struct {
	Host    string `json:"host,omitempty"`
	Session string `json:"session,omitempty"`
	Project string `json:"project,omitempty"`
}

// Runs lists all that have tried an item.
func (item Item) Runs() []Run { return append(slices.Clone(item.Earlier), item.Run) }

// IsFrom reports whether a session has tried an item.
func (item Item) IsFrom(session string) bool {
	return slices.ContainsFunc(item.Runs(), func(run Run) bool { return run.Session == session })
}

func (item Item) lastTried() time.Time { return cmp.Or(item.Latest, item.Time) }

// Expires is when an item stops waiting.
func (item Item) Expires() time.Time { return item.lastTried().Add(ItemLasts) }

// Digest is the SHA-256 of some texts, which cannot run into each other.
func Digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// An Inbox is the folder of one user's items, a file for each.
type Inbox struct {
	store state.Folder
	now   time.Time
}

// In returns the inbox of a state folder.
func In(store state.Folder) Inbox { return Inbox{store, time.Now()} }

// At returns the inbox as it is at some time, by which items and approvals expire.
func (b Inbox) At(now time.Time) Inbox { return Inbox{b.store, now} }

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

// Add queues an item, and returns it as it then waits. The same call is counted again,
// and a proposal for a file that has one is added to that.
func (b Inbox) Add(item Item) (Item, error) {
	lock, err := b.lock()
	if err != nil {
		return item, err
	}
	defer lock.Close()
	item.Version, item.ID, item.Count = formatVersion, IDOf(item.Key), 1
	if item.Kind == Write {
		item = b.withPending(item)
	} else if earlier, err := b.Get(item.ID); err == nil && earlier.Expires().After(b.now) {
		item = item.following(earlier)
	}
	if item.Count == 1 && b.isFullFor(item.Session) {
		return item, fmt.Errorf("this session has queued %d items within a day", MaxItems)
	}
	if grant, _ := b.grant(item.ID); grant.Stakes != nil && grant.IsFrom(item.Session) {
		_ = b.store.Forget(nameOf(item.ID, grantedEnding)) // one that stays is outgrown all the same
	}
	return item, b.write(item, waitingEnding)
}

// following puts an item in the place of an earlier one.
func (item Item) following(earlier Item) Item {
	item.ID, item.Key, item.Count = earlier.ID, earlier.Key, earlier.Count+1
	item.Time, item.Latest = earlier.Time, item.Time
	item.Earlier = slices.DeleteFunc(earlier.Runs(), func(run Run) bool { return run == item.Run })
	return item
}

func (b Inbox) isFullFor(session string) bool {
	if len(b.IDs()) < MaxItems {
		return false
	}
	items, _ := b.List() // one that cannot be read keeps none out
	isOld := func(item Item) bool { return item.Session != session || b.now.Sub(item.Time) > 24*time.Hour }
	return len(slices.DeleteFunc(items, isOld)) >= MaxItems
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

// IDs lists the items that are stored, be they readable, damaged or expired.
func (b Inbox) IDs() []string { return b.idsWith(waitingEnding) }

func (b Inbox) idsWith(ending string) (ids []string) {
	for _, entry := range b.store.List(state.Inbox) {
		if id, ok := strings.CutSuffix(entry.Name(), ending); ok && len(id) == idLength {
			ids = append(ids, id)
		}
	}
	return ids
}

// Count is the number of items that wait, readable or not.
func (b Inbox) Count() int { return len(slices.DeleteFunc(b.IDs(), b.hasExpired)) }

func (b Inbox) hasExpired(id string) bool {
	item, err := b.Get(id)
	return err == nil && !item.Expires().After(b.now)
}

// List returns the items that wait, the oldest first, and an error for those that cannot be read.
func (b Inbox) List() (items []Item, err error) {
	for _, id := range b.IDs() {
		if item, fault := b.Get(id); fault != nil {
			err = errors.Join(err, fault)
		} else if item.Expires().After(b.now) {
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return a.Time.Compare(b.Time) })
	return items, err
}

// Get returns an item that waits.
func (b Inbox) Get(id string) (Item, error) { return b.read(id, waitingEnding) }

// Complete returns the id that starts with prefix.
func (b Inbox) Complete(prefix string) (string, error) {
	ids := slices.DeleteFunc(b.IDs(), func(id string) bool {
		return prefix == "" || !strings.HasPrefix(id, strings.ToLower(prefix)) || b.hasExpired(id)
	})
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

// Prune removes the items that have expired, and the approvals that are spent or have lapsed. One that stays counts for nothing.
func (b Inbox) Prune() {
	b.store.Prune(state.Inbox, b.now.Add(-looseGrantLasts), func(name state.Name) bool {
		return strings.HasSuffix(name.Base(), usedEnding) || strings.HasSuffix(name.Base(), grantedEnding)
	})
	if !slices.ContainsFunc(b.IDs(), b.hasExpired) {
		return
	}
	if lock, err := b.lock(); err == nil {
		defer lock.Close()
		for _, id := range b.IDs() {
			if b.hasExpired(id) {
				_ = b.Reject(id) // it is tried again next time
			}
		}
	}
}
