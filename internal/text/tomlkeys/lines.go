// Package tomlkeys reads a TOML file that a person wrote key by key, so that a fault names its line and a misspelt key
// gets a suggestion.
package tomlkeys

import (
	"strconv"
	"strings"
)

// Lines finds the line of each table and key in valid TOML, by a path such as "rule.2.verdict".
// The library reports positions only for syntax errors.
func Lines(text string) map[string]int {
	lines, counts := map[string]int{}, map[string]int{}
	table, number := "", 1
	for text != "" {
		length := statementLength(text)
		statement := strings.TrimSpace(text[:length])
		switch {
		case strings.HasPrefix(statement, "["):
			header, _, _ := strings.Cut(strings.TrimLeft(statement, "["), "]")
			table = keyPath(header)
			noteLine(lines, table, number)
			if strings.HasPrefix(statement, "[[") {
				counts[table]++
				table += "." + strconv.Itoa(counts[table]-1)
				lines[table] = number
			}
			table += "."
		case statement != "" && statement[0] != '#':
			key, _, _ := strings.Cut(statement, "=")
			noteLine(lines, table+keyPath(key), number)
		}
		number, text = number+strings.Count(text[:length], "\n"), text[length:]
	}
	return lines
}

// noteLine also gives a line to the tables that a dotted key implies.
func noteLine(lines map[string]int, path string, number int) {
	for ; path != "" && lines[path] == 0; path = path[:max(0, strings.LastIndexByte(path, '.'))] {
		lines[path] = number
	}
}

func keyPath(key string) string {
	parts := strings.Split(key, ".")
	for i, part := range parts {
		parts[i] = strings.Trim(part, " \t\"'")
	}
	return strings.Join(parts, ".")
}

// statementLength returns the length of the first line, with those that its strings and brackets run on to.
func statementLength(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '"', '\'':
			i += stringLength(text[i:]) - 1
		case '#':
			comment, _, _ := strings.Cut(text[i:], "\n")
			i += len(comment) - 1
		case '\n':
			if depth <= 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func stringLength(text string) int {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		if text[i] == '\\' && quote[0] == '"' {
			i++
		} else if strings.HasPrefix(text[i:], quote) && (len(quote) == 1 || !strings.HasPrefix(text[i+1:], quote)) {
			return i + len(quote)
		}
	}
	return len(text)
}

// A Span is a stretch of a text, in bytes.
type Span struct{ Start, End int }

// Tables finds each [[name]] in valid TOML, from its header to the end of its last key's line.
func Tables(text, name string) (tables []Span) {
	within := false
	for at := 0; at < len(text); {
		end := at + statementLength(text[at:])
		switch statement := strings.TrimSpace(text[at:end]); {
		case strings.HasPrefix(statement, "["):
			header, _, _ := strings.Cut(strings.TrimLeft(statement, "["), "]")
			if within = strings.HasPrefix(statement, "[[") && keyPath(header) == name; within {
				tables = append(tables, Span{at, end})
			}
		case within && statement != "" && statement[0] != '#':
			tables[len(tables)-1].End = end
		}
		at = end
	}
	return tables
}
