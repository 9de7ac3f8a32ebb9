package decode

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// escapes emits each line that holds a percent or backslash escape or an entity, with all of them undone. The whole
// line is taken because the name that tells what a value is may stand anywhere before it.
func (w walker) escapes(text string) {
	percent, backslash := nextEscape(text, 0, '%'), nextEscape(text, 0, '\\')
	entity := nextEntity(text, 0)
	for at := min(percent, backslash, entity); at < len(text); at = min(percent, backslash, entity) {
		start, end := strings.LastIndexByte(text[:at], '\n')+1, indexFrom(text, at, '\n')
		w.emit(&Layer{Text: unescape(text[start:end]), start: start, end: end, escaped: text[start:end]})
		if percent < end {
			percent = nextEscape(text, end, '%')
		}
		if backslash < end {
			backslash = nextEscape(text, end, '\\')
		}
		if entity < end {
			entity = nextEntity(text, end)
		}
	}
}

// nextEscape returns the offset of the next escape that begins with lead and hides text, or len(text).
// Tables of binary data and format verbs such as %02x do not count.
func nextEscape(text string, at int, lead byte) int {
	for at = indexFrom(text, at, lead); at < len(text); at = indexFrom(text, at+1, lead) {
		if r, size, raw := escapeAt(text[at:]); size > 0 && (!raw || printable(byte(r))) {
			break
		}
	}
	return at
}

// nextEntity returns the offset of the next numeric HTML entity, or len(text). It seeks "#", which is rarer than "&".
func nextEntity(text string, at int) int {
	for hash := indexFrom(text, at, '#'); hash < len(text); hash = indexFrom(text, hash+1, '#') {
		if hash > at && text[hash-1] == '&' {
			if _, size := entityAt(text[hash-1:]); size > 0 {
				return hash - 1
			}
		}
	}
	return len(text)
}

// entityAt reads &#103; or &#x67;. Browsers do without the semicolon, so this does too.
func entityAt(s string) (r rune, size int) {
	const maxDigits = 7
	if len(s) < 3 || s[1] != '#' {
		return 0, 0
	}
	at, base := 2, rune(10)
	if s[at]|0x20 == 'x' {
		at, base = 3, 16
	}
	for size = at; size < at+maxDigits; size++ {
		digit, end := number(s, size, 1, base)
		if end == 0 {
			break
		}
		r = r*base + digit
	}
	if r == 0 || !utf8.ValidRune(r) {
		return 0, 0
	}
	if size < len(s) && s[size] == ';' {
		size++
	}
	return r, size
}

// indexFrom returns the offset of the next c, or len(s).
func indexFrom(s string, at int, c byte) int {
	if n := strings.IndexByte(s[at:], c); n >= 0 {
		return at + n
	}
	return len(s)
}

func unescape(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	done := 0
	percent, backslash := indexFrom(s, 0, '%'), indexFrom(s, 0, '\\')
	entity := nextEntity(s, 0)
	for i := min(percent, backslash, entity); i < len(s); i = min(percent, backslash, entity) {
		r, size, raw := escapeAt(s[i:])
		next := i + max(size, 1)
		if percent < next {
			percent = indexFrom(s, next, '%')
		}
		if backslash < next {
			backslash = indexFrom(s, next, '\\')
		}
		if entity < next {
			entity = nextEntity(s, next)
		}
		if size == 0 {
			continue
		}
		out.WriteString(s[done:i])
		if raw {
			out.WriteByte(byte(r))
		} else {
			out.WriteRune(r)
		}
		done = next
	}
	out.WriteString(s[done:])
	return out.String()
}

// origins returns, for each byte of unescape(s) and for its end, the offset in s that it came from.
func origins(s string) []int {
	offsets := make([]int, 0, len(s)+1)
	for i := 0; i < len(s); {
		r, size, raw := escapeAt(s[i:])
		produced := 1
		if size > 0 && !raw {
			produced = utf8.RuneLen(r)
		}
		for range produced {
			offsets = append(offsets, i)
		}
		i += max(size, 1)
	}
	return append(offsets, len(s))
}

// escapeAt reads the escape with which s begins; size is 0 if there is none. A raw escape stands for the byte r, any
// other for the valid rune r.
func escapeAt(s string) (r rune, size int, raw bool) {
	if len(s) < 2 {
		return 0, 0, false
	}
	if s[0] == '%' {
		r, size = number(s, 1, 2, 16)
		return r, size, true
	}
	if s[0] == '&' {
		r, size = entityAt(s)
		return r, size, false
	}
	if s[0] != '\\' {
		return 0, 0, false
	}
	switch s[1] {
	case '"', '\'', '/', '\\':
		return rune(s[1]), 2, true
	case 'n':
		return '\n', 2, true
	case 'r':
		return '\r', 2, true
	case 't':
		return '\t', 2, true
	case 'x':
		r, size = number(s, 2, 2, 16)
		return r, size, true
	case '0', '1', '2', '3':
		r, size = number(s, 1, 3, 8)
		return r, size, true
	case 'u', 'U':
		if r, size = codePoint(s); utf8.ValidRune(r) {
			return r, size, false
		}
	}
	return 0, 0, false
}

// codePoint reads \uXXXX, a surrogate pair of them, \u{X...} or \UXXXXXXXX.
func codePoint(s string) (r rune, size int) {
	if s[1] == 'U' {
		return number(s, 2, 8, 16)
	}
	if strings.HasPrefix(s, `\u{`) {
		digits := strings.IndexByte(s[3:min(len(s), 10)], '}')
		if digits > 0 {
			if r, size = number(s, 3, digits, 16); size > 0 {
				return r, size + 1
			}
		}
		return 0, 0
	}
	r, size = number(s, 2, 4, 16)
	if utf16.IsSurrogate(r) && strings.HasPrefix(s[size:], `\u`) {
		low, n := number(s[size:], 2, 4, 16)
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, size + n
		}
	}
	return r, size
}

// number reads the digits s[at:at+digits], and returns their value and their end, or 0 if they are not all there.
func number(s string, at, digits int, base rune) (value rune, end int) {
	if at+digits > len(s) {
		return 0, 0
	}
	for i := at; i < at+digits; i++ {
		digit := rune(hexDigit[s[i]] & 15)
		if !isHex(s[i]) || digit >= base {
			return 0, 0
		}
		value = value*base + digit
	}
	return value, at + digits
}
