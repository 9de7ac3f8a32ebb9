package inline

import "strings"

// PowerShell has no tokens apart from its grammar, since a word means one thing as an argument and another
// in an expression. It is parsed straight from the text. Names are put in lower case.

func (r *reader) psSpace(newlines bool) {
	for r.more() {
		switch c := r.at(0); {
		case isBlank(c), newlines && c == '\n':
			r.pos++
		case r.take("`\n"), r.take("`\r\n"), r.take("\uFEFF"):
		case r.take("<#"):
			r.through("#>")
		case c == '#':
			r.skipLine()
		default:
			return
		}
	}
}

// psBlock reads statements, through the closing bracket if it is nested.
func (r *reader) psBlock(nested bool) *node {
	defer r.leave()
	block := tree(nBlock)
	for r.enter(); ; {
		r.psSpace(true)
		if !r.more() {
			return block
		}
		start := r.pos
		if nested && among(r.at(0), ")}") {
			r.pos++
			return block
		}
		if !among(r.at(0), ";|)}") && !r.take("&&") {
			block.kids = append(block.kids, r.psStatement())
		}
		if r.pos == start && !among(r.at(0), ";|") {
			r.skip(r.lineNumber())
		}
		r.pos = max(r.pos, start+1)
	}
}

// psGroup reads the block in the given bracket, if that is next.
func (r *reader) psGroup(open string) *node {
	r.psSpace(true)
	if !r.take(open) {
		return tree(nBlock)
	}
	return r.psBlock(true)
}

func isCommandName(c byte) bool { return isWord(c) || among(c, `-.\/:`) }

func (r *reader) psStatement() *node {
	defer r.leave()
	if !r.enter() {
		return tree(nUnknown)
	}
	start := r.pos
	switch strings.ToLower(r.while(isCommandName)) {
	case "if", "elseif", "while", "until", "for", "switch":
		return tree(nBlock, tree(nUnknown, r.psGroup("(")), tree(nBranch, r.psGroup("{")))
	case "else", "catch", "trap", "default":
		r.while(func(c byte) bool { return c != '{' && c != '\n' })
		return tree(nBranch, r.psGroup("{"))
	case "try", "finally", "do", "begin", "process", "end":
		return r.psGroup("{")
	case "foreach":
		r.psSpace(false)
		if r.take("(") {
			r.psSpace(true)
			target := r.psPrimary()
			r.psSpace(true)
			r.while(isLetter)
			return tree(nFor, target, r.psBlock(true), r.psGroup("{"))
		}
	case "function", "filter":
		r.psSpace(false)
		name := strings.ToLower(r.while(isCommandName))
		params := r.psGroup("(")
		fn := psFunction(r.psGroup("{"))
		fn.text, fn.kids[0].kids = name, append(psParameters(params), fn.kids[0].kids...)
		return fn
	case "param":
		return labelled(nUnknown, "param", psParameters(r.psGroup("("))...)
	case "return", "throw", "exit":
		r.psSpace(false)
		return r.psPipeline()
	}
	r.pos = start
	return r.psPipeline()
}

// psParameters finds the variables of a parameter list, which was read as statements.
func psParameters(n *node) []*node {
	switch n.kind {
	case nName:
		return []*node{n}
	case nAssign:
		params := psParameters(n.kids[0])
		if len(params) == 0 {
			return nil
		}
		defaults := elements(n.kids[1])
		params[len(params)-1] = labelled(nAssign, "=", params[len(params)-1], defaults[0])
		return append(params, psParameters(tree(nList, defaults[1:]...))...)
	case nBlock, nList:
		var params []*node
		for _, kid := range n.kids {
			params = append(params, psParameters(kid)...)
		}
		return params
	default:
		return nil
	}
}

func psFunction(body *node) *node {
	params := tree(nList)
	for i, n := range body.kids {
		if n.kind == nUnknown && n.text == "param" {
			params.kids, body.kids[i] = n.kids, tree(nBlock)
		}
	}
	return tree(nFunc, params, body)
}

func (r *reader) psPipeline() *node {
	pipe := tree(nPipe)
	for {
		pipe.kids = append(pipe.kids, r.psElement())
		r.psRedirections(pipe)
		if r.has("||") || !r.take("|") {
			break
		}
		r.psSpace(true)
	}
	if len(pipe.kids) == 1 {
		return pipe.kids[0]
	}
	return pipe
}

func (r *reader) atRedirection() bool {
	return r.at(0) == '>' || r.at(1) == '>' && among(r.at(0), "123456*")
}

// psRedirections turns "> file" into a further stage of the pipeline.
func (r *reader) psRedirections(pipe *node) {
	for r.psSpace(false); r.atRedirection(); r.psSpace(false) {
		stream := r.through(">")
		if r.take("&") {
			r.while(isDigit)
			continue
		}
		stage := &node{kind: nCommand, line: r.lineNumber(), kids: []*node{leaf(nText, "out-file")}}
		if r.take(">") {
			stage.kids = append(stage.kids, leaf(nFlag, "append"))
		}
		r.psSpace(false)
		stage.kids = append(stage.kids, r.psWord())
		if stream == "" || stream == "1" || stream == "*" {
			pipe.kids = append(pipe.kids, stage)
		}
	}
}

func (r *reader) psElement() *node {
	switch c := r.at(0); {
	case c == '&', c == '.' && among(r.at(1), " \t($'\"{"):
		r.pos++
		r.psSpace(false)
	case among(c, "$'\"([@{-!+,"), isDigit(c) && !isLetter(r.at(1)):
		return r.psAssignment()
	case r.atCommandEnd():
		return tree(nBlock)
	}
	command := &node{kind: nCommand, line: r.lineNumber()}
	command.kids = append(command.kids, r.psWord())
	for r.psSpace(false); !r.atCommandEnd(); r.psSpace(false) {
		start := r.pos
		command.kids = append(command.kids, r.psArgument())
		r.pos = max(r.pos, start+1)
	}
	return command
}

func (r *reader) atCommandEnd() bool {
	return !r.more() || among(r.at(0), "\n;|)}&") || r.atRedirection()
}

// psDash passes the dash of a parameter, which may be a typographic one.
func (r *reader) psDash() bool {
	for _, dash := range [...]string{"-", "\u2013", "\u2014", "\u2015"} {
		if r.has(dash) && isLetter(r.at(len(dash))) {
			return r.take(dash)
		}
	}
	return false
}

func (r *reader) psArgument() *node {
	start := r.pos
	if r.psDash() {
		flag := leaf(nFlag, r.while(isWord))
		if r.take(":") {
			r.psSpace(false)
			flag.kids = []*node{r.psList(r.psWord)}
			return flag
		}
		if isBlank(r.at(0)) || r.atCommandEnd() || among(r.at(0), `"'(`) {
			return flag
		}
		r.pos = start
	}
	if r.at(0) == '@' && isLetter(r.at(1)) {
		r.pos++
		return tree(nSpread, leaf(nName, "$"+strings.ToLower(r.while(isWord))))
	}
	return r.psList(r.psWord)
}

func (r *reader) psList(item func() *node) *node {
	items := tree(nList, item())
	for r.psSpace(false); r.take(","); r.psSpace(false) {
		r.psSpace(true)
		items.kids = append(items.kids, item())
	}
	if len(items.kids) == 1 {
		return items.kids[0]
	}
	return items
}

// psWord reads one argument.
func (r *reader) psWord() *node {
	var out pieces
	if among(r.at(0), "({'\"") || r.at(0) == '@' && among(r.at(1), "({'\"") || r.at(0) == '$' {
		first := r.psPostfix(r.psPrimary())
		if r.atWordEnd() || first.kind == nFunc {
			return first
		}
		out.add(first)
	}
	for !r.atWordEnd() {
		if among(r.at(0), `'"`) {
			out.add(r.psPrimary())
		} else {
			r.psCharacter(&out, false)
		}
	}
	return out.node()
}

func (r *reader) atWordEnd() bool {
	return !r.more() || isSpace(r.at(0)) || among(r.at(0), ";|(){},&>")
}
