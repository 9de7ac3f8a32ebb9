package inline

func isRedirect(t *token) bool { return t.is(">") || t.is(">>") || t.is("|") || t.is("|&") }

// awkOperand reports whether t continues a concatenation.
func (p *parser) awkOperand(t *token) bool {
	return !t.first && (t.kind == tLiteral || t.is("(") || t.is("$") || t.kind == tName && !t.is("else") && !t.is("in"))
}

func (p *parser) awkKeyword() *node {
	t := p.peek()
	switch t.text {
	case "function", "func":
		p.next()
		return p.functionDefinition()
	case "getline":
		p.next()
		return p.awkGetline(nil)
	case "print", "printf":
		p.next()
		p.printing = true
		args := leaf(nName, "$0")
		if !p.done() && !p.peek().first && !p.peek().is(";") && !isRedirect(p.peek()) {
			args = p.commaList(precTernary)
		}
		p.printing = false
		text := builtinCall("sprintf", int(t.line), tree(nSpread, args))
		if t.is("print") {
			text = tree(nConcat, args, leaf(nText, "\n"))
		}
		if !isRedirect(p.peek()) {
			return builtinCall("print", int(t.line), text)
		}
		return builtinCall(p.next().text, int(t.line), p.expression(precConcat), text)
	}
	return nil
}

// awkGetline reads what follows "getline". The source is nil unless a command was piped in.
func (p *parser) awkGetline(source *node) *node {
	target, line := leaf(nName, "$0"), int(p.peek().line)
	if t := p.peek(); t.kind == tName && !t.first {
		target = leaf(nName, p.next().text)
	}
	if source == nil && p.accept("<") {
		source = builtinCall("<", line, p.expression(precConcat))
	}
	if source == nil {
		source = leaf(nName, "$0")
	}
	return tree(nUnknown, labelled(nAssign, "=", target, source))
}
