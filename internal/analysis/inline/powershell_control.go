package inline

import "strings"

func (m *machine) invokeExpression(c *call) *value {
	code := c.options.get("command")
	if !code.given() {
		code = c.self
	}
	m.attach(code)
	return m.combine([]*value{code}, func(code []*value) *value { return m.runCode(code[0]) })
}

func (m *machine) invokeCommand(c *call) *value {
	args := m.flatten([]*value{c.options.get("argumentlist")})
	out := list()
	for _, v := range append(c.after(0), c.options.get("scriptblock")) {
		if v.kind == vFunc {
			out.items = append(out.items, m.run(v.fn, args, list()))
		}
	}
	return out
}

func (m *machine) startProcess(c *call) *value {
	dir := ""
	if given := c.options.get("workingdirectory"); given.given() {
		dir = m.path(given)
	}
	result := m.startWith(c.options.get("filepath"), c.options.get("argumentlist args"), dir)
	m.show(result)
	return result
}

// startWith runs a program whose arguments are joined into one line, and split again by the program.
func (m *machine) startWith(program, arguments *value, dir string) *value {
	words := []*value{m.derived(m.path(program), program)}
	if arguments.given() {
		line, from := &reader{src: m.text(arguments)}, m.flow(arguments)
		for line.while(isSpace); line.more(); line.while(isSpace) {
			if line.take(`"`) {
				words = append(words, str(line.through(`"`), from...))
			} else {
				words = append(words, str(line.while(func(c byte) bool { return !isSpace(c) }), from...))
			}
		}
	}
	return m.runWords(words, &value{kind: vNull}, dir)
}

func (m *machine) newObject(c *call) *value {
	constructor := &call{args: c.args, options: list()}
	if args := c.options.get("argumentlist"); args.given() {
		constructor.args = m.flatten([]*value{args})
	}
	return m.invoke(symbol(dotNetName(c.options.get("typename").text)+".new"), constructor)
}

// withItem runs a script block on each item of the pipeline. The block shares the variables of its caller.
func (m *machine) withItem(input *value, block *function) *value {
	return m.each(list(m.flatten([]*value{input})...), func(item *value) *value {
		if block.running {
			return item
		}
		m.scope.define("$_").value, block.running = item, true
		block.result = m.eval(block.node.kids[1])
		block.running = false
		return block.result
	})
}

func (m *machine) forEachObject(c *call) *value {
	process := c.options.get("process parallel membername")
	if process.kind != vFunc {
		return m.property(c.self, process)
	}
	return m.withItem(c.self, process.fn)
}

func (m *machine) property(input, name *value) *value {
	return m.each(list(m.flatten([]*value{input})...), func(item *value) *value {
		return m.member(item, strings.ToLower(name.text))
	})
}

func (m *machine) selectObject(c *call) *value {
	if name := c.options.get("expandproperty property"); name.kind == vText && name.text != "*" {
		return m.property(c.self, name)
	}
	return c.self
}

// whereObject passes on some of its input, so a pattern no longer stands for all that it matches.
func (m *machine) whereObject(c *call) *value {
	if test := c.arg(0, "filterscript"); test.kind == vFunc {
		m.withItem(c.self, test.fn)
	}
	return m.each(list(m.flatten([]*value{c.self})...), someOf)
}

func (m *machine) setAlias(c *call) *value {
	m.scope.define(strings.ToLower(c.options.get("name").text)).value = c.options.get("value")
	return &value{kind: vNull}
}

func (m *machine) passInput(c *call) *value { return m.either(c.self, c.options.get("inputobject")) }

func (m *machine) passOn(c *call) *value {
	if len(c.args) == 0 {
		return m.passInput(c)
	}
	return list(c.args...).spaced()
}

func (m *machine) convert(c *call) *value { return m.mixed(c.inputs()...) }
