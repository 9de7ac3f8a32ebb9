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
	switch callee.kind {
	case nMember:
		c.name, c.self = callee.text, m.eval(callee.kids[0])
	case nName:
		target = m.variable(callee.text)
	default:
		target = m.eval(callee)
	}
	if m.Language == Perl && target != nil && target.kind == vSymbol && len(n.kids) > 1 &&
		m.perlHandleCall(target.class, n.kids[1], n.kids[2:]) {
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
	if m.branch != 0 && callee.kids[0].kind == nName && addsOption(c) {
		c.self = m.copyLists(c.self)
		m.assign(callee.kids[0], c.self, false)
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
		c.spec = m.library(m.canonical(self.class + "." + c.name))
		if c.do != nil {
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
	defer m.ascend()
	if !m.descend(len(c.args)) {
		return unknown(nil)
	}
	var callbacks []*value
	if c.with != takesFunction {
		callbacks = slices.DeleteFunc(slices.Clone(c.args), func(v *value) bool { return v.kind != vFunc })
		c.args = slices.DeleteFunc(slices.Clone(c.args), func(v *value) bool { return v.kind == vFunc })
	}
	if c.is(onSelf) && c.self != nil {
		c.args = append([]*value{c.self}, c.args...)
	}
	var result *value
	if c.do == nil {
		result = m.foreign(c)
	} else {
		result = m.combine(c.args, func(args []*value) *value {
			chosen := *c
			chosen.args = args
			return c.do(m, &chosen)
		})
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
