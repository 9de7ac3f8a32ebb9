package detect

import (
	"path"
	"strings"
)

// inSource reports whether a string that stands as it would in data is a literal in a program all the same.
func (s *secretScan) inSource(a *assignment) bool {
	if !a.quoted || a.envStyle() {
		return false
	}
	text, at := surroundings(s.text, a.nameStart)
	if isGrepOfSource(text[lineStart(text, at):at]) {
		return true
	}
	switch a.link {
	case colonLink, memberLink:
		return inLiteral(text, at)
	case tightLink, equalLink:
		heading, _ := headingLine(text, at)
		return hasAnyPrefix(heading, "def ", "async def ", "class ") && strings.HasSuffix(heading, ":") ||
			a.link == tightLink && strings.HasSuffix(heading, "(")
	default:
		return false
	}
}

// isGrepOfSource reports whether line begins as in "tests/login.py:12:    ". One space after that is a logger's.
func isGrepOfSource(line string) bool {
	file, rest, _ := strings.Cut(line, ":")
	code, numbered := strings.CutPrefix(rest[spanOf(rest, 0, isDigitByte):], ":")
	if !numbered || strings.ContainsAny(file, " \t") || strings.HasPrefix(code, " ") && !strings.HasPrefix(code, "  ") {
		return false
	}
	switch path.Ext(file) {
	case ".py", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".go", ".rb", ".rs", ".java", ".kt", ".cs", ".php", ".swift", ".dart":
		return true
	}
	return false
}

// inLiteral reports whether the object around text[at] is passed, assigned or returned, alone or within others.
func inLiteral(text string, at int) bool {
	for {
		inner := at
		if at = openBracket(text, at); at < 0 {
			return false
		}
		if text[at] == '(' && at < lineStart(text, inner) && indentAt(text, inner) <= indentAt(text, at) {
			return false // an earlier line of a log left it open
		}
		head := strings.TrimRight(text[:at], " \t")
		glued := len(head) == at
		name := head[spanBack(head, len(head), maxName, isNameByte):]
		switch last := byteAt(head, len(head)-1); {
		case text[at] == '(' && glued && isCallee(name), name == "return", strings.HasSuffix(head, "export default"):
			return true
		case text[at] == '{' && glued && name != "" && strings.HasSuffix(head, "]"+name): // Go's map[string]any{
			return true
		case strings.HasSuffix(head, " =") || strings.HasSuffix(head, " :=") || strings.HasSuffix(head, ") =>"):
			return !glued
		case last == '=' && isKeywordArgument(head):
			return true
		case isQuoteByte(last): // data in a string
			return false
		}
	}
}

// isCallee tells a function from a type, whose name Python and Rust print around a value: Settings(db={…}), environ({…}).
func isCallee(name string) bool {
	switch name {
	case "environ", "defaultdict", "mappingproxy", "namespace", "dict_items", "dict_values":
		return false
	}
	return isLowerByte(byteAt(name, strings.LastIndexByte(name, '.')+1))
}

// isKeywordArgument reports whether head ends in a line of a call that has only a name and "=", such as "    json=".
func isKeywordArgument(head string) bool {
	indent, rest := unindent(head[lineStart(head, len(head)):])
	return indent >= 2 && allBytes(rest[:len(rest)-1], func(c byte) bool { return isLowerByte(c) || c == '_' })
}
