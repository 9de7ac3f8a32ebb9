package inline

import (
	"slices"
	"strings"
)

func collectionMethod(name string) spec {
	switch name {
	case "append", "push", "extend", "add", "insert", "unshift", "update", "set", "merge!", "attach", "add_attachment",
		"set_content", "set_payload":
		return spec{do: (*machine).add}
	case "get", "fetch", "setdefault":
		return spec{do: (*machine).lookUpKey}
	case "keys", "each_key":
		return spec{do: (*machine).listKeys, flags: onSelf}
	case "values":
		return spec{do: (*machine).listValues, flags: onSelf}
	case "items", "entries", "getenumerator":
		return spec{do: (*machine).listEntries, flags: onSelf}
	case "first", "shift", "last", "pop":
		return spec{do: (*machine).end, flags: onSelf}
	case "send", "public_send", "__send__":
		return spec{do: (*machine).sendMessage}
	}
	return spec{}
}

// sendMessage is Ruby's send on a module. On anything else, the arguments only pass through.
func (m *machine) sendMessage(c *call) *value {
	if m.Language == Ruby && c.self.kind == vSymbol {
		return m.dispatch(c)
	}
	return m.mixed(c.inputs()...)
}

// add puts the arguments into the receiver.
func (m *machine) add(c *call) *value {
	target, args := c.self, c.args
	if target == nil {
		target, args = c.arg(0, ""), c.after(1)
	}
	for _, v := range alternatives(target) {
		m.spend(len(args))
		switch {
		case v.kind == vSymbol:
		case v.kind == vText && c.name == "<<":
			*v = *m.concat(append([]*value{v}, args...)...)
		case v.kind == vList && c.name == "extend":
			m.spread(v, c.arg(0, ""), false)
		case v.kind == vList && c.name == "insert" && len(args) == 2:
			at, _ := args[0].number()
			m.spend(len(v.items))
			v.items = slices.Insert(slices.Clone(v.items), min(max(at, 0), len(v.items)), args[1])
		case v.kind == vList && c.name == "unshift":
			m.spend(len(v.items))
			v.items = slices.Concat(args, v.items)
		case v.kind == vList:
			v.items = append(v.items, args...)
		case len(args) == 2 && args[0].kind == vText:
			v.set(args[0].text, args[1])
		default:
			for _, arg := range append(slices.Clone(args), c.options) {
				if arg.kind == vDict {
					m.spread(v, arg, true)
				} else {
					v.from = m.flow(unknown(v.from), arg)
				}
			}
		}
	}
	return target
}

// addsOption reports whether c adds an option to a command. In a branch it must add it to a copy,
// since the command without its --dry-run counts too.
func addsOption(c *call) bool {
	added := c.arg(0, "")
	if added.kind == vList {
		added = element(added, 0)
	}
	return (c.name == "append" || c.name == "push" || c.name == "extend") && strings.HasPrefix(added.text, "-")
}

func (m *machine) copyLists(v *value) *value {
	return m.combine([]*value{v}, func(v []*value) *value {
		m.spend(len(v[0].items))
		duplicate := *v[0]
		duplicate.items = slices.Clone(duplicate.items)
		return &duplicate
	})
}

func (m *machine) lookUpKey(c *call) *value {
	if c.self.kind != vDict && c.self.fields[c.arg(0, "").text] == nil {
		return m.mixed(c.inputs()...)
	}
	return m.either(m.index(c.self, c.arg(0, "")), c.arg(1, "default"))
}

func (m *machine) keys(v *value) *value {
	switch {
	case v.class == classEnv:
		return list(everyVariable())
	case v.kind != vDict:
		return m.mixed(v)
	}
	m.spend(len(v.keys))
	keys := list()
	for _, key := range v.keys {
		keys.items = append(keys.items, str(key))
	}
	return keys
}

// everyVariable is the name that a loop over the environment sees.
func everyVariable() *value { return &value{kind: vText, text: Unknown, class: classEnvName} }

func (m *machine) values(v *value) *value {
	if v.kind != vDict {
		return m.mixed(v)
	}
	m.spend(len(v.keys))
	values := list()
	for _, key := range v.keys {
		values.items = append(values.items, v.fields[key])
	}
	return values
}

func (m *machine) entries(v *value) *value {
	if v.class == classEnv {
		return list(list(str(Unknown), m.mixed(v)))
	}
	if v.kind != vDict {
		return m.mixed(v)
	}
	entries := m.values(v)
	for i, key := range v.keys {
		entries.items[i] = list(str(key), entries.items[i])
	}
	return entries
}

func (m *machine) listKeys(c *call) *value { return m.keys(c.arg(0, "")) }

func (m *machine) listValues(c *call) *value { return m.values(c.arg(0, "")) }

func (m *machine) listEntries(c *call) *value { return m.entries(c.arg(0, "")) }

// listItems is Python's list and sorted, which take only the keys of a mapping.
func (m *machine) listItems(c *call) *value {
	if len(c.args) == 0 {
		return list()
	}
	items, _ := m.itemsOf(c.args[0])
	m.spend(len(items))
	return list(slices.Clone(items)...)
}

func (m *machine) enumerate(c *call) *value {
	return m.each(c.arg(0, ""), func(item *value) *value { return list(unknown(nil), item) })
}

// mapping is Python's dict and Object.assign.
func (m *machine) mapping(c *call) *value {
	if len(c.args) == 1 && len(c.options.keys) == 0 && c.args[0].class == classEnv {
		return c.args[0]
	}
	out := &value{kind: vDict}
	for _, arg := range append(c.after(0), c.options) {
		if arg.kind == vList {
			arg = m.mixed(arg)
		}
		m.spread(out, arg, true)
	}
	return out
}

// end takes the first or last item. Perl's shift defaults to the arguments of the function or the script.
func (m *machine) end(c *call) *value {
	v := c.arg(0, "")
	if c.self == nil && m.calls > 0 {
		v = m.variable("$_")
	} else if c.self == nil {
		v = m.variable("$ARGV")
	}
	if v.kind != vList || len(v.items) == 0 || len(c.args) > 1 {
		return m.mixed(v)
	}
	if c.name == "last" || c.name == "pop" {
		return element(v, -1)
	}
	first := v.items[0]
	if c.name == "shift" {
		v.items = v.items[1:]
	}
	return first
}

// iterate runs a callback on each item, or for a promise on its value.
func (m *machine) iterate(c *call) *value {
	callback := c.arg(0, "")
	if c.name == "then" || c.name == "tap" {
		return m.callBack(callback, c.self)
	}
	return m.each(c.self, func(item *value) *value {
		if item.glob && callback.kind == vFunc && isSelective(callback.fn.node.kids[1]) {
			item = someOf(item)
		}
		return m.callBack(callback, item)
	})
}

// filter keeps every item, as any of them may pass the test.
func (m *machine) filter(c *call) *value {
	return m.each(c.self, func(item *value) *value {
		m.callBack(c.arg(0, ""), item)
		return someOf(item)
	})
}

func (m *machine) recover(c *call) *value {
	m.callBack(c.arg(0, ""), unknown(nil))
	return c.self
}

// mapItems is Python's map.
func (m *machine) mapItems(c *call) *value {
	return m.each(c.arg(1, ""), func(item *value) *value { return m.callBack(c.arg(0, ""), item) })
}

// callLater runs a function that was handed to a thread or a timer, with its arguments.
func (m *machine) callLater(c *call) *value {
	args := c.after(1)
	if named := c.options.get("args"); named.given() {
		args = named.items
	}
	return m.invoke(c.arg(0, "target"), &call{args: args, options: list()})
}
