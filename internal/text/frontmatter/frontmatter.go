// Package frontmatter reads the flat YAML at the top of a skill or an agent file. A YAML library would
// compile its patterns each time the hook starts.
package frontmatter

import (
	"strings"

	"agent-guard/internal/text/textfile"
)

// A Field is one top-level key.
type Field struct {
	// Text is the value with its further lines, without quotes around it.
	Text string
	Line int
}

// Parse returns the keys between the leading "---" lines, or nil if a file has none.
func Parse(file []byte) map[string]Field {
	lines := strings.Split(strings.ReplaceAll(string(textfile.UTF8(file)), "\r\n", "\n"), "\n")
	if strings.TrimSpace(lines[0]) != "---" {
		return nil
	}
	fields, key, text := map[string]Field{}, "", &strings.Builder{}
	for i, line := range lines[1:] {
		name, value, isKey := strings.Cut(line, ":")
		switch {
		case strings.TrimRight(line, " \t") == "---":
			for key, field := range fields {
				fields[key] = Field{unquoted(field.Text), field.Line}
			}
			return fields
		case strings.TrimSpace(line) == "" || strings.HasPrefix(strings.TrimSpace(line), "#"):
		case isKey && !strings.ContainsAny(line[:1], " \t-"):
			key, value = unquoted(name), strings.TrimSpace(value)
			if strings.Trim(value, "|>+-") == "" {
				value = ""
			}
			text = &strings.Builder{}
			text.WriteString(value)
			fields[key] = Field{value, i + 2}
		case key != "":
			text.WriteString("\n" + strings.TrimSpace(line))
			fields[key] = Field{text.String(), fields[key].Line}
		}
	}
	return nil
}

// List splits a value that is a YAML list, or names separated by commas or spaces. What is in parentheses stays whole.
func (f Field) List() []string {
	var items []string
	for line := range strings.Lines(f.Text) {
		line, _, _ = strings.Cut(line, " #")
		depth := 0
		for _, item := range strings.FieldsFunc(line, func(r rune) bool {
			depth += strings.Count(string(r), "(") - strings.Count(string(r), ")")
			return depth <= 0 && strings.ContainsRune(", \t\n[]", r)
		}) {
			if item = unquoted(item); item != "-" && item != "" {
				items = append(items, item)
			}
		}
	}
	return items
}

func unquoted(text string) string {
	text = strings.TrimSpace(text)
	if len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0] && !strings.Contains(text[1:len(text)-1], text[:1]+",") {
		return text[1 : len(text)-1]
	}
	return text
}
