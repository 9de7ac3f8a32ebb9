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
	listLink               // names: ["value", "value"]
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

// mayBePassword is a quick test for the short values that can count outside a result.
func (a *assignment) mayBePassword() bool {
	return !allBytes(a.value, isLowerByte) && (containsAnyCase(a.name, "pass") || containsAnyCase(a.name, "pwd"))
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
	if byteAt(s.text, a.start) == '[' && a.link < tagLink && s.readList(a) {
		return nameEnd
	}
	a.skipBrace(s.text)
	a.readValue(s.text)
	if len(a.value) >= minRandom || len(a.value) >= minPassword && (s.inResult && a.mayBeChosen() || a.mayBePassword()) {
		s.judge(&a)
	}
	if len(a.value) > longRun && !strings.Contains(a.value, " ") {
		return a.end() - longRun
	}
	return nameEnd
}

// maxListed is how many strings of a list are judged.
const maxListed = 16

// readList judges the strings of the list that is the value of a, as in "api_keys": [...], and reports whether it is one.
func (s *secretScan) readList(a assignment) (isList bool) {
	a.name, a.link = singular(a.name), listLink
	next := a.start + 1
	for range maxListed {
		a.start = spanUpTo(s.text, next, maxName, func(c byte) bool { return c <= ' ' || c == ',' || isDigitByte(c) })
		if !isQuoteByte(byteAt(s.text, a.start)) {
			break
		}
		isList = true
		a.readValue(s.text)
		if len(a.value) >= minRandom {
			s.judge(&a)
		}
		next = min(a.end()+1, len(s.text))
	}
	return isList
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

func (a *assignment) readValue(text string) {
	if isQuoteByte(byteAt(text, a.start+1)) && strings.IndexByte("bruL@", text[a.start]) >= 0 {
		a.start++
	}
	if strings.HasPrefix(text[a.start:], `"""`) {
		a.start += 2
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
	end := spanUpTo(text, a.start, 12, isLetterByte)
	if byteAt(text, end) != ' ' {
		return
	}
	switch text[a.start:end] {
	case "Bearer", "bearer", "Basic", "basic", "Token", "token", "Bot", "ApiKey", "Key", "OAuth", "SSWS":
		a.start = end + 1
	default:
		// Any service may have a scheme of its own. After some, such as Digest, come fields.
		if end > a.start && a.link == colonLink && strings.EqualFold(a.name, "authorization") && !startsField(text, end+1) &&
			spanUpTo(text, end+1, 20, isInlineValueByte) == end+21 {
			a.start = end + 1
		}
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
