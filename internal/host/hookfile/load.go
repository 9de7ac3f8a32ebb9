package hookfile

import (
	"iter"
	"slices"
	"strings"

	"agent-guard/internal/text/jsontree"
)

const byteOrderMark = "\xef\xbb\xbf"

// Load reads JSON. Text that does not parse is a missing value.
func Load(text string) jsontree.Value {
	root, err := jsontree.Parse([]byte(strings.TrimPrefix(text, byteOrderMark)))
	if err != nil {
		return jsontree.Value{}
	}
	return root
}

// LoadCommented is Load for JSON that may have comments.
func LoadCommented(text string) jsontree.Value { return Load(withoutComments(text)) }

// withoutComments puts a space for each byte of a comment.
func withoutComments(text string) string {
	plain := []byte(text)
	for from, to := range commentsIn(text) {
		for i := from; i < to; i++ {
			if plain[i] != '\n' {
				plain[i] = ' '
			}
		}
	}
	return string(plain)
}

// commentsIn yields where each comment starts and ends. The text starts outside a string.
func commentsIn(text string) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		inString := false
		for i := 0; i < len(text); i++ {
			length := 0
			switch rest := text[i:]; {
			case rest[0] == '"':
				inString = !inString
			case inString && rest[0] == '\\':
				i++
			case inString:
			case strings.HasPrefix(rest, "//"):
				line, _, _ := strings.Cut(rest, "\n")
				length = len(strings.TrimSuffix(line, "\r"))
			case strings.HasPrefix(rest, "/*"):
				inside, _, closed := strings.Cut(rest[2:], "*/")
				if !closed {
					return
				}
				length = len(inside) + len("/**/")
			}
			if length > 0 {
				if !yield(i, i+length) {
					return
				}
				i += length - 1
			}
		}
	}
}

// Gained reports whether now has an item that was lacks.
func Gained(was, now []string) bool {
	was = slices.Sorted(slices.Values(was))
	return slices.ContainsFunc(now, func(item string) bool {
		_, found := slices.BinarySearch(was, item)
		return !found
	})
}

// EntriesFor lists the entries that start the guard with --host and this name.
func EntriesFor(host string, root jsontree.Value) []Entry {
	return slices.DeleteFunc(Entries(root), func(e Entry) bool { return e.Host() != host })
}

// Anchors returns the anchor of each entry.
func Anchors(entries []Entry) []string {
	var anchors []string
	for _, e := range entries {
		anchors = append(anchors, e.Anchor())
	}
	return anchors
}
