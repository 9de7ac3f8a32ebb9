package inline

// block reads all the statements that are left.
func (p *parser) block() *node {
	return p.statements(func() bool { return false })
}

func (p *parser) statements(stop func() bool) *node {
	defer p.leave()
	block := tree(nBlock)
	if !p.descend() {
		return block
	}
	for !p.done() && !stop() {
		if p.accept(";") {
			continue
		}
		before := len(p.rest)
		n := p.statement()
		if len(p.rest) == before {
			p.skip(int(p.next().line))
			continue
		}
		block.kids = append(block.kids, n)
	}
	return block
}

func (p *parser) statement() *node {
	defer p.leave()
	switch t := p.peek(); {
	case !p.descend():
		return tree(nUnknown)
	case p.lang == Python:
		return p.pythonStatement()
	case p.lang == Ruby:
		return p.modifiers(p.assignment())
	case t.is("{"):
		return p.parser(p.next().kids).block()
	case t.kind == tName && !p.look(1).is("=>"):
		if n := p.control(); n != nil {
			return n
		}
	}
	if p.lang == Perl {
		return p.modifiers(p.expression(precWord))
	}
	return p.expression(precWord)
}

// control reads the statements that JavaScript, Perl and awk have in common. An else is a branch of its own.
func (p *parser) control() *node {
	switch p.peek().text {
	case "if", "elsif", "unless", "while", "until", "switch", "catch":
		p.next()
		return tree(nBlock, p.condition(), tree(nBranch, p.body()))
	case "else":
		p.next()
		if p.peek().is("if") {
			return tree(nBlock)
		}
		return tree(nBranch, p.body())
	case "try", "finally", "BEGIN", "END", "export", "default":
		p.next()
		return tree(nBlock)
	case "for", "foreach":
		p.next()
		return p.loop()
	case "return":
		p.next()
		if p.peek().first {
			return tree(nBlock)
		}
		return tree(nReturn, p.expression(precAssign))
	}
	switch p.lang {
	case JavaScript:
		return p.javaScriptStatement()
	case Perl:
		return p.perlStatement()
	default:
		return nil
	}
}

func (p *parser) condition() *node {
	if !p.peek().is("(") {
		return tree(nUnknown)
	}
	inner := p.parser(p.next().kids)
	if p.lang == Perl && len(inner.rest) == 1 { // while (<FILE>) sets $_
		return labelled(nAssign, "=", leaf(nName, "$_"), inner.block())
	}
	return inner.block()
}

func (p *parser) body() *node {
	if p.peek().is("{") {
		return p.parser(p.next().kids).block()
	}
	return p.statement()
}

func (p *parser) loop() *node {
	p.accept("await")
	target := leaf(nName, "$_")
	if p.lang == Perl {
		p.accept("my")
		if p.peek().kind == tName {
			target = leaf(nName, p.next().text)
		}
	}
	if !p.peek().is("(") {
		return tree(nUnknown)
	}
	head := p.parser(p.next().kids)
	for _, t := range head.rest {
		if t.is(";") {
			return tree(nBlock, head.block(), tree(nBranch, p.body()))
		}
	}
	if p.lang == Perl {
		return tree(nFor, target, tree(nList, head.items()...), p.body())
	}
	if isDeclarator(head.peek()) {
		head.next()
	}
	target = head.primary()
	keysOnly := head.next().is("in")
	collection := head.expression(precWord)
	if keysOnly {
		collection = tree(nCall, labelled(nMember, "keys", collection))
	}
	return tree(nFor, target, collection, p.body())
}

// modifiers reads the conditions and loops that Perl and Ruby allow after a statement.
func (p *parser) modifiers(n *node) *node {
	for t := p.peek(); !t.first && (isModifier(t) || t.is("rescue")); t = p.peek() {
		p.next()
		rest := p.commaList(precWord)
		switch {
		case t.is("for"), t.is("foreach"):
			n = tree(nFor, leaf(nName, "$_"), tree(nList, rest), n)
		case t.is("while") && p.lang == Perl:
			n = tree(nBlock, labelled(nAssign, "=", leaf(nName, "$_"), rest), tree(nBranch, n))
		default:
			n = tree(nBlock, rest, tree(nBranch, n))
		}
	}
	return n
}

// assignment reads a Python or Ruby statement that may have lists without brackets: a, b = c, d.
func (p *parser) assignment() *node {
	left := p.commaList(precTernary)
	if p.lang == Python && p.peek().is(":") && !p.look(1).first {
		p.next()
		annotation := p.expression(precTernary)
		if !p.peek().is("=") { // or the body of a case
			return tree(nUnknown, annotation)
		}
	}
	for p.precedence(p.peek()) == precAssign {
		op := p.next().text
		right := p.commaList(precTernary)
		if p.precedence(p.peek()) == precAssign { // a = b = c
			p.next()
			right = labelled(nAssign, "=", right, p.commaList(precAssign))
		}
		left = labelled(nAssign, op, left, right)
	}
	for p.precedence(p.peek()) == precWord {
		p.next()
		left = tree(nBlock, left, tree(nBranch, p.expression(precAssign)))
	}
	return left
}

// closesBlock reports whether t ends the statements, or the expression, before it.
func (p *parser) closesBlock(t *token) bool {
	if t.kind != tName || p.lang != Ruby {
		return t.is("else")
	}
	switch t.text {
	case "end", "else", "elsif", "when", "rescue", "ensure":
		return true
	}
	return false
}
