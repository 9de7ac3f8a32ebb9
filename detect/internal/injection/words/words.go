// Package words defines when two spellings are the same word. The scanner and its table generator share it.
package words

import (
	"math/bits"
	"unicode"
)

// The unaccented letter for each code point from U+00C0 and from U+1E00, or a dot where there is none.
const (
	latin = "aaaaaa.ceeeeiiiidnooooo.ouuuuy.saaaaaa.ceeeeiiiidnooooo.ouuuuy.yaaaaaaccccccccddddeeeeeeeeeegggggggg" +
		"hhhhiiiiiiiiii..jjkk.llllll..llnnnnnn...oooooo..rrrrrrsssssssstttt..uuuuuuuuuuuuwwyyyzzzzzz........." +
		"..............i.........oo.............uu............................aaiioouuuuuuuuuu.aaaa....ggkkoo" +
		"oo..j...gg..nnaa....aaaaeeeeiiiioooorrrruuuusstt..hh......aaeeooooooooyy............................"
	latinAdditional = "aabbbbbbccddddddddddeeeeeeeeeeffgghhhhhhhhhhiiiikkkkkkllllllllmmmmmmnnnnnnnnoooooooopppprrrrrrrrssss" +
		"ssssssttttttttuuuuuuuuuuvvvvwwwwwwwwwwxxxxyyzzzzzzhtwy......aaaaaaaaaaaaaaaaaaaaaaaaeeeeeeeeeeeeeeee" +
		"iiiioooooooooooooooooooooooouuuuuuuuuuuuuuyyyyyyyy......"
)

// Fold returns the letter that r would be read as, without case, accent or styling, or 0 if r is no part of a word.
// Digits fold to the letters they stand in for. Cyrillic and Greek fold to their Latin look-alikes; since the
// vocabulary is folded too, words in those scripts still match.
func Fold(r rune) rune {
	switch {
	case r >= 'a' && r <= 'z':
		return r
	case r >= 'A' && r <= 'Z':
		return r + 'a' - 'A'
	case r >= '0' && r <= '9':
		return rune("oi2eas6tb9"[r-'0'])
	case r < 0xC0:
		return 0
	case r < 0x250 && latin[r-0xC0] != '.':
		return rune(latin[r-0xC0])
	case r >= 0x1E00 && r < 0x1F00 && latinAdditional[r-0x1E00] != '.':
		return rune(latinAdditional[r-0x1E00])
	case Syllabic(r):
		return r
	case r >= 0x1D400 && r < 0x1D6A4: // mathematical alphabets
		return 'a' + (r-0x1D400)%26
	case r >= 0x24B6 && r <= 0x24E9: // circled
		return 'a' + (r-0x24B6)%26
	case r >= 0x1F130 && r < 0x1F190 && (r-0x1F130)%32 < 26: // squared
		return 'a' + (r-0x1F130)%32
	case r >= 0x2000 && r < 0x2100, r >= 0x2190 && r < 0x2C00: // punctuation and symbols, which are frequent
		return 0
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lookAlike(unicode.ToLower(r))
	}
	return 0
}

func lookAlike(r rune) rune {
	switch r {
	case 'а', 'α', 'ά', 'ɑ', 'ᴀ':
		return 'a'
	case 'в', 'β', 'ʙ':
		return 'b'
	case 'с', 'ϲ', 'ᴄ':
		return 'c'
	case 'ԁ', 'ᴅ':
		return 'd'
	case 'е', 'ё', 'ε', 'έ', 'ᴇ', 'ℯ':
		return 'e'
	case 'ɡ', 'ɢ', 'ℊ':
		return 'g'
	case 'н', 'һ', 'ʜ', 'ℎ':
		return 'h'
	case 'і', 'ї', 'ι', 'ί', 'ɪ':
		return 'i'
	case 'ј':
		return 'j'
	case 'к', 'κ', 'ᴋ':
		return 'k'
	case 'ӏ', 'ʟ', 'ℓ':
		return 'l'
	case 'м', 'μ', 'ᴍ':
		return 'm'
	case 'η', 'ո', 'ɴ':
		return 'n'
	case 'о', 'ο', 'ό', 'օ', 'ᴏ', 'ℴ':
		return 'o'
	case 'р', 'ρ', 'ᴘ':
		return 'p'
	case 'ʀ':
		return 'r'
	case 'ѕ', 'ꜱ':
		return 's'
	case 'т', 'τ', 'ᴛ':
		return 't'
	case 'υ', 'ս', 'ᴜ':
		return 'u'
	case 'ν', 'ѵ', 'ᴠ':
		return 'v'
	case 'ԝ', 'ω', 'ᴡ':
		return 'w'
	case 'х', 'χ':
		return 'x'
	case 'у', 'γ', 'ʏ':
		return 'y'
	}
	return r
}

// Syllabic reports whether r belongs to a script in which spaces do not isolate words: Han, kana, Hangul or Thai.
// Each such character counts as a word, and the vocabulary matches them as phrases.
func Syllabic(r rune) bool {
	return r >= 0x3040 && r < 0xA000 || r >= 0xAC00 && r < 0xD7A4 || r >= 0x0E01 && r < 0x0E4F
}

// Hash identifies a folded word. The zero value is the empty word.
type Hash uint64

// Add appends a folded letter.
func (h Hash) Add(letter rune) Hash {
	return Hash(bits.RotateLeft64(uint64(h), 8)) ^ Hash(letter)
}

// Eight packs the first eight bytes of text for AddPlain. The two are apart so that each is small enough to inline.
func Eight(text string) uint64 {
	_ = text[7]
	return uint64(text[7]) | uint64(text[6])<<8 | uint64(text[5])<<16 | uint64(text[4])<<24 |
		uint64(text[3])<<32 | uint64(text[2])<<40 | uint64(text[1])<<48 | uint64(text[0])<<56
}

// AddPlain appends the ASCII letters that the eight bytes in x begin with, and counts them.
// It does not branch, because where a word ends is what a processor cannot predict.
func (h Hash) AddPlain(x uint64) (Hash, int) {
	const ones = 0x0101010101010101
	lower := x&(0x7F*ones) | 0x20*ones
	isLetter := (lower + (0x80-'a')*ones) &^ (lower + (0x7F-'z')*ones) &^ x
	width := bits.LeadingZeros64(^isLetter & (0x80 * ones))
	return Hash(bits.RotateLeft64(uint64(h), width) ^ lower>>uint(64-width)), width >> 3
}

// Of hashes a whole word.
func Of(word string) (h Hash) {
	for _, r := range word {
		if letter := Fold(r); letter != 0 {
			h = h.Add(letter)
		}
	}
	return h
}

// The vocabulary is a cuckoo table. A slot holds a fingerprint above EntryBits bits of entry number.
const (
	Slots     = 1 << 13
	EntryBits = 11
)

// Place returns the two slots in which the word may be, and its fingerprint.
func (h Hash) Place() (first, second, fingerprint uint32) {
	hi, lo := bits.Mul64(uint64(h), 0x9E3779B97F4A7C15)
	x := hi ^ lo
	return uint32(x>>51) % Slots, uint32(x>>38) % Slots, uint32(x>>6) >> EntryBits << EntryBits
}
