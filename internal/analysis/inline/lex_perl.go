package inline

import "strings"

// perlName reads a bareword or a variable. All sigils become "$", as $x[0] and @x are the same data.
func (r *reader) perlName(before []token) string {
	sigil := ""
	switch c := r.at(0); {
	case c == '$' && r.at(1) == '#':
		r.pos += 2
		r.while(isWord)
		return "$#"
	case c == '$' && among(r.at(1), "'\"`/\\;,.<>!?@&|()[]+^"):
		r.pos += 2
		return r.src[r.pos-2 : r.pos]
	case c == '$', c == '@', c == '%' && (isLetter(r.at(1)) || among(r.at(1), "${")) && r.wantsOperand(&token{spaced: true}, before):
		r.pos++
		r.while(func(c byte) bool { return c == '$' })
		sigil = "$"
	}
	return sigil + r.perlWord()
}

func (r *reader) perlWord() string {
	start := r.pos
	for r.while(isWord) != "" && r.has("::") && isLetter(r.at(2)) {
		r.pos += 2
	}
	return strings.ReplaceAll(r.src[start:r.pos], "::", ".")
}

func (r *reader) perlLiteral(t *token, before []token) *node {
	if r.at(0) == '<' {
		if h := r.heredoc(); h != nil || !r.wantsOperand(t, before) {
			return h
		}
		return r.perlAngles(int(t.line))
	}
	if prev := last(before); prev.is("->") || prev.is("sub") || prev.is("-") && !t.spaced {
		return nil
	}
	start := r.pos
	word := r.while(isWord)
	spaced := r.while(isBlank) != ""
	if c := r.at(0); c > ' ' && !isWord(c) && !among(c, ";)}]") && !r.has("=>") && !r.has("::") && (!spaced || !among(c, "#=,")) {
		switch word {
		case "q":
			return r.quoteLike('q')
		case "qq":
			return r.quoteLike('Q')
		case "qw", "qx", "qr":
			return r.quoteLike(word[1])
		case "m":
			return r.quoteLike('r')
		case "s", "tr", "y":
			return r.perlSubstitution(word == "s")
		}
	}
	r.pos = start
	return nil
}

// perlAngles reads <HANDLE>, <> or <*.glob>.
func (r *reader) perlAngles(line int) *node {
	const longest = 256 // bounds the search, for a "<" that is a comparison after all
	if r.take("<<>>") || r.take("<>") {
		return builtinCall("<>", line)
	}
	rest := r.rest()
	body, _, closed := strings.Cut(rest[1:min(len(rest), longest)], ">")
	if !closed || strings.ContainsAny(body, "\n;<") {
		return nil
	}
	r.pos += len(body) + 2
	if strings.ContainsAny(body, "*?/.~") {
		return builtinCall("glob", line, r.sub(body, line).quoted(quoting{fields: true}))
	}
	return builtinCall("readline", line, leaf(nName, body))
}

// perlSubstitution reads s/a/b/ or tr/a/b/. The replacement is code under the e flag.
func (r *reader) perlSubstitution(substitutes bool) *node {
	open := r.at(0)
	r.delimited()
	if closer(open) != open {
		r.skipSpace()
	} else if r.more() {
		r.pos--
	}
	line := r.lineNumber()
	replacement := r.sub(r.delimited(), line)
	switch flags := r.while(isLetter); {
	case !substitutes || open == '\'':
		return tree(nUnknown)
	case strings.Contains(flags, "e"):
		replacement.src = strings.ReplaceAll(replacement.src, `\`+string(open), string(open))
		return tree(nUnknown, replacement.program())
	}
	return tree(nUnknown, replacement.quoted(quoting{fields: true}))
}

// perlField reads a variable inside a string, with its subscripts.
func (r *reader) perlField() *node {
	if !among(r.at(0), "$@") || !isLetter(r.at(1)) && r.at(1) != '{' && (r.at(0) == '@' || !isDigit(r.at(1))) {
		return nil
	}
	r.pos++
	if r.take("{") {
		inner := r.tokens('{')
		if len(inner) > 0 && inner[0].kind == tName && isLetter(inner[0].text[0]) {
			inner[0].text = "$" + inner[0].text
		}
		return r.parser(inner).block()
	}
	tokens := []token{{kind: tName, text: "$" + r.perlWord(), line: int32(r.lineNumber())}}
	for {
		if r.has("->{") || r.has("->[") {
			r.pos += 2
		}
		c := r.at(0)
		if c != '{' && (c != '[' || !isDigit(r.at(1)) && !among(r.at(1), "$-")) {
			return r.parser(tokens).block()
		}
		r.pos++
		tokens = append(tokens, token{kind: tGroup, text: string(c), kids: r.tokens(c)})
	}
}
