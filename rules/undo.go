package rules

import (
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/text/amount"
	"agent-guard/internal/text/tomlkeys"
)

// The lists of what is not saved.
const (
	rebuildableList = "rebuildable"
	buildOutputList = "build-output"
)

// spares reports whether a list takes files out of the guard's care.
func (l list) spares() bool { return l.name == rebuildableList || l.name == buildOutputList }

// loosens reports whether each entry of a list makes the guard do less: save less, or redact less.
func (l list) loosens() bool {
	return l.spares() || l.name == "example-files" || l.name == "source-files"
}

func (p *parser) readUndo(t table) {
	t.only("max_size", "keep")
	const size, length = `a size with its unit, such as "2GB" or "500MB"`, `a length of time, such as "14d" or "12h"`
	p.undoSize, p.undoKeep = tomlkeys.Get[string](t.Table, "max_size", size), tomlkeys.Get[string](t.Table, "keep", length)
	if _, ok := amount.Bytes(p.undoSize); t.Has("max_size") && !ok {
		t.Failf("max_size", "max_size is %q, and must be %s", p.undoSize, size)
	}
	if keep, ok := amount.Duration(p.undoKeep); t.Has("keep") && (!ok || keep == 0) {
		t.Failf("keep", "keep is %q, and must be %s", p.undoKeep, length)
	}
}

// undoLimit returns the highest trusted layer's setting. A lock sets a floor.
func undoLimit[T int64 | time.Duration](p *Policy, of func(*layer) setting, read func(string) (T, bool)) (T, *loaded) {
	var value, floor T
	var from *loaded
	for _, l := range p.layers {
		if own, ok := read(of(l.layer)); ok && l.trusted && own >= floor {
			value, from = own, l
			if l.locked {
				floor = own
			}
		}
	}
	return value, from
}

func (p *Policy) undoSize() (int64, *loaded) {
	return undoLimit(p, func(l *layer) setting { return l.undoSize }, amount.Bytes)
}

func (p *Policy) undoKeep() (time.Duration, *loaded) {
	return undoLimit(p, func(l *layer) setting { return l.undoKeep }, amount.Duration)
}

// UndoLimits returns the most that saved copies may take up, in bytes, and how long they are kept.
func (p *Policy) UndoLimits() (maxSize int64, keep time.Duration) {
	maxSize, _ = p.undoSize()
	keep, _ = p.undoKeep()
	return maxSize, keep
}

func (p *Policy) undoItems() []Item {
	_, sizeFrom := p.undoSize()
	_, keepFrom := p.undoKeep()
	size, keep := sizeFrom.item("setting", "undo.max_size"), keepFrom.item("setting", "undo.keep")
	size.Value, size.Locked = sizeFrom.undoSize, sizeFrom.locked
	keep.Value, keep.Locked = keepFrom.undoKeep, keepFrom.locked
	return []Item{size, keep}
}

// whyNotSparing says why a layer's lists of what is not saved do not count, if they do not.
func (p *Policy) whyNotSparing(l *loaded) string {
	switch {
	case !l.trusted:
		return notTrusted
	case l.Scope > System && slices.ContainsFunc([]string{"files.uncommitted", "git.discard", "undo.unsaved"}, p.locksRule):
		return "the system layer locks a rule that it would lift"
	}
	return ""
}

// FileLists tell the files that are treated apart when a call's changes are saved.
// Each method takes a path, and the project's folders that hold it.
type FileLists struct {
	decision
	rebuildable, buildOutput [][]string
}

// FileLists returns those of the policy.
func (p *Policy) FileLists(home string) *FileLists {
	lists := &FileLists{decision: decision{Policy: p, Call: Call{Home: home}}}
	for _, l := range p.layers {
		for _, one := range l.lists {
			switch {
			case !one.spares() || p.whyNotSparing(l) != "":
			case one.name == rebuildableList:
				lists.rebuildable = append(lists.rebuildable, one.patterns)
			default:
				lists.buildOutput = append(lists.buildOutput, one.patterns)
			}
		}
	}
	return lists
}

// IsRebuildable reports whether a tool can make a file, or all of a folder, again.
func (f *FileLists) IsRebuildable(path string, roots []string) bool {
	return f.has(f.rebuildable, path, roots)
}

// IsBuildOutput reports whether a name says the same, provided that git ignores it.
func (f *FileLists) IsBuildOutput(path string, roots []string) bool {
	return f.has(f.buildOutput, path, roots)
}

// IsCredential reports whether a file is on the lists of credentials.
func (f *FileLists) IsCredential(path string, roots []string) bool {
	return f.touches([]string{"list:credentials", "list:credential-stores"}, &event.Effect{Object: event.Object{Path: path, Roots: roots}})
}

func (f *FileLists) has(parts [][]string, path string, roots []string) bool {
	file := &event.Effect{Object: event.Object{Path: path, Roots: roots}}
	spelt := spellingOf(path, file)
	matches := func(pattern string) bool {
		if name, anywhere := strings.CutPrefix(pattern, "**/"); !strings.Contains(name, "/") && (anywhere || pattern[0] != '~') {
			return hasName(spelt.like(name), spelt.name, roots, anywhere)
		}
		// A project that lies in a cache is no cache.
		covers := func(root string) bool { return f.pathMatches(pattern, spellingOf(root, file), file) }
		return f.pathMatches(pattern, spelt, file) && (pattern[0] != '~' || !slices.ContainsFunc(roots, covers))
	}
	return slices.ContainsFunc(parts, func(part []string) bool {
		// A folder counts as a whole only if nothing beneath it is taken out again.
		isTakenOut := func(pattern string) bool { return pattern[0] == '!' && f.liesBeneath(pattern[1:], file) }
		return selects(part, matches) && !slices.ContainsFunc(part, isTakenOut)
	})
}

// hasName reports whether a pattern fits one of a path's names. In a project, the folders above it do not count.
func hasName(pattern, path string, roots []string, anywhere bool) bool {
	if len(roots) > 0 {
		path = path[min(len(path), len(slices.MaxFunc(roots, func(a, b string) int { return len(a) - len(b) }))):]
	} else if !anywhere {
		return false
	}
	if firstWildcard(pattern) < 0 {
		return strings.Contains(path, pattern) && strings.Contains(path+"/", "/"+pattern+"/")
	}
	for name := range strings.SplitSeq(path, "/") {
		if name != "" && globMatches(pattern, name) {
			return true
		}
	}
	return false
}
