package decode

import "unicode/utf8"

// base64 emits the texts in b at each alignment: an encoded value that is glued to a path or a label starts at any
// of four. It decodes only around the places where a sample shows text, so images and identifiers cost little.
func (w walker) base64(b *blob) {
	need := groupsNeeded(len(b.digits))
	if need <= 3 && !couldHoldText(b.digits, need) {
		return
	}
	for shift := 0; shift < 4 && len(b.digits)-shift >= minRun; shift++ {
		digits := b.digits[shift:]
		for done := 0; ; {
			from := findText(digits, done, need)
			if from < 0 {
				break
			}
			to := from + 4*need
			for from-4 >= done && mayBeText(digits[from-4:]) {
				from -= 4
			}
			for to+4 <= len(digits) && mayBeText(digits[to:]) {
				to += 4
			}
			// The text may begin and end inside the groups on either side.
			from, done = max(from-4, 0), min(to+4, len(digits))
			w.emitTexts(decodeBase64(digits[from:done]), func(i, j int) (int, int) {
				return b.span(shift+from+i*4/3, shift+from+(j*4+2)/3)
			})
		}
	}
}

// groupsNeeded is how many groups in a row must decode to ASCII. One random group in 18 does, so longer runs must
// show more.
func groupsNeeded(digits int) int {
	switch {
	case digits < 16:
		return 2
	case digits < 128:
		return 3
	}
	return 4
}

// couldHoldText dismisses most identifiers, at all four alignments in one pass without a branch.
func couldHoldText(digits string, need int) bool {
	var matched, longest uint16 // bit n: the last n+1 digits could begin text
	for i := range len(digits) {
		matched = (matched*2 + 1) & placesInText[digits[i]]
		longest |= matched
	}
	return longest>>(4*need-1) != 0
}

// findText returns the offset of the next need groups that decode to ASCII, or -1. Testing the last first lets it
// step over most.
func findText(digits string, first, need int) int {
	for first+4*need <= len(digits) {
		last := first + 4*(need-1)
		for last >= first && isASCIIText(group(digits[last:])) {
			last -= 4
		}
		if last < first {
			return first
		}
		first = last + 4
	}
	return -1
}

func isASCIIText(g uint32) bool {
	return g&0x808080 == 0 && printable(byte(g>>16)) && printable(byte(g>>8)) && printable(byte(g))
}

// mayBeText reports whether the first group of digits could be three bytes from the middle of UTF-8 text.
func mayBeText(digits string) bool {
	g := group(digits)
	if g&0x808080 == 0 {
		return isASCIIText(g)
	}
	previous := byte(0x80)
	for _, c := range [...]byte{byte(g >> 16), byte(g >> 8), byte(g)} {
		continues := !utf8.RuneStart(c)
		if c < 0x80 && !printable(c) || c > 0xf4 || continues && previous < 0x80 || !continues && previous >= 0xc0 {
			return false
		}
		previous = c
	}
	return true
}

// group returns the 24 bits of the first four digits.
func group(digits string) uint32 {
	_ = digits[3]
	return uint32(base64Value[digits[0]])<<18 | uint32(base64Value[digits[1]])<<12 |
		uint32(base64Value[digits[2]])<<6 | uint32(base64Value[digits[3]])
}

// decodeBase64 differs from encoding/base64 in taking both alphabets, and any length.
func decodeBase64(digits string) []byte {
	size := len(digits) * 3 / 4
	data := make([]byte, 0, size+3)
	for ; len(digits) >= 4; digits = digits[4:] {
		g := group(digits)
		data = append(data, byte(g>>16), byte(g>>8), byte(g))
	}
	g := group(digits + "AAAA")
	return append(data, byte(g>>16), byte(g>>8))[:size]
}

// Base64 decodes the run of base64 or base64url digits with which s begins.
func Base64(s string) string {
	return string(decodeBase64(s[:runEnd(s, 0)]))
}
