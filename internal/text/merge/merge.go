// Package merge combines two changes that were made to the same text.
package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A Conflict is a stretch of the base that both sides have changed, each in its own way.
type Conflict struct{ Base, Ours, Theirs string }

// Lines returns base with the changes of both sides, and with what settle makes of each conflict.
func Lines(base, ours, theirs string, settle func(Conflict) string) string {
	lines := func(text string) []string { return slices.Collect(strings.Lines(text)) }
	return pieces(lines(base), [2][]string{lines(ours), lines(theirs)}, settle)
}

// Words is Lines for changes within a line.
func Words(base, ours, theirs string, settle func(Conflict) string) string {
	return pieces(words(base), [2][]string{words(ours), words(theirs)}, settle)
}

// words splits a text so that each space and line break is a piece of its own.
func words(text string) (all []string) {
	for text != "" {
		length := strings.IndexAny(text+" ", " \t\r\n")
		all, text = append(all, text[:max(1, length)]), text[max(1, length):]
	}
	return all
}

// A change is one side's replacement for the pieces of the base from start to end.
type change struct {
	side, start, end int
	text             string
}

func pieces(base []string, sides [2][]string, settle func(Conflict) string) string {
	var changes []change
	for side, changed := range sides {
		for _, d := range lcs.DiffLines(base, changed) {
			changes = append(changes, change{side, d.Start, d.End, strings.Join(changed[d.ReplStart:d.ReplEnd], "")})
		}
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var merged strings.Builder
	done := 0
	for len(changes) > 0 {
		count, end := overlapping(changes)
		group, start := changes[:count], changes[0].start
		c := Conflict{strings.Join(base[start:end], ""), applied(base, start, end, group, 0), applied(base, start, end, group, 1)}
		merged.WriteString(strings.Join(base[done:start], ""))
		switch {
		case c.Ours == c.Base, c.Ours == c.Theirs:
			merged.WriteString(c.Theirs)
		case c.Theirs == c.Base:
			merged.WriteString(c.Ours)
		default:
			merged.WriteString(settle(c))
		}
		changes, done = changes[count:], end
	}
	return merged.String() + strings.Join(base[done:], "")
}

// overlapping counts the first changes that share a piece, or that add something in the same place.
func overlapping(changes []change) (count, end int) {
	first := changes[0]
	for count, end = 1, first.end; count < len(changes); count++ {
		next := changes[count]
		if addsThere := next.end == first.start; next.start >= end && !addsThere {
			break
		}
		end = max(end, next.end)
	}
	return count, end
}

// applied returns a stretch of the base as one side has it.
func applied(base []string, start, end int, changes []change, side int) string {
	var text strings.Builder
	for _, c := range changes {
		if c.side == side {
			text.WriteString(strings.Join(base[start:c.start], "") + c.text)
			start = c.end
		}
	}
	return text.String() + strings.Join(base[start:end], "")
}
