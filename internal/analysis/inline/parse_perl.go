package inline

import "strings"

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
		return tree(nLocal, p.expression(precUnary))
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
