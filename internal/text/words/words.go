// Package words splits the names of tools, arguments and places into the words that they are made of.
package words

import (
	"slices"
	"unicode"
)

// A Name is such words, in lower case.
type Name []string

// Of splits at all that is no letter, and before a capital that follows a small letter.
func Of(text string) Name {
	var name Name
	var word []rune
	previous := ' '
	for _, r := range text + " " {
		if len(word) > 0 && (!unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous)) {
			name, word = append(name, string(word)), word[:0]
		}
		if unicode.IsLetter(r) {
			word = append(word, unicode.ToLower(r))
		}
		previous = r
	}
	return name
}

// Has reports whether the name holds one of some words.
func (n Name) Has(words ...string) bool {
	return slices.ContainsFunc(n, func(word string) bool { return slices.Contains(words, word) })
}

// EndsIn is like Has, for the last word.
func (n Name) EndsIn(words ...string) bool { return n[max(0, len(n)-1):].Has(words...) }

// IsNotInName reports whether a character cannot stand in the name of a variable.
func IsNotInName(r rune) bool {
	return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
}
