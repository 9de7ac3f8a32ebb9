package inline

import "strings"

func (p *parser) primary() *node {
	t := p.peek()
	switch {
	case t.kind == tLiteral:
		return p.literals()
	case p.lang == JavaScript && p.isArrow():
		return p.arrow()
	case t.kind == tGroup:
		return p.group(p.next())
	case t.is("->") && p.lang == Ruby:
		p.next()
		return p.rubyBlock(p.parameters())
	case t.kind != tName || p.closesBlock(t):
		return tree(nUnknown)
	}
	if n := p.keywordOperand(); n != nil {
		return n
	}
	p.next()
	name := &node{kind: nName, line: int(t.line), text: t.text}
	if p.lang == Perl || p.lang == Ruby {
		return p.bareCall(name)
	}
	return name
}

// literals reads one literal, or in Python as many as stand side by side.
func (p *parser) literals() *node {
	first := p.next().node
	if p.lang != Python || p.peek().kind != tLiteral || p.peek().first {
		return first
	}
	joined := tree(nConcat, first)
	for p.peek().kind == tLiteral && !p.peek().first {
		joined.kids = append(joined.kids, p.next().node)
	}
	return joined
}

func (p *parser) keywordOperand() *node {
	switch p.lang {
	case Python:
		return p.pythonLambda()
	case JavaScript:
		return p.javaScriptOperand()
	case Perl:
		return p.perlOperand()
	case Ruby:
		return p.rubyOperand()
	default:
		return p.awkKeyword()
	}
}

func (p *parser) group(t *token) *node {
	if t.is("(") && p.lang == Ruby {
		return p.parser(t.kids).block()
	}
	items := p.parser(t.kids).items()
	switch {
	case t.is("{"):
		return tree(nDict, items...)
	case t.is("(") && len(items) == 1 && !last(t.kids).is(",") && items[0].kind != nSpread && items[0].kind != nPair:
		return items[0]
	case t.is("(") && p.lang == JavaScript:
		return tree(nBlock, items...)
	}
	return tree(nList, items...)
}

// parameters reads a parameter list in brackets, if there is one.
func (p *parser) parameters() *node {
	if !p.peek().is("(") {
		return tree(nList)
	}
	return tree(nList, p.parser(p.next().kids).items()...)
}

// postfix reads the calls, subscripts and members that follow n.
func (p *parser) postfix(n *node) *node {
	for {
		t := p.peek()
		switch {
		case p.isDot(t):
			p.next()
			n = p.member(n)
		case t.first && p.lang != JavaScript:
			return n
		case t.is("(") && p.takesBrackets(n, t):
			n = p.call(n)
		case t.is("[") && (!t.spaced || p.lang != Ruby), t.is("{") && p.lang == Perl && !t.spaced && isPerlData(n):
			n = p.index(n, p.next())
		case t.kind == tLiteral && t.text == "`":
			n = &node{kind: nCall, line: int(t.line), kids: []*node{n, p.next().node}}
		case t.is("++"), t.is("--"):
			p.next()
			n = labelled(nAssign, "=", n, tree(nUnknown))
		case p.lang == Ruby && (t.is("{") || t.is("do") && !p.header) && (n.kind == nCall || n.kind == nName):
			if n.kind == nName {
				n = &node{kind: nCall, line: n.line, kids: []*node{n}}
			}
			n.kids = append(n.kids, p.rubyBlock(tree(nList)))
		case p.lang == JavaScript && t.is("!") && !t.spaced: // TypeScript's non-null assertion
			p.next()
		case p.lang == JavaScript && t.is("as") && !t.first:
			p.next()
			p.next()
		default:
			return n
		}
	}
}

func (p *parser) isDot(t *token) bool {
	if p.lang == Perl {
		return t.is("->")
	}
	return t.is(".") || t.is("?.") || t.is("&.") || t.is("::")
}

func (p *parser) takesBrackets(callee *node, t *token) bool {
	switch p.lang {
	case Awk:
		return callee.kind == nName && (!t.spaced || callee.text == "system" || callee.text == "sprintf")
	case Ruby:
		return !t.spaced
	case Perl:
		return callee.kind == nName || callee.kind == nMember || callee.kind == nIndex
	default:
		return true
	}
}

func (p *parser) member(owner *node) *node {
	t := p.peek()
	if t.kind != tName {
		return owner
	}
	p.next()
	n := &node{kind: nMember, line: int(t.line), text: t.text, kids: []*node{owner}}
	if p.lang == Ruby || p.lang == Perl {
		return p.bareCall(n)
	}
	return n
}

func (p *parser) call(callee *node) *node {
	t := p.next()
	inner := p.parser(t.kids)
	if p.lang == Perl && callee.kind == nName {
		return p.perlCall(callee, inner, inner.items)
	}
	args := inner.items()
	if p.lang == JavaScript && callee.kind == nName && p.startsBody() { // a method's definition
		return labelled(nFunc, "."+callee.text, tree(nList, args...), p.body())
	}
	for i, arg := range args {
		if p.lang == Python && arg.kind == nAssign && arg.text == "=" {
			args[i] = tree(nPair, leaf(nText, arg.kids[0].text), arg.kids[1])
		} else if arg.kind == nSpread && arg.text == "" { // a generator is one argument
			args[i] = tree(nList, arg)
		}
	}
	return &node{kind: nCall, line: int(t.line), kids: append([]*node{callee}, args...)}
}

func (p *parser) index(container *node, t *token) *node {
	n := &node{kind: nIndex, line: int(t.line), kids: []*node{container}}
	if t.is("{") && len(t.kids) == 1 && t.kids[0].kind == tName && isLetter(t.kids[0].text[0]) {
		n.kids = append(n.kids, leaf(nText, t.kids[0].text))
		return n
	}
	keys := p.parser(t.kids).items()
	switch {
	case p.lang == Python && len(t.kids) == 4 && t.kids[1].is(":") && t.kids[2].is("-") && t.kids[0].is(":"):
		return tree(nCall, labelled(nMember, "reverse", container))
	case len(keys) == 1 && keys[0].kind == nPair:
		bounds := keys[0].kids
		for i, edge := range []*token{&t.kids[0], last(t.kids)} {
			if edge.is(":") {
				bounds[i] = leaf(nSymbol, "None")
			}
		}
		return tree(nCall, labelled(nMember, "slice", container), bounds[0], bounds[1])
	case len(keys) == 1:
		n.kids = append(n.kids, keys[0])
	default:
		n.kids = append(n.kids, tree(nUnknown, keys...))
	}
	return n
}

// bareCall reads a Perl or Ruby call that has no brackets, or returns callee if it is no such thing.
func (p *parser) bareCall(callee *node) *node {
	t := p.peek()
	isVariable := strings.ContainsAny(callee.text, "$@")
	isConstant := isUpper(callee.text[0]) && (p.lang == Ruby || p.isDot(t) || t.is(",") || callee.text == strings.ToUpper(callee.text))
	if isVariable || isConstant || p.precedence(t) == precAssign || t.is("(") && !t.first && (!t.spaced || p.lang == Perl) {
		return callee
	}
	if p.lang == Perl && callee.kind == nName {
		return p.perlCall(callee, p, func() []*node { return p.bareArguments(isPerlUnary(callee.text)) })
	}
	var args []*node
	if p.lang == Ruby && t.spaced {
		args = p.bareArguments(false)
	}
	if args == nil && callee.kind == nName {
		return callee
	}
	return &node{kind: nCall, line: callee.line, kids: append([]*node{callee}, args...)}
}

func (p *parser) bareArguments(justOne bool) []*node {
	if !p.startsArgument() {
		return nil
	}
	if justOne {
		return []*node{p.expression(precBits)}
	}
	outer := p.header
	p.header = true
	args := []*node{p.item(precAssign)}
	for p.accept(",") {
		args = append(args, p.item(precAssign))
	}
	p.header = outer
	return args
}

func (p *parser) startsArgument() bool {
	t := p.peek()
	switch {
	case t.first:
		return false
	case t.kind == tName:
		return p.precedence(t) == 0 && !isModifier(t) && !p.closesBlock(t) && !t.is("then") && (!t.is("do") || p.lang == Perl)
	case t.kind == tOp:
		return (t.is("*") || t.is(`\`) || t.is("!") || t.is("->") && p.lang == Ruby) && !p.look(1).spaced
	}
	return t.kind != tEnd && !t.is("{")
}

func isModifier(t *token) bool {
	return t.is("if") || t.is("unless") || t.is("while") || t.is("until") || t.is("for") || t.is("foreach")
}
