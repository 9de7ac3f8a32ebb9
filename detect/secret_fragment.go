package detect

import (
	"encoding/binary"
	"strings"

	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/decode"
)

const (
	pemWidth     = 64
	openSSHWidth = 70
	maxKeyDigits = 9000 // an RSA key of 8,192 bits
)

// isKeyFragment reports whether b is lines from the middle of a private key. The numbers in a key are as random as
// any other base64, so it goes by the tags and lengths between them.
func isKeyFragment(text string, b decode.Block) bool {
	if b.Width != pemWidth && b.Width != openSSHWidth || len(b.Digits) > maxKeyDigits {
		return false
	}
	// A header or footer says what the block is, and readPEM has read it.
	const margin = 24
	if strings.Contains(text[max(0, b.Start-margin):b.Start], "----") ||
		strings.Contains(text[b.End:min(len(text), b.End+margin)], "----") {
		return false
	}
	if b.Width == pemWidth {
		return holdsDERKey(decode.Base64(b.Digits))
	}
	// Every other line of this width begins in the middle of a group of four digits.
	return holdsOpenSSHKey(decode.Base64(b.Digits)) || holdsOpenSSHKey(decode.Base64(b.Digits[2:]))
}

func holdsDERKey(data string) bool {
	const integer, sequence = 0x02, 0x30
	// RSA's public exponent and then the private one; an elliptic key's version and then its scalar.
	if contains.Any(data, "\x02\x03\x01\x00\x01\x02", "\x02\x01\x01\x04\x20", "\x02\x01\x01\x04\x30", "\x02\x01\x01\x04\x42") {
		return true
	}
	for at := 4; at+4 < len(data); at++ {
		// A public modulus is the first number of its sequence; the primes and their exponents follow others.
		if data[at] != integer || data[at-3] == sequence && data[at-2] == 0x81 || data[at-4] == sequence && data[at-3] == 0x82 {
			continue
		}
		var start, size int
		switch data[at+1] {
		case 0x81:
			start, size = at+3, int(data[at+2])
		case 0x82:
			start, size = at+4, int(data[at+2])<<8|int(data[at+3])
		}
		if end := start + size; isKeyNumber(data[start:], size) && (end >= len(data) || data[end] == integer) {
			return true
		}
	}
	return false
}

func holdsOpenSSHKey(data string) bool {
	const edSize = 32
	for at := 3; at+4 < len(data); at++ {
		if data[at] != 0 || data[at+1] != 0 {
			continue
		}
		size, rest := int(binary.BigEndian.Uint16([]byte(data[at+2:at+4]))), data[at+4:]
		// An Ed25519 key repeats its public half after the secret one.
		if size == 2*edSize && at >= edSize && len(rest) >= size && rest[edSize:size] == data[at-edSize:at] && isNoise(rest[:size]) {
			return true
		}
		// What follows the exponent may be a public modulus, and what follows the name of a hash is a signature.
		if isKeyNumber(rest, size) && data[at-3:at] != "\x01\x00\x01" && data[at-3:at] != "256" && data[at-3:at] != "512" {
			return true
		}
	}
	return false
}

// isKeyNumber reports whether data begins a number of size bytes, as long as a prime of an RSA key of 2,048, 3,072
// or 4,096 bits. A number whose top bit is set has a zero byte before it.
func isKeyNumber(data string, size int) bool {
	const sample = 12
	if len(data) < sample || !isNoise(data[1:sample]) {
		return false
	}
	switch size {
	case 128, 192, 256:
		return data[0] != 0 && data[0] < 0x80
	case 129, 193, 257:
		return data[0] == 0 && data[1] >= 0x80
	}
	return false
}

// isNoise tells random bytes from a program or a table, which is full of zeros.
func isNoise(data string) bool { return strings.Count(data, "\x00") <= 1+len(data)/32 }
