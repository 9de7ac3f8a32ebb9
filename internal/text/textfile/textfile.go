// Package textfile reads text as editors and shells save it.
package textfile

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// UTF8 returns data as UTF-8 without a byte-order mark. It recognises UTF-16 by its mark, or by a start of ASCII.
func UTF8(data []byte) []byte {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return data[3:]
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return fromUTF16(data[2:], binary.LittleEndian)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return fromUTF16(data[2:], binary.BigEndian)
	case startsWithWideASCII(data, 0):
		return fromUTF16(data, binary.LittleEndian)
	case startsWithWideASCII(data, 1):
		return fromUTF16(data, binary.BigEndian)
	}
	return data
}

// String is [UTF8] for a string, and copies only what it must convert.
func String(text string) string {
	if head := text[:min(len(text), 8)]; string(UTF8([]byte(head))) == head {
		return text
	}
	return string(UTF8([]byte(text)))
}

// startsWithWideASCII looks at four characters, whose low bytes stand at even (0) or odd (1) offsets.
func startsWithWideASCII(data []byte, low int) bool {
	if len(data) < 8 || len(data)%2 != 0 {
		return false
	}
	for i := 0; i < 8; i += 2 {
		if c := data[i+low]; c < '\t' || c > '~' || data[i+1-low] != 0 {
			return false
		}
	}
	return true
}

func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}
