package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"agent-guard/internal/session/memory"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/merge"
)

// A Proposal is what all the queued writes of one file would make of it.
type Proposal struct {
	Path string `json:"path,omitempty"`
	// Before is the digest of what the file held then. Base is that text, unless it has a secret or an earlier release left it out.
	Before  string `json:"before,omitempty"`
	Base    string `json:"base,omitempty"`
	Content string `json:"content,omitempty"`
	// Rewrites means that the latest write gave all of the file, and was no edit or addition.
	Rewrites bool `json:"rewrites,omitempty"`
	// Replaced has the lines that earlier writes proposed, and later ones took the place of.
	Replaced []string `json:"replaced,omitempty"`
	// BuildsOn is the pending text, if a new proposal was made against that and not against the file.
	BuildsOn string `json:"-"`
}

// CanHold reports whether a file's text may be stored in an item, and would come back the same.
func CanHold(text string, mask func(string) string) bool {
	return len(text) <= MaxContent && utf8.ValidString(text) && mask(text) == text
}

// Pending returns what a file would hold if its latest proposal were approved, or nothing.
func (b Inbox) Pending(file string) string {
	waiting, _ := b.List() // one that cannot be read is left alone
	for _, item := range slices.Backward(waiting) {
		if item.Kind == Write && item.Path == file {
			landing, _ := item.Landing()
			return landing.After
		}
	}
	return ""
}

// Gather makes one item of the writes to a file that an earlier release queued apart, each without the text that it started from.
func (b Inbox) Gather(mask func(string) string) error {
	lacksBase := func(item Item) bool { return item.Kind == Write && item.Base == "" }
	if waiting, _ := b.List(); !slices.ContainsFunc(waiting, lacksBase) {
		return nil
	}
	lock, err := b.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	waiting, _ := b.List() // one that cannot be read is left alone
	var gathered []Item
	for _, item := range slices.DeleteFunc(waiting, func(item Item) bool { return !lacksBase(item) }) {
		landing, err := item.Landing()
		if err != nil || Digest(landing.Current) != item.Before || !CanHold(landing.Current, mask) {
			continue
		}
		item.Base, item.Rewrites = landing.Current, item.Rewrites || item.Tool == "Write"
		joined := onTopOf(gathered, item)
		if err := b.write(joined, waitingEnding); err != nil {
			return err
		}
		gathered = append(slices.DeleteFunc(gathered, func(other Item) bool { return other.ID == joined.ID }), joined)
		if joined.ID != item.ID {
			_ = b.Reject(item.ID) // one that stays is merged again, to no effect
		}
	}
	return nil
}

// maxReplaced bounds Replaced. The oldest lines go first.
const maxReplaced = 200

// withPending adds a Write to the latest that waits for its file. If the two cannot be one, it gets an id of its own.
func (b Inbox) withPending(item Item) Item {
	waiting, _ := b.List() // one that cannot be read is left alone
	item = onTopOf(waiting, item)
	for item.Count == 1 && slices.ContainsFunc(waiting, func(other Item) bool { return other.ID == item.ID }) {
		item.Key = Digest(item.Key)
		item.ID = IDOf(item.Key)
	}
	return item
}

// onTopOf returns a Write as one with the latest of some items that it can be added to, or else as it is.
func onTopOf(items []Item, item Item) Item {
	for _, earlier := range slices.Backward(items) {
		if earlier.Kind != Write || earlier.Path != item.Path {
			continue
		}
		isNewVersion := item.Rewrites && earlier.Rewrites && item.Session == earlier.Session && item.Agent == earlier.Agent
		if both, ok := earlier.then(item.Proposal, isNewVersion); ok {
			item = item.following(earlier)
			item.Proposal, item.Marks, item.Origin = both, union(earlier.Marks, item.Marks), union(earlier.Origin, item.Origin)
			break
		}
	}
	return item
}

func union(first, second []string) []string {
	return append(first, slices.DeleteFunc(slices.Clone(second), func(text string) bool { return slices.Contains(first, text) })...)
}

// then returns the proposal that has a later one on top, though that was made against the file on disk.
// isNewVersion means that the later is the same agent's new version of the whole file.
func (p Proposal) then(later Proposal, isNewVersion bool) (both Proposal, ok bool) {
	both = later
	both.Replaced = p.Replaced
	if p.Before == later.Before && p.Content == later.Content {
		return both, true
	}
	pending, err := p.onto(later.Base)
	if Digest(later.Base) != later.Before || err != nil || pending.Conflicts > 0 {
		return p, false
	}
	var replaced string
	both.Content = mergeLines(cmp.Or(later.BuildsOn, later.Base), pending.After, later.Content, func(c merge.Conflict) string {
		if joined, ok := join(c); ok && (!isNewVersion || c.Base == "" && !rewords(c.Theirs, c.Ours)) {
			return joined
		}
		replaced += c.Ours
		return c.Theirs
	})
	if breaks(p.Path, later.Content, both.Content) {
		return p, false
	}
	both.Replaced = linesOnlyIn(strings.Join(p.Replaced, "\n")+"\n"+replaced, later.Base+"\n"+both.Content)
	both.Replaced = both.Replaced[max(0, len(both.Replaced)-maxReplaced):]
	return both, len(both.Content) <= MaxContent
}

// A Landing is what approving a Write would make of its file.
type Landing struct {
	Current, After string
	// Merged means that the file has changed since the proposal, and After has those changes too.
	Merged bool
	// Conflicts counts the places where After has both versions, between markers.
	Conflicts int
}

// Landing looks at the file as it is now.
func (p Proposal) Landing() (Landing, error) {
	data, err := disk.ReadFile(p.Path, 4*MaxContent)
	switch {
	case err != nil && !disk.IsAbsent(err):
		return Landing{}, err
	case world.Resolve(world.Real{}, p.Path) != p.Path:
		return Landing{}, fmt.Errorf("%s leads somewhere else than it did", p.Path)
	}
	return p.onto(string(data))
}

// onto applies the proposal to what the file holds at another time.
func (p Proposal) onto(current string) (Landing, error) {
	landing := Landing{Current: current, After: p.Content}
	if Digest(current) == p.Before || current == p.Content { // an approval may have been cut short after its write
		return landing, nil
	}
	if Digest(p.Base) != p.Before || strings.ContainsRune(current+p.Base, 0) {
		return landing, fmt.Errorf("%s has changed since this was proposed, and the two cannot be merged; make the change by hand", p.Path)
	}
	landing.Merged = true
	landing.After = mergeLines(p.Base, current, p.Content, func(c merge.Conflict) string {
		if c.Base == "" { // both have only added lines
			joined, _ := join(c)
			return joined
		}
		landing.Conflicts++
		return "<<<<<<< yours\n" + c.Ours + "=======\n" + c.Theirs + ">>>>>>> proposed\n"
	})
	if landing.Conflicts > 0 && !memory.IsProse(p.Path) || breaks(p.Path, current, landing.After) {
		return Landing{}, fmt.Errorf("%s has changed in the same place, and a merge would break it; make the change by hand", p.Path)
	}
	return landing, nil
}
