package canary

import (
	"fmt"
	"strings"

	"agent-guard/detect/fingerprint"
)

// pieceLength is how much of a canary one fingerprint covers: enough that chance never repeats it.
const pieceLength = 20

const (
	hexDigits    = "0123456789abcdef"
	base32Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	base62Digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
)

// prints fingerprints each piece of values in every form that it can take. Encoding once, here, lets Find see in a
// single pass what no decoder would: an encoding that was then lower-cased, reversed or cut into DNS labels.
func prints(key *fingerprint.Key, values []string) []fingerprint.Print {
	var all []fingerprint.Print
	add := func(p fingerprint.Print, ok bool) {
		if ok {
			all = append(all, p)
		}
	}
	for _, value := range values {
		for ; len(value) >= pieceLength; value = value[pieceLength:] {
			piece := value[:pieceLength]
			add(scheme().Print(key, piece))
			add(scheme().PrintReversed(key, piece))
			add(scheme().Print(key, fmt.Sprintf("%d", []byte(piece)))) // decimal bytes, which package decode does not undo
			for _, once := range encodings(piece) {
				add(scheme().Print(key, once))
				add(scheme().PrintReversed(key, once))
				for _, twice := range encodings(once) {
					add(scheme().Print(key, twice))
				}
			}
			// Under base32, which package decode does not undo, case and percent signs are part of the form.
			for _, once := range []string{fmt.Sprintf("%X", piece), percent("% X", piece), percent("% x", piece)} {
				for skip := range 5 {
					add(scheme().Print(key, digits(once, base32Digits, 5, skip)))
				}
			}
			for _, backwards := range encodings(fingerprint.Reverse(piece)) {
				// Reversed twice, so that the anchor stays on the piece's first characters.
				add(scheme().PrintReversed(key, fingerprint.Reverse(backwards)))
			}
		}
	}
	return all
}

func percent(format, text string) string {
	return "%" + strings.ReplaceAll(fmt.Sprintf(format, text), " ", "%")
}

// encodings returns what text looks like inside hex, base32 and base64, at each alignment. Percent-encoding is hex
// with separators, and base64url differs from base64 only in characters that count as separators.
func encodings(text string) []string {
	forms := []string{digits(text, hexDigits, 4, 0)}
	for skip := range 5 {
		forms = append(forms, digits(text, base32Digits, 5, skip))
	}
	for skip := 0; skip < 6; skip += 2 {
		forms = append(forms, digits(text, base64Digits, 6, skip))
	}
	return forms
}

// digits writes the bits of text, after the first skip, in groups of width. A last group that text does not fill
// depends on what follows, and is left out.
func digits(text, alphabet string, width, skip int) string {
	var out []byte
	held, pending := uint(0), -skip
	for _, c := range []byte(text) {
		held = held<<8 | uint(c)
		for pending += 8; pending >= width; pending -= width {
			out = append(out, alphabet[held>>(pending-width)&(1<<width-1)])
		}
	}
	return string(out)
}
