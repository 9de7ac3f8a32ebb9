package inline

func (p *parser) rubyOperand() *node {
	switch t := p.peek(); t.text {
	case "if", "unless", "while", "until", "case":
		p.next()
		return tree(nBlock, p.rubyHeader(), p.rubyBody(nBranch))
	case "begin":
		p.next()
		return p.rubyBody(nBlock)
	case "for":
		p.next()
		target := p.commaList(precBits)
		p.accept("in")
		return tree(nFor, target, p.rubyHeader(), p.rubyBody(nBlock))
	case "class", "module":
		p.next()
		return tree(nBlock, p.rubyHeader(), p.rubyBody(nBlock))
	case "def":
		p.next()
		return p.rubyMethod()
	case "return":
		p.next()
		return tree(nReturn, tree(nEither, p.bareArguments(false)...))
	}
	return nil
}

func (p *parser) rubyHeader() *node {
	outer := p.header
	p.header = true
	n := p.commaList(precWord)
	p.header = outer
	if !p.accept("then") {
		p.accept("do")
	}
	return n
}

// rubyBody reads through the matching "end". The first arm is of the given kind, and any others are branches.
func (p *parser) rubyBody(kind nodeKind) *node {
	outer := p.header
	p.header = false
	arms := tree(nEither)
	for {
		arms.kids = append(arms.kids, tree(kind, p.statements(func() bool { return p.closesBlock(p.peek()) })))
		t := p.next()
		if t.kind == tEnd || t.is("end") {
			p.header = outer
			return arms
		}
		kind = nBranch
		if t.is("elsif") || t.is("when") {
			arms.kids = append(arms.kids, tree(nUnknown, p.rubyHeader()))
		}
	}
}

func (p *parser) rubyMethod() *node {
	name := p.next().text
	if p.accept(".") {
		name = p.next().text
	}
	params := p.parameters()
	if len(params.kids) == 0 {
		params.kids = p.bareArguments(false)
	}
	if p.peek().spaced && p.accept("=") {
		return labelled(nFunc, name, params, p.expression(precAssign))
	}
	return labelled(nFunc, name, params, p.rubyBody(nBlock))
}

func (p *parser) rubyBlock(params *node) *node {
	inner, t := p, p.next()
	if t.is("{") {
		inner = p.parser(t.kids)
	}
	if inner.accept("|") {
		for !inner.done() && !inner.accept("|") {
			if t := inner.next(); t.kind == tName {
				params.kids = append(params.kids, leaf(nName, t.text))
			}
		}
	}
	if inner == p {
		return tree(nFunc, params, p.rubyBody(nBlock))
	}
	return tree(nFunc, params, inner.block())
}
