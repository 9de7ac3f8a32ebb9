package inbox

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/world"
)

const (
	grantedEnding = ".granted"
	usedEnding    = ".used"
	// GrantLasts is how long an approved call may wait for the agent to make it again.
	GrantLasts = 24 * time.Hour
	// looseGrantLasts is for an approval that an earlier release stored, which holds for any session and stakes.
	looseGrantLasts = 7 * 24 * time.Hour
)

// Stakes are what a person is shown of a call beside its words. An approval covers these, and no others.
type Stakes struct {
	// Reach is a digest of the paths, hosts and targets that the call touches.
	Reach string `json:"reach,omitempty"`
	// Sources name the commits and the files that it works from, each with its version.
	Sources []string `json:"sources,omitempty"`
	Files   Files    `json:"files,omitzero"`
}

// cover reports whether a call has no other stakes. It may destroy fewer files.
func (s Stakes) cover(now Stakes) bool {
	isNew := func(version string) bool { return !slices.Contains(s.Files.Versions, version) }
	return (s.Reach == "" || s.Reach == now.Reach) && slices.Equal(s.Sources, now.Sources) && !slices.ContainsFunc(now.Files.Versions, isNew)
}

// Files are those whose only copy a call would destroy.
type Files struct {
	// Versions are digests of each one's name and content.
	Versions []string `json:"versions"`
	// Names has the first few.
	Names []string `json:"names"`
	Count int      `json:"count"`
	Bytes int64    `json:"bytes"`
	// Unsaved counts those of which no copy can be made first.
	Unsaved int `json:"unsaved,omitempty"`
}

// Approvable says why an item cannot be approved, if it cannot.
func (item Item) Approvable() error {
	_, err := item.ifApproved()
	return err
}

// ifApproved has a landing only for a Write.
func (item Item) ifApproved() (Landing, error) {
	switch item.Kind {
	case Write:
		return item.Landing()
	case Call:
		return Landing{}, nil
	default:
		return Landing{}, errors.New("it was denied as attack-shaped, and cannot be approved; if you want that text, write it yourself")
	}
}

// ErrChanged means that a decision was about something else than there is now.
var ErrChanged = errors.New("it has changed while you were reading it")

// Approve carries out the very item that a person has been shown. For a Write, shown is what it would make of the file.
func (b Inbox) Approve(item Item, shown Landing) error {
	return b.settle(item, func() error {
		if item.Kind == Call {
			item.Time, item.Count, item.Stakes = b.now, 0, cmp.Or(item.Stakes, &Stakes{})
			return b.write(item, grantedEnding)
		}
		if landing, err := item.ifApproved(); err != nil || landing != shown {
			return cmp.Or(err, ErrChanged)
		}
		return disk.Replace(item.Path, []byte(shown.After), 0o644)
	})
}

// Dismiss drops the very item that a person has been shown.
func (b Inbox) Dismiss(item Item) error { return b.settle(item, func() error { return nil }) }

// settle does something with an item and drops it, unless an agent has added to it since it was read.
func (b Inbox) settle(item Item, do func() error) error {
	lock, err := b.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	switch stored, err := b.Get(item.ID); {
	case err != nil:
		return errors.New("it is no longer waiting")
	case stored.Content != item.Content || stored.Before != item.Before:
		return ErrChanged
	}
	if err := do(); err != nil {
		return err
	}
	return b.Reject(item.ID)
}

// A Claim is a call that a person may have approved.
type Claim struct {
	// Session is empty in a dry run that belongs to none.
	Key, Session string
	Rules        []string
	Stakes       Stakes
}

// A Standing says whether an approval covers a call.
type Standing uint8

// The standings.
const (
	NotApproved Standing = iota
	Outgrown             // the call was approved, but with other stakes
	Approved
)

// Standing looks for an approval, and does not spend it.
func (b Inbox) Standing(call Claim) Standing {
	grant, ok := b.grant(IDOf(call.Key))
	isNew := func(rule string) bool { return !slices.Contains(grant.Rules, rule) }
	switch shown := grant.Stakes; {
	case !ok || grant.Key != call.Key:
		return NotApproved
	case shown != nil && !grant.IsFrom(call.Session) && (call.Session != "" || b.store.Writable()):
		return NotApproved
	case slices.ContainsFunc(call.Rules, isNew), shown != nil && !shown.cover(call.Stakes):
		return Outgrown
	}
	return Approved
}

func (b Inbox) grant(id string) (grant Item, holds bool) {
	grant, err := b.read(id, grantedEnding)
	age := b.now.Sub(grant.Time)
	return grant, err == nil && (age < GrantLasts || grant.Stakes == nil && age < looseGrantLasts)
}

// Use spends an approval, and reports whether there was one. twin names the call, if the host asks about it more than once.
func (b Inbox) Use(call Claim, twin string) bool {
	used := nameOf(Digest(call.Key, twin)[:2*idLength], usedEnding)
	if twin != "" && (world.Real{}).Lstat(b.store.Path(used)) != world.Absent {
		return true
	}
	// Of several hooks at once, only one can rename it.
	return b.Standing(call) == Approved && b.store.Rename(nameOf(IDOf(call.Key), grantedEnding), used) == nil
}

// ApprovedFor lists the calls that a session may now make again.
func (b Inbox) ApprovedFor(session string) (grants []Item) {
	for _, id := range b.idsWith(grantedEnding) {
		if grant, holds := b.grant(id); holds && grant.IsFrom(session) {
			grants = append(grants, grant)
		}
	}
	return grants
}
