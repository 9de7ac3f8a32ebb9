package rules

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/wildcard"
)

// fewNames is how many are quicker to try on every pattern than to sift.
const fewNames = 64

// namesBeneath returns those of the names beneath an effect that may fit one of patterns.
func (d *decision) namesBeneath(patterns []string, e *event.Effect) []string {
	if len(e.Beneath) <= fewNames {
		return e.Beneath
	}
	s := d.sieveOf(e)
	var names []string
	for _, pattern := range patterns {
		if pattern[0] != '!' && !strings.HasPrefix(pattern, listPrefix) {
			names = append(names, s.candidates(pattern)...)
		}
	}
	return names
}

func (d *decision) sieveOf(e *event.Effect) *sieve {
	first := &e.Beneath[0] // a copy of an effect has the same names
	if d.sieves[first] == nil {
		if d.sieves == nil {
			d.sieves = map[*string]*sieve{}
		}
		d.sieves[first] = newSieve(e)
	}
	return d.sieves[first]
}

// A sieve rules most patterns out at once, since no name holds their letters.
type sieve struct {
	like         func(string) string
	folder       string
	names, spelt []string
	// grams has a bit for each run of gramSize bytes in the names.
	grams []uint64
	known map[string][]string
}

const (
	gramSize = 4
	gramBits = 22
)

func gramAt(text string, i int) uint32 {
	return (uint32(text[i]) | uint32(text[i+1])<<8 | uint32(text[i+2])<<16 | uint32(text[i+3])<<24) * 0x9e3779b1 >> (32 - gramBits)
}

func newSieve(e *event.Effect) *sieve {
	s := &sieve{
		like:   spelling{fold: e.Facts.Has(event.IgnoresCase), accented: true}.like,
		folder: spellingOf(e.Path, e).name, names: e.Beneath, spelt: make([]string, len(e.Beneath)),
		grams: make([]uint64, 1<<gramBits/64), known: map[string][]string{},
	}
	last := ""
	for i, name := range e.Beneath {
		name = spellingOf(name, e).name
		start := 0
		if folder := name[:strings.LastIndexByte(name, '/')+1]; strings.HasPrefix(last, folder) {
			start = max(0, len(folder)-gramSize)
		}
		for at := start; at+gramSize <= len(name); at++ {
			gram := gramAt(name, at)
			s.grams[gram/64] |= 1 << (gram % 64)
		}
		s.spelt[i], last = name, name
	}
	return s
}

func (s *sieve) lacks(text string) bool {
	for at := 0; at+gramSize <= len(text); at++ {
		if gram := gramAt(text, at); s.grams[gram/64]&(1<<(gram%64)) == 0 {
			return true
		}
	}
	return false
}

func (s *sieve) candidates(pattern string) []string {
	names, ok := s.known[pattern]
	if ok {
		return names
	}
	for _, alternative := range wildcard.Alternatives("{" + s.like(pattern) + "}") {
		pieces := literalPieces(alternative)
		if slices.ContainsFunc(pieces, s.lacks) {
			continue
		}
		needle := ""
		for _, piece := range pieces {
			if len(piece) > len(needle) && !strings.Contains(s.folder+"/", piece) {
				needle = piece
			}
		}
		for i, name := range s.spelt {
			if strings.Contains(name, needle) {
				names = append(names, s.names[i])
			}
		}
	}
	s.known[pattern] = names
	return names
}

// literalPieces returns texts that each name holds which fits a pattern without braces.
func literalPieces(pattern string) []string {
	// What follows a class, an escape or a brace that is left is not looked at.
	if end := strings.IndexAny(pattern, `[\{`); end >= 0 {
		pattern = pattern[:end]
	}
	pieces := strings.FieldsFunc(strings.TrimPrefix(strings.TrimPrefix(pattern, "~"), "./"), func(c rune) bool {
		return c == '*' || c == '?'
	})
	for i, piece := range pieces {
		pieces[i] = strings.TrimSuffix(piece, "/") // "a/**" fits a itself
	}
	return pieces
}
