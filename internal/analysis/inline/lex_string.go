package inline

import (
	"strconv"
	"strings"
)

// quoting describes one form of string.
type quoting struct {
	end      string // empty if the string is all the text that is left
	raw      bool   // backslashes stay
	verbatim bool   // only a backslash or the quote can be escaped
	fields   bool   // code can be interpolated
	oneLine  bool   // a missing quote then costs only the line
}

// pieces builds a string out of text and interpolated code.
type pieces struct {
	strings.Builder
	done []*node
}

func (p *pieces) add(field *node) {
	p.done = append(p.done, leaf(nText, p.String()), field)
	p.Reset()
}

func (p *pieces) node() *node {
	text := leaf(nText, p.String())
	if p.done == nil {
		return text
	}
	return tree(nConcat, append(p.done, text)...)
}

// quoted reads a string whose opening quote has been passed.
func (r *reader) quoted(q quoting) *node {
	var out pieces
	for r.more() && (q.end == "" || !r.take(q.end)) {
		c := r.at(0)
		if c == '\n' && q.oneLine {
			break
		}
		if c == '\\' {
			out.WriteString(r.escape(q))
			continue
		}
		if q.fields {
			if field := r.field(); field != nil {
				out.add(field)
				continue
			}
			if r.lang == Python && (r.has("{{") || r.has("}}")) {
				r.pos++
			}
		}
		out.WriteByte(c)
		r.pos++
	}
	return out.node()
}

func (r *reader) field() *node {
	switch {
	case r.lang == JavaScript && r.take("${"), r.lang == Ruby && r.take("#{"):
		return r.parser(r.tokens('{')).block()
	case r.lang == Perl:
		return r.perlField()
	case r.lang != Python || r.at(0) != '{' || r.at(1) == '{':
		return nil
	}
	r.pos++
	code := r.tokens(formatField)
	if last(code).is("=") {
		code = code[:len(code)-1]
	}
	for depth := 1; depth > 0 && r.more() && r.at(0) != '\n'; r.pos++ {
		switch r.at(0) {
		case '{':
			depth++
		case '}':
			depth--
		}
	}
	return r.parser(code).expression(precAssign)
}

// escape reads a backslash and what it applies to.
func (r *reader) escape(q quoting) string {
	r.pos++
	c := r.at(0)
	if !r.more() || r.lang == Python && q.fields && among(c, "{}") {
		return `\`
	}
	r.pos++
	char := r.src[r.pos-1 : r.pos]
	switch {
	case q.raw, q.verbatim && c != '\\' && char != q.end:
		return `\` + char
	case q.verbatim:
		return char
	case c == '\n':
		return ""
	case c >= '0' && c <= '7':
		r.pos--
		return r.codePoint(8, 3)
	case c == 'x':
		return r.codePoint(16, 2)
	case c == 'u' && r.lang != Perl:
		return r.codePoint(16, 4)
	case c == 'U' && r.lang == Python:
		return r.codePoint(16, 8)
	case c == 'N' && r.at(0) == '{':
		r.while(func(c byte) bool { return isWord(c) || among(c, "{ -+") })
		r.take("}")
		return Unknown
	case c == 's' && r.lang == Ruby:
		return " "
	case among(c, "ntrfvb"), c == 'a' && r.lang != JavaScript:
		return string("\n\t\r\f\v\b\a"[strings.IndexByte("ntrfvba", c)])
	case r.lang == Python && !among(c, `\'"`):
		return `\` + char
	}
	return char
}

func (r *reader) codePoint(base, digits int) string {
	braced := base == 16 && r.take("{")
	if braced {
		digits = 8
	}
	text := r.while(func(c byte) bool {
		digits--
		return digits >= 0 && (c >= '0' && c <= '7' || base == 16 && among(c, "89abcdefABCDEF"))
	})
	if braced {
		r.take("}")
	}
	n, err := strconv.ParseInt(text, base, 32)
	if err != nil {
		return Unknown
	}
	return string(rune(n))
}
