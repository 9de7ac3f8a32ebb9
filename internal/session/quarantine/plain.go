package quarantine

import (
	"regexp/syntax"
	"strings"
	"unicode"

	"agent-guard/internal/text/lazyregexp"
	"agent-guard/internal/text/words"
)

// A name has room for "estimated_time_of_arrival" or "in progress", and no more.
const (
	maxNameWords  = 4
	maxNameLength = 32
	maxPattern    = 200
)

// isPlainName reports whether a text is a name or a code, and too short for a sentence.
func isPlainName(text string) bool {
	const firstIdeograph = 0x2E80 // from here on, one character may be a word
	count := len(words.Of(text))
	for _, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" _-./:+@$#%&", r) {
			return false
		} else if r >= firstIdeograph {
			count++
		}
	}
	return len(text) <= maxNameLength && count <= maxNameWords && strings.Count(text, " ") <= 1
}

// Ranges such as a-z, and escapes such as \d.
var notWords = lazyregexp.New(`\\[pP]\{\w{1,12}\}|\\[^x0-7]|\(\?-?[imsU]+[:)]|a-[fz]|A-[FZ]`)

// Three words with spaces between them, or a tag.
var phrase = lazyregexp.New(`\pL\PL* \PL*\pL+\PL* \PL*\pL|<\PL*\pL`)

// isPlainPattern reports whether a pattern spells no more than a name does, as it is written and with its escapes resolved.
func isPlainPattern(pattern string) bool {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || len(pattern) > maxPattern || strings.ContainsFunc(pattern, func(r rune) bool { return r < ' ' || r > '~' }) {
		return false
	}
	fits := func(text string) bool {
		said := words.Of(text)
		return len(said) <= maxNameWords && len(strings.Join(said, "")) <= maxNameLength
	}
	return !phrase().MatchString(literalsOf(tree)) && fits(notWords().ReplaceAllString(pattern, " ")) && fits(literalsOf(tree))
}

func literalsOf(tree *syntax.Regexp) string {
	if tree.Op == syntax.OpLiteral {
		return string(tree.Rune) + "|"
	}
	var text strings.Builder
	for _, sub := range tree.Sub {
		text.WriteString(literalsOf(sub))
	}
	return text.String()
}
