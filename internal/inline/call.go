package inline

import (
	"slices"
	"strings"
)

// A call is a function or method with its evaluated arguments.
type call struct {
	spec
	name    string
	self    *value // nil unless it is a method
	args    []*value
	options *value // the arguments that were passed by name
}

// A spec says what a library function does. The tables of each language are switches that return one.
type spec struct {
	do    func(*machine, *call) *value
	with  string // a detail for do: a method, a mode, a class
	flags callFlag
}

type callFlag uint8

const (
	recursive callFlag = 1 << iota
	appends
	captures // the output of a process goes to the program
	viaShell
	iterates // a callback gets each item of the result
	shows    // the result is printed
	onSelf   // the receiver counts as the first argument
)

func (c *call) is(flag callFlag) bool { return c.flags&flag != 0 }

// arg returns the argument at position i or with one of the space-separated names, or a null.
func (c *call) arg(i int, names string) *value {
	if i >= 0 && i < len(c.args) {
		return c.args[i]
	}
	return c.options.get(names)
}

// option returns a named argument, whether passed as such or in a trailing object.
func (c *call) option(names string) *value {
	found := c.options.get(names)
	for _, arg := range c.args {
		if !found.given() && arg.kind == vDict {
			found = arg.get(names)
		}
	}
	return found
}

func (c *call) after(n int) []*value { return slices.Clip(c.args[min(n, len(c.args)):]) }

// inputs lists all that went into the call.
func (c *call) inputs() []*value {
	all := append(slices.Clone(c.args), c.options)
	if c.self != nil {
		all = append(all, c.self)
	}
	return all
}

func (m *machine) evalCall(n *node) *value {
	callee, c := n.kids[0], &call{}
	var target *value
	if callee.kind == nMember {
		c.name, c.self = callee.text, m.eval(callee.kids[0])
	} else {
		target = m.eval(callee)
	}
	if m.Language == Perl && target != nil && target.kind == vSymbol && len(n.kids) > 1 && m.perlHandleCall(target.class, n.kids[1], n.kids[2:]) {
		return unknown(nil)
	}
	c.args, c.options = m.callArguments(n.kids[1:])
	m.locate(n)
	if m.Language == PowerShell && c.name == "read" && len(n.kids) > 1 { // a stream fills the buffer that it is given
		m.assign(n.kids[1], m.mixed(c.self), false)
	}
	if target != nil {
		return m.invoke(target, c)
	}
	return m.combine([]*value{c.self}, func(self []*value) *value {
		chosen := *c
		chosen.self = self[0]
		return m.apply(&chosen)
	})
}

func (m *machine) callArguments(nodes []*node) (args []*value, options *value) {
	all := m.collection(nCall, nodes)
	return all.items, &value{kind: vDict, keys: all.keys, fields: all.fields}
}

// invoke calls a value.
func (m *machine) invoke(target *value, c *call) *value {
	return m.combine([]*value{target}, func(targets []*value) *value {
		target, chosen := targets[0], *c
		switch target.kind {
		case vFunc:
			return m.run(target.fn, chosen.args, chosen.options)
		case vSymbol:
			chosen.name, chosen.self, chosen.spec = target.class, nil, m.library(target.class)
		case vObject:
			chosen.name, chosen.self, chosen.spec = "", target, m.library(target.class)
		default:
			chosen.name, chosen.self = "", target
		}
		return m.perform(&chosen)
	})
}

// apply calls a method.
func (m *machine) apply(c *call) *value {
	self := c.self
	if field := self.fields[c.name]; field != nil && (field.kind == vFunc || field.kind == vSymbol) {
		return m.invoke(field, c)
	}
	if field := self.fields[c.name]; field != nil && m.Language == Ruby && self.kind != vDict {
		return field
	}
	if fn := m.methods[c.name]; fn != nil && (self.class == classOwn || self.kind == vFunc) {
		return m.run(fn, c.args, c.options)
	}
	callable := self.kind == vFunc || self.kind == vSymbol && m.library(self.class).do != nil
	switch {
	case callable && (c.name == "call" || c.name == "apply" || c.name == "invoke"):
		if m.Language == JavaScript {
			c.args = c.after(1)
		}
		if c.name == "apply" {
			c.args = c.arg(0, "").items
		}
		return m.invoke(self, c)
	case callable && c.name == "bind":
		return self
	case self.kind == vSymbol && self.class != classEnv:
		if c.spec = m.library(m.canonical(self.class + "." + c.name)); c.do != nil {
			c.self = nil
		}
	case self.class != "":
		c.spec = m.objectMethod(self.class, c.name)
	}
	if c.do == nil {
		c.spec = m.commonMethod(c)
	}
	return m.perform(c)
}

// perform does what the spec says for each choice of arguments, and then runs the callbacks on the result.
func (m *machine) perform(c *call) *value {
	var callbacks []*value
	if c.with != takesFunction {
		callbacks = slices.DeleteFunc(slices.Clone(c.args), func(v *value) bool { return v.kind != vFunc })
		c.args = slices.DeleteFunc(slices.Clone(c.args), func(v *value) bool { return v.kind == vFunc })
	}
	if c.is(onSelf) && c.self != nil {
		c.args = append([]*value{c.self}, c.args...)
	}
	var result *value
	switch {
	case c.do != nil:
		result = m.combine(c.args, func(args []*value) *value {
			chosen := *c
			chosen.args = args
			return c.do(m, &chosen)
		})
	case isMeasure(c.name[strings.LastIndexByte(c.name, '.')+1:]):
		result = unknown(nil)
	default:
		result = m.mixed(c.inputs()...)
	}
	if c.is(shows) {
		m.show(result)
	}
	for _, callback := range callbacks {
		if c.is(iterates) {
			m.each(result, func(item *value) *value { return m.callBack(callback, item) })
		} else if returned := m.callBack(callback, result); m.Language == Ruby || c.do == nil {
			result = m.either(result, returned)
		}
	}
	return result
}

// takesFunction marks the specs that run their callbacks themselves.
const takesFunction = "function"

// callBack hands result to a function, after the error that comes first by Node's convention.
func (m *machine) callBack(callback, result *value) *value {
	args := []*value{result}
	if callback.kind == vFunc {
		params := callback.fn.node.kids[0].kids
		if len(params) > 1 && m.Language == JavaScript && (strings.HasPrefix(params[0].text, "e") || params[0].text == "_") {
			args = []*value{unknown(nil), result, result}
		} else if len(params) > 1 && result.kind == vList && m.Language == Ruby {
			args = result.items
		}
	}
	return m.maybe(func() *value { return m.invoke(callback, &call{args: args, options: list()}) })
}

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
		m.methods[n.text] = fn
		if !isMethod(n) {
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
	if final := m.eval(fn.node.kids[1]); m.Language != Python && m.Language != JavaScript {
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
		if n.kind == nFunc && (n.text == "__init__" || n.text == "constructor") && m.defined[n] != nil {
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
		if target = n.kids[0]; target.kind == nText {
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
		if m.functions = m.functions[:len(m.functions)-1]; fn.result == nil {
			m.run(fn, nil, list())
		}
	}
}
