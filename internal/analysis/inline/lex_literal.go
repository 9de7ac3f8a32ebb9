package inline

import "strings"

// literal reads a number, string or pattern, if one starts here.
func (r *reader) literal(t *token, before []token) *node {
	c := r.at(0)
	if isDigit(c) {
		start := r.pos
		r.while(isWord)
		if r.at(0) == '.' && isDigit(r.at(1)) {
			r.pos++
			r.while(isWord)
		}
		return leaf(nNumber, r.src[start:r.pos])
	}
	if r.lang == Python {
		return r.pythonString()
	}
	scripting := r.lang == Perl || r.lang == Ruby
	switch {
	case c == '"' || c == '\'' && r.lang != Awk:
		r.pos++
		return r.quoted(quoting{end: string(c), verbatim: scripting && c == '\'', fields: scripting && c == '"', oneLine: !scripting})
	case c == '`' && r.lang != Awk:
		r.pos++
		text := r.quoted(quoting{end: "`", fields: true})
		if scripting {
			return builtinCall("`", int(t.line), text)
		}
		t.text = "`"
		return text
	case c == '/' && r.wantsOperand(t, before):
		return r.regex()
	case r.lang == Perl:
		return r.perlLiteral(t, before)
	case r.lang == Ruby:
		return r.rubyLiteral(t, before)
	}
	return nil
}

func last(tokens []token) *token {
	if len(tokens) == 0 {
		return &token{}
	}
	return &tokens[len(tokens)-1]
}

// wantsOperand tells a slash, percent sign or the like that starts a literal from one that is an operator.
func (r *reader) wantsOperand(t *token, before []token) bool {
	prev := last(before)
	switch {
	case prev.kind == tEnd, t.first && r.lang != JavaScript:
		return true
	case prev.kind == tOp:
		return !prev.is("++") && !prev.is("--") && (r.lang != JavaScript || !prev.is("<"))
	case prev.kind == tGroup:
		head := last(before[:len(before)-1])
		if prev.is("(") {
			return (head.is("if") || head.is("while")) && (r.lang == JavaScript || r.lang == Awk)
		}
		return prev.is("{") && (r.lang == Awk || r.lang == Perl && (prev.spaced || head.is("(")))
	case prev.kind == tLiteral:
		return false
	}
	switch prev.text {
	case "return", "typeof", "case", "in", "of", "if", "elsif", "unless", "while", "until", "and", "or", "not", "when",
		"split", "grep", "print", "else", "yield", "await":
		return true
	}
	return (r.lang == Ruby || r.lang == Perl) && isLetter(prev.text[0]) && t.spaced && !among(r.at(1), " =") && !r.has("// ")
}

func (r *reader) regex() *node {
	if r.lang == Perl || r.lang == Ruby {
		pattern := r.delimited()
		r.while(isLetter)
		return leaf(nRegex, pattern)
	}
	if r.pos < r.noRegexBefore {
		return nil
	}
	inClass, i := false, 1
	for ; r.pos+i < len(r.src) && r.at(i) != '\n'; i++ {
		switch c := r.at(i); {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			pattern := r.src[r.pos+1 : r.pos+i]
			r.pos += i + 1
			if r.lang == JavaScript {
				r.while(isLetter)
			}
			return leaf(nRegex, pattern)
		}
	}
	r.noRegexBefore = r.pos + i
	return nil
}

func closer(open byte) byte {
	if i := strings.IndexByte("([{<", open); i >= 0 {
		return ")]}>"[i]
	}
	return open
}

// delimited returns, as written, the text between the delimiter here and its match.
func (r *reader) delimited() string {
	if !r.more() {
		return ""
	}
	open, end := r.at(0), closer(r.at(0))
	r.pos++
	start := r.pos
	for depth := 1; r.more(); r.pos++ {
		switch r.at(0) {
		case '\\':
			r.pos++
		case end:
			depth--
			if depth == 0 {
				r.pos++
				return r.src[start : r.pos-1]
			}
		case open:
			depth++
		}
	}
	r.pos = len(r.src)
	return r.src[start:]
}

func (r *reader) pythonString() *node {
	n := 0
	for n < 2 && among(r.at(n), "rRbBfFuUtT") {
		n++
	}
	if !among(r.at(n), `'"`) {
		return nil
	}
	prefix, end := strings.ToLower(r.src[r.pos:r.pos+n]), string(r.at(n))
	r.pos += n
	if triple := strings.Repeat(end, 3); r.has(triple) {
		end = triple
	}
	r.pos += len(end)
	return r.quoted(quoting{
		end: end, raw: strings.Contains(prefix, "r"), fields: strings.ContainsAny(prefix, "ft"), oneLine: len(end) == 1,
	})
}

func (r *reader) rubyLiteral(t *token, before []token) *node {
	switch c := r.at(0); {
	case c == ':' && isLetter(r.at(1)) && (t.spaced || !isWord(r.at(-1)) && !among(r.at(-1), `"'`)):
		r.pos++
		return leaf(nText, r.name(before))
	case c == '<':
		return r.heredoc()
	case c == '?' && among(r.at(1), "'\"#/([{)]}") && r.wantsOperand(t, before) && last(before).kind != tName:
		r.pos += 2
		return leaf(nText, r.src[r.pos-1:r.pos])
	case c != '%' || !r.wantsOperand(t, before):
		return nil
	case among(r.at(1), "qQwWiIxrs") && among(r.at(2), "([{<|!/'\"^~#"):
		r.pos += 2
		return r.quoteLike(r.at(-1))
	case among(r.at(1), "([{<|!"):
		r.pos++
		return r.quoteLike('Q')
	}
	return nil
}

// quoteLike reads the body of Ruby's %q, %Q, %w, %x and %r, and of their counterparts in Perl.
func (r *reader) quoteLike(form byte) *node {
	line, end := r.lineNumber(), closer(r.at(0))
	body := r.delimited()
	switch form {
	case 'r':
		r.while(isLetter)
		return leaf(nRegex, body)
	case 'w', 'W', 'i', 'I':
		words := tree(nList)
		for word := range strings.FieldsSeq(body) {
			words.kids = append(words.kids, r.sub(word, line).quoted(quoting{fields: form == 'W'}))
		}
		return words
	case 'x':
		return builtinCall("`", line, r.sub(body, line).quoted(quoting{fields: end != '\''}))
	case 'Q':
		return r.sub(body, line).quoted(quoting{fields: true})
	}
	return leaf(nText, strings.NewReplacer(`\\`, `\`, `\`+string(end), string(end)).Replace(body))
}

// A heredoc is one whose body starts on the next line. Its node is filled in then.
type heredoc struct {
	tag   string
	quote byte
	node  *node
}

func (r *reader) heredoc() *node {
	n := 2
	if among(r.at(n), "~-") {
		n++
	}
	c := r.at(n)
	if !r.has("<<") || !among(c, "'\"`") && !isUpper(c) && (!isLetter(c) || n == 2 && r.lang == Ruby) {
		return nil
	}
	r.pos += n
	h := heredoc{quote: c, node: tree(nConcat)}
	if isLetter(c) {
		h.tag = r.while(isWord)
	} else {
		h.tag = r.delimited()
	}
	r.heredocs = append(r.heredocs, h)
	if c == '`' {
		return builtinCall("`", r.lineNumber(), h.node)
	}
	return h.node
}

func (r *reader) readHeredocs() {
	for _, h := range r.heredocs {
		line, start, end := r.lineNumber(), r.pos, r.pos
		for r.more() && strings.TrimSpace(r.through("\n")) != h.tag {
			end = r.pos
		}
		plain := h.quote == '\''
		h.node.kids = []*node{r.sub(r.src[start:end], line).quoted(quoting{raw: plain, fields: !plain})}
	}
	r.heredocs = nil
}
