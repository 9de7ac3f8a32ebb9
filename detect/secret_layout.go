package detect

import (
	"slices"
	"strings"

	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/decode"
)

// A layout finds the values that another member of the same object marks as secret. It reads JSON, YAML and tables
// wherever they stand in a text, and whether or not they are whole.
type layout struct {
	*secretScan
	// scalars are in the order of the text, so those of one member are a range.
	scalars []scalar
}

type scalar struct {
	start, end int
	quoted     bool
}

type member struct {
	key      string
	from, to int
}

// inLayouts has a scan of its own, so that the usual one can stay on the stack.
func inLayouts(text string) (hits []secretHit) {
	readIf := func(likely bool, read func(*layout)) {
		if likely {
			l := &layout{secretScan: &secretScan{text: text, inResult: true}}
			read(l)
			hits = append(hits, l.hits...)
		}
	}
	hasSecret := strings.Contains(text, "Secret") && strings.Contains(text, "kind")
	readIf(hasSecret || strings.Contains(text, `alue"`), (*layout).readJSON)
	readIf(hasSecret || strings.Contains(text, "alue: "), (*layout).readYAML)
	readIf(strings.IndexByte(text, "│"[0]) >= 0 && contains.Any(text, "│", "┃", "║") ||
		contains.Any(text, "+--", "|--", "| --"), (*layout).readTables)
	return hits
}

// word returns the single value of the first member with one of some keys, in any case.
func (l *layout) word(members []member, keys ...string) (string, scalar) {
	for _, m := range members {
		if m.to == m.from+1 && slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, m.key) }) {
			return l.text[l.scalars[m.from].start:l.scalars[m.from].end], l.scalars[m.from]
		}
	}
	return "", scalar{}
}

func (l *layout) judgeObject(members []member) {
	if len(members) < 2 {
		return
	}
	kind, _ := l.word(members, "kind")
	sensitive, _ := l.word(members, "sensitive")
	class, _ := l.word(members, "type")
	// Terraform has a type beside these two. A schema that describes such a value has more.
	marksValue := sensitive == "true" && len(members) <= 3 || class == "SecureString"
	for _, m := range members {
		if kind == "Secret" && (m.key == "data" || m.key == "stringData") || marksValue && strings.EqualFold(m.key, "value") {
			l.reportAll(m)
		}
	}
	name, _ := l.word(members, "name", "key", "ParameterKey", "OptionName", "OutputKey", "variable")
	if value, at := l.word(members, "value", "ParameterValue", "OutputValue"); name != "" && value != "" {
		l.judgePair(name, at)
	}
}

// reportAll takes each value of a member for a secret, unless it plainly stands in for one.
func (l *layout) reportAll(m member) {
	for _, at := range l.scalars[m.from:m.to] {
		if v := l.text[at.start:at.end]; len(v) >= minPassword && !standsIn(v, at.quoted) {
			l.report(ruleNamedValue, at.start, at.end, nil, byKeyName)
		}
	}
}

func standsIn(v string, quoted bool) bool {
	switch {
	case contains.Any(v, "${", "$(", "{{", markerOpen), hasAnyPrefix(v, "ENC[", "vault:"), isFixture(v):
		return true
	case hasAnyPrefix(v, "$", "<", "{") && isReference(v):
		return true
	case !quoted && hasAnyPrefix(v, "!", "*"): // a tag or an alias of YAML
		return true
	}
	plain := strings.TrimSpace(decode.Base64(v))
	return len(plain) >= len(v)/2 && allBytes(plain, isNameByte) && isFixture(plain)
}

// judgePair judges a value as if it had been assigned to a name that stands elsewhere.
func (l *layout) judgePair(name string, at scalar) {
	name = name[strings.LastIndexAny(name, "/:")+1:]
	if at.end-at.start >= minPassword && len(name) <= maxName && name != "" {
		l.judge(&assignment{
			name: name, value: l.text[at.start:at.end], nameStart: at.start, start: at.start, link: memberLink, quoted: at.quoted,
		})
	}
}

// An open is an object whose end has not been met.
type open struct {
	members []member
	indent  int
}

func (l *layout) begin(o *open, key string) {
	l.endMember(o)
	o.members = append(o.members, member{key, len(l.scalars), -1})
}

func (l *layout) endMember(o *open) {
	if last := len(o.members) - 1; last >= 0 {
		o.members[last].to = len(l.scalars)
	}
}

func (l *layout) closeLast(stack []open) []open {
	last := &stack[len(stack)-1]
	l.endMember(last)
	l.judgeObject(last.members)
	return stack[:len(stack)-1]
}

// maxObjects bounds how deep objects are followed, so that none is judged with more than a few others.
const maxObjects = 64

func (l *layout) readJSON() {
	var stack []open
	for at := 0; at < len(l.text); at++ {
		switch c := l.text[at]; {
		case c == '{' && len(stack) == maxObjects:
			stack = append(stack[:0], open{})
		case c == '{':
			stack = append(stack, open{})
		case len(stack) == 0:
		case c == '}':
			stack = l.closeLast(stack)
		case c == 't' && strings.HasPrefix(l.text[at:], "true"):
			l.scalars = append(l.scalars, scalar{at, at + len("true"), false})
		case c == '"':
			start := at + 1
			for at++; at < len(l.text) && l.text[at] != '"' && l.text[at] != '\n'; at++ {
				if l.text[at] == '\\' && at+1 < len(l.text) {
					at++
				}
			}
			if byteAt(l.text, skipBlanks(l.text, min(at+1, len(l.text)))) == ':' {
				l.begin(&stack[len(stack)-1], l.text[start:at])
			} else {
				l.scalars = append(l.scalars, scalar{start, at, true})
			}
		}
	}
	for len(stack) > 0 { // the text was cut short
		stack = l.closeLast(stack)
	}
}

// eachLine visits the span of each line that is not blank, without its margin of numbers.
func (l *layout) eachLine(visit func(start, end int)) {
	start := 0
	for line := range strings.Lines(l.text) {
		end := start + len(strings.TrimRight(line, " \t\r\n"))
		if from := skipLineNumber(l.text, start); from < end {
			visit(from, end)
		}
		start += len(line)
	}
}

func (l *layout) readYAML() {
	var stack []open
	closeFrom := func(indent int) {
		for len(stack) > 0 && stack[len(stack)-1].indent >= indent {
			stack = l.closeLast(stack)
		}
	}
	block := -1 // the indentation of the key whose lines of text are being read
	l.eachLine(func(start, end int) {
		line := l.text[start:end]
		if strings.HasPrefix(line, "---") {
			line = "." // it ends a document, and is no diff's mark
		} else if line[0] == '+' || line[0] == '-' && !strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "-  ") { // a diff's mark
			line = " " + line[1:]
		}
		indent := spanOf(line, 0, isBlankByte)
		if block >= 0 && indent > block {
			l.scalars = append(l.scalars, scalar{start + indent, end, false})
			return
		}
		block = -1
		if strings.HasPrefix(line[indent:], "- ") {
			closeFrom(indent + 1)
			indent = spanOf(line, indent+1, isBlankByte)
		}
		colon := spanOf(line, indent, func(c byte) bool { return isNameByte(c) || c == '/' || c == '"' })
		if byteAt(line, indent) == '#' {
			return
		} else if byteAt(line, colon) != ':' || byteAt(line, colon+1) > ' ' || strings.HasSuffix(line, ",") {
			closeFrom(indent) // the end of a document, or no YAML
			return
		}
		closeFrom(indent + 1)
		if len(stack) == 0 || stack[len(stack)-1].indent < indent && len(stack) < maxObjects {
			stack = append(stack, open{indent: indent})
		}
		l.begin(&stack[len(stack)-1], strings.Trim(line[indent:colon], `"`))
		if l.readYAMLValue(start+skipBlanks(line, colon+1), end) {
			block = indent
		}
	})
	closeFrom(0)
}

// readYAMLValue reports whether the value is on the lines that follow.
func (l *layout) readYAMLValue(start, end int) (isBlock bool) {
	value := l.text[start:end]
	switch {
	case value == "" || value[0] == '#' || value == "{}":
	case value[0] == '|' || value[0] == '>':
		return true
	case isQuoteByte(value[0]) && strings.LastIndexByte(value, value[0]) > 0:
		l.scalars = append(l.scalars, scalar{start + 1, start + strings.LastIndexByte(value, value[0]), true})
	default:
		value, _, _ = strings.Cut(value, " #")
		l.scalars = append(l.scalars, scalar{start, start + len(strings.TrimSpace(value)), false})
	}
	return false
}
