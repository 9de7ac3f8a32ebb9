package inline

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// A token is a name, an operator, a literal, or a pair of brackets with all that is between them.
// Matching brackets first keeps unknown syntax from spoiling more than its own group.
type token struct {
	kind   tokenKind
	first  bool // on its line
	spaced bool // from the token before
	line   int32
	indent int32  // of its line
	text   string // for a group, the opening bracket
	node   *node
	kids   []token
}

type tokenKind uint8

const (
	tEnd tokenKind = iota
	tName
	tOp
	tLiteral
	tGroup
)

func (t *token) is(text string) bool { return t.text == text && t.kind != tLiteral }

// A reader is a position in source text.
type reader struct {
	src           string
	lang          Language
	pos           int
	line, counted int // line is the line of src[counted]
	depth         int
	noRegexBefore int // a search for a closing slash failed up to here
	heredocs      []heredoc
	limited       *limit
	skipped       *int
}

func (r *reader) program() *node {
	if r.lang == PowerShell {
		return r.psBlock(false)
	}
	return r.parser(r.tokens(0)).block()
}

// sub reads text that was cut out of the source, and starts on the given line.
func (r *reader) sub(text string, line int) *reader {
	return &reader{src: text, lang: r.lang, line: line, depth: r.depth + MaxNesting/10, limited: r.limited, skipped: r.skipped}
}

func (r *reader) skip(line int) { *r.skipped = cmp.Or(*r.skipped, line) }

func (r *reader) more() bool { return r.pos < len(r.src) }

func (r *reader) rest() string { return r.src[min(r.pos, len(r.src)):] }

func (r *reader) at(offset int) byte {
	if i := r.pos + offset; i >= 0 && i < len(r.src) {
		return r.src[i]
	}
	return 0
}

func (r *reader) has(prefix string) bool { return strings.HasPrefix(r.rest(), prefix) }

func (r *reader) take(prefix string) bool {
	ok := r.has(prefix)
	if ok {
		r.pos += len(prefix)
	}
	return ok
}

func (r *reader) while(ok func(byte) bool) string {
	rest, n := r.rest(), 0
	for n < len(rest) && ok(rest[n]) {
		n++
	}
	r.pos += n
	return rest[:n]
}

// through returns the text up to end, and moves past end.
func (r *reader) through(end string) string {
	text, _, _ := strings.Cut(r.rest(), end)
	r.pos = min(r.pos+len(text)+len(end), len(r.src))
	return text
}

func (r *reader) skipLine() { r.while(func(c byte) bool { return c != '\n' }) }

func (r *reader) lineNumber() int {
	if end := min(r.pos, len(r.src)); end > r.counted {
		r.line += strings.Count(r.src[r.counted:end], "\n")
		r.counted = end
	}
	return r.line
}

// enter goes one level deeper, or gives up the rest of the text. The caller defers leave either way.
func (r *reader) enter() bool {
	r.depth++
	if r.depth > MaxNesting {
		r.limited.reach(MaxNesting, "levels of nesting")
		r.pos = len(r.src)
		return false
	}
	return true
}

func (r *reader) leave() { r.depth-- }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }

func isLetter(c byte) bool { return isUpper(c) || c >= 'a' && c <= 'z' || c == '_' }

func isWord(c byte) bool { return isLetter(c) || isDigit(c) || c >= utf8.RuneSelf }

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\f' }

func among(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// formatField stands in for the opening bracket of a field in an f-string, which also ends at its format.
const formatField = 'f'

// tokens reads up to the bracket that closes open, or to the end if open is 0.
func (r *reader) tokens(open byte) []token {
	defer r.leave()
	if !r.enter() {
		return nil
	}
	var out []token
	for {
		start := r.pos
		lineStart := r.skipSpace()
		if !r.more() {
			return out
		}
		c := r.at(0)
		if open == formatField && (c == ':' || c == '}' || c == '!' && r.at(1) != '=') {
			return out
		}
		if among(c, ")]}") {
			r.pos++
			if open != 0 {
				return out
			}
			r.skip(r.lineNumber())
			continue
		}
		t := token{spaced: r.pos > start, line: int32(r.lineNumber()), indent: last(out).indent}
		if lineStart >= 0 && r.lang != Perl && (r.lang != Python || open == 0) {
			t.first, t.indent = true, int32(r.pos-lineStart)
		}
		r.token(&t, out)
		out = append(out, t)
	}
}

// skipSpace passes blanks and comments. It returns where the current line starts if it came to a new one, or else -1.
func (r *reader) skipSpace() int {
	lineStart := -1
	if r.pos == 0 {
		lineStart = 0
	}
	for r.more() {
		switch c := r.at(0); {
		case isBlank(c):
			r.pos++
		case c == '\n':
			r.pos++
			r.readHeredocs()
			lineStart = r.pos
		case r.take("\\\n"), r.take("\\\r\n"), r.take("\uFEFF"):
		case c == '#' && (r.lang != JavaScript || r.at(1) == '!'), r.lang == JavaScript && r.has("//"):
			r.skipLine()
		case r.lang == JavaScript && r.take("/*"):
			r.through("*/")
		case r.pos != lineStart || !r.skipDocument():
			return lineStart
		}
	}
	return lineStart
}

// skipDocument passes the documentation or data that Perl and Ruby allow at the start of a line.
func (r *reader) skipDocument() bool {
	switch {
	case r.lang != Perl && r.lang != Ruby:
		return false
	case r.has("__END__"), r.has("__DATA__"):
		r.pos = len(r.src)
	case r.lang == Ruby && r.has("=begin"):
		r.through("\n=end")
	case r.lang == Perl && r.at(0) == '=' && isLetter(r.at(1)):
		r.through("\n=cut")
	default:
		return false
	}
	return true
}

func (r *reader) token(t *token, before []token) {
	if t.node = r.literal(t, before); t.node != nil {
		t.kind = tLiteral
		return
	}
	if t.text = r.name(before); t.text != "" {
		t.kind = tName
		return
	}
	if c := r.at(0); among(c, "([{") {
		t.kind, t.text = tGroup, r.src[r.pos:r.pos+1]
		r.pos++
		t.kids = r.tokens(c)
		return
	}
	t.kind, t.text = tOp, r.operator()
}

func (r *reader) name(before []token) string {
	start := r.pos
	switch r.lang {
	case Perl:
		return r.perlName(before)
	case JavaScript:
		r.take("#")
		r.while(func(c byte) bool { return isWord(c) || c == '$' })
	case Ruby:
		if r.at(0) == '$' && among(r.at(1), "'\"`/\\;,.<>!?*$:&~") {
			r.pos += 2
			break
		}
		r.while(func(c byte) bool { return c == '@' || c == '$' })
		if r.while(isWord) != "" && among(r.at(0), "?!") && r.at(1) != '=' {
			r.pos++
		}
	default:
		r.while(isWord)
	}
	return r.src[start:r.pos]
}

func (r *reader) operator() string {
	rest := r.rest()
	for n := min(3, len(rest)); n > 1; n-- {
		if isOperator(rest[:n], r.lang) {
			r.pos += n
			return rest[:n]
		}
	}
	n := min(1, len(rest))
	r.pos += n
	return rest[:n]
}

func isOperator(s string, lang Language) bool {
	switch s {
	case "===", "!==", "...", "<=>", "||=", "&&=", "??=", "//=", "<<=", ">>=", "**=", "==", "!=", "<=", ">=", "&&", "||",
		"+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<", ">>", "**", "//", "=>", "->", "..", "!~":
		return true
	case "++", "--":
		return lang != Python && lang != Ruby
	case "?.", "??":
		return lang == JavaScript
	case "=~", "::":
		return lang == Perl || lang == Ruby
	}
	return s == ":=" && lang == Python || s == ".=" && lang == Perl || s == "&." && lang == Ruby || s == "|&" && lang == Awk
}
