package frontmatter

import (
	"errors"
	"strconv"
	"strings"

	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/textfile"
)

// maxDepth bounds the nesting that is followed.
const maxDepth = 64

// maxCompared bounds the keys of a mapping among which one that is there twice is noticed.
const maxCompared = 100

type yaml struct {
	text string
	at   int
	// lineStart is the start of the line that holds the offset seen, so that a column is found without going back.
	lineStart, seen int
	// faulty means that something was passed over or guessed at.
	faulty bool
}

// YAML reads a file that is one mapping. It refuses one that is broken, and one that refers to an anchor, which is not followed.
func YAML(file string) (jsontree.Value, error) {
	text := strings.ReplaceAll(textfile.String(file), "\r\n", "\n")
	y := &yaml{text: text}
	if y.skipBlank(); strings.TrimSpace(y.restOfLine()) == "---" {
		y.at += len("---")
		y.skipBlank()
	}
	if y.at == len(text) {
		return jsontree.Value{}, nil
	}
	v := y.block(-1, 0)
	y.skipBlank()
	isControl := func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }
	if y.faulty || y.at < len(text) || v.Kind != jsontree.Object || strings.Contains(text, "\n\t") && text[v.Start] != '{' ||
		strings.ContainsFunc(text, isControl) {
		return v, errors.New("it is not plain YAML")
	}
	return v, nil
}

func (y *yaml) column() int {
	if n := strings.LastIndexByte(y.text[y.seen:y.at], '\n'); n >= 0 {
		y.lineStart = y.seen + n + 1
	}
	y.seen = y.at
	return y.at - y.lineStart
}

func (y *yaml) restOfLine() string {
	line, _, _ := strings.Cut(y.text[y.at:], "\n")
	return line
}

func (y *yaml) startsWith(set string) bool {
	return y.at < len(y.text) && strings.IndexByte(set, y.text[y.at]) >= 0
}

// skipBlank passes spaces, comments, and the anchors and tags that may stand before a value.
func (y *yaml) skipBlank() {
	for y.startsWith(" \t\n#&!") {
		switch {
		case y.startsWith("#"):
			y.at += len(y.restOfLine())
		case y.startsWith("&!"):
			for y.at < len(y.text) && !y.startsWith(" \n") {
				y.at++
			}
		default:
			y.at++
		}
	}
}

func (y *yaml) isItem() bool {
	return y.startsWith("-") && y.blankFollows()
}

func (y *yaml) blankFollows() bool {
	return y.at+1 == len(y.text) || strings.IndexByte(" \t\n", y.text[y.at+1]) >= 0
}

// key returns the key that starts here and its length with the colon, which is 0 if there is none.
func (y *yaml) key() (string, int) {
	line, from := strings.ReplaceAll(y.restOfLine(), "\t", " ")+" ", 0
	if y.startsWith("[{") {
		return "", 0
	} else if y.startsWith(`"'`) {
		from = 1 + strings.IndexByte(line[1:], line[0])
		if !strings.HasPrefix(strings.TrimLeft(line[from+1:], " "), ":") {
			return "", 0
		}
	}
	separator := ": "
	if y.column() == 0 { // a host may forgive a key at the top that has no space after it
		separator = ":"
	}
	n := strings.Index(line[from:], separator)
	if n < 0 || strings.Contains(line[:from+n], " #") {
		return "", 0
	}
	y.faulty = y.faulty || line[from+n+1] != ' '
	return strings.Trim(line[:from+n], `"' `), from + n + 1
}

// block reads the value that starts here, whose further lines are indented by more than outer. It always advances.
func (y *yaml) block(outer, depth int) jsontree.Value {
	v, column := jsontree.Value{Start: y.at}, y.column()
	_, keyed := y.key()
	if depth > maxDepth || keyed == 0 && !y.isItem() {
		return y.inline(outer, depth)
	}
	list := y.isItem()
	v.Kind = jsontree.Object
	if list {
		v.Kind = jsontree.Array
	}
	for y.at < len(y.text) && y.column() == column && y.isItem() == list {
		start, key, length := y.at, "", 1
		if !list {
			if key, length = y.key(); length == 0 {
				break
			}
		}
		y.at += length
		y.skipBlank()
		var child jsontree.Value
		switch sameLine := !strings.Contains(y.text[start:y.at], "\n"); {
		case y.at == len(y.text):
		case sameLine && !list:
			child = y.inline(column, depth+1)
		case y.column() > column, y.column() == column && !list && y.isItem():
			child = y.block(column, depth+1)
		}
		child.Key, child.Start = key, start
		y.faulty = y.faulty || !list && len(v.Children) < maxCompared && v.Get(key).Kind != jsontree.Missing
		v.Children = append(v.Children, child)
		y.skipBlank()
	}
	return v
}

// inline reads a scalar, or a collection in flow style.
func (y *yaml) inline(outer, depth int) jsontree.Value {
	if y.startsWith(`[{"'`) {
		return y.flow(depth)
	}
	v, literal, folded := jsontree.Value{Kind: jsontree.String, Start: y.at}, y.startsWith("|"), y.startsWith(">")
	var lines []string
	for {
		line := y.restOfLine()
		y.at += len(line)
		if !literal && !folded {
			line, _, _ = strings.Cut(line, " #")
			y.faulty = y.faulty || strings.Contains(line+" ", ": ") || lines == nil && strings.IndexAny(line, "*@`]}") == 0
		}
		lines = append(lines, strings.TrimSpace(line))
		next := y.text[y.at:]
		indent := next[:len(next)-len(strings.TrimLeft(next, " \n"))]
		if indent == next || len(indent)-strings.LastIndexByte(indent, '\n')-1 <= max(outer, 0) {
			break
		}
		y.at += len(indent)
	}
	v.Text = strings.Join(lines, " ")
	if literal {
		v.Text = strings.Join(lines[1:], "\n")
	} else if folded {
		v.Text = strings.Join(lines[1:], " ")
	}
	return v
}

func (y *yaml) flow(depth int) jsontree.Value {
	v := jsontree.Value{Kind: jsontree.String, Start: y.at}
	switch {
	case y.startsWith(`"'`):
		v.Text = y.quoted()
	case y.startsWith("[{") && depth <= maxDepth:
		v.Kind = jsontree.Array
		if y.startsWith("{") {
			v.Kind = jsontree.Object
		}
		y.at++
		for y.skipBlank(); y.at < len(y.text) && !y.startsWith("]}"); y.skipBlank() {
			if y.startsWith(",") {
				y.at++
			} else {
				v.Children = append(v.Children, y.flowEntry(depth+1))
			}
		}
		y.faulty = y.faulty || y.at == len(y.text) || y.startsWith("}") != (v.Kind == jsontree.Object)
		y.at = min(y.at+1, len(y.text))
	default:
		y.faulty = y.faulty || y.startsWith("*")
		for y.at++; y.at < len(y.text) && !y.startsWith(",]}\n") && (!y.startsWith(":") || !y.blankFollows()); {
			y.at++
		}
		v.Text = strings.TrimSpace(y.text[v.Start:y.at])
	}
	return v
}

func (y *yaml) flowEntry(depth int) jsontree.Value {
	first := y.flow(depth)
	y.skipBlank()
	if !y.startsWith(":") {
		return first
	}
	y.at++
	var value jsontree.Value
	y.skipBlank()
	if y.at < len(y.text) && !y.startsWith(",]}") {
		value = y.flow(depth)
	}
	value.Key, value.Start = first.Text, first.Start
	return value
}

func (y *yaml) quoted() string {
	var text strings.Builder
	quote := y.text[y.at : y.at+1]
	for y.at++; y.at < len(y.text); {
		switch rest := y.text[y.at:]; {
		case quote == "'" && strings.HasPrefix(rest, "''"):
			text.WriteByte('\'')
			y.at += 2
		case y.startsWith(quote):
			y.at++
			return text.String()
		case y.startsWith("\n"):
			text.WriteByte(' ')
			y.at += len(rest) - len(strings.TrimLeft(rest, "\n "))
		case quote == `"` && y.startsWith(`\`) && len(rest) > 1:
			r, _, tail, err := strconv.UnquoteChar(rest, '"')
			if err != nil {
				r, tail = rune(rest[1]), rest[2:]
			}
			text.WriteRune(r)
			y.at += len(rest) - len(tail)
		default:
			text.WriteByte(rest[0])
			y.at++
		}
	}
	y.faulty = true
	return text.String()
}
