// Package decode sees through the encodings in which a secret can hide.
package decode

import (
	"encoding/base64"
	"strings"
)

// Layers calls visit for every decodable stretch of text, with its span.
func Layers(text string, visit func(decoded string, start, end int)) {
	at := 0
	for word := range strings.FieldsSeq(text) {
		at += strings.Index(text[at:], word)
		if b, err := base64.StdEncoding.DecodeString(word); err == nil && len(b) >= 8 {
			visit(string(b), at, at+len(word))
		}
		at += len(word)
	}
}
