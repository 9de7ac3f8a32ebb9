// Package textfile reads text as editors and shells save it. A byte-order mark says whether it is UTF-8 or UTF-16, and is
// dropped. Text without one stays as it is.
package textfile

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decoder cannot fail: what is not valid UTF-16 becomes a replacement character.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// UTF8 decodes a file's content.
func UTF8(data []byte) []byte {
	decoded, _, _ := transform.Bytes(decoder(), data)
	return decoded
}

// String is [UTF8] for a string, and copies only what it must convert.
func String(text string) string {
	decoded, _, _ := transform.String(decoder(), text)
	return decoded
}

// Reader is [UTF8] for a file of any size.
func Reader(file io.Reader) io.Reader { return transform.NewReader(file, decoder()) }
