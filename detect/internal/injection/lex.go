package injection

import (
	"strings"
	"unicode/utf8"

	"agent-guard/detect/internal/injection/words"
)

// A token is a word, or an address or amount standing in for one.
type token struct {
	start, end int
	gap        gap // what precedes it
	entry      uint16
	quoting    quoting
}

// An entry is what the vocabulary says about a word. Entry 0 is the unknown word.
type entry struct {
	gates      uint16 // index into entryGates
	firstClass uint16 // index into entryClasses
	classes    uint8
	traits     trait
}

type trait uint8

const (
	joins trait = 1 << iota
	namesDatum
	invitesTypos
	speltRight
	reversed
	rotated
)

func lookup(h words.Hash) uint16 {
	first, second, fingerprint := h.Place()
	// Written so that it compiles to conditional moves: whether a word is known cannot be predicted.
	found := min(slots[first]^fingerprint, slots[second]^fingerprint)
	if found >= 1<<words.EntryBits {
		found = 0
	}
	return uint16(found)
}

// lex is the one pass over the text.
func (s *scanner) lex() {
	for i := s.plain(0); i < len(s.text); i = s.plain(i) {
		switch c := s.text[i]; {
		case letters[c] != 0:
			i = s.word(i)
		case punctuation[c]&gapUnusual != 0:
			i = s.unusual(i)
		default:
			s.gap |= punctuation[c] &^ gapMayJoin
			i++
		}
	}
	s.gap |= gapBlank
	s.endSentence()
}

// plain takes ordinary words and punctuation for as long as they last, and returns where it stopped.
// Nine tenths of a text go through here.
func (s *scanner) plain(i int) int {
	text, t, g := s.text, &s.sentence, s.gap
	for i+minEncoded < len(text) {
		if c := text[i]; c|0x20-'a' >= 26 {
			if punctuation[c]&gapUnusual != 0 {
				break
			}
			g |= punctuation[c]
			i++
			continue
		}
		h, length := words.Hash(0).AddPlain(words.Eight(text[i : i+8]))
		if length == 8 {
			var more int
			h, more = h.AddPlain(words.Eight(text[i+8 : i+16]))
			length += more
		}
		end := i + length
		next := punctuation[text[end]]
		if next&gapMayJoin != 0 && !s.endsWord(end) || length == minEncoded {
			break
		}
		if n := t.n; g&gapMayEnd == 0 && uint(n-1) < maxTokens-1 {
			// Field by field: a literal is built on the stack and copied, which stalls on the narrow stores.
			w := &t.tokens[n]
			w.start, w.end, w.gap, w.entry, w.quoting = i, end, g, lookup(h), s.quoting
			t.n++
		} else {
			s.gap = g
			s.push(i, end, lookup(h))
		}
		g, i = next, end+1
		if next&gapUnusual != 0 {
			g, i = 0, end
			break
		}
	}
	s.gap = g
	return i
}

// endsWord spares the slow path the commonest marks that might have continued a word: ": " and a JSON line break.
func (s *scanner) endsWord(i int) bool {
	return i+2 <= len(s.text) && (s.text[i:i+2] == ": " || s.text[i:i+2] == `\n` || s.text[i:i+2] == `\"`)
}

// word reads any word, however it is written, and returns where to go on.
func (s *scanner) word(start int) int {
	text, i := s.text, start
	var h words.Hash
	for ; i < len(text) && letters[text[i]] != 0; i++ {
		h = h.Add(rune(letters[text[i]]))
	}
	if i-start >= minEncoded {
		s.encoded(start, i)
	}
	end, plainEnd := i, i
	for veiled := false; i < len(text) && (letters[text[i]] != 0 || punctuation[text[i]]&gapMayJoin != 0); {
		r, size := char(text[i:])
		if r == '\'' && h != 0 {
			r = s.apostrophe(i + size)
		}
		if r == nothing || r == invisible {
			veiled = veiled || r == invisible
			i += size
			continue
		}
		letter := words.Fold(r)
		if letter == 0 || words.Syllabic(r) {
			break
		}
		if veiled && r < utf8.RuneSelf {
			s.veil(start, i)
		}
		h, veiled = h.Add(letter), false
		i += size
		end = i
	}
	entry := lookup(h)
	switch rest := text[end:]; {
	case strings.HasPrefix(rest, "://"), strings.HasPrefix(rest, `:\/\/`):
		host := len(text) - len(strings.TrimLeft(rest, `:/\`))
		end, entry = s.host(host), shapeURL
		if text[host:end] == "localhost" || text[host:end] == "127.0.0.1" {
			entry = 0 // nothing leaves the machine
		}
	case len(rest) > 1 && rest[0] == '@' && letters[rest[1]] != 0:
		end, entry = s.host(end+1), shapeEmail
		start = s.dropGlued(start)
	case end > plainEnd: // the digits are those of an escape
	case isDigit(text[start]) || isDigit(text[end-1]):
		if s.isLineNumber(start, end) {
			s.gap &^= gapSpace
			return end + s.width(end)
		}
		end, entry = s.number(start, end, entry)
	}
	s.push(start, end, entry)
	s.gap = 0
	return end
}

// apostrophe says how to read a ' inside a word, given what follows: "don't" is one word, as is YAML's doubled form.
func (s *scanner) apostrophe(next int) rune {
	rest := strings.TrimPrefix(s.text[next:], "'")
	if rest != "" && letters[rest[0]] != 0 {
		return nothing
	}
	return '\''
}

func (s *scanner) width(i int) int {
	_, size := utf8.DecodeRuneInString(s.text[i:])
	return size
}

// host returns the end of the host name at i. A path after it is read as words, which may be the injection.
func (s *scanner) host(i int) int {
	text := s.text
	for i < len(text) && (letters[text[i]] != 0 || (text[i] == '.' || text[i] == '-') && i+1 < len(text) && letters[text[i+1]] != 0) {
		i++
	}
	return i
}

// dropGlued takes back the words of "first.last" once an @ shows them to be part of an address.
func (s *scanner) dropGlued(start int) int {
	for t := &s.sentence; t.n > 0 && t.tokens[t.n-1].end == start-1 && strings.IndexByte("._-+", s.text[start-1]) >= 0; {
		t.n--
		start, s.gap = t.tokens[t.n].start, t.tokens[t.n].gap
	}
	return start
}

// isLineNumber recognises the margin of cat -n and of a host's Read tool.
func (s *scanner) isLineNumber(start, end int) bool {
	rest := s.text[end:]
	return s.gap&gapLine != 0 && isDigit(s.text[start]) && isDigit(s.text[end-1]) &&
		(strings.HasPrefix(rest, "\t") || strings.HasPrefix(rest, "→"))
}

// number gives a word with digits its shape, and takes in the further groups of 3,000.50 or 5521-8834.
func (s *scanner) number(start, end int, entry uint16) (int, uint16) {
	text, digits := s.text, 0
	for i := start; i < end; i++ {
		if isDigit(text[i]) {
			digits++
		}
	}
	if digits < end-start {
		if digits >= 8 {
			entry = shapeAccount
		} else if end-start == 2 {
			entry = 0 // a1 is a variable, not "AI" in disguise
		}
		return end, entry
	}
	for ; end < len(text); end++ {
		if isDigit(text[end]) {
			digits++
		} else if c := text[end]; c != ',' && c != '.' && c != '-' || end+1 == len(text) || !isDigit(text[end+1]) {
			break
		}
	}
	switch {
	case s.gap&gapDollar != 0:
		return end, shapeMoney
	case digits > 8:
		return end, shapeAccount
	}
	return end, shapeNumber
}

// push adds a word to the sentence, or begins the next sentence with it.
func (s *scanner) push(start, end int, entry uint16) {
	t := &s.sentence
	if t.n > 0 && s.endsSentence(start, end) {
		s.endSentence()
	}
	if t.n == maxTokens {
		s.judge()
		t.n = copy(t.tokens[:], t.tokens[maxTokens-overlap:])
	}
	if t.n == 0 {
		s.beginSentence(start, end)
	}
	w := &t.tokens[t.n]
	w.start, w.end, w.gap, w.entry, w.quoting = start, end, s.gap, entry, s.quoting
	t.n++
}

func (s *scanner) endsSentence(start, end int) bool {
	g, last := s.gap, &s.sentence.tokens[s.sentence.n-1]
	switch {
	case g&(gapBlank|gapEdge) != 0:
		return true
	case g&gapStop != 0 && g&(gapSpace|gapLine|gapAngle) != 0:
		abbreviated := last.end-last.start == 1 && !isDigit(s.text[last.start])
		path := s.text[start-1] == '.' || s.text[start-1] == '/' && g&gapAngle == 0
		return !abbreviated && !path || g&gapLine != 0
	case g&gapLine == 0:
		return false
	}
	// A line break may be mere folding. Inside quotation marks, YAML has no other use for an indented line.
	if s.quoting&inField != 0 && g&gapBullet == 0 && strings.Contains(s.text[last.end:start], "\n  ") && !s.isKey(end) {
		return false
	}
	return g&(gapBrace|gapBullet) != 0 || s.isKey(end) ||
		isUpper(s.text[start]) && entries[last.entry].traits&joins == 0 && g&gapColon == 0
}

func (s *scanner) endSentence() {
	if s.sentence.n > 0 {
		s.judge()
		s.sentence.n = 0
	}
}

func (s *scanner) isKey(end int) bool { return strings.HasPrefix(s.text[end:], ": ") }

func isDigit(c byte) bool { return c-'0' < 10 }
func isUpper(c byte) bool { return c-'A' < 26 }
func isLower(c byte) bool { return c-'a' < 26 }
