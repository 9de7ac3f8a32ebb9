package opencode

import (
	"strconv"
	"strings"
)

// A listing is how the read tool shows a file: numbered lines, between words of OpenCode's own.
// The scanners must get the bare lines, and not the project's instructions that may follow them.
type listing struct {
	head, tail string
	first      int
}

// readListing returns the file's own text. It reports false for any other result, such as a folder's.
func readListing(result string) (l listing, text string, ok bool) {
	const opening = "</type>\n<content>\n"
	head, rest, ok := strings.Cut(result, opening)
	// A file cannot forge the empty line, since each of its own starts with a number.
	numbered, tail, closed := strings.Cut(rest, "\n\n(")
	number, _, _ := strings.Cut(numbered, ":")
	first, err := strconv.Atoi(number)
	if !ok || !closed || err != nil {
		return listing{}, "", false
	}
	lines := strings.Split(numbered, "\n")
	for i := range lines {
		if lines[i], ok = strings.CutPrefix(lines[i], strconv.Itoa(first+i)+": "); !ok {
			return listing{}, "", false
		}
	}
	return listing{head: head + opening, tail: "\n\n(" + tail, first: first}, strings.Join(lines, "\n"), true
}

// around puts a rewritten text in the file's place.
func (l listing) around(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = strconv.Itoa(l.first+i) + ": " + lines[i]
	}
	return l.head + strings.Join(lines, "\n") + l.tail
}
