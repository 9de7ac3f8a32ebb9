package inline

import (
	"slices"
	"strings"
)

// onPath starts an Op on the path that v holds.
func (m *machine) onPath(kind OpKind, v *value) Op {
	return Op{Kind: kind, Path: m.path(v), Glob: v.glob}
}

func (m *machine) path(v *value) string {
	text := strings.TrimPrefix(m.text(v), "file://")
	if m.Language == PowerShell {
		return m.expandTilde(strings.ReplaceAll(text, `\`, "/"))
	}
	if strings.HasPrefix(text, "~") { // only the shell and a few calls expand it
		return "./" + text
	}
	return text
}

func (m *machine) read(path *value, all bool) *value {
	if path.kind == vNumber && path.text == "0" || path.text == "/dev/stdin" {
		return m.emit(Op{Kind: Stdin})
	}
	if path.class == classFile {
		return m.mixed(path) // already open
	}
	op := m.onPath(Read, path)
	op.Recursive, op.Printed = all, true
	return m.emit(op)
}

const pathNames = "path file filename name src filepath_or_buffer"

func (m *machine) readFile(c *call) *value {
	path := c.arg(0, pathNames)
	if isURL(path.text) {
		return m.send(request{url: path})
	}
	return m.read(path, c.is(recursive))
}

// load reads from a path or a URL, but not from an object that is already open.
func (m *machine) load(c *call) *value {
	if path := c.arg(0, pathNames); !path.isString() {
		return m.mixed(path)
	}
	return m.readFile(c)
}

// open takes its mode from the spec, or else from the second argument.
func (m *machine) open(c *call) *value {
	path, mode := c.arg(0, pathNames), c.with
	if given := c.arg(1, "mode"); mode == "" && given.kind == vText {
		mode, _, _ = strings.Cut(given.text, ":")
	}
	if flags := c.option("flags"); flags.kind == vText {
		mode = flags.text
	}
	switch {
	case m.Language == Ruby && strings.HasPrefix(path.text, "|"):
		return m.start(Op{Kind: Shell, Text: path.text[1:], From: m.flow(path)}, nil)
	case m.Language == Ruby && isURL(path.text):
		return m.send(request{url: path})
	case path.kind == vNumber && path.text != "0":
		return object(classFile, "/dev/stdout", nil)
	}
	return m.openFile(path, mode)
}

func (m *machine) openFile(path *value, mode string) *value {
	if path.class == classFile {
		path = str(path.text)
	}
	file := object(classFile, m.text(path), nil)
	file.glob = path.glob
	if !strings.ContainsAny(mode, "wax") {
		file.from = m.read(path, false).from
	} else if !isOutput(file.text) {
		op := m.onPath(Write, path)
		op.Append = strings.Contains(mode, "a")
		file.opened = m.emit(op).from
	}
	return file
}

func isOutput(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" || path == "/dev/tty"
}

// writeTo gives data to a file, a connection, a process or a buffer.
func (m *machine) writeTo(sink, data *value) {
	switch {
	case sink.kind == vChoice:
		for _, option := range sink.items {
			m.writeTo(option, data)
		}
	case sink.class == classFile && isOutput(sink.text):
		m.show(data)
	case sink.class == classFile:
		op := m.onPath(Write, sink)
		op.Text, op.From, op.Append = m.text(data), m.flow(data), true
		for _, i := range sink.opened {
			op.Append, m.retired[i] = m.ops[i].Append, true
		}
		sink.opened = nil
		m.emit(op)
	case sink.class == classSocket, sink.class == classDatagram, sink.class == classMail, sink.class == classFTP:
		m.emit(Op{Kind: Send, Target: m.text(sink), Text: m.text(data), From: m.flow(data)})
	case sink.op != nil:
		m.feed(sink, data)
	case sink.kind != vSymbol:
		sink.from = m.flow(unknown(sink.from), data)
	}
}

func (m *machine) writeSelf(c *call) *value {
	if data := c.arg(0, "input data"); data.given() {
		parts := append([]*value{data}, c.after(1)...)
		switch c.name {
		case "printf":
			parts = []*value{m.sprintf(data, list(c.after(1)...))}
		case "puts", "writeline":
			parts = append(parts, str("\n"))
		case "write", "end", "writeFile", "appendFile":
			parts = parts[:1]
		}
		m.writeTo(c.self, m.concat(parts...))
	}
	return c.self
}

func (m *machine) writeFile(c *call) *value {
	mode, path := "w", c.arg(0, pathNames)
	if c.is(appends) || strings.HasPrefix(c.option("flag mode").text, "a") || c.option("append").truthy() {
		mode = "a"
	}
	data := c.arg(1, "data")
	if c.with == "json" {
		data = m.toJSON(&call{args: []*value{data}})
	}
	file := path
	if path.kind == vNumber {
		file = object(classFile, "/dev/stdout", nil)
	} else if path.class != classFile {
		file = m.openFile(path, mode)
	}
	if data.given() && c.with != "empty" {
		m.writeTo(file, data)
	}
	return unknown(nil)
}

// dump writes its first argument to its second, or without one returns it as text.
func (m *machine) dump(c *call) *value {
	data := m.toJSON(c)
	if sink := c.arg(1, "fp stream file fdst"); sink.given() {
		m.writeTo(sink, data)
	}
	return data
}

// pipe joins each stream to the next.
func (m *machine) pipe(c *call) *value {
	streams := slices.DeleteFunc(slices.Clone(c.args), func(v *value) bool { return v.kind == vDict })
	for i := 1; i < len(streams); i++ {
		source, sink := streams[i-1], streams[i]
		if c.with == "paths" && sink.isString() {
			sink = m.openFile(sink, "w")
		}
		m.writeTo(sink, m.mixed(source))
	}
	return c.arg(len(streams)-1, "")
}

// openArchive opens a zip or tar file.
func (m *machine) openArchive(c *call) *value {
	target := c.arg(0, "name file fileobj")
	if target.isString() {
		target = m.open(c)
	}
	archive := object(classArchive, "", target.from)
	archive.set("fileobj", target)
	return archive
}

func (m *machine) archiveFile(c *call) *value {
	m.writeTo(c.self.get("fileobj"), m.read(c.arg(0, pathNames), c.name == "add"))
	return unknown(nil)
}

func (m *machine) makeArchive(c *call) *value {
	root := c.arg(2, "root_dir")
	if !root.given() {
		root = str(".")
	}
	if base := c.arg(3, "base_dir"); base.given() {
		root = m.joinPath(true, root, base)
	}
	extension := m.text(c.arg(1, "format"))
	if compression, ok := strings.CutSuffix(extension, "tar"); ok && compression != "" {
		extension = "tar." + compression
	}
	name, content := m.concat(c.arg(0, "base_name"), str("."+extension)), m.read(root, true)
	m.writeTo(m.openFile(name, "w"), content)
	return name
}
