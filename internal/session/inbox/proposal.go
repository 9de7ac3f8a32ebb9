package inbox

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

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
}

// maxReplaced bounds Replaced. The oldest lines go first.
const maxReplaced = 200

// withPending adds a Write to the latest that waits for its file. If the two cannot be one, it gets an id of its own.
func (b Inbox) withPending(item Item) Item {
	waiting, _ := b.List() // one that cannot be read is left alone
	for _, earlier := range slices.Backward(waiting) {
		if earlier.Kind != Write || earlier.Path != item.Path {
			continue
		}
		revises := item.Rewrites && earlier.Rewrites && item.Session == earlier.Session && item.Agent == earlier.Agent
		if both, ok := earlier.then(item.Proposal, revises); ok {
			item = item.following(earlier)
			item.Proposal, item.Marks, item.Origin = both, union(earlier.Marks, item.Marks), union(earlier.Origin, item.Origin)
			return item
		}
	}
	for slices.ContainsFunc(waiting, func(other Item) bool { return other.ID == item.ID }) {
		item.Key = Digest(item.Key)
		item.ID = IDOf(item.Key)
	}
	return item
}

func union(first, second []string) []string {
	return append(first, slices.DeleteFunc(slices.Clone(second), func(text string) bool { return slices.Contains(first, text) })...)
}

// then returns the proposal that has a later one on top, though that was made against the file on disk.
// revises means that the later is the same agent's new version of the whole file.
func (p Proposal) then(later Proposal, revises bool) (both Proposal, ok bool) {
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
	both.Content = mergeLines(later.Base, pending.After, later.Content, func(c merge.Conflict) string {
		if joined, ok := join(c); ok && !revises {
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

// join keeps both sides of a conflict, if they add lines in one place or change different words of a line.
func join(c merge.Conflict) (joined string, ok bool) {
	ok = true
	addBoth := func(c merge.Conflict) string {
		switch ok = ok && c.Base == ""; {
		case strings.Contains("\n"+c.Theirs, "\n"+c.Ours):
			return c.Theirs
		case strings.Contains("\n"+c.Ours, "\n"+c.Theirs):
			return c.Ours
		}
		return c.Ours + c.Theirs
	}
	if c.Base == "" {
		return addBoth(c), true
	}
	joined = merge.Words(c.Base, c.Ours, c.Theirs, func(c merge.Conflict) string {
		ok = ok && strings.Contains(c.Ours, "\n") && strings.Contains(c.Theirs, "\n") // two insertions in one sentence are rivals
		return addBoth(c)
	})
	return joined, ok
}

func linesOnlyIn(text, other string) (lines []string) {
	known := map[string]bool{"": true}
	for line := range strings.Lines(other) {
		known[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(text) {
		if !known[strings.TrimSpace(line)] {
			lines, known[strings.TrimSpace(line)] = append(lines, strings.TrimRight(line, "\r\n")), true
		}
	}
	return lines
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
		return Landing{}, fmt.Errorf("%s has changed since this was proposed, and the two cannot be merged; make the change by hand", p.Path)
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
	if landing.Conflicts > 0 && isConfiguration(p.Path) || breaks(p.Path, current, landing.After) {
		return Landing{}, fmt.Errorf("%s has changed in the same place, and a merge would break it; make the change by hand", p.Path)
	}
	return landing, nil
}

// mergeLines takes no notice of what an editor changes by itself: line ends, a byte-order mark, and the last line break.
// The result has those as ours does.
func mergeLines(base, ours, theirs string, settle func(merge.Conflict) string) string {
	const mark = "\uFEFF"
	plain := func(text string) string {
		text = strings.ReplaceAll(strings.TrimPrefix(text, mark), "\r\n", "\n")
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		return text
	}
	merged := merge.Lines(plain(base), plain(ours), plain(theirs), settle)
	if !strings.HasSuffix(ours, "\n") && !strings.HasSuffix(theirs, "\n") {
		merged = strings.TrimSuffix(merged, "\n")
	}
	if 2*strings.Count(ours, "\r\n") > strings.Count(ours, "\n") {
		merged = strings.ReplaceAll(merged, "\n", "\r\n")
	}
	if strings.HasPrefix(ours, mark) {
		merged = mark + merged
	}
	return merged
}

func isConfiguration(file string) bool {
	return !slices.Contains([]string{".md", ".mdc", ".txt", ""}, path.Ext(strings.TrimPrefix(path.Base(file), ".")))
}

// breaks reports whether a merge has made JSON that no longer loads.
func breaks(file, before, merged string) bool {
	return path.Ext(file) == ".json" && json.Valid([]byte(before)) && !json.Valid([]byte(merged))
}
