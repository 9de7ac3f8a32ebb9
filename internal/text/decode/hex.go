package decode

import "strings"

const minHex = 2 * minText

// hex decodes the runs of hex digits within b, at both alignments.
func (w walker) hex(b *blob) {
	for start := 0; start+minHex <= len(b.digits); {
		last := start + minHex - 1
		for last >= start && isHex(b.digits[last]) {
			last--
		}
		if last >= start {
			start = last + 1
			continue
		}
		end := start + minHex
		for end < len(b.digits) && isHex(b.digits[end]) {
			end++
		}
		for first := start; first < start+2; first++ {
			if digits := b.digits[first:end]; hexHoldsText(digits) {
				w.emitTexts(decodeHex(digits), func(from, to int) (int, int) { return b.span(first+2*from, first+2*to) })
			}
		}
		start = end
	}
}

// hexHoldsText spares hashes from being decoded.
func hexHoldsText(digits string) bool {
	need := minHex
	if len(digits) > 256 {
		need = 26 // long binary data is bound to hold a few printable bytes in a row
	}
	for first := 0; first+need <= len(digits); {
		last := first + need - 2
		for last >= first && printable(hexByte(digits[last], digits[last+1])) {
			last -= 2
		}
		if last < first {
			return true
		}
		first = last + 2
	}
	return false
}

func decodeHex(digits string) []byte {
	data := make([]byte, len(digits)/2)
	for i := range data {
		data[i] = hexByte(digits[2*i], digits[2*i+1])
	}
	return data
}

// spacedHex decodes bytes written apart, as in "67 68 70" from od or "67:68:70" from openssl.
func (w walker) spacedHex(text string) {
	// Any dump of minText bytes covers a whole probe.
	const probe, stride = 6, 3*minText - 1 - 6
	for at, done := 0, 0; at+probe <= len(text); at += stride {
		s := text[at : at+probe]
		a, b, c, d, e, f := hexDigit[s[0]], hexDigit[s[1]], hexDigit[s[2]], hexDigit[s[3]], hexDigit[s[4]], hexDigit[s[5]]
		// Among any three bytes of a dump, two are digits.
		if (a&b&c&d&e&f)&inDump == 0 || (a&inHex)+(b&inHex)+(c&inHex) != 2*inHex {
			continue
		}
		start := at
		for start < at+2 && !isLoneByte(text, start) {
			start++
		}
		for start-3 >= done && isLoneByte(text, start-3) && hexDigit[text[start-1]] == inDump {
			start -= 3
		}
		done = w.dump(text, start)
		at = max(at, done-stride)
	}
}

// dump decodes the separated bytes from start on, and returns where they end.
func (w walker) dump(text string, start int) (end int) {
	var data []byte
	var places []int
	end = start
	for i := start; i-end <= maxGap && isLoneByte(text, i); {
		data, places = append(data, hexByte(text[i], text[i+1])), append(places, i)
		end = i + 2
		for i = end; i < len(text) && i-end <= maxGap && (hexDigit[text[i]] == inDump || text[i] == '\n'); {
			i++
		}
	}
	w.emitTexts(data, func(from, to int) (int, int) { return places[from], places[to-1] + 2 })
	return end
}

// isLoneByte reports whether exactly two hex digits stand at i.
func isLoneByte(text string, i int) bool {
	return i+2 <= len(text) && isHex(text[i]) && isHex(text[i+1]) &&
		(i+2 == len(text) || !isBase64(text[i+2])) && (i == 0 || !isBase64(text[i-1]))
}

// hexLiterals decodes bytes written as in a program: "0x67 0x68" or "0x67, 0x68".
func (w walker) hexLiterals(text string) {
	var end int
	for start := nextLiteral(text, 0); start < len(text); start = nextLiteral(text, end) {
		start = skipBinary(text, start)
		count := 0
		end = start + len("0x")
		for at := start; isTextLiteral(text, at); at = afterLiteralGap(text, end) {
			end = at + literalSize
			count++
		}
		if count < minText {
			continue
		}
		data := make([]byte, 0, count)
		for at := start; at < end; at = afterLiteralGap(text, at+literalSize) {
			data = append(data, hexByte(text[at+2], text[at+3]))
		}
		w.emit(&Layer{Text: string(data), start: start, end: end})
	}
}

const literalSize = len("0x67")

// skipBinary strides through a table of other numbers, in steps too short for a text to fit between two of them.
func skipBinary(text string, at int) int {
	for !isTextLiteral(text, at) {
		next := nextLiteral(text, at+(minText-1)*literalSize)
		if next == len(text) || isTextLiteral(text, next) {
			break
		}
		at = next
	}
	return at
}

// nextLiteral returns the offset of the next "0x" that has room for a text after it, or len(text). It tests sixteen
// offsets at once, since either byte alone is too common to stop at.
func nextLiteral(text string, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; at+minText*literalSize <= len(text); at += 16 {
		s := text[at : at+17]
		a := (word(s) ^ '0'*ones) | (word(s[1:]) ^ 'x'*ones)
		b := (word(s[8:]) ^ '0'*ones) | (word(s[9:]) ^ 'x'*ones)
		if ((a-ones)&^a|(b-ones)&^b)&highs != 0 {
			return at + strings.Index(s, "0x")
		}
	}
	return len(text)
}

func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// isTextLiteral reports whether a printable ASCII byte is written at i. That spares binary tables from being decoded.
func isTextLiteral(text string, i int) bool {
	if i+literalSize > len(text) {
		return false
	}
	s := text[i : i+literalSize]
	if s[0] != '0' || s[1] != 'x' || !isHex(s[2]) || !isHex(s[3]) || !printable(hexByte(s[2], s[3])) {
		return false
	}
	rest := text[i+literalSize:]
	return rest == "" || !isHex(rest[0]) || strings.HasPrefix(rest, "0x")
}

func afterLiteralGap(text string, i int) int {
	for stop := min(len(text), i+maxGap); i < stop && (text[i] <= ' ' || text[i] == ',' || text[i] == ';' || text[i] == ':'); {
		i++
	}
	return i
}
