package inline

import (
	"slices"
	"strings"
)

// A function is one that the program defines.
type function struct {
	node      *node
	scope     *scope
	running   bool
	effective bool   // a run of it has had an effect
	result    *value // of the last run
}

func (m *machine) function(n *node) *value {
	fn := m.defined[n]
	if fn == nil {
		fn = &function{node: n}
		m.defined[n] = fn
		m.functions = append(m.functions, fn)
	}
	fn.scope = m.scope
	v := &value{kind: vFunc, fn: fn}
	if n.text != "" {
		name, dotted := strings.CutPrefix(n.text, ".")
		m.methods[name] = fn
		if !dotted && !isMethod(n) {
			m.scope.define(n.text).value = v
		}
	}
	return v
}

// isMethod reports whether a function takes its receiver as a parameter. Its name then hides no global one.
func isMethod(n *node) bool {
	params := n.kids[0].kids
	return len(params) > 0 && (params[0].text == "self" || params[0].text == "cls")
}

// run evaluates the body of fn. Once work is scarce, it does so again only for arguments that could tell something new.
func (m *machine) run(fn *function, args []*value, options *value) *value {
	const deepest = 40
	telling := fn.effective && slices.ContainsFunc(slices.Concat(args, m.values(options).items), isTelling)
	if fn.running || m.calls > deepest && !telling || fn.result != nil && m.thrifty() && !telling {
		if fn.result != nil {
			args = append(slices.Clone(args), fn.result)
		}
		return m.mixed(args...)
	}
	outer, returned, emitted, line := m.scope, m.returned, m.emitted, m.line
	m.scope, m.returned, fn.running = &scope{parent: fn.scope}, nil, true
	m.calls++
	m.bind(fn.node, args, options)
	final := m.eval(fn.node.kids[1])
	if m.Language != Python && m.Language != JavaScript {
		m.returned = append(m.returned, final)
	}
	if fn.result = m.either(m.returned...); !fn.result.given() && m.Language != PowerShell {
		fn.result = m.construct(fn, args, options)
	}
	m.calls--
	fn.running, fn.effective = false, fn.effective || m.emitted > emitted
	m.scope, m.returned, m.line = outer, returned, line
	return fn.result
}

func isTelling(v *value) bool {
	return v.text != "" && v.text != Unknown && v.kind != vNumber || len(v.items) > 0 || len(v.from) > 0
}

// construct gives the result of a function that returns nothing. A class is such a function, with a capital.
func (m *machine) construct(fn *function, args []*value, options *value) *value {
	if name := fn.node.text; name == "" || !isUpper(name[0]) {
		return unknown(nil)
	}
	for _, n := range fn.node.kids[1].kids {
		if n.kind == nFunc && (n.text == "__init__" || n.text == ".constructor") && m.defined[n] != nil {
			m.run(m.defined[n], args, options)
		}
	}
	return m.instance()
}

func (m *machine) bind(definition *node, args []*value, options *value) {
	params := definition.kids[0].kids
	switch m.Language {
	case Perl:
		m.scope.define("$_").value = list(m.flatten(args)...)
	case PowerShell:
		m.scope.define("$args").value = list(args...)
	default:
		if isMethod(definition) {
			params = params[1:]
		}
	}
	for _, param := range params {
		target, fallback := m.parameter(param)
		v := options.get(strings.TrimPrefix(target.text, "$"))
		switch {
		case param.kind == nSpread:
			v, args = &value{kind: vList, items: slices.Clip(args), keys: slices.Clip(options.keys), fields: options.fields}, nil
		case v.given():
		case len(args) > 0:
			v, args = args[0], args[1:]
		case fallback != nil:
			v = m.eval(fallback)
		default:
			v = unknown(nil)
		}
		m.assign(target, v, true)
	}
}

// parameter splits a parameter into what it binds and its default, if any, and drops its type.
func (m *machine) parameter(n *node) (target, fallback *node) {
	switch n.kind {
	case nSpread:
		return n.kids[0], nil
	case nAssign:
		return n.kids[0], n.kids[1]
	case nPair:
		target = n.kids[0]
		if target.kind == nText {
			target = leaf(nName, target.text)
		}
		if m.Language == Ruby {
			return target, n.kids[1]
		}
		if n.kids[1].kind == nAssign {
			return target, n.kids[1].kids[1]
		}
		return target, nil
	default:
		return n, nil
	}
}

// runUncalled evaluates the functions that nothing was seen to call, since a framework or an importer might.
// It goes from the last, as callers tend to follow what they call and know its arguments.
func (m *machine) runUncalled() {
	for len(m.functions) > 0 {
		fn := m.functions[len(m.functions)-1]
		m.functions = m.functions[:len(m.functions)-1]
		if fn.result == nil {
			m.run(fn, nil, list())
		}
	}
}
