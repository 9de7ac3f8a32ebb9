package inline

import "strings"

// items lists the paths that a cmdlet was given, by name or else through the pipeline.
func (m *machine) items(c *call) []*value {
	given := c.options.get("path filepath")
	if !given.given() {
		given = c.self
	}
	var paths []*value
	for _, item := range m.flatten(append([]*value{given}, c.args...)) {
		for _, path := range alternatives(item) {
			if path.given() {
				v := str(m.path(path), path.from...)
				v.glob, v.text = path.glob || strings.ContainsAny(v.text, "*?"), strings.Replace(v.text, "FileSystem::", "", 1)
				paths = append(paths, v)
			}
		}
	}
	return paths
}

// drive returns the name of a drive that is not a disk, such as env or hklm, and the path on it.
func drive(path string) (name, rest string) {
	name, rest, ok := strings.Cut(path, ":")
	if !ok || len(name) < 2 || strings.ContainsAny(name, "/"+Unknown) {
		return "", path
	}
	return strings.ToLower(name), strings.TrimPrefix(rest, "/")
}

func (m *machine) variableItem(name string) *value {
	if name == "" || strings.Contains(name, "*") {
		entry := m.emit(Op{Kind: Getenv, Text: "*"})
		entry.set("name", str(Unknown))
		entry.set("key", str(Unknown))
		return entry
	}
	return m.getenv(strings.ToUpper(name))
}

// narrowed applies -Filter or -Include beneath path.
func (m *machine) narrowed(c *call, path *value) []*value {
	var out []*value
	for _, pattern := range m.flatten([]*value{c.options.get("filter include")}) {
		parts := []*value{str(strings.TrimSuffix(path.text, "/*")), pattern}
		if !pattern.given() {
			parts[1] = str("*")
		}
		if c.options.get("recurse").truthy() {
			parts = []*value{parts[0], str("**"), parts[1]}
		}
		out = append(out, m.matches(asPath(m.joinPath(false, parts...))).items...)
	}
	return out
}

func (m *machine) removeItem(c *call) *value {
	for _, path := range m.items(c) {
		if name, _ := drive(path.text); name != "" {
			if strings.HasPrefix(name, "hk") || name == "registry" || name == "cert" {
				m.emit(Op{Kind: Exec, Argv: []string{"remove-item", path.text}})
			}
			continue
		}
		targets := []*value{path}
		if c.options.get("filter include").given() {
			targets = m.narrowed(c, path)
		}
		for _, target := range targets {
			op := m.onPath(Delete, target)
			op.Recursive = c.options.get("recurse").truthy()
			m.emit(op)
		}
	}
	return &value{kind: vNull}
}

func (m *machine) getContent(c *call) *value {
	out := list()
	for _, path := range m.items(c) {
		if name, rest := drive(path.text); name == "env" {
			out.items = append(out.items, m.variableItem(rest))
		} else if name == "" {
			out.items = append(out.items, m.read(path, false))
		}
	}
	return out.spaced()
}

func (m *machine) selectString(c *call) *value {
	if c.options.get("path").given() || element(list(m.flatten([]*value{c.self})...), 0).class == classPath {
		return m.getContent(c)
	}
	return m.mixed(c.self)
}

func (m *machine) setContent(c *call) *value {
	data, mode := c.options.get("value inputobject"), "w"
	if c.is(appends) || c.options.get("append").truthy() {
		mode = "a"
	}
	if !data.given() && c.name != "clear-content" {
		data = c.self
	}
	if c.options.get("path filepath").given() || c.name == "clear-content" {
		for _, path := range m.items(c) {
			if name, _ := drive(path.text); name != "" {
				continue
			}
			file := m.openFile(path, mode)
			if data.given() {
				m.writeTo(file, m.derived(m.joined(m.flatten([]*value{data}), "\n")+"\n", data))
			}
		}
	}
	if c.name == "tee-object" {
		return data
	}
	return &value{kind: vNull}
}

func (m *machine) newItem(c *call) *value {
	path := c.options.get("path")
	if name := c.options.get("name"); name.given() {
		path = m.joinPath(false, m.either(path, str(".")), name)
	}
	switch strings.ToLower(c.options.get("itemtype type").text) {
	case "symboliclink":
		m.link(&call{spec: spec{with: "-s"}, args: []*value{c.options.get("target value"), path}})
	case "", "file":
		c.options.set("path", path)
		if !c.options.get("force").truthy() {
			c.flags |= appends // it leaves alone a file that exists
		}
		m.setContent(c)
	}
	return path
}

func (m *machine) transferItem(c *call) *value {
	for _, path := range m.items(c) {
		op := m.onPath(Move, path)
		op.Target = "."
		if c.options.get("destination").given() {
			op.Target = m.path(c.options.get("destination"))
		}
		switch c.name {
		case "copy-item":
			op.Kind, op.Recursive = Copy, c.options.get("recurse").truthy()
		case "rename-item":
			op.Target = m.path(m.joinPath(true, str(parentOf(path.text)), c.options.get("newname")))
		}
		m.emit(op)
	}
	return &value{kind: vNull}
}

func (m *machine) compress(c *call) *value {
	content := list()
	for _, path := range m.items(c) {
		content.items = append(content.items, m.read(path, true))
	}
	m.writeTo(m.openFile(c.options.get("destinationpath"), "w"), m.mixed(content))
	return &value{kind: vNull}
}

func (m *machine) getItem(c *call) *value {
	paths, out := m.items(c), list()
	if len(paths) == 0 {
		paths = []*value{str(".")}
	}
	for _, path := range paths {
		switch name, rest := drive(path.text); {
		case name == "env" && c.options.get("name").truthy():
		case name == "env":
			out.items = append(out.items, m.variableItem(rest))
		case c.with == "children" && (!path.glob || c.options.get("filter include").given()):
			out.items = append(out.items, m.narrowed(c, path)...)
		default:
			out.items = append(out.items, asPath(path))
		}
	}
	return out.spaced()
}

func (m *machine) joinPathCmdlet(c *call) *value {
	return m.joinPath(false, append([]*value{c.options.get("path"), c.options.get("childpath")}, c.args...)...)
}

func (m *machine) setLocation(c *call) *value {
	m.chdir(&call{args: m.items(c), options: list()})
	return &value{kind: vNull}
}

func (m *machine) webRequest(c *call) *value {
	o := c.options
	r := request{
		method: o.get("method").text, url: o.get("uri source"), body: o.get("body form"), auth: o.get("token credential"),
		headers: []*value{o.get("headers")},
	}
	if file := o.get("infile"); file.given() {
		r.body = m.read(file, false)
	} else if !r.body.given() {
		r.body = c.self
	}
	if r.body.kind == vDict && (r.method == "" || strings.EqualFold(r.method, "get")) {
		r.body, r.query = nil, r.body
	}
	if r.url.kind == vText && !strings.Contains(r.url.text, "://") && !strings.HasPrefix(r.url.text, Unknown) {
		r.url = m.concat(str("http://"), r.url)
	}
	response := m.send(r)
	if file := o.get("outfile destination"); file.given() {
		m.writeTo(m.openFile(file, "w"), response)
		return &value{kind: vNull}
	}
	return response
}

func (m *machine) resolveName(c *call) *value {
	return m.lookUp(&call{args: []*value{c.options.get("name")}})
}
