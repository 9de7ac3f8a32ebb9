// Package frontmatter reads the YAML at the top of a skill or an agent file: mappings, lists and scalars, in block and
// flow style. Every scalar is a string. A YAML library would compile its patterns each time the hook starts.
package frontmatter

import (
	"slices"
	"strings"

	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/textfile"
)

// Fields are the keys between a file's leading "---" lines. Their Kind is Missing if it has no such lines.
type Fields struct {
	jsontree.Value
	text string
}

// Parse reads a file. Offsets are those in its text as UTF-8, with "\n" for each line break.
func Parse(file string) Fields {
	text := strings.ReplaceAll(textfile.String(file), "\r\n", "\n")
	first, _, _ := strings.Cut(text, "\n")
	if strings.TrimSpace(first) != "---" {
		return Fields{}
	}
	body, closed := upToClosingLine(text[len(first):])
	if !closed {
		return Fields{}
	}
	start := len(first) + 1
	f := Fields{jsontree.Value{Kind: jsontree.Object}, text[:max(start, len(first)+len(body))]}
	f.Children = members(f.text, start)
	f.recoverKeys(start)
	return f
}

// upToClosingLine prefers a line that is "---" alone to one that only starts so, since hosts differ in which they take.
func upToClosingLine(text string) (body string, closed bool) {
	end := 0
	for line := range strings.Lines(text) {
		if strings.TrimRight(line, " \t\n") == "---" {
			return text[:end-1], true
		}
		end += len(line)
	}
	body, _, closed = strings.Cut(text, "\n---")
	return body, closed
}

func members(text string, start int) []jsontree.Value {
	var all []jsontree.Value
	y := &yaml{text: text, at: start, lineStart: start, seen: start}
	for y.skipBlank(); y.at < len(y.text); y.skipBlank() {
		all = append(all, y.block(-1, 0).Children...)
	}
	return all
}

// recoverKeys adds the keys that a quote or a bracket which is never closed has swallowed. Hosts forgive that mistake.
func (f *Fields) recoverKeys(start int) {
	known := map[string]bool{}
	for _, member := range f.Children {
		known[member.Key] = true
	}
	for at := start; at < len(f.text); at++ {
		if at+1 < len(f.text) && (f.text[at] != '\n' || !startsKey(f.text[at+1:])) {
			continue
		}
		for _, member := range members(f.text[:at+1], start) {
			if !known[member.Key] {
				known[member.Key] = true
				f.Children = append(f.Children, member)
			}
		}
		start = at + 1
	}
}

// Only returns some of the keys.
func (f Fields) Only(keys ...string) jsontree.Value {
	f.Children = slices.DeleteFunc(slices.Clone(f.Children), func(v jsontree.Value) bool { return !slices.Contains(keys, v.Key) })
	return f.Value
}

// Line is that of a key, or 1 if it is not there.
func (f Fields) Line(key string) int { return 1 + strings.Count(f.text[:f.Get(key).Start], "\n") }

// List splits a value that is a list, or names separated by commas or spaces. What is in parentheses stays whole.
// It goes by the value as it is written, since an item such as Bash(npm test: *) is not the string that it is meant to be.
func (f Fields) List(key string) []string {
	var items []string
	for _, line := range f.linesOf(key) {
		line, _, _ = strings.Cut(" "+line, " #")
		depth := 0
		for item := range strings.FieldsFuncSeq(line, func(r rune) bool {
			depth += strings.Count(string(r), "(") - strings.Count(string(r), ")")
			return depth <= 0 && strings.ContainsRune(", \t[]\"'", r)
		}) {
			if strings.Trim(item, "|>+-") != "" {
				items = append(items, item)
			}
		}
	}
	return items
}

// linesOf returns the rest of a key's line, and the lines up to the next key.
func (f Fields) linesOf(key string) []string {
	member := f.Get(key)
	if member.Key != key {
		return nil
	}
	_, value, _ := strings.Cut(f.text[member.Start:], ":")
	lines := strings.Split(value, "\n")
	next := slices.IndexFunc(lines[1:], func(line string) bool { return startsKey(line) && strings.Contains(line, ":") })
	if next < 0 {
		return lines
	}
	return lines[:next+1]
}

func startsKey(line string) bool { return line != "" && !strings.ContainsAny(line[:1], " \t\n#-") }
