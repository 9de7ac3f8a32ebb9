package inline

import "strings"

func (p *parser) pythonStatement() *node {
	head := p.peek()
	if head.kind != tName {
		return p.assignment()
	}
	if p.accept("async") {
		head = &token{text: p.peek().text, indent: head.indent}
	}
	switch head.text {
	case "import", "from":
		return p.pythonImport()
	case "def":
		p.next()
		name, params := p.next().text, p.parameters()
		return labelled(nFunc, name, params, p.suite(head))
	case "class":
		p.next()
		name := p.next().text
		return labelled(nFunc, name, tree(nList), p.suite(head))
	case "if", "elif", "while":
		p.next()
		return tree(nBlock, p.expression(precAssign), tree(nBranch, p.suite(head)))
	case "else", "except":
		return tree(nBranch, p.suite(head))
	case "global", "nonlocal":
		p.next()
		return tree(nGlobal, elements(p.commaList(precUnary))...)
	case "try", "finally":
		return p.suite(head)
	case "for":
		p.next()
		target := p.commaList(precBits)
		p.accept("in")
		return tree(nFor, target, p.commaList(precTernary), p.suite(head))
	case "with":
		p.next()
		return tree(nBlock, p.withItems(), p.suite(head))
	case "return", "yield":
		p.next()
		if p.peek().first {
			return tree(nBlock)
		}
		p.accept("from")
		return tree(nReturn, p.commaList(precTernary))
	}
	return p.assignment()
}

// suite skips to the colon of the statement that head began, and reads what is indented beneath it.
func (p *parser) suite(head *token) *node {
	for p.peek() == head || !p.done() && !p.peek().first && !p.peek().is(":") {
		p.next()
	}
	p.accept(":")
	return p.statements(func() bool { return p.peek().first && p.peek().indent <= head.indent })
}

func (p *parser) withItems() *node {
	inner := p
	if p.peek().is("(") && p.look(1).is(":") {
		inner = p.parser(p.next().kids)
	}
	block := tree(nBlock)
	for more := true; more; more = inner.accept(",") {
		n := inner.expression(precTernary)
		if inner.accept("as") {
			n = declare(inner.expression(precBits), n)
		}
		block.kids = append(block.kids, n)
	}
	return block
}

func (p *parser) dottedName() string {
	var name strings.Builder
	for p.accept(".") || p.accept("..") {
		name.WriteString(".")
	}
	for p.peek().kind == tName && !p.peek().is("import") {
		name.WriteString(p.next().text)
		if !p.accept(".") {
			break
		}
		name.WriteString(".")
	}
	return name.String()
}

func (p *parser) pythonImport() *node {
	prefix, names := "", p
	if p.next().is("from") {
		prefix = p.dottedName() + "."
		p.accept("import")
		if p.accept("*") {
			return leaf(nImport, prefix)
		}
		if p.peek().is("(") {
			names = p.parser(p.next().kids)
		}
	}
	block := tree(nBlock)
	for more := true; more; more = names.accept(",") {
		name := names.dottedName()
		alias, _, _ := strings.Cut(name, ".")
		if names.accept("as") {
			alias = names.next().text
		} else {
			name = alias
		}
		block.kids = append(block.kids, declare(leaf(nName, alias), leaf(nSymbol, prefix+name)))
	}
	return block
}

func (p *parser) pythonLambda() *node {
	if !p.accept("lambda") {
		return nil
	}
	params := tree(nList)
	for more := !p.peek().is(":"); more; more = p.accept(",") {
		params.kids = append(params.kids, p.expression(precAssign))
	}
	p.accept(":")
	return tree(nFunc, params, tree(nReturn, p.expression(precTernary)))
}

// comprehension reads the clauses after element, as loops around it.
func (p *parser) comprehension(element *node) *node {
	defer p.leave()
	p.accept("async")
	if !p.descend() {
		return element
	}
	if p.accept("if") {
		return tree(nBlock, p.expression(precOr), tree(nBranch, p.comprehension(element)))
	}
	if !p.accept("for") {
		return element
	}
	target := p.commaList(precBits)
	p.accept("in")
	return tree(nFor, target, p.expression(precOr), p.comprehension(element))
}
