package detect

import (
	"math/bits"
	"strings"

	"agent-guard/detect/internal/gram"
)

// A shape is one way for a built-in detector to fire: a keyword, and what must stand around it.
type shape struct {
	rule string
	// endedLead has one more byte than lead. In the binary the leads lie side by side, and would spell secrets without it.
	endedLead     string
	reader        shapeReader
	provider      providerID
	fold          bool // lead may be in any case
	wordStart     bool
	likeHash      bool // believed unless its label says otherwise
	entropy       float64
	before, after []step
}

// lead begins with the keyword.
func (sh *shape) lead() string { return sh.endedLead[:len(sh.endedLead)-1] }

// A step is a literal, or between min and max bytes of a class; max is 0 for no limit.
type step struct {
	literal  string
	class    uint32 // a bit of byteClasses
	min, max uint16
}

type shapeReader uint8

const (
	tokenReader shapeReader = iota
	besideReader
	pemReader
	urlReader
	nameReader
	cookieReader
	loginReader
	optionReader
	phraseReader
	mysqlReader
	oracleReader
	pgpassReader
)

// An anchor leads from the first three bytes of a keyword to its shape.
type anchor struct {
	gram  uint32
	shape uint16
}

// A secretScan is one pass of the built-in detectors over one text.
type secretScan struct {
	text     string
	inResult bool
	hits     []secretHit

	// Hostile text repeats a keyword within one long run. Each reader notes how far it has settled the text, and is
	// not called again before there, which keeps the pass linear.
	settled      [len(shapes)]int
	namesSettled int
}

func (s *secretScan) report(rule string, start, end int, hosts []string, c certainty) {
	s.hits = append(s.hits, secretHit{rule, start, end, hosts, c})
}

func (s *secretScan) run() {
	for at := nextGram(s.text, 0); at >= 0; at = nextGram(s.text, at+1) {
		g := gram.Of(s.text[at:])
		bucket := gram.Bucket(gram.Slot(g, gramMultiplier))
		for _, a := range anchors[bucketStarts[bucket]:bucketStarts[bucket+1]] {
			if a.gram == g && at >= s.settled[a.shape] {
				s.settled[a.shape] = s.read(&shapes[a.shape], at)
			}
		}
	}
}

// nextGram returns the next offset at which a keyword may begin, or -1. Every byte of every text goes through this
// loop, so it tests eight offsets for one branch.
func nextGram(text string, at int) int {
	for ; at+11 <= len(text); at += 8 {
		b := text[at : at+11]
		if slotAt(b)|slotAt(b[1:])|slotAt(b[2:])|slotAt(b[3:])|slotAt(b[4:])|slotAt(b[5:])|slotAt(b[6:])|slotAt(b[7:]) != 0 {
			return at + bits.TrailingZeros8(slotAt(b)|slotAt(b[1:])<<1|slotAt(b[2:])<<2|slotAt(b[3:])<<3|
				slotAt(b[4:])<<4|slotAt(b[5:])<<5|slotAt(b[6:])<<6|1<<7)
		}
	}
	// No secret is so short that its keyword could begin in the last three bytes.
	for ; at+4 <= len(text); at++ {
		if slotAt(text[at:]) != 0 {
			return at
		}
	}
	return -1
}

// slotAt reads four bytes, which compiles to a single load; the hash ignores the last.
func slotAt(s string) uint8 {
	_ = s[3]
	return gramSlots[gram.Slot(uint32(s[0])|uint32(s[1])<<8|uint32(s[2])<<16|uint32(s[3])<<24, gramMultiplier)]
}

// read tries sh with its keyword at the given offset, and returns how far that settles the text for sh.
func (s *secretScan) read(sh *shape, at int) (settled int) {
	end := at + len(sh.lead())
	if end > len(s.text) || s.text[at:end] != sh.lead() && (!sh.fold || !strings.EqualFold(s.text[at:end], sh.lead())) {
		return at
	}
	switch sh.reader {
	case besideReader:
		return s.readBeside(sh, at, end)
	case pemReader:
		return s.readPEM(sh, at, end)
	case urlReader:
		s.readURL(at, end)
	case nameReader:
		if at >= s.namesSettled {
			s.namesSettled = s.readAssignment(at)
		}
	case cookieReader:
		return s.readCookies(end)
	case loginReader:
		s.readLogin(end)
	case optionReader:
		s.readShortOption(at)
	case phraseReader:
		s.readAfterPhrase(at, end)
	case mysqlReader:
		s.readMySQL(at, end)
	case oracleReader:
		s.readOracle(end)
	case pgpassReader:
		s.readPgpass(at, end)
	case tokenReader:
		return s.readToken(sh, at)
	}
	return at
}
