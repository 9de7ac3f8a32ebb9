package decode

// base64 decodes b at each alignment where it holds text. An encoded value that is glued to a path or a label starts
// at any of four.
func (w walker) base64(b *blob) {
	for shift := 0; shift < 4 && len(b.digits)-shift >= minRun; shift++ {
		digits := b.digits[shift:]
		if !base64HoldsText(digits) {
			continue
		}
		w.emitTexts(decodeBase64(digits), func(from, to int) (int, int) {
			return b.span(shift+from*4/3, shift+(to*4+2)/3)
		})
	}
}

// base64HoldsText looks for a few groups in a row that decode to ASCII, sampling so that images and identifiers are
// dismissed without being decoded. One random group in 18 passes, so longer runs must show more.
func base64HoldsText(digits string) bool {
	need := 4
	switch {
	case len(digits) < 16:
		need = 2
	case len(digits) < 128:
		need = 3
	}
	for first := 0; (first+need)*4 <= len(digits); {
		last := first + need - 1
		for last >= first && printableGroup(digits[last*4:]) {
			last--
		}
		if last < first {
			return true
		}
		first = last + 1
	}
	return false
}

func printableGroup(digits string) bool {
	g := group(digits)
	return g&0x808080 == 0 && printable(byte(g>>16)) && printable(byte(g>>8)) && printable(byte(g))
}

// group returns the 24 bits of the first four digits.
func group(digits string) uint32 {
	_ = digits[3]
	return uint32(base64Digit[digits[0]]&63)<<18 | uint32(base64Digit[digits[1]]&63)<<12 |
		uint32(base64Digit[digits[2]]&63)<<6 | uint32(base64Digit[digits[3]]&63)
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
