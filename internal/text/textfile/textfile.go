// Package textfile reads text as editors and shells save it. A byte-order mark says whether it is UTF-8 or UTF-16, and is
// dropped. Text without one stays as it is.
package textfile

import (
	"io"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decoder cannot fail: what is not valid UTF-16 becomes a replacement character.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// UTF8 decodes a file's content. The result may share its bytes: in a new process, each page of a copy costs a fault.
func UTF8(data []byte) []byte {
	text := String(unsafe.String(unsafe.SliceData(data), len(data)))
	return unsafe.Slice(unsafe.StringData(text), len(text))
}

// String is [UTF8] for a string, and copies only what it must convert.
func String(text string) string {
	decoded, _, _ := transform.String(decoder(), text)
	return decoded
}

// Reader is [UTF8] for a file of any size.
func Reader(file io.Reader) io.Reader { return transform.NewReader(file, decoder()) }

// IsCRLF reports whether most lines of a text end as Windows ends them.
func IsCRLF(text string) bool { return 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") }
