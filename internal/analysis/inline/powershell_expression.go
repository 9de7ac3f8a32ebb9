package inline

import "strings"

func (r *reader) psAssignment() *node {
	left := r.psExpression()
	for _, op := range [...]string{"=", "+=", "-=", "??="} {
		if r.take(op) {
			r.psSpace(true)
			return labelled(nAssign, op, left, r.psStatement())
		}
	}
	return left
}

// psExpression reads operators from left to right, which is near enough for the strings that commands are made of.
func (r *reader) psExpression() *node {
	left := r.psList(r.psUnary)
	for {
		var op string
		switch c := r.at(0); {
		case r.psDash():
			op = strings.ToLower(r.while(isLetter))
		case among(c, "+-*/%") && r.at(1) != '=' && !r.atRedirection():
			op = string(c)
			r.pos++
		case r.take(".."):
			op = ".."
		default:
			return left
		}
		r.psSpace(true)
		right := r.psList(r.psUnary)
		switch op {
		case "+":
			left = labelled(nBinary, op, left, right)
		case "f", "join", "replace", "creplace", "split":
			name := strings.NewReplacer("creplace", "replace", "f", "format").Replace(op)
			left = tree(nCall, append([]*node{labelled(nMember, name, left)}, elements(right)...)...)
		default:
			left = tree(nUnknown, left, right)
		}
	}
}

func (r *reader) psUnary() *node {
	defer r.leave()
	switch {
	case !r.enter():
		return tree(nUnknown)
	case r.psDash():
		op := strings.ToLower(r.while(isLetter))
		r.psSpace(false)
		if op == "join" {
			return tree(nCall, labelled(nMember, op, r.psUnary()))
		}
		return tree(nUnknown, r.psUnary())
	case r.take("!"), r.take("-"), r.take("+"), r.take(","):
		return tree(nUnknown, r.psUnary())
	case r.at(0) != '[':
		return r.psPostfix(r.psPrimary())
	}
	name := dotNetName(r.delimited())
	if r.has("::") {
		return r.psPostfix(leaf(nSymbol, name))
	}
	r.psSpace(false)
	if !among(r.at(0), "$'\"([@") && !isDigit(r.at(0)) {
		return leaf(nSymbol, name)
	}
	operand := r.psUnary()
	switch name { // a cast
	case "void", "bool":
		return tree(nUnknown, operand)
	case "char", "char[]":
		return builtinCall("char", 0, operand)
	default:
		return operand
	}
}

func dotNetName(name string) string { return strings.TrimPrefix(strings.ToLower(name), "system.") }

func (r *reader) psPrimary() *node {
	switch c := r.at(0); {
	case r.take("("), r.take("$("):
		return r.psBlock(true)
	case r.take("@("):
		return tree(nList, tree(nSpread, r.psBlock(true)))
	case r.take("@{"):
		return r.psTable()
	case r.take("{"):
		return psFunction(r.psBlock(true))
	case r.take("@'"):
		r.through("\n")
		return leaf(nText, r.through("\n'@"))
	case r.take(`@"`):
		r.through("\n")
		return r.psString("\n\"@")
	case r.take(`"`):
		return r.psString(`"`)
	case r.take("'"):
		parts := []string{r.through("'")}
		for r.take("'") {
			parts = append(parts, r.through("'"))
		}
		return leaf(nText, strings.Join(parts, "'"))
	case c == '$':
		return r.psVariable()
	case isDigit(c):
		return leaf(nNumber, r.while(isWord))
	}
	return tree(nUnknown)
}

func (r *reader) psVariable() *node {
	r.pos++
	var name string
	if r.take("{") {
		name = r.through("}")
	} else if name = r.while(isWord); r.at(0) == ':' && isWord(r.at(1)) {
		r.pos++
		name += ":" + r.while(isWord)
	}
	name = strings.ToLower(name)
	if area, rest, ok := strings.Cut(name, ":"); ok && area == "env" {
		return &node{kind: nIndex, line: r.lineNumber(), kids: []*node{leaf(nSymbol, "ENV"), leaf(nText, strings.ToUpper(rest))}}
	} else if ok {
		name = rest
	}
	if name == "psitem" {
		name = "_"
	}
	return leaf(nName, "$"+name)
}

func (r *reader) psString(end string) *node {
	var out pieces
	for r.more() {
		switch {
		case end == `"` && r.take(`""`):
			out.WriteByte('"')
		case r.take(end):
			return out.node()
		default:
			r.psCharacter(&out, true)
		}
	}
	return out.node()
}

// psCharacter reads one character, escape or variable of a string or a bare word.
func (r *reader) psCharacter(out *pieces, quoted bool) {
	if r.at(0) == '$' && (isWord(r.at(1)) || among(r.at(1), "({")) {
		out.add(r.psPrimary())
		return
	}
	escaped := r.take("`")
	c := r.at(0)
	if i := strings.IndexByte("ntr0", c); escaped && quoted && i >= 0 {
		c = "\n\t\r\x00"[i]
	}
	out.WriteByte(c)
	r.pos++
}

func (r *reader) psTable() *node {
	defer r.leave()
	table := tree(nDict)
	for r.enter(); ; {
		r.psSpace(true)
		if !r.more() || r.take("}") {
			return table
		}
		start := r.pos
		key := leaf(nText, r.while(func(c byte) bool { return isWord(c) || c == '-' }))
		if key.text == "" {
			key = r.psPrimary()
		}
		r.psSpace(false)
		if r.take("=") {
			r.psSpace(true)
			table.kids = append(table.kids, tree(nPair, key, r.psStatement()))
		}
		r.pos = max(r.pos, start+1)
	}
}

func (r *reader) psPostfix(n *node) *node {
	for {
		switch {
		case r.at(0) == '.' && isLetter(r.at(1)) && r.take("."), r.take("::"):
			n = &node{kind: nMember, line: r.lineNumber(), text: strings.ToLower(r.while(isWord)), kids: []*node{n}}
			if r.take("(") {
				n = &node{kind: nCall, line: n.line, kids: append([]*node{n}, psArguments(r.psBlock(true))...)}
			}
		case r.at(0) == '[':
			line := r.lineNumber()
			n = tree(nIndex, n, r.sub(r.delimited(), line).psBlock(false))
		case r.take("++"):
		default:
			return n
		}
	}
}

func psArguments(block *node) []*node {
	if len(block.kids) == 1 {
		return elements(block.kids[0])
	}
	return block.kids
}
