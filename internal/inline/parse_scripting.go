package inline

import "strings"

// This file has what is peculiar to the syntax of Perl, Ruby and awk.

func (p *parser) perlStatement() *node {
	switch t := p.peek(); {
	case t.is("use"), t.is("no"), t.is("package"):
		for !p.done() && !p.peek().is(";") && !p.peek().is("{") {
			p.next()
		}
		return tree(nBlock)
	case t.is("sub") && p.look(1).kind == tName:
		p.next()
		return p.functionDefinition()
	}
	return nil
}

func (p *parser) perlOperand() *node {
	switch t := p.peek(); {
	case t.is("my"), t.is("our"), t.is("local"), t.is("state"):
		p.next()
		target := p.primary()
		if target.kind == nName && p.look(0).is("=") {
			return target
		}
		return p.postfix(target)
	case t.is("sub"):
		p.next()
		return p.functionDefinition()
	case (t.is("do") || t.is("eval") || t.is("$")) && p.look(1).is("{"):
		p.next()
		return p.body()
	case t.is("new") && p.look(1).kind == tName:
		p.next()
		return labelled(nMember, "new", leaf(nName, p.next().text))
	}
	return nil
}

func isPerlData(n *node) bool { return n.kind != nName || strings.HasPrefix(n.text, "$") }

func isPerlUnary(name string) bool {
	switch name {
	case "defined", "exists", "length", "chdir", "rmdir", "shift", "pop", "chr", "lc", "uc", "ref", "scalar", "keys", "values", "glob":
		return true
	}
	return false
}

// perlCall reads arguments from inner. It knows the handle or block that some functions take first, without a comma.
func (p *parser) perlCall(callee *node, inner *parser, arguments func() []*node) *node {
	call := &node{kind: nCall, line: callee.line, kids: []*node{callee}}
	t, after := inner.peek(), inner.look(1)
	switch callee.text {
	case "print", "printf", "say":
		handle := leaf(nSymbol, "STDOUT")
		isBareword := t.kind == tName && isUpper(t.text[0]) && t.text == strings.ToUpper(t.text) && !after.is("(")
		isVariable := t.kind == tName && t.text[0] == '$' && after.spaced &&
			(after.kind == tLiteral || after.kind == tName && inner.precedence(after) == 0 && !isModifier(after))
		if t.is("{") {
			handle = inner.body()
		} else if isBareword || isVariable {
			handle = leaf(nName, inner.next().text)
		}
		call.kids = append(call.kids, handle)
	case "map", "grep", "sort":
		if t.is("{") {
			body := inner.body()
			if callee.text != "map" {
				body = tree(nBlock, body, leaf(nName, "$_"))
			}
			inner.accept(",")
			return tree(nFor, leaf(nName, "$_"), tree(nList, arguments()...), body)
		}
	}
	call.kids = append(call.kids, arguments()...)
	if len(call.kids) == 1 && (callee.text == "unlink" || callee.text == "rmdir" || callee.text == "eval") {
		call.kids = append(call.kids, leaf(nName, "$_"))
	}
	return call
}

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
		if kind = nBranch; t.is("elsif") || t.is("when") {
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
