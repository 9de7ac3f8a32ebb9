package inline

import (
	"strconv"
	"strings"
)

// remove deletes its first argument, or all of them with a spec detail of "all".
func (m *machine) remove(c *call) *value {
	paths := []*value{c.arg(0, pathNames)}
	if c.with == "all" {
		paths = c.args
	}
	if c.option("noop").truthy() {
		return unknown(nil)
	}
	for _, path := range m.flatten(paths) {
		for _, one := range alternatives(path) {
			if one.kind == vDict || one.kind == vNumber {
				continue
			}
			op := m.onPath(Delete, one)
			op.Recursive = c.is(recursive) || c.option("recursive").truthy()
			m.emit(op)
		}
	}
	return unknown(nil)
}

func (m *machine) copyFile(c *call) *value { return m.transfer(Copy, c) }

func (m *machine) moveFile(c *call) *value { return m.transfer(Move, c) }

func (m *machine) transfer(kind OpKind, c *call) *value {
	target := c.arg(1, "dst target destination")
	for _, source := range m.flatten([]*value{c.arg(0, pathNames)}) {
		op := m.onPath(kind, source)
		op.Target, op.Recursive = m.path(target), kind == Copy && (c.is(recursive) || c.option("recursive").truthy())
		m.emit(op)
	}
	return target
}

// link is reported as the command that does the same, which the caller already understands.
func (m *machine) link(c *call) *value {
	from, to := c.arg(0, "src"), c.arg(1, "dst target")
	if c.is(onSelf) {
		from, to = to, from
	}
	m.emit(Op{Kind: Exec, Argv: []string{"ln", c.with, "--", m.path(from), m.path(to)}})
	return unknown(nil)
}

// chmod takes the mode first with a spec detail of "mode".
func (m *machine) chmod(c *call) *value {
	paths, mode := []*value{c.arg(0, pathNames)}, c.arg(1, "mode")
	if c.with == "mode" {
		paths, mode = c.after(1), c.arg(0, "")
	}
	text := Unknown
	if n, ok := mode.number(); ok {
		text = strconv.FormatInt(int64(n), 8)
	} else if mode.kind == vText && strings.Trim(mode.text, "01234567") == "" {
		text = mode.text
	}
	for _, path := range m.flatten(paths) {
		op := m.onPath(Chmod, path)
		op.Text, op.Recursive = text, c.is(recursive)
		m.emit(op)
	}
	return unknown(nil)
}

func (m *machine) chdir(c *call) *value {
	path := c.arg(0, pathNames)
	if !path.given() {
		path = m.home()
	}
	m.emit(m.onPath(Chdir, path))
	return unknown(nil)
}
