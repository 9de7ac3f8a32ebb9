package inbox

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/world"
)

const (
	grantedEnding = ".granted"
	usedEnding    = ".used"
	// GrantLasts is how long an approved call may wait for the agent to make it again.
	GrantLasts = 7 * 24 * time.Hour
)

// DiffOf shows a change in the unified form, without its header.
func DiffOf(before, after string) string {
	_, hunks, _ := strings.Cut(string(diff.Diff("before", []byte(before), "after", []byte(after))), "+++ after\n")
	return hunks
}

// Current returns what the file of a Write holds now, and an error if that is not what the agent saw.
func (item Item) Current() (string, error) {
	data, err := disk.ReadFile(item.Path, 4*MaxContent)
	switch {
	case err != nil && !disk.IsAbsent(err):
		return "", err
	case world.Resolve(world.Real{}, item.Path) != item.Path:
		return string(data), fmt.Errorf("%s leads somewhere else than it did", item.Path)
	case Digest(string(data)) != item.Before && string(data) != item.Content: // an approval may have been cut short after its write
		return string(data), fmt.Errorf("%s has changed since this was proposed", item.Path)
	}
	return string(data), nil
}

// Approvable says why an item cannot be approved, if it cannot.
func (item Item) Approvable() (err error) {
	switch item.Kind {
	case Write:
		_, err = item.Current()
	case Call:
	default:
		err = errors.New("it was denied as attack-shaped, and cannot be approved; if you want that text, write it yourself")
	}
	return err
}

// Approve carries out the very item that a person has been shown.
func (b Inbox) Approve(item Item, now time.Time) error {
	lock, err := b.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	if _, err := b.Get(item.ID); err != nil {
		return errors.New("it is no longer waiting")
	}
	if err := item.Approvable(); err != nil {
		return err
	}
	if item.Kind == Write {
		err = disk.Replace(item.Path, []byte(item.Content), 0o644)
	} else {
		item.Time, item.Count = now, 0
		err = b.write(item, grantedEnding)
	}
	if err != nil {
		return err
	}
	return b.Reject(item.ID)
}

// Granted reports whether a person has approved the call with this key, knowing of each of these rules.
func (b Inbox) Granted(key string, rules []string, now time.Time) bool {
	item, err := b.read(IDOf(key), grantedEnding)
	return err == nil && item.Key == key && now.Sub(item.Time) < GrantLasts &&
		!slices.ContainsFunc(rules, func(rule string) bool { return !slices.Contains(item.Rules, rule) })
}

// Use spends a grant, and reports whether there was one. twin names the call, if the host asks about it more than once.
func (b Inbox) Use(key string, rules []string, twin string, now time.Time) bool {
	used := nameOf(Digest(key, twin)[:2*idLength], usedEnding)
	if twin != "" && (world.Real{}).Lstat(b.store.Path(used)) != world.Absent {
		return true
	}
	// Of several sessions at once, only one can rename it.
	return b.Granted(key, rules, now) && b.store.Rename(nameOf(IDOf(key), grantedEnding), used) == nil
}

// Prune removes the grants that are spent or have lapsed. One that stays grants nothing.
func (b Inbox) Prune(now time.Time) {
	b.store.Prune(state.Inbox, now.Add(-GrantLasts), func(name state.Name) bool {
		return strings.HasSuffix(name.Base(), usedEnding) || strings.HasSuffix(name.Base(), grantedEnding)
	})
}
