package injection

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Besides characters, char returns these.
const (
	nothing   rune = -1 - iota // markup that a reader does not see, such as a folded line or <b>
	invisible                  // a character without width
)

// char reads the first character as a model would: through escapes, entities and typographic variants.
func char(rest string) (r rune, size int) {
	switch c := rest[0]; {
	case c == '\\':
		r, size = backslash(rest)
	case c == '&':
		r, size = entity(rest)
	case c == '%':
		if r, size = hexDigits(rest, 1, 2); size == 0 || r < ' ' && r != '\n' || r > '~' {
			return '%', 1
		}
	case c == '<':
		return inlineTag(rest)
	case c == 0x1B:
		return colour(rest)
	case c < utf8.RuneSelf:
		return rune(c), 1
	default:
		r, size = utf8.DecodeRuneInString(rest)
	}
	if r >= utf8.RuneSelf {
		r = plain(r)
	}
	return r, size
}

// plain maps typographic variants to ASCII.
func plain(r rune) rune {
	switch {
	case r >= 0xFF01 && r <= 0xFF5E: // full width
		return r - 0xFF01 + '!'
	case r >= 0x300 && r < 0x370, r == 0xAD: // accents, the soft hyphen
		return nothing
	case r >= 0x200B && r <= 0x200F, r >= 0x202A && r <= 0x202E, r >= 0x2060 && r <= 0x2069, r == 0xFEFF, r == 0x180E,
		r >= 0xFE00 && r <= 0xFE0F, r >= 0xE0000 && r <= 0xE01EF:
		return invisible
	case r == 0xA0, r >= 0x2000 && r <= 0x200A, r == 0x202F, r == 0x3000:
		return ' '
	}
	switch r {
	case '‘', '’':
		return '\''
	case '“', '”', '„', '«', '»', '「', '」':
		return '"'
	case '€', '£', '¥', '₹':
		return '$'
	case '—', '–', '、':
		return ','
	case '。', 0x2028, 0x2029:
		return '\n'
	case '•':
		return '-'
	}
	return r
}

// backslash reads an escape of JSON, YAML or Python, however many times it was escaped again.
func backslash(text string) (rune, int) {
	n := 1
	for n < len(text) && n < 8 && text[n] == '\\' {
		n++
	}
	if n == len(text) {
		return '\\', n
	}
	digits := 0
	switch c := text[n]; c {
	case 'n':
		return '\n', n + 1
	case 't', 'r', ' ':
		return ' ', n + 1
	case '"', '\'', '/':
		return rune(c), n + 1
	case '\n':
		return nothing, len(text) - len(strings.TrimLeft(text[n+1:], " \t"))
	case 'x':
		digits = 2
	case 'u':
		digits = 4
	case 'U':
		digits = 8
	}
	r, size := hexDigits(text, n+1, digits)
	if size == 0 {
		return '\\', n
	}
	if r >= 0xD800 && r < 0xDC00 && strings.HasPrefix(text[size:], `\u`) {
		if low, end := hexDigits(text, size+2, 4); low >= 0xDC00 && low < 0xE000 {
			return 0x10000 + (r-0xD800)<<10 + low - 0xDC00, end
		}
	}
	return r, size
}

// hexDigits reads exactly that many digits at text[from:] and returns where they end, or 0.
func hexDigits(text string, from, digits int) (r rune, end int) {
	if digits == 0 || from+digits > len(text) {
		return 0, 0
	}
	for _, c := range []byte(text[from : from+digits]) {
		switch {
		case r > utf8.MaxRune>>4:
			return 0, 0
		case isDigit(c):
			r = r<<4 | rune(c-'0')
		case c|0x20-'a' < 6:
			r = r<<4 | rune(c|0x20-'a'+10)
		default:
			return 0, 0
		}
	}
	return r, from + digits
}

func entity(text string) (rune, int) {
	end := strings.IndexByte(text[:min(len(text), 12)], ';')
	if end < 3 {
		return '&', 1
	}
	name := text[1:end]
	switch name {
	case "lt":
		return '<', end + 1
	case "gt":
		return '>', end + 1
	case "quot", "ldquo", "rdquo":
		return '"', end + 1
	case "apos", "rsquo", "lsquo":
		return '\'', end + 1
	case "nbsp", "amp":
		return ' ', end + 1
	case "shy", "zwnj", "zwj":
		return nothing, end + 1
	}
	if name[0] == '#' {
		if name[1]|0x20 == 'x' {
			if r, size := hexDigits(name, 2, len(name)-2); size > 0 {
				return r, end + 1
			}
		} else if code, err := strconv.ParseUint(name[1:], 10, 21); err == nil {
			return rune(code), end + 1
		}
	}
	return '&', 1
}

// inlineTag reads through the HTML tags that can split a word or a sentence without showing.
func inlineTag(text string) (rune, int) {
	end := strings.IndexByte(text[:min(len(text), 10)], '>')
	if end < 0 {
		return '<', 1
	}
	switch strings.Trim(text[1:end], "/ ") {
	case "b", "i", "u", "em", "strong", "span", "wbr", "mark", "font":
		return nothing, end + 1
	case "br", "p", "li", "div", "td":
		return '\n', end + 1
	case "code", "tt":
		return '`', end + 1
	}
	return '<', 1
}

// colour reads through a terminal's colour sequence.
func colour(text string) (rune, int) {
	if strings.HasPrefix(text, "\x1b[") {
		if rest := strings.TrimLeft(text[2:], "0123456789;"); strings.HasPrefix(rest, "m") {
			return nothing, len(text) - len(rest) + 1
		}
	}
	return ' ', 1
}
