package signs

import "slices"

// A Rule is a combination of signs. rules.toml explains the keys.
type Rule struct {
	ID, In      string
	All, None   []string
	Within      int
	Undisclosed string
}

// A Match is a rule that a text meets, at the line of the rule's first sign.
type Match struct {
	Rule
	Line int
}

// The kinds of text that a rule can be for.
const (
	Code  = "code"
	Prose = "prose"
)

// Matches applies the rules for a kind of text.
func (t *Text) Matches(kind string) []Match {
	var matches []Match
	for _, rule := range tables.Rule {
		if rule.In != "" && rule.In != kind {
			continue
		}
		for _, at := range t.Offsets(rule.All[0]) {
			near := func(names string) bool { return t.Near(names, at, rule.Within) }
			if !slices.ContainsFunc(rule.All[1:], func(names string) bool { return !near(names) }) && !slices.ContainsFunc(rule.None, near) {
				matches = append(matches, Match{rule, t.LineAt(at)})
			}
		}
	}
	return matches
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
