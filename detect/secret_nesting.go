package detect

import (
	"iter"
	"strings"
)

// The functions here tell what encloses a place in a text that may be any part of a file, in any syntax.

// maxReach is how far from a value its surroundings are read.
const maxReach = 800

// nesting is 1 for a bracket that opens, -1 for one that closes, and otherwise 0.
func nesting(c byte) int {
	switch c {
	case '{', '[', '(':
		return 1
	case '}', ']', ')':
		return -1
	}
	return 0
}

// openBracket returns the offset of the innermost bracket that is open at text[at], or -1.
func openBracket(text string, at int) int {
	for depth := 0; at > 0; {
		at--
		if depth += nesting(text[at]); depth > 0 {
			return at
		}
	}
	return -1
}

// surroundings returns the text within reach of text[at], and the place in it. Escaped line breaks become real ones.
func surroundings(text string, at int) (string, int) {
	from := max(0, at-maxReach)
	text, at = text[from:min(len(text), at+maxReach)], at-from
	if !strings.Contains(text, `\n`) {
		return text, at
	}
	unescaped := func(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, `\n`, "\n"), `\t`, "\t") }
	before := unescaped(text[:at])
	return before + unescaped(text[at:]), len(before)
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// unindent takes the number, the diff's mark and the blanks from the start of a line, and counts the last two.
func unindent(line string) (indent int, rest string) {
	line = line[skipLineNumber(line, 0):]
	indent = spanOf(line, spanUpTo(line, 0, 1, func(c byte) bool { return c == '+' || c == '-' }), isBlankByte)
	return indent, strings.TrimSpace(line[indent:])
}

func indentAt(text string, at int) int {
	indent, _ := unindent(text[lineStart(text, at):at])
	return indent
}

// headingLine returns the nearest line above text[at] that is indented less, and where it ends.
func headingLine(text string, at int) (heading string, end int) {
	start, own := lineStart(text, at), indentAt(text, at)
	for own > 0 && start > 0 {
		end = start - 1
		start = lineStart(text, end)
		if indent, rest := unindent(text[start:end]); indent < own && rest != "" {
			return rest, end
		}
	}
	return "", -1
}

// blockStart returns where the object, block or query that holds text[at] begins, or -1.
func blockStart(text string, at int) int {
	if strings.IndexByte("?&;", byteAt(text, at-1)) >= 0 {
		url := spanBack(text, at, at, func(c byte) bool { return c > ' ' && !isQuoteByte(c) })
		if query := strings.LastIndexByte(text[url:at], '?'); query >= 0 {
			return url + query + 1
		}
	}
	_, end := headingLine(text, at)
	if open := openBracket(text, at); open >= 0 {
		return max(open+1, end)
	}
	return end
}

// namesBeside yields the names in the same object or block as the one at text[at:], without those of nested ones.
func namesBeside(text string, at int) iter.Seq[string] {
	return func(yield func(string) bool) {
		own := indentAt(text, at)
		start, depth, cut := max(0, blockStart(text, at)), 0, false
		for line := range strings.Lines(text[start:]) {
			indent, rest := unindent(line)
			if cut {
				own = max(own, indent)
			}
			if start > at && indent < own && rest != "" {
				return
			}
			isOwn := start <= at && at < start+len(line)
			cut = isOwn && strings.HasSuffix(rest, ",") // the first line of an edit may have lost its indentation
			start += len(line)
			for i := 0; i < len(rest); i++ {
				if end := spanOf(rest, i, isNameByte); end > i {
					if depth == 0 && (isOwn || indent == own) && !yield(rest[i:end]) {
						return
					}
					i = end - 1
				} else if depth += nesting(rest[i]); depth < 0 {
					return
				}
			}
		}
	}
}
