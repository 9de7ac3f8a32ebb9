package decode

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
