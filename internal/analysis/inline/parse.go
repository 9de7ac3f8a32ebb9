package inline

import "strings"

// A parser reads the tokens of one group. It never fails: a token that fits nowhere is noted and skipped.
type parser struct {
	*reader // for the language and the depth
	rest    []token
	end     token
	// header is set in the head of a Ruby loop or among bare arguments, where "do" belongs to something further out.
	header bool
	// printing is set among the arguments of awk's print, where ">" and "|" redirect.
	printing bool
}

func (r *reader) parser(tokens []token) *parser { return &parser{reader: r, rest: tokens} }

func (p *parser) look(n int) *token {
	if n < len(p.rest) {
		return &p.rest[n]
	}
	return &p.end
}

func (p *parser) peek() *token { return p.look(0) }

func (p *parser) done() bool { return len(p.rest) == 0 }

func (p *parser) next() *token {
	t := p.peek()
	p.rest = p.rest[min(1, len(p.rest)):]
	return t
}

func (p *parser) accept(text string) bool {
	ok := p.peek().is(text)
	if ok {
		p.next()
	}
	return ok
}

// descend is enter for tokens. The caller defers leave either way.
func (p *parser) descend() bool {
	ok := p.enter()
	if !ok {
		p.rest = nil
	}
	return ok
}

// How tightly operators bind.
const (
	precWord = iota + 1 // "or" and "and" in Perl and Ruby
	precAssign
	precTernary
	precOr
	precAnd
	precCompare
	precBits
	precConcat // awk's, which has no operator
	precSum
	precProduct
	precUnary
)

func (p *parser) precedence(t *token) int {
	if t.kind == tLiteral || t.kind == tGroup || t.first && p.lang != JavaScript || p.printing && isRedirect(t) {
		return 0
	}
	switch t.text {
	case "or", "and", "xor":
		if p.lang == Python {
			return precOr
		}
		return only(p.lang == Perl || p.lang == Ruby, precWord)
	case "=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", ".=", ":=", "||=", "&&=", "??=", "//=", "<<=", ">>=", "**=":
		return precAssign
	case "?":
		return precTernary
	case "if":
		return only(p.lang == Python, precTernary)
	case "||", "??", "//":
		return precOr
	case "&&":
		return precAnd
	case "==", "!=", "===", "!==", "<", ">", "<=", ">=", "<=>", "=~", "!~", "~", "in", "instanceof":
		return precCompare
	case "is", "not":
		return only(p.lang == Python, precCompare)
	case "eq", "ne", "lt", "gt", "le", "ge", "cmp", "x":
		return only(p.lang == Perl, precCompare)
	case "|", "|&", "&", "^", "<<", ">>", "..":
		return precBits
	case "+", "-", ".":
		return precSum
	case "*", "/", "%", "**":
		return precProduct
	}
	return 0
}

func only(when bool, precedence int) int {
	if when {
		return precedence
	}
	return 0
}

// expression reads operators that bind at least as tightly as floor.
func (p *parser) expression(floor int) *node {
	defer p.leave()
	if !p.descend() {
		return tree(nUnknown)
	}
	left := p.unary()
	for {
		t := p.peek()
		prec := p.precedence(t)
		switch {
		case p.lang == Awk && floor <= precConcat && prec == 0 && p.awkOperand(t):
			left = tree(nConcat, left, p.expression(precSum))
		case prec == 0 || prec < floor:
			return left
		default:
			left = p.infix(left, p.next(), prec)
		}
	}
}

func (p *parser) infix(left *node, op *token, prec int) *node {
	switch {
	case prec == precAssign:
		return labelled(nAssign, op.text, left, p.expression(precAssign))
	case op.is("if"):
		test := p.expression(precOr)
		if !p.accept("else") {
			return tree(nBlock, test, left)
		}
		return tree(nBlock, test, tree(nEither, left, p.expression(precTernary)))
	case op.is("?"):
		yes := p.expression(precAssign)
		p.accept(":")
		return tree(nBlock, left, tree(nEither, yes, p.expression(precAssign)))
	case p.lang == Awk && isRedirect(op) && p.accept("getline"):
		return p.awkGetline(builtinCall("pipe", int(op.line), left))
	case op.is("not"):
		p.accept("in")
	}
	right := p.expression(prec + 1)
	if prec == precCompare && !op.is("=~") {
		return tree(nUnknown, left, right) // a comparison tells nothing of a secret
	}
	return &node{kind: nBinary, line: int(op.line), text: op.text, kids: []*node{left, right}}
}

func (p *parser) unary() *node {
	t := p.peek()
	if t.kind == tLiteral || t.kind == tGroup {
		return p.postfix(p.primary())
	}
	switch js := p.lang == JavaScript; {
	case t.is("not") && !js:
		p.next()
		return tree(nUnknown, p.expression(precCompare))
	case t.is("-") && p.look(1).kind == tLiteral && p.look(1).node.kind == nNumber:
		p.next()
		return leaf(nNumber, "-"+p.next().node.text)
	case t.is("-") && p.lang == Perl && len(p.look(1).text) == 1 && p.look(1).kind == tName: // a file test
		p.rest = p.rest[2:]
		return tree(nUnknown, p.expression(precUnary))
	case t.is("!"), t.is("-"), t.is("~"), t.is("++"), t.is("--"), js && (t.is("typeof") || t.is("void") || t.is("delete")):
		p.next()
		return tree(nUnknown, p.expression(precUnary))
	case t.is("$") && p.lang == Awk:
		p.next()
		return tree(nBlock, p.expression(precUnary), leaf(nName, "$0"))
	case t.is("*"), t.is("**"), t.is("..."):
		p.next()
		return labelled(nSpread, t.text, p.expression(precOr))
	case t.is("+"), t.is(`\`), t.is("&"), t.is("::"), t.is("await"), js && t.is("new"),
		t.is("async") && (js || p.lang == Python) && (p.look(1).kind == tName || p.look(2).is("=>")):
		p.next()
		return p.expression(precUnary)
	}
	return p.postfix(p.primary())
}

// items reads a list of arguments, elements or entries.
func (p *parser) items() []*node {
	var out []*node
	for !p.done() {
		before := len(p.rest)
		if p.accept(",") || p.accept(";") {
			continue
		}
		item := p.item(precWord)
		if len(p.rest) == before {
			p.skip(int(p.next().line))
			continue
		}
		if p.lang == Python && (p.peek().is("for") || p.peek().is("async")) {
			item = tree(nSpread, p.comprehension(item))
		}
		out = append(out, item)
	}
	return out
}

func (p *parser) item(floor int) *node {
	t, separator := p.peek(), p.look(1)
	if t.kind == tName && !strings.HasPrefix(t.text, "$") &&
		(separator.is(":") && p.lang != Python || separator.is("=>") && p.lang == Perl) {
		p.rest = p.rest[2:]
		return tree(nPair, leaf(nText, t.text), p.expression(precAssign))
	}
	item := p.expression(floor)
	if p.accept(":") || p.accept("=>") {
		return tree(nPair, item, p.expression(precAssign))
	}
	return item
}

// commaList reads "a, b, c" without brackets, or a lone expression.
func (p *parser) commaList(floor int) *node {
	first := p.expression(floor)
	if !p.peek().is(",") {
		return first
	}
	list := tree(nList, first)
	for p.accept(",") && (!p.peek().first || p.lang != Python) {
		list.kids = append(list.kids, p.expression(floor))
	}
	return list
}
