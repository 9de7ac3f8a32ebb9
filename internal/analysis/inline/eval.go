package inline

import (
	"strconv"
	"strings"
)

// descend charges for going one level deeper, and reports whether it may be done. The caller defers ascend either way.
func (m *machine) descend(steps int) bool {
	m.depth++
	if m.depth > MaxDepth {
		m.limited.reach(MaxDepth, "terms in one expression")
		return false
	}
	return m.spend(1 + steps)
}

func (m *machine) ascend() { m.depth-- }

// locate notes the line for the Ops to come. Those of evaluated text get the line of the eval.
func (m *machine) locate(n *node) {
	if n.line > 0 && m.evalDepth == 0 {
		m.line = n.line
	}
}

func (m *machine) eval(n *node) *value {
	defer m.ascend()
	if !m.descend(0) {
		return unknown(nil)
	}
	m.locate(n)
	switch n.kind {
	case nText:
		return str(n.text)
	case nNumber:
		return &value{kind: vNumber, text: n.text}
	case nRegex:
		return &value{kind: vRegex, text: n.text}
	case nName:
		return m.name(n.text)
	case nSymbol:
		return m.global(n.text)
	case nConcat:
		return m.concat(m.evalAll(n.kids)...)
	case nList, nDict:
		return m.collection(n.kind, n.kids)
	case nPair:
		return m.collection(nDict, []*node{n})
	case nSpread:
		return m.eval(n.kids[0])
	case nMember:
		return m.member(m.eval(n.kids[0]), n.text)
	case nIndex:
		return m.combine(m.evalAll(n.kids), func(v []*value) *value { return m.index(v[0], v[1]) })
	case nCall:
		return m.evalCall(n)
	case nBinary:
		return m.binary(n.text, m.eval(n.kids[0]), m.eval(n.kids[1]))
	case nEither:
		return m.either(m.evalAll(n.kids)...)
	default:
		return m.execute(n)
	}
}

// name evaluates a bare name, which in Ruby may be a call.
func (m *machine) name(name string) *value {
	v := m.variable(name)
	if m.Language == Ruby && (v.kind == vFunc && v.fn.node.text == name || v.class == "gets") {
		return m.invoke(v, &call{options: list()})
	}
	return v
}

func (m *machine) evalAll(nodes []*node) []*value {
	values := make([]*value, len(nodes))
	for i, n := range nodes {
		values[i] = m.eval(n)
	}
	return values
}

// collection evaluates the elements of a list, the entries of a mapping, or arguments, which are some of each.
func (m *machine) collection(kind nodeKind, nodes []*node) *value {
	out := list()
	for _, n := range nodes {
		switch {
		case n.kind == nPair:
			out.set(m.text(m.eval(n.kids[0])), m.eval(n.kids[1]))
		case n.kind == nSpread:
			m.spread(out, m.eval(n.kids[0]), kind == nDict || n.text == "**")
		case kind == nDict && m.Language == JavaScript:
			out.set(strings.TrimPrefix(n.text, "."), m.eval(n))
		case m.Language == Perl && kind == nList:
			out.items = append(out.items, m.flatten([]*value{m.eval(n)})...)
		default:
			out.items = append(out.items, m.eval(n))
		}
	}
	if len(out.items) == 0 && (kind == nDict || len(out.keys) > 0) {
		out.kind = vDict
	}
	return out
}

func (m *machine) spread(into, v *value, mapping bool) {
	m.spend(len(v.items) + len(v.keys))
	for _, key := range v.keys {
		into.set(key, v.fields[key])
	}
	switch {
	case v.kind == vList:
		into.items = append(into.items, v.items...)
	case v.kind == vDict:
	case mapping && v.class == classEnv:
		into.set(Unknown, v)
	case mapping:
		into.set(Unknown, m.mixed(v, into.get(Unknown)))
	default:
		into.items = append(into.items, v)
	}
}

func (m *machine) binary(op string, left, right *value) *value {
	switch op {
	case "||", "??", "or", "//":
		if left.kind == vText && left.text != "" && known(left.text) {
			return left
		}
		return m.either(left, right)
	case "&&", "and":
		return right
	case "<<":
		return m.apply(&call{name: "<<", self: left, args: []*value{right}, options: list()})
	case "=~":
		return m.mixed(left)
	case ".":
		return m.concat(left, right)
	}
	return m.combine([]*value{left, right}, func(v []*value) *value { return m.arithmetic(op, v[0], v[1]) })
}

func (m *machine) arithmetic(op string, left, right *value) *value {
	switch {
	case op == "+" && (left.kind == vList || right.kind == vList) && left.kind != vText:
		sum := list()
		m.spread(sum, left, false)
		m.spread(sum, right, false)
		return sum
	case op == "/" && (left.isString() || right.isString()), op == "+" && left.class == classPath && m.Language == Ruby:
		return asPath(m.joinPath(true, left, right))
	case op == "+" && (left.isString() || right.isString()):
		return m.concat(left, right)
	case op == "|" && left.kind == vSymbol && right.kind == vSymbol && len(left.class) < longestName: // flags
		return symbol(left.class + "|" + right.class)
	case op == "%" && left.kind == vText:
		return m.sprintf(left, right)
	}
	return m.mixed(left, right)
}

func (m *machine) member(owner *value, name string) *value {
	if field := owner.fields[name]; field != nil && (owner.kind != vDict || m.Language != Python) {
		return field
	}
	switch {
	case owner.kind == vChoice:
		return m.combine([]*value{owner}, func(v []*value) *value { return m.member(v[0], name) })
	case owner.class == classEnv && m.Language == JavaScript:
		return m.getenv(name)
	case owner.kind == vSymbol && (name == "default" || name == "__dict__"):
		return owner
	case owner.kind == vSymbol:
		return m.global(owner.class + "." + name)
	case isMeasure(name):
		return unknown(nil)
	case owner.class == classPath:
		return m.pathProperty(owner, name)
	case owner.kind == vObject && (name == "stdin" || name == "stdout" || name == "stderr"):
		return owner
	case owner.class == classFile && (name == "name" || name == "path"):
		return str(owner.text)
	case owner.kind == vDict:
		return m.index(owner, str(name))
	}
	return unknown(owner.from)
}

func (m *machine) index(container, key *value) *value {
	name := m.text(key)
	if field := container.fields[name]; field != nil && known(name) {
		return field
	}
	switch {
	case container.class == classEnv:
		return m.variableNamed(key)
	case container.class == "sys.modules":
		return m.global(name)
	case container.class == "Dir":
		return m.matches(key)
	case container.kind == vSymbol && key.kind == vText:
		return m.member(container, name)
	case container.kind == vList:
		if i, ok := key.number(); ok {
			return element(container, i)
		}
		if len(container.items) == 0 {
			return m.mixed(container)
		}
		return m.either(container.items...)
	case container.get(Unknown).class == classEnv: // a copy of it
		return m.variableNamed(key)
	case container.kind == vDict && known(name):
		return m.mixed(container.get(Unknown))
	case container.glob:
		return container
	}
	return m.mixed(container)
}

func element(v *value, i int) *value {
	if i < 0 {
		i += len(v.items)
	}
	if i < 0 || i >= len(v.items) {
		return unknown(v.from)
	}
	return v.items[i]
}

func numeral(n int) *value { return &value{kind: vNumber, text: strconv.Itoa(n)} }
