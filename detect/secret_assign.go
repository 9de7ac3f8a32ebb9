package detect

import "strings"

const (
	maxName     = 80
	maxPhrase   = 80 // a quoted value with spaces in it
	minPassword = 5
	minRandom   = 12
)

// A link is what joins a name to its value. The later it comes here, the less it looks like structured data.
type link uint8

const (
	tightLink  link = iota // name=value
	equalLink              // name = value
	colonLink              // name: value
	blockLink              // name: |, and the value on the next line
	tagLink                // <name>value
	memberLink             // the name is another member of the same object, or another cell
	spaceLink              // --name value, Bearer value
	looseLink              // name := value, f("name", "value"), the name is value
)

// An assignment is a name and the value that follows it, in whatever syntax.
type assignment struct {
	name, value      string
	nameStart, start int
	link             link
	quotedName       bool
	quoted           bool
}

func (a *assignment) end() int { return a.start + len(a.value) }

// envStyle reports whether a is written NAME=value.
func (a *assignment) envStyle() bool { return a.link == tightLink && !anyByte(a.name, isLowerByte) }

// isOption reports whether a is written --name value.
func (a *assignment) isOption() bool { return a.link == spaceLink && strings.HasPrefix(a.name, "-") }

// mayBeChosen spares the words that follow "token" or "password" in prose and code from being judged.
func (a *assignment) mayBeChosen() bool {
	if a.link == spaceLink && a.name != "password" {
		return isDirective(a.name) || isUnlikeWord(a.value)
	}
	return a.link < looseLink
}

func isUnlikeWord(v string) bool {
	return len(v) >= 8 && anyByte(v, isDigitByte) || strings.Count(v, "-") >= 3
}

// readAssignment judges the value, if any, of the name in which a keyword stands at the given offset.
func (s *secretScan) readAssignment(at int) (settled int) {
	nameEnd := spanOf(s.text, at, isNameByte)
	var a assignment
	if !a.readLink(s.text, nameEnd) {
		return nameEnd
	}
	if a.link == spaceLink && (startsField(s.text, a.start) || startsAside(s.text, a.start)) {
		return nameEnd
	}
	a.nameStart = spanBack(s.text, nameEnd, maxName, isNameByte)
	a.name = trimGrepPrefix(s.text[a.nameStart:nameEnd])
	a.readValue(s.text)
	if len(a.value) >= minRandom || s.inResult && len(a.value) >= minPassword && a.mayBeChosen() {
		s.judge(&a)
	}
	if len(a.value) > longRun && !strings.Contains(a.value, " ") {
		return a.end() - longRun
	}
	return nameEnd
}

// startsField reports whether text[at:] is the next name=value of a log line, and so no value of the word before it.
func startsField(text string, at int) bool {
	end := spanUpTo(text, at, maxName, func(c byte) bool { return isLowerByte(c) || c == '_' || c == '.' })
	return end > at+1 && byteAt(text, end) == '=' && byteAt(text, end+1) > ' ' && text[end+1] != '='
}

// startsAside reports whether text[at:] is a word in parentheses, as in "one pass (CVE-2031-4410)".
func startsAside(text string, at int) bool {
	return byteAt(text, at) == '(' && byteAt(text, spanUpTo(text, at+1, maxName, isNameByte)) == ')'
}

// trimGrepPrefix drops the "file-12-" that grep -C puts before a line, but not the start of --oauth2-token.
func trimGrepPrefix(name string) string {
	if dash := strings.LastIndexByte(name, '-'); dash > 0 && isDigitByte(name[dash-1]) && name[0] != '-' {
		return name[dash+1:]
	}
	return name
}

func skipBlanks(text string, at int) int { return spanUpTo(text, at, maxName, isBlankByte) }

// readLink reads from the end of the name to the start of the value.
func (a *assignment) readLink(text string, at int) bool {
	if a.quotedName = isQuoteByte(byteAt(text, at)); a.quotedName {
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
	if c := byteAt(text, a.start); c|0x20 != 's' && c != '&' {
		return
	}
	for _, typed := range [...]string{"string = ", "String = ", "str = ", "&str = "} {
		if strings.HasPrefix(text[a.start:], typed) {
			a.link, a.start = looseLink, a.start+len(typed)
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

func (a *assignment) readValue(text string) {
	if c := byteAt(text, a.start); (c == 'b' || c == 'r') && isQuoteByte(byteAt(text, a.start+1)) {
		a.start++
	}
	quote := byteAt(text, a.start)
	if a.quoted = isQuoteByte(quote); a.quoted {
		a.start++
	}
	a.skipScheme(text)
	var end int
	switch {
	case a.quoted:
		end = spanOf(text, a.start, func(c byte) bool { return c > ' ' && c != quote })
		closing := spanUpTo(text, end, maxPhrase, func(c byte) bool { return c >= ' ' && c != quote })
		if byteAt(text, closing) == quote {
			end = closing
		}
		// What follows an escaped line break is read after unescaping.
		if n := strings.Index(text[a.start:end], `\n`); n >= 0 {
			end = a.start + n
		}
	case a.link < tagLink && startsDataLine(text, a.nameStart):
		end = spanOf(text, a.start, func(c byte) bool { return c > ' ' && c != '\\' && !isQuoteByte(c) })
		end = a.start + len(strings.TrimRight(text[a.start:end], ",;"))
	default:
		end = spanOf(text, a.start, isInlineValueByte)
		end = a.start + len(strings.TrimSuffix(text[a.start:end], "."))
	}
	a.value = text[a.start:end]
}

// isInlineValueByte reports whether c can be part of a bare value in a query, a command or a sentence.
func isInlineValueByte(c byte) bool {
	switch c {
	case '"', '\'', '`', '\\', '&', ';', ',', '<', '>', ')', '}', ']', '|':
		return false
	}
	return c > ' ' && c < 0x7f
}

// skipScheme steps over the word that comes first in an Authorization header.
func (a *assignment) skipScheme(text string) {
	end := spanUpTo(text, a.start, 7, isLetterByte)
	if byteAt(text, end) != ' ' {
		return
	}
	switch text[a.start:end] {
	case "Bearer", "bearer", "Basic", "basic", "Token", "token", "Bot", "ApiKey", "Key", "OAuth", "SSWS":
		a.start = end + 1
	}
}

// startsDataLine reports whether only a margin stands before text[at]: indentation, a list or diff mark, a line
// number, grep's file name, or a word such as export.
func startsDataLine(text string, at int) bool {
	if isQuoteByte(byteAt(text, at-1)) {
		return false
	}
	margin := spanBack(text, at, maxName, isBlankByte)
	switch before := byteAt(text, margin-1); {
	case before == ':':
		return margin == at || isDigitByte(byteAt(text, margin-2))
	case before == '/':
		name := text[at:spanUpTo(text, at, maxName, isNameByte)]
		return margin == at && trimGrepPrefix(name) != name
	case isDigitByte(before):
		return text[margin] == '\t'
	case isLetterByte(before):
		word := text[spanBack(text, margin, 8, isLetterByte):margin]
		return word == "export" || word == "ENV" || word == "ARG" || word == "set" || word == "x"
	default:
		return strings.IndexByte("\n\r\x00-+#<>|", before) >= 0 || strings.HasSuffix(text[:margin], "→")
	}
}
