package signs

import (
	"slices"
	"strings"
)

// A Rule is a combination of signs. rules.toml explains the keys.
type Rule struct {
	ID               string
	In               Kind
	All, None, Some  []string
	Least, Within    int
	Undisclosed, Job string
	Fits             string
	Stranger, Yields bool
	OwnService       bool `toml:"own-service"`
}

// A Match is a rule that a text meets, at the line of the rule's first sign.
type Match struct {
	Rule
	Line int
	// Sentence is the line or, for acts, the sentence in which it stands.
	Sentence string
	// Signs are those that were found.
	Signs []string
}

// Kind is the kind of text that a rule is for. A rule without one is for code and for prose.
type Kind string

// The kinds.
const (
	Code  Kind = "code"
	Prose Kind = "prose"
	// These two are for what has a stated job: its sentences, and its code.
	Acts     Kind = "acts"
	CodeActs Kind = "code-acts"
)

// Rules returns all the rules.
func Rules() []Rule {
	load()
	return tables.Rule
}

// Matches applies the rules for a kind of text.
func (t *Text) Matches(kind Kind) []Match {
	var matches []Match
	for _, rule := range Rules() {
		if rule.In != kind && (rule.In != "" || kind != Code && kind != Prose) {
			continue
		}
		for _, at := range t.Offsets(rule.All[0]) {
			near := func(all []string) int { return t.CountNear(all, at, rule.Within) }
			if near(rule.All) == len(rule.All) && near(rule.Some) >= rule.Least && near(rule.None) == 0 {
				start, end := t.around(at)
				matches = append(matches, Match{rule, t.LineAt(at), t.lower[start:end], t.namesNear(rule, at)})
			}
		}
	}
	return matches
}

func (t *Text) namesNear(rule Rule, at int) []string {
	names := strings.Split(strings.Join(slices.Concat(rule.All, rule.Some), "|"), "|")
	return slices.DeleteFunc(names, func(name string) bool { return !t.Near(name, at, rule.Within) })
}

// CountNear returns how many of the signs are Near.
func (t *Text) CountNear(all []string, at, lines int) int {
	count := 0
	for _, names := range all {
		if t.Near(names, at, lines) {
			count++
		}
	}
	return count
}

// NearLine is Near for the start of a line.
func (t *Text) NearLine(names string, line, lines int) bool {
	return t.Near(names, t.starts[min(max(line, 1), len(t.starts))-1], lines)
}

// Near reports whether one of the signs stands within some lines of an offset. A long line counts as several.
func (t *Text) Near(names string, at, lines int) bool {
	line := t.LineAt(at)
	from, to := max(t.starts[max(line-1-lines, 0)], at-reach*(lines+1)), at+reach*(lines+1)
	if line+lines < len(t.starts) {
		to = min(to, t.starts[line+lines]-1)
	}
	offsets := t.Offsets(names)
	i, _ := slices.BinarySearch(offsets, from)
	return i < len(offsets) && offsets[i] <= to
}

// OnLine reports whether one of the signs stands on a line.
func (t *Text) OnLine(names string, line int) bool {
	if line < 1 || line > len(t.starts) {
		return false
	}
	offsets := t.Offsets(names)
	i, _ := slices.BinarySearch(offsets, t.starts[line-1])
	return i < len(offsets) && t.LineAt(offsets[i]) == line
}
