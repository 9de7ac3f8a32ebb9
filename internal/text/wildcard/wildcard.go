// Package wildcard matches text that is not a path, so that "*" also crosses "/".
package wildcard

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match reports whether all of text fits pattern, which may hold *, ?, [classes] and {alternatives}.
func Match(pattern, text string) bool {
	special := plainLength(pattern)
	if special == len(pattern) {
		return pattern == text
	}
	if !strings.HasPrefix(text, pattern[:special]) {
		return false
	}
	if choices, rest, ok := plainChoices(pattern[special:]); ok && plainLength(rest) == len(rest) {
		middle, ends := strings.CutSuffix(text[special:], rest)
		return ends && isChoice(choices, middle)
	}
	return doublestar.MatchUnvalidated(flat(singleStars(pattern)), flat(text))
}

// plainLength is that of the start of a pattern which stands for itself.
func plainLength(pattern string) int {
	for i := range len(pattern) {
		switch pattern[i] {
		case '*', '?', '[', '{', '\\':
			return i
		}
	}
	return len(pattern)
}

// plainChoices cuts off braces with only plain words in them. Most of a policy's patterns have no more, and the library is slow to start.
func plainChoices(pattern string) (choices, rest string, ok bool) {
	choices, rest, ok = strings.Cut(pattern[1:], "}")
	return choices, rest, ok && pattern[0] == '{' && plainLength(choices) == len(choices)
}

func isChoice(choices, word string) bool {
	for choice := range strings.SplitSeq(choices, ",") {
		if choice == word {
			return true
		}
	}
	return false
}

// Valid reports whether pattern is well formed.
func Valid(pattern string) bool { return doublestar.ValidatePattern(flat(pattern)) }

// Escape returns the pattern that matches only text.
func Escape(text string) string {
	if !strings.ContainsAny(text, `*?[]{}\`) {
		return text
	}
	var escaped strings.Builder
	for i := range len(text) {
		if strings.IndexByte(`*?[]{}\`, text[i]) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(text[i])
	}
	return escaped.String()
}

func flat(text string) string { return strings.ReplaceAll(text, "/", "\x00") }

// singleStars shortens each run of stars to one. It means the same here, and the library reads longer runs as folders.
func singleStars(pattern string) string {
	if !strings.Contains(pattern, "**") {
		return pattern
	}
	var short []byte
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			short, i = append(short, pattern[i:i+2]...), i+1
		} else if !strings.HasPrefix(pattern[i:], "**") {
			short = append(short, pattern[i])
		}
	}
	return string(short)
}

// maxAlternatives keeps a pattern with many braces from filling a settings file.
const maxAlternatives = 256

// Alternatives spells out a pattern's braces. One with too many, or with an escape, is returned as it is.
func Alternatives(pattern string) []string {
	all := []string{pattern}
	for i := 0; i < len(all); {
		head, rest, closed := strings.Cut(all[i], "}")
		open := strings.LastIndexByte(head, '{')
		if !closed || open < 0 || strings.Contains(pattern, `\`) {
			i++
			continue
		}
		var spelt []string
		for choice := range strings.SplitSeq(head[open+1:], ",") {
			spelt = append(spelt, head[:open]+choice+rest)
		}
		if all = slices.Replace(all, i, i+1, spelt...); len(all) > maxAlternatives {
			return []string{pattern}
		}
	}
	return all
}

// Hole stands in a text for a stretch that is not known. It is a private-use character, which no name holds.
const Hole = "\uE000"
