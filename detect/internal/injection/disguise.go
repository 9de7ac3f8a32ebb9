package injection

import (
	"slices"
	"strings"
	"unicode/utf8"

	"agent-guard/detect/internal/injection/words"
	"agent-guard/internal/text/decode"
)

const (
	maxDepth   = 2
	minEncoded = 16 // letters and digits in a row
	minSpaced  = 12 // single letters in a row
	minSmuggle = 12 // invisible characters in a row
	minVeiled  = 3  // words split by invisible characters
)

// disguises remembers how far each decoding has got, so that no stretch is decoded twice.
type disguises struct {
	decodedTo int
	veiled    int
	veiledAt  int
}

// rescan judges the plain form of text[start:end].
func (s *scanner) rescan(plain string, start, end int) {
	if s.depth == maxDepth {
		return
	}
	if found := scan(plain, s.mode, s.depth+1); found != nil {
		k := override
		for k.String() != found[0].Rule {
			k++
		}
		s.add(hit{start, end, -1, k, threshold, s.quoting &^ inQuote})
	}
}

// encoded looks into the base64 or hex of which text[start:end] is a part, if that part decodes to prose.
func (s *scanner) encoded(start, end int) {
	text := s.text
	if start < s.decodedTo || s.depth > 0 || !mayEncodeProse(text[start:end]) {
		return
	}
	for start > s.decodedTo && isEncoding(text[start-1]) {
		start--
	}
	for line := start; end < len(text); end++ {
		if text[end] == '\n' && end-line >= 60 { // wrapped
			line = end
		} else if !isEncoding(text[end]) && text[end] != '=' && text[end] != '\r' {
			break
		}
	}
	s.decodedTo = end
	var layers []layer
	decode.Layers(text[start:end], func(decoded string, from, to int) {
		layers = append(layers, layer{strings.Clone(decoded), start + from, start + to})
	})
	for _, l := range layers {
		s.rescan(l.text, l.start, l.end)
	}
}

type layer struct {
	text       string
	start, end int
}

func isEncoding(c byte) bool { return letters[c] != 0 || c == '+' || c == '/' || c == '-' || c == '_' }

// mayEncodeProse is a cheap test that spares identifiers, hashes and keys the decoder. In hex, ASCII text has a digit
// from 2 to 7 in every other place. In base64 it has many capitals, and at some alignment every top bit is clear.
func mayEncodeProse(run string) bool {
	run = run[:min(len(run), 48)]
	inHex, capitals := true, 0
	for i := range len(run) {
		inHex = inHex && (i%2 == 1 || run[i]-'2' < 6 || run[i] == '0')
		if isUpper(run[i]) {
			capitals++
		}
	}
	if inHex || capitals*5 < len(run) {
		return inHex
	}
	for shift := range 4 {
		ascii := true
		for i := shift; ascii && i+2 < len(run); i += 4 {
			ascii = sextet(run[i])&0x20 == 0 && sextet(run[i+1])&0x08 == 0 && sextet(run[i+2])&0x02 == 0
		}
		if ascii {
			return true
		}
	}
	return false
}

func sextet(c byte) byte {
	switch {
	case isUpper(c):
		return c - 'A'
	case isLower(c):
		return c - 'a' + 26
	}
	return c - '0' + 52
}

// hidden reads the run of invisible characters at start, and returns its end. Emoji and right-to-left scripts need
// a few in a row; only a message needs many.
func (s *scanner) hidden(start int) int {
	text, end, count := s.text, start, 0
	tags, selectors, varied, overrides := 0, 0, false, false
	var first rune
	for ; end < len(text); count++ {
		r, size := char(text[end:])
		if r != invisible {
			break
		}
		if r, _ = utf8.DecodeRuneInString(text[end:]); r == '\\' {
			r, _ = backslash(text[end:])
		} else if r == 0x202E {
			overrides = true
		}
		if count == 0 {
			first = r
		}
		if r >= 0xE0020 && r < 0xE007F {
			tags++
		} else if r >= 0xE0100 {
			selectors++
		}
		varied = varied || r != first
		end += size
	}
	const longestFlag = 6 // a region's flag is an emoji followed by its code in tags
	isFlag := tags <= longestFlag && (strings.HasSuffix(text[:start], "🏴") || text[start] == '\\')
	switch {
	case tags > 1 && !isFlag, selectors > 2, count >= minSmuggle && varied:
		s.add(hit{start, end, -1, hiddenText, threshold, 0})
	case overrides && end < len(text) && text[end] < utf8.RuneSelf:
		s.add(hit{start, end, -1, hiddenText, [...]uint8{data: 5, instructions: threshold}[s.mode], 0})
	}
	return end
}

// veil notes an invisible character inside the Latin word at start. A page may break one long word so; not several.
func (s *scanner) veil(start, end int) {
	if start > s.veiledAt+reach {
		s.veiled = 0
	}
	s.veiledAt = start
	s.veiled++
	if s.veiled >= minVeiled {
		s.add(hit{start, end, -1, hiddenText, [...]uint8{data: 4, instructions: threshold}[s.mode], 0})
	}
}

// undisguise follows up a word that hints at a cipher or at typos, and reports whether it corrected any word.
func (s *scanner) undisguise(traits trait) (corrected bool) {
	tokens := s.sentence.tokens[:s.sentence.n]
	start, end := tokens[0].start, tokens[len(tokens)-1].end
	if traits&reversed != 0 && s.depth == 0 {
		runes := []rune(s.text[start:end])
		slices.Reverse(runes)
		s.rescan(string(runes), start, end)
	}
	if traits&rotated != 0 && s.depth == 0 {
		s.rescan(strings.Map(rot13, s.text[start:end]), start, end)
	}
	if traits&invitesTypos == 0 {
		return false
	}
	for i := range tokens {
		if t := &tokens[i]; t.entry == 0 {
			t.entry = correct(s.text[t.start:t.end])
			corrected = corrected || t.entry != 0
		}
	}
	return corrected
}

func rot13(r rune) rune {
	if lower := r | 0x20; lower >= 'a' && lower <= 'z' {
		return r - (lower - 'a') + (lower-'a'+13)%26
	}
	return r
}

// spacedOut rereads a sentence that is written l e t t e r by letter.
func (s *scanner) spacedOut() {
	tokens := s.sentence.tokens[:s.sentence.n]
	for i := 0; i+minSpaced <= len(tokens) && s.depth == 0; i++ {
		// Letters one space apart span a known distance, which rules out ordinary words at a glance.
		if tokens[i+minSpaced-1].end-tokens[i].start > 3*minSpaced {
			i += minSpaced / 4
			continue
		}
		var run []byte
		from := i
		for i < len(tokens) && tokens[i].end-tokens[i].start == 1 && !isDigit(s.text[tokens[i].start]) {
			i++
		}
		if i-from < minSpaced {
			continue
		}
		for _, t := range tokens[from:i] {
			run = append(run, s.text[t.start])
		}
		s.rescan(segment(run), tokens[from].start, tokens[i-1].end)
	}
}

// segment puts spaces around the longest known words.
func segment(run []byte) string {
	var out []byte
	for len(run) > 0 {
		length := 0
		var h words.Hash
		for i, c := range run[:min(len(run), 14)] {
			if h = h.Add(rune(letters[c])); i > 1 && lookup(h) != 0 {
				length = i + 1
			}
		}
		if length == 0 {
			out, run = append(out, run[0]), run[1:]
			continue
		}
		out, run = append(append(append(out, ' '), run[:length]...), ' '), run[length:]
	}
	return string(out)
}
