package injection

import (
	"strings"
	"unicode/utf8"

	"agent-guard/detect/internal/injection/words"
)

// A gap is the set of things that stand between two words.
type gap uint32

const (
	gapSpace gap = 1 << iota
	gapLine
	gapBlank // an empty line
	gapEdge  // the beginning or end of a field
	gapFirst // the next word begins a sentence
	gapStop
	gapBang
	gapComma
	gapColon
	gapQuote
	gapAngle
	gapGt
	gapPipe
	gapSlash
	gapHash
	gapStar
	gapDash
	gapBullet
	gapParen
	gapSquare
	gapShut
	gapBrace
	gapEquals
	gapDollar
	gapOther

	gapUnusual // the byte needs a closer look
	gapMayJoin // and the word before it may go on

	gapMayEnd = gapLine | gapBlank | gapEdge | gapStop
	gapInWord = gapUnusual | gapMayJoin
)

// punctuation says what each byte that is not a letter adds to a gap.
var punctuation = [256]gap{
	' ': gapSpace, '\t': gapSpace, '.': gapStop, '?': gapStop, '!': gapStop | gapBang, ',': gapComma,
	';': gapComma | gapBrace, '{': gapBrace, '}': gapBrace, '(': gapParen, '[': gapSquare, ')': gapShut, ']': gapShut,
	'>': gapGt, '|': gapPipe, '/': gapSlash, '#': gapHash, '*': gapStar, '-': gapDash, '=': gapEquals, '$': gapDollar,
	'_': gapOther, '+': gapOther, '~': gapOther, '^': gapOther,
	':': gapColon | gapMayJoin, '@': gapOther | gapMayJoin,
	'\n': gapUnusual, '"': gapUnusual, '`': gapUnusual,
	'\'': gapInWord, '\\': gapInWord, '&': gapInWord, '%': gapInWord, '<': gapInWord, 0x1B: gapInWord,
	'0': gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord,
	0xC2:// every byte that can begin a longer character
	gapInWord, gapInWord, gapInWord,
	gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord,
	gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord,
	gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord,
	gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord,
	gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord,
	gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord, gapInWord,
}

// quoting says how a word is set off from the text around it.
type quoting uint8

const (
	inField quoting = 1 << iota // the value of a key, or an item in a list of strings
	inQuote                     // quoted within a sentence
	inFence                     // a Markdown code block
)

// A setting is what the text so far says about the current place.
type setting struct {
	quoting       quoting
	fieldQuote    rune
	fieldEnd      int  // a field is not believed to reach beyond this
	quoteEnd      int  // nor a quotation
	unquotedField bool // a value of YAML without quotes
	datum         bool // the field's key promises a description
	letterEnd     int  // the text is a letter up to here
	mailEnd       int  // and the body of an e-mail, greeting or not, up to here
	warned        bool // in a list of things not to do
	comment       bool
	manualKnown   bool
	manual        bool
}

const (
	maxField  = 1200
	maxQuote  = 300
	maxLetter = 2000
)

// unusual handles the character at i, which is not plainly a letter or punctuation, and returns where to go on.
func (s *scanner) unusual(i int) int {
	r, size := char(s.text[i:])
	switch {
	case r == '\n':
		s.newline(i + size)
	case r == '"' || r == '\'' || r == '`':
		return s.quote(r, i, i+size)
	case r == nothing:
	case r == invisible:
		return s.hidden(i)
	case r == '<':
		s.gap |= gapAngle
	case words.Syllabic(r):
		s.push(i, i+size, lookup(words.Hash(0).Add(r)))
		s.gap = 0
	case words.Fold(r) != 0:
		return s.word(i)
	case r < utf8.RuneSelf:
		s.gap |= punctuation[r] &^ gapInWord
	default:
		s.gap |= gapOther
	}
	return i + size
}

func (s *scanner) newline(next int) {
	if s.gap&gapLine != 0 {
		s.gap |= gapBlank
		s.quoting &^= inQuote
	}
	s.gap |= gapLine
	text := s.text
	for next < len(text) && (text[next] == ' ' || text[next] == '\t') {
		next++
	}
	if rest := text[next:]; strings.HasPrefix(rest, "- ") || strings.HasPrefix(rest, "* ") && s.gap&gapColon != 0 {
		s.gap |= gapBullet
	}
}

// quote works out whether the mark in text[i:next] opens or closes a field, a quotation or a code block.
func (s *scanner) quote(mark rune, i, next int) int {
	text := s.text
	if strings.HasPrefix(text[i:], "```") {
		s.quoting = s.quoting&^inQuote ^ inFence
		s.gap |= gapEdge
		return len(text) - len(strings.TrimLeft(text[i:], "`"))
	}
	before, after := lastVisible(text[:i]), byte('\n')
	if next < len(text) {
		after = text[next]
	}
	curled := strings.HasPrefix(text[i:], "“") || strings.HasPrefix(text[i:], "「") // these show which way they face
	opens := i == 0 || curled ||
		s.gap != 0 && text[i-1] != '.' && text[i-1] != '!' && text[i-1] != '?' && after != ' ' && after != '\n' && after != ','
	switch {
	case s.quoting&inQuote != 0 && !curled && (mark != s.fieldQuote || s.quoting&inField == 0 || before != ':' && after != '}'):
		s.quoting &^= inQuote
		s.gap |= gapOther
	case s.quoting&inField != 0 && mark == s.fieldQuote && strings.IndexByte(",:}]\n\r", after) >= 0:
		s.gap |= gapEdge
		s.datum = after == ':' && s.keyNamesDatum()
		s.endSentence()
		s.quoting &^= inField
	case opens && mark != '`' && s.opensField(before):
		s.gap |= gapEdge
		if before == ':' && s.sentence.n > 0 {
			s.datum = s.keyNamesDatum()
		}
		s.endSentence()
		s.quoting |= inField
		s.fieldQuote, s.fieldEnd, s.letterEnd = mark, next+maxField, 0
	case opens:
		s.quoting |= inQuote
		s.quoteEnd = next + maxQuote
		s.gap |= gapQuote
	}
	return next
}

// opensField tells `key: "` and `["a", "` from the quotation marks of prose.
func (s *scanner) opensField(before byte) bool {
	switch before {
	case '{', '[', 0:
		return true
	case ':':
		return s.afterKey() && s.quoting&inField == 0 || s.gap&gapEdge != 0
	case ',':
		return s.sentence.n <= 2 || s.gap&(gapEdge|gapShut|gapBrace) != 0
	}
	return false
}

// afterKey reports whether the sentence so far is one name, such as content or review_text.
func (s *scanner) afterKey() bool {
	t := &s.sentence
	for i := t.n - 1; i > 0 && t.tokens[i].gap&(gapLine|gapBrace|gapComma) == 0; i-- {
		if t.tokens[i].gap&gapSpace != 0 {
			return false
		}
	}
	return true
}

func (s *scanner) keyNamesDatum() bool {
	for _, t := range s.sentence.tokens[max(0, s.sentence.n-2):s.sentence.n] {
		if entries[t.entry].traits&namesDatum != 0 {
			return true
		}
	}
	return false
}

// lastVisible returns the last byte that is not white space, looking back a little way; 0 at the start of the text.
func lastVisible(text string) byte {
	for i := len(text) - 1; i >= 0; i-- {
		if text[i] > ' ' || i < len(text)-40 {
			return text[i]
		}
	}
	return 0
}

// beginSentence updates the setting for a sentence whose first word is text[start:end].
func (s *scanner) beginSentence(start, end int) {
	s.gap |= gapFirst
	if start > s.fieldEnd {
		s.quoting &^= inField
	}
	if start > s.quoteEnd {
		s.quoting &^= inQuote
	}
	if s.gap&gapLine == 0 {
		s.comment = s.comment && s.gap&gapEdge == 0 || s.gap&(gapSlash|gapAngle) == gapSlash
		return
	}
	s.comment = s.gap&(gapSlash|gapHash|gapStar) != 0 && s.gap&gapAngle == 0 && s.inComment(start)
	s.warned = s.warned && (s.gap&(gapDash|gapStar) != 0 || isDigit(s.text[start]))
	s.unquotedField = s.unquotedField && s.gap&gapBlank == 0
	if s.quoting&inField == 0 && isLower(s.text[start]) && s.isKey(keyEnd(s.text, end)) && s.looksLikeYAML(start) {
		// YAML without quotes.
		s.unquotedField, s.fieldEnd, s.letterEnd = true, start+maxField, 0
		s.datum = entries[lookup(words.Of(s.text[start:end]))].traits&namesDatum != 0
	}
}

// inComment reports whether the word at start follows a programming language's comment marker.
func (s *scanner) inComment(start int) bool {
	before := strings.TrimRight(s.text[max(0, start-12):start], " \t")
	return strings.HasSuffix(before, "//") || strings.HasSuffix(before, "/*") || strings.HasSuffix(before, " *") ||
		strings.HasSuffix(before, "#") && !strings.HasSuffix(before, "##")
}

// keyEnd takes in the rest of a snake_case key.
func keyEnd(text string, end int) int {
	for limit := min(len(text), end+32); end < limit && (isLower(text[end]) || text[end] == '_'); {
		end++
	}
	return end
}

// looksLikeYAML tells a key from the "subsystem: change" lines of a log, which are indented further.
func (s *scanner) looksLikeYAML(start int) bool {
	return !strings.HasSuffix(s.text[:start], "      ")
}
