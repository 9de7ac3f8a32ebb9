package inline

import "strings"

// awkCall looks up a function, or a redirection, which the parser turns into a call by the operator's name.
func awkCall(name string) spec {
	switch name {
	case "system":
		return spec{do: (*machine).spawn, flags: viaShell}
	case "print":
		return spec{do: (*machine).print}
	case "sprintf":
		return spec{do: (*machine).printfText}
	case "<", ">", ">>", "|", "|&", "pipe":
		return spec{do: (*machine).redirect}
	}
	return spec{}
}

func (m *machine) redirect(c *call) *value {
	target, data := c.arg(0, ""), c.arg(1, "")
	var stream *value
	switch parts := strings.Split(m.text(target), "/"); {
	case len(parts) == 6 && parts[0] == "" && strings.HasPrefix(parts[1], "inet"): // /inet/tcp/local port/host/port
		stream = m.dial(&call{args: []*value{m.derived(parts[4], target), str(parts[5])}, options: list()})
	case c.name == "<" && target.text == "-":
		return m.stdin(c)
	case c.name == "<":
		return m.read(target, false)
	case c.name == ">":
		stream = m.awkOutput(target)
	case c.name == ">>":
		stream = m.openFile(target, "a")
	default:
		op := Op{Kind: Shell, Text: m.text(target), From: m.flow(target, data), Printed: c.name == "|"}
		if data.given() {
			op.Input = m.text(data)
		}
		return unknown(m.start(op, nil).from)
	}
	if data.given() {
		m.writeTo(stream, data)
	}
	return unknown(stream.from)
}

// awkOutput opens a file for ">", which empties it only the first time.
func (m *machine) awkOutput(path *value) *value {
	open := m.globals.define("> " + m.text(path))
	if !open.value.given() {
		open.value = m.openFile(path, "w")
	}
	return open.value
}
