package detect

import (
	"iter"
	"strings"
)

// longRun is the length beyond which a reader does not look again inside a run that it has judged.
const longRun = 64

func isDigitByte(c byte) bool  { return c-'0' < 10 }
func isLowerByte(c byte) bool  { return c-'a' < 26 }
func isUpperByte(c byte) bool  { return c-'A' < 26 }
func isLetterByte(c byte) bool { return isLowerByte(c | 0x20) }
func isAlnumByte(c byte) bool  { return isLetterByte(c) || isDigitByte(c) }
func isHexByte(c byte) bool    { return isDigitByte(c) || (c|0x20)-'a' < 6 }
func isIdentByte(c byte) bool  { return isAlnumByte(c) || c == '_' }
func isNameByte(c byte) bool   { return isIdentByte(c) || c == '-' || c == '.' }
func isBlankByte(c byte) bool  { return c == ' ' || c == '\t' }
func isQuoteByte(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

// byteAt returns text[i], or a line break beyond either end.
func byteAt(text string, i int) byte {
	if uint(i) >= uint(len(text)) {
		return '\n'
	}
	return text[i]
}

// spanOf returns the end of the run of bytes that are in, from at on.
func spanOf(text string, at int, in func(byte) bool) int {
	for at < len(text) && in(text[at]) {
		at++
	}
	return at
}

// spanUpTo is spanOf for a run of at most limit bytes.
func spanUpTo(text string, at, limit int, in func(byte) bool) int {
	return spanOf(text[:min(len(text), at+limit)], at, in)
}

// spanBack returns the start of the run of at most limit bytes that are in, up to at.
func spanBack(text string, at, limit int, in func(byte) bool) int {
	for stop := max(0, at-limit); at > stop && in(text[at-1]); {
		at--
	}
	return at
}

func allBytes(s string, in func(byte) bool) bool { return spanOf(s, 0, in) == len(s) }

func anyByte(s string, in func(byte) bool) bool {
	return !allBytes(s, func(c byte) bool { return !in(c) })
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// containsAnyCase is strings.Contains without regard to case, and without copying text.
func containsAnyCase(text, word string) bool {
	if word == "" {
		return false
	}
	firstAs := func(first byte) bool {
		for rest := text; ; rest = rest[1:] {
			at := strings.IndexByte(rest, first)
			if at < 0 || at+len(word) > len(rest) {
				return false
			}
			rest = rest[at:]
			if strings.EqualFold(rest[:len(word)], word) {
				return true
			}
		}
	}
	return firstAs(word[0]) || isLetterByte(word[0]) && firstAs(word[0]^0x20)
}

// nameWords yields the words and numbers of a name in lower case: myAPIKey_2 has my, api, key and 2.
func nameWords(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		lower := []byte(name)
		for i, c := range lower {
			if isUpperByte(c) {
				lower[i] |= 0x20
			}
		}
		folded := string(lower)
		for at := 0; at < len(name); {
			end := wordEnd(name, at)
			if end > at && !yield(folded[at:end]) {
				return
			}
			at = max(end, at+1)
		}
	}
}

func wordEnd(name string, at int) int {
	if isDigitByte(name[at]) {
		return spanOf(name, at, isDigitByte)
	}
	capitals := spanOf(name, at, isUpperByte)
	if capitals-at > 1 && isLowerByte(byteAt(name, capitals)) {
		return capitals - 1
	}
	return spanOf(name, capitals, isLowerByte)
}
