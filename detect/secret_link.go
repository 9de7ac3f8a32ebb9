package detect

import "strings"

// readLink reads from the end of the name to the start of the value.
func (a *assignment) readLink(text string, at int) bool {
	if a.quotedName = isQuoteByte(byteAt(text, at)); a.quotedName {
		at++
	}
	if strings.HasPrefix(text[at:], "[] ") { // C's char key[]
		at++
	}
	at = spanUpTo(text, at, 2, func(c byte) bool { return c == ']' || c == '*' }) // env["KEY"], **key**
	op := skipBlanks(text, at)
	if op == len(text) {
		return false
	}
	if a.start = valueField(text, op); a.start > 0 {
		a.link, a.quotedName = colonLink, true
		return true
	}
	size := 1
	switch c, next := text[op], byteAt(text, op+1); {
	case (c == '\n' || c == '\\' && op > at && next == '\n') && endsOption(text, at):
		// A continued command, or its arguments a line each.
		a.link, size = spaceLink, strings.IndexByte(text[op:], '\n')+1
	case c == '=' && (next == '>' || next == '='), next == '=' && (c == ':' || c == '?'), c == next && (c == '|' || c == '?'):
		a.link, size = looseLink, 2
	case c == '<' && next == '-', c == ':' && next == '-' && op == at: // R, and a default in the shell
		a.link, size = looseLink, 2
	case c == '<' && next == '/':
		a.link, a.start = looseLink, valueElement(text, op)
		return a.start > 0
	case c == '{' && a.quotedName:
		a.link, a.start = looseLink, variableDefault(text, op)
		return a.start > 0
	case isDigitByte(c) && next == ':' && op > at && byteAt(text, op+2) == ' ': // Secret Key 2: ...
		a.link, size = looseLink, 2
	case c == '=' && op == at:
		a.link, a.start = tightLink, op+1
		return true
	case c == '=':
		a.link = equalLink
	case c == ':' && next != ':' && next != '/':
		a.link = colonLink
		if next == '*' && byteAt(text, op+2) == '*' {
			size = 3
		}
	case c == '>' && op == at:
		a.link = tagLink
	case c == ',' && a.quotedName, c == '(' && isQuoteByte(next), c == '|':
		a.link = looseLink
	case hasAnyPrefix(text[op:], "is ", "is:", "to "):
		a.link, size = looseLink, 3
	case op > at:
		a.link, size = spaceLink, 0
	default:
		return false
	}
	a.start = skipBlanks(text, op+size)
	a.skipLineBreak(text)
	a.skipType(text)
	a.skipWrapper(text)
	return true
}

func endsOption(text string, at int) bool {
	return strings.HasPrefix(text[spanBack(text, at, maxName, isNameByte):at], "--")
}

// skipLineBreak moves to a value on the next line: a YAML block, or a long string that a formatter moved down.
func (a *assignment) skipLineBreak(text string) {
	if a.link != colonLink && a.link != equalLink {
		return
	}
	block := spanUpTo(text, a.start, 2, func(c byte) bool { return c == '|' || c == '>' || c == '-' || c == '+' })
	next := spanUpTo(text, block, 2, func(c byte) bool { return c == '\r' || c == '\n' })
	if next == block {
		return
	}
	next = skipLineNumber(text, next)
	switch start := skipBlanks(text, next); {
	case start == next:
	case block > a.start && a.link == colonLink:
		a.link, a.start = blockLink, start
	case block > a.start || isQuoteByte(byteAt(text, start)):
		a.link, a.start = looseLink, start
	}
}

// skipLineNumber steps over the margin that cat -n or a file viewer puts before the line at text[at:].
func skipLineNumber(text string, at int) int {
	number := skipBlanks(text, at)
	end := spanUpTo(text, number, 8, isDigitByte)
	for _, mark := range [...]string{"\t", "→"} {
		if end > number && strings.HasPrefix(text[end:], mark) {
			return end + len(mark)
		}
	}
	return at
}

// skipType steps over the type in `apiKey: string = "..."`.
func (a *assignment) skipType(text string) {
	if c := byteAt(text, a.start); c|0x20 != 's' && c != '&' && c != 'A' {
		return
	}
	for _, typed := range [...]string{"string = ", "String = ", "String? = ", "str = ", "&str = ", "&'static str = ", "As String = "} {
		if strings.HasPrefix(text[a.start:], typed) {
			a.link, a.start = looseLink, a.start+len(typed)
		}
	}
}

// skipWrapper steps into what only wraps a string, such as SecretStr("...").
func (a *assignment) skipWrapper(text string) {
	if c := byteAt(text, a.start); c != '<' && c != '[' && c != 'S' {
		return
	}
	for _, wrapper := range [...]string{"<![CDATA[", "[]byte(", "SecretStr(", "Secret(", "String::from("} {
		if strings.HasPrefix(text[a.start:], wrapper) {
			a.link, a.start = looseLink, a.start+len(wrapper)
		}
	}
}

// valueField returns where the value begins if the name is itself a value, followed by a field called "value" as in
// Kubernetes, ECS and .NET settings. Otherwise it returns 0.
func valueField(text string, at int) int {
	at = spanUpTo(text, at, maxName, func(c byte) bool { return c <= ' ' || c == ',' || c == '"' || isDigitByte(c) })
	if !hasAnyPrefix(text[at:], "value", "Value") {
		return 0
	}
	at += len("value")
	if byteAt(text, at) == '"' {
		at++
	}
	if c := byteAt(text, at); c != ':' && c != '=' {
		return 0
	}
	return skipBlanks(text, at+1)
}

// valueElement is valueField for a name that is an element's text, as in a plist or Hadoop's settings.
func valueElement(text string, at int) int {
	if !hasAnyPrefix(text[at:], "</key>", "</name>") {
		return 0
	}
	at += strings.IndexByte(text[at:], '>') + 1
	at = spanUpTo(text, at, maxName, func(c byte) bool { return c <= ' ' || isDigitByte(c) })
	if !hasAnyPrefix(text[at:], "<string>", "<value>") {
		return 0
	}
	return at + strings.IndexByte(text[at:], '>') + 1
}

// variableDefault returns where the default begins in the block of a Terraform variable that opens at text[at], or 0.
func variableDefault(text string, at int) int {
	block := text[at:spanUpTo(text, at, maxCommand, func(c byte) bool { return c != '}' })]
	member := strings.Index(block, " default ")
	if member < 0 {
		return 0
	}
	equals := skipBlanks(text, at+member+len(" default "))
	if byteAt(text, equals) != '=' {
		return 0
	}
	return skipBlanks(text, equals+1)
}
