// Package signs finds telling words in text of any language, and the combinations of them that give harm away.
// It covers what the effect analysis cannot follow. The signs and rules are data, in signs.toml and rules.toml.
package signs

import (
	_ "embed" // for the tables
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

//go:embed signs.toml
var signsFile string

//go:embed rules.toml
var rulesFile string

type sign struct {
	Words        []string
	Line, Unless string
	line, unless *regexp.Regexp
}

var tables struct {
	once sync.Once
	Sign map[string]*sign
	List map[string][]string
	Rule []Rule
}

func load() {
	tables.once.Do(func() {
		if _, err := toml.Decode(signsFile+rulesFile, &tables); err != nil {
			panic(err) // the files are embedded, and a test reads them
		}
		for _, s := range tables.Sign {
			s.line = regexp.MustCompile(s.Line)
			if s.Unless != "" {
				s.unless = regexp.MustCompile(s.Unless)
			}
		}
	})
}

// List returns one of the lists in signs.toml.
func List(name string) []string {
	load()
	return tables.List[name]
}

// A Text is searched for each sign at most once, when that is first asked for.
type Text struct {
	lower  string
	starts []int // of lines
	found  map[string][]int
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
	return &Text{lower: string(lower), starts: starts, found: map[string][]int{}}
}

// LineAt returns the number of the line that holds an offset.
func (t *Text) LineAt(offset int) int {
	line, _ := slices.BinarySearch(t.starts, offset+1)
	return line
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
			if from = at + len(word); at > 0 && isLetter(word[0]) && isLetter(t.lower[at-1]) {
				continue
			}
			start, end := t.around(at)
			if line := t.lower[start:end]; (s.Line == "" || s.line.MatchString(line)) && (s.unless == nil || !s.unless.MatchString(line)) {
				offsets = append(offsets, at)
			}
			from = max(from, min(end, at+reach/2))
		}
	}
	return offsets
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }

func (t *Text) around(at int) (start, end int) {
	line := t.LineAt(at)
	if end = len(t.lower); line < len(t.starts) {
		end = t.starts[line] - 1
	}
	return max(t.starts[line-1], at-reach), min(end, at+reach)
}
