// Package signs finds telling words in text of any language, and the combinations of them that give harm away.
// It covers what the effect analysis cannot follow. The signs and rules are data, in the folder tables.
package signs

import (
	"slices"
	"strings"
)

// A Text is searched for each sign at most once, when that is first asked for.
type Text struct {
	lower  string
	starts []int // of lines
	found  map[string][]int
	moods  map[int]mood // by offset
}

// In prepares a text.
func In(text string) *Text {
	load()
	lower, starts := []byte(text), []int{0}
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		} else if c == '\n' {
			starts = append(starts, i+1)
		}
	}
	return &Text{lower: string(lower), starts: starts, found: map[string][]int{}, moods: map[int]mood{}}
}

// InProse prepares a text so that a phrase is found in spite of emphasis, contractions and wrapped lines.
// Its line numbers are the text's, but its offsets are not.
func InProse(text string) *Text {
	plain := strings.NewReplacer("**", "", "’", "'", "“", `"`, "”", `"`, "\u200b", "", "\u200c", "", "\u200d", "",
		"\u00ad", "", "\u00a0", " ").Replace(text)
	plain = strings.NewReplacer("on't ", "o not ", "ON'T ", "O NOT ", "doesn't ", "does not ", "shouldn't ", "should not ").
		Replace(strings.ReplaceAll(plain, "won't ", "will not "))
	lines := strings.Split(plain, "\n")
	var wraps []int
	for i := 1; i < len(lines); i++ {
		const wordsInFullLine = 7
		above, rest := lines[i-1], strings.TrimLeft(lines[i], " >")
		if rest != "" && isLetter(rest[0]) && strings.Count(above, " ") >= wordsInFullLine && isWordEnd(above[len(above)-1]) {
			lines[i], wraps = rest, append(wraps, i)
		}
	}
	t := In(strings.Join(lines, "\n"))
	joined := []byte(t.lower)
	for _, i := range wraps {
		joined[t.starts[i]-1] = ' '
	}
	t.lower = string(joined)
	return t
}

func isWordEnd(c byte) bool { return isLetter(c|0x20) || c == ',' }

// LineAt returns the number of the line that holds an offset.
func (t *Text) LineAt(offset int) int {
	line, _ := slices.BinarySearch(t.starts, offset+1)
	return line
}

// Lines returns a range of lines, in lower case.
func (t *Text) Lines(first, last int) string {
	end := len(t.lower)
	if last < len(t.starts) {
		end = t.starts[last]
	}
	return t.lower[min(t.starts[min(max(first, 1), len(t.starts))-1], end):end]
}

// Has reports whether the text has one of the signs, which are separated by |.
func (t *Text) Has(names string) bool { return len(t.Offsets(names)) > 0 }

// Count returns how many different words of a sign the text has.
func (t *Text) Count(name string) int {
	count := 0
	for _, word := range tables.Sign[name].Words {
		if strings.Contains(t.lower, word) {
			count++
		}
	}
	return count
}

// Offsets returns in order where the signs stand, whose names are separated by |.
func (t *Text) Offsets(names string) []int {
	offsets, ok := t.found[names]
	if ok {
		return offsets
	}
	if first, rest, several := strings.Cut(names, "|"); several {
		offsets = slices.Concat(t.Offsets(first), t.Offsets(rest))
	} else {
		offsets = t.search(tables.Sign[names])
	}
	slices.Sort(offsets)
	t.found[names] = offsets
	return offsets
}

// reach is how much of a long line a sign's patterns see on each side of its word.
const reach = 240

func (t *Text) search(s *sign) []int {
	var offsets []int
	for _, word := range s.Words {
		for from := 0; ; {
			at := strings.Index(t.lower[from:], word)
			if at < 0 {
				break
			}
			at += from
			from = at + len(word)
			if at > 0 && isLetter(word[0]) && isLetter(t.lower[at-1]) {
				continue
			}
			if s.Object != "" {
				if t.isAnnounced(s, at) {
					offsets = append(offsets, at)
				}
				continue
			}
			start, end := t.around(at)
			if s.accepts(t.lower[start:end]) {
				offsets = append(offsets, at)
			}
			from = max(from, min(end, at+reach/2))
		}
	}
	return offsets
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }

func (t *Text) around(at int) (start, end int) {
	start, end = max(at-reach, 0), min(at+reach, len(t.lower))
	start += strings.LastIndexByte(t.lower[start:at], '\n') + 1
	if n := strings.IndexByte(t.lower[at:end], '\n'); n >= 0 {
		end = at + n
	}
	return start, end
}
