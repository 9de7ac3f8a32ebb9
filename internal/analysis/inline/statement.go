package inline

import "strings"

// execute evaluates the kinds of node that are statements.
func (m *machine) execute(n *node) *value {
	switch n.kind {
	case nAssign:
		return m.assignment(n)
	case nFunc:
		return m.function(n)
	case nBlock:
		return m.block(n.kids)
	case nBranch:
		return m.maybe(func() *value { return m.block(n.kids) })
	case nFor:
		return m.each(m.eval(n.kids[1]), func(item *value) *value {
			if item.glob && isSelective(n.kids[2]) {
				item = someOf(item)
			}
			m.assign(n.kids[0], item, true)
			return m.eval(n.kids[2])
		})
	case nReturn:
		result := m.eval(n.kids[0])
		m.returned = append(m.returned, result)
		return result
	case nLocal:
		m.assign(n, &value{kind: vNull}, true)
	case nGlobal:
		for _, name := range n.kids {
			shared := m.scope.find(name.text)
			if shared == nil {
				shared = m.globals.define(name.text)
			}
			m.scope.define(name.text)
			m.scope.slots[name.text] = shared
		}
	case nImport:
		if len(m.wildcards) < maxChoices {
			m.wildcards = append(m.wildcards, n.text)
		}
	case nPipe, nCommand:
		return m.pipeline(n)
	default:
		m.evalAll(n.kids)
	}
	return unknown(nil)
}

func (m *machine) block(statements []*node) *value {
	for _, n := range statements {
		if n.kind == nFunc { // it may be called before its definition
			m.function(n)
		}
	}
	if m.Language == PowerShell {
		return m.output(statements)
	}
	result := &value{kind: vNull}
	for _, n := range statements {
		result = m.eval(n)
	}
	return result
}

// each runs body for the items of a collection, and lists the results.
func (m *machine) each(collection *value, body func(*value) *value) *value {
	const alwaysUnrolled = 8
	items, certain := m.itemsOf(collection)
	results := list()
	for i, item := range items {
		emitted := m.emitted
		if certain {
			results.items = append(results.items, body(item))
		} else {
			results.items = append(results.items, m.maybe(func() *value { return body(item) }))
		}
		if m.steps > MaxSteps || m.emitted == emitted && m.thrifty() && (i >= alwaysUnrolled || m.steps > MaxSteps/4) {
			results.items = append(results.items, m.mixed(collection))
			break
		}
	}
	return results
}

// itemsOf lists what a loop over v sees, and says whether it is sure to see them.
func (m *machine) itemsOf(v *value) (items []*value, certain bool) {
	switch {
	case v.kind == vList && len(v.items) > 0:
		return v.items, true
	case v.kind == vChoice:
		for _, option := range v.items {
			some, _ := m.itemsOf(option)
			items = append(items, some...)
		}
		m.spend(len(items))
		return items, false
	case m.Language == Ruby && (v.kind == vDict || v.class == classEnv):
		return m.entries(v).items, false
	case v.class == classEnv, v.kind == vDict:
		return m.keys(v).items, false
	case v.glob, v.kind == vText && m.Language == PowerShell:
		return []*value{v}, false
	}
	return []*value{m.mixed(v)}, false
}

func (m *machine) assignment(n *node) *value {
	target, v := n.kids[0], m.eval(n.kids[1])
	switch n.text {
	case "=", ":=", "let":
	default:
		v = m.binary(strings.TrimSuffix(n.text, "="), m.eval(target), v)
	}
	m.assign(target, v, n.text == "let")
	return v
}

func (m *machine) assign(target *node, v *value, local bool) {
	defer m.ascend()
	if !m.descend(0) {
		return
	}
	switch target.kind {
	case nLocal:
		m.assign(target.kids[0], v, true)
	case nName:
		s := m.scope.find(target.text)
		if strings.HasPrefix(target.text, "@") {
			s = m.globals.define(target.text)
		} else if s == nil || local || m.Language == Python {
			s = m.scope.define(target.text)
		}
		m.store(s, v)
	case nList, nDict:
		m.destructure(target, v, local)
	case nSpread:
		m.assign(target.kids[0], m.mixed(v), local)
	case nAssign: // a pattern with a default
		m.assign(target.kids[0], m.either(v, m.eval(target.kids[1])), local)
	case nMember:
		m.setField(target.kids[0], target.text, v)
	case nIndex:
		m.setField(target.kids[0], m.text(m.eval(target.kids[1])), v)
	default:
		m.eval(target)
	}
}

func (m *machine) destructure(pattern *node, v *value, local bool) {
	for i, part := range pattern.kids {
		switch {
		case part.kind == nPair:
			m.assign(part.kids[1], m.member(v, part.kids[0].text), local)
		case pattern.kind == nDict && part.kind == nAssign:
			m.assign(part, m.member(v, part.kids[0].text), local)
		case pattern.kind == nDict:
			m.assign(part, m.member(v, part.text), local)
		default:
			m.assign(part, m.combine([]*value{v}, func(v []*value) *value { return m.index(v[0], numeral(i)) }), local)
		}
	}
}

func (m *machine) setField(target *node, key string, v *value) {
	owner := m.eval(target)
	if target.kind == nName && (owner.kind == vNull || owner.kind == vSymbol && owner.class != classEnv) &&
		m.Language != Python && m.Language != JavaScript {
		owner = &value{kind: vDict} // Perl and awk make a table on first use
		m.assign(target, owner, false)
	}
	if old := owner.fields[key]; old != nil && (m.branch != 0 || !known(key)) {
		v = m.either(old, v)
	}
	owner.set(key, v)
}
