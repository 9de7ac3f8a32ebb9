package skill

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// sealKey stands in the front matter. Its value is the digest of the file without that value, by which any
// release knows a copy that nobody has edited.
const sealKey = "\n  agent-guard-sha256: \""

func seal(text string) string {
	head, rest, _ := strings.Cut(text, sealKey)
	_, tail, _ := strings.Cut(rest, `"`)
	sum := sha256.Sum256([]byte(head + sealKey + `"` + tail))
	return head + sealKey + hex.EncodeToString(sum[:]) + `"` + tail
}

// unixLines undoes what git may do on a checkout, which is no edit.
func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
