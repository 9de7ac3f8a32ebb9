package inline

func isDeclarator(t *token) bool { return t.is("const") || t.is("let") || t.is("var") }

func (p *parser) javaScriptStatement() *node {
	switch t := p.peek(); {
	case isDeclarator(t):
		p.next()
		return p.declarations()
	case t.is("import") && !p.look(1).is("(") && !p.look(1).is("."):
		p.next()
		return p.javaScriptImport()
	case t.is("interface") && p.look(1).kind == tName && !p.look(1).first:
		p.skipToBody()
		p.next()
		return tree(nBlock)
	}
	return nil
}

func (p *parser) declarations() *node {
	block := tree(nBlock)
	for more := true; more; more = p.accept(",") {
		target, initial := p.primary(), leaf(nName, "undefined")
		if p.accept(":") { // a TypeScript type
			for !p.done() && !p.peek().first && !p.peek().is("=") && !p.peek().is(";") {
				p.next()
			}
		}
		if p.accept("=") {
			initial = p.expression(precAssign)
		}
		block.kids = append(block.kids, declare(target, initial))
	}
	return block
}

// javaScriptImport turns an import into declarations that take from require.
func (p *parser) javaScriptImport() *node {
	var targets []*node
	for !p.done() && p.peek().kind != tLiteral && !p.peek().is(";") && !p.peek().is("=") {
		switch t := p.next(); {
		case t.is("{"):
			targets = append(targets, p.parser(t.kids).importedNames())
		case t.kind == tName && !t.is("as") && !t.is("from") && !t.is("type"):
			targets = append(targets, leaf(nName, t.text))
		}
	}
	var module *node
	if p.accept("=") {
		module = p.expression(precAssign)
	} else {
		module = builtinCall("require", int(p.peek().line), p.primary())
	}
	block := tree(nBlock)
	for _, target := range targets {
		block.kids = append(block.kids, declare(target, module))
	}
	return block
}

func (p *parser) importedNames() *node {
	pattern := tree(nDict)
	for !p.done() {
		name := p.next().text
		alias := name
		if p.accept("as") {
			alias = p.next().text
		}
		p.accept(",")
		pattern.kids = append(pattern.kids, tree(nPair, leaf(nText, name), leaf(nName, alias)))
	}
	return pattern
}

func (p *parser) javaScriptOperand() *node {
	switch {
	case p.accept("function"):
		p.accept("*")
		return p.functionDefinition()
	case p.peek().is("class") && (p.look(1).kind == tName || p.look(1).is("{")):
		name := p.look(1).text
		p.skipToBody()
		return labelled(nFunc, name, tree(nList), p.body())
	}
	return nil
}

// functionDefinition reads what follows "function" or "sub".
func (p *parser) functionDefinition() *node {
	name := ""
	if p.peek().kind == tName {
		name = p.next().text
	}
	params := p.parameters()
	p.skipToBody()
	return labelled(nFunc, name, params, p.body())
}

func (p *parser) skipToBody() {
	for !p.done() && !p.peek().is("{") && !p.peek().is(";") {
		p.next()
	}
}

// typeLength counts the tokens of the TypeScript return type that starts n tokens ahead.
func (p *parser) typeLength(n int) int {
	const longest = 12
	if !p.look(n).is(":") {
		return 0
	}
	for i := 1; i < longest; i++ {
		switch t := p.look(n + i); {
		case i > 1 && (t.is("{") || t.is("=>")):
			return i
		case t.kind != tName && !t.is("<") && !t.is(">") && !t.is(">>") && !t.is("|") && !t.is("["):
			return 0
		}
	}
	return 0
}

// startsBody reports whether a function's body is next, and if so moves to it.
func (p *parser) startsBody() bool {
	n := p.typeLength(0)
	ok := p.look(n).is("{") && !p.look(n).first
	if ok {
		p.rest = p.rest[n:]
	}
	return ok
}

func (p *parser) isArrow() bool {
	return p.peek().kind == tName && p.look(1).is("=>") || p.peek().is("(") && p.look(1+p.typeLength(1)).is("=>")
}

func (p *parser) arrow() *node {
	var params *node
	if p.peek().kind == tName {
		params = tree(nList, leaf(nName, p.next().text))
	} else {
		params = p.parameters()
	}
	p.rest = p.rest[p.typeLength(0):]
	p.accept("=>")
	if p.peek().is("{") {
		return tree(nFunc, params, p.body())
	}
	return tree(nFunc, params, tree(nReturn, p.expression(precAssign)))
}
