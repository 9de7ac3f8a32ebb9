package inline

import (
	"path"
	"slices"
	"strings"
)

func pathMethod(name string) spec {
	switch name {
	case "read_text", "read_bytes", "read", "readlines", "binread", "each_line", "text", "json", "bytes", "arrayBuffer", "stream":
		return spec{do: (*machine).readFile, flags: onSelf}
	case "write_text", "write_bytes", "write", "binwrite":
		return spec{do: (*machine).writeFile, flags: onSelf}
	case "touch":
		return spec{do: (*machine).writeFile, flags: onSelf | appends, with: "empty"}
	case "open":
		return spec{do: (*machine).open, flags: onSelf}
	case "unlink", "rmdir", "delete":
		return spec{do: (*machine).remove, flags: onSelf}
	case "rmtree":
		return spec{do: (*machine).remove, flags: onSelf | recursive}
	case "rename", "replace", "move":
		return spec{do: (*machine).moveFile, flags: onSelf}
	case "copy":
		return spec{do: (*machine).copyFile, flags: onSelf | recursive}
	case "chmod":
		return spec{do: (*machine).chmod, flags: onSelf}
	case "symlink_to":
		return spec{do: (*machine).link, flags: onSelf, with: "-s"}
	case "joinpath", "join":
		return spec{do: (*machine).newPath, flags: onSelf}
	case "expanduser", "expand_path":
		return spec{do: (*machine).expandUser, flags: onSelf}
	case "resolve", "absolute", "realpath", "cleanpath":
		return spec{do: (*machine).identity, flags: onSelf}
	case "as_posix", "to_path":
		return spec{do: (*machine).stringify, flags: onSelf}
	case "glob":
		return spec{do: (*machine).glob, flags: onSelf, with: "within"}
	case "rglob":
		return spec{do: (*machine).glob, flags: onSelf | recursive, with: "within"}
	case "iterdir", "children":
		return spec{do: (*machine).children, flags: onSelf}
	case "with_name", "with_suffix", "parent", "dirname":
		return spec{do: (*machine).sibling, flags: onSelf}
	}
	return spec{}
}

func asPath(v *value) *value {
	if v.kind == vChoice {
		paths := &value{kind: vChoice}
		for _, option := range v.items {
			paths.items = append(paths.items, asPath(option))
		}
		return paths
	}
	p := object(classPath, v.text, v.from)
	p.glob = v.glob
	return p
}

// joinPath joins parts with slashes. With restart, an absolute part discards those before it.
func (m *machine) joinPath(restart bool, parts ...*value) *value {
	return m.combine(m.flatten(parts), func(parts []*value) *value {
		var kept []string
		for i, text := range m.texts(parts) {
			if restart && strings.HasPrefix(text, "/") {
				kept = nil
			} else if len(kept) > 0 {
				text = strings.TrimPrefix(text, "/")
			}
			if i < len(parts)-1 {
				if text == "" {
					continue
				}
				text = strings.TrimSuffix(text, "/")
			}
			kept = append(kept, text)
		}
		if len(kept) == 0 {
			return str(".")
		}
		return m.derived(joinText(kept, "/"), parts...)
	})
}

// join is os.path.join, or with a spec detail of "plain" the kind that never restarts.
func (m *machine) join(c *call) *value { return m.joinPath(c.with != "plain", c.args...) }

func (m *machine) newPath(c *call) *value { return asPath(m.joinPath(true, c.args...)) }

func (m *machine) homePath(*call) *value { return asPath(m.home()) }

func (m *machine) homeText(*call) *value { return m.home() }

func (m *machine) expandTilde(text string) string {
	if text == "~" || strings.HasPrefix(text, "~/") {
		return m.home().text + text[1:]
	}
	return text
}

func (m *machine) expandUser(c *call) *value {
	given := c.arg(0, pathNames)
	expanded := m.derived(m.expandTilde(m.text(given)), given)
	if base := c.arg(1, ""); base.given() { // Ruby's expand_path
		expanded = m.joinPath(true, base, expanded)
	}
	if given.class == classPath || m.Language == Python && c.self != nil {
		return asPath(expanded)
	}
	return expanded
}

// expandVariables is os.path.expandvars.
func (m *machine) expandVariables(c *call) *value {
	in := &reader{src: m.text(c.arg(0, "path"))}
	var parts []*value
	for in.more() {
		parts = append(parts, str(in.while(func(c byte) bool { return c != '$' })))
		if in.take("${") {
			parts = append(parts, m.getenv(in.through("}")))
		} else if in.take("$") {
			parts = append(parts, m.getenv(in.while(isWord)))
		}
	}
	return m.concat(parts...)
}

func parentOf(text string) string {
	text = strings.TrimSuffix(text, "/")
	i := strings.LastIndexByte(text, '/')
	switch name := text[i+1:]; {
	case name == "." || name == "..":
		return text + "/.."
	case i < 0 && !known(text):
		return Unknown
	case i < 0:
		return "."
	}
	return text[:max(i, 1)]
}

func (m *machine) dirname(c *call) *value {
	return m.derived(parentOf(m.text(c.arg(0, "p"))), c.args...)
}

func (m *machine) basename(c *call) *value {
	return str(path.Base(m.text(c.arg(0, "p"))), m.flow(c.args...)...)
}

func (m *machine) pathProperty(p *value, name string) *value {
	switch name {
	case "parent":
		return asPath(m.derived(parentOf(m.text(p)), p))
	case "parents":
		const kept = 6
		parents := list()
		for range kept {
			p = m.pathProperty(p, "parent")
			parents.items = append(parents.items, p)
		}
		return parents
	case "name":
		return m.basename(&call{args: []*value{p}})
	case "path", "fullname":
		return m.derived(m.text(p), p)
	}
	return unknown(p.from)
}

func (m *machine) sibling(c *call) *value {
	text := m.text(c.self)
	if c.name == "with_suffix" {
		return asPath(m.derived(strings.TrimSuffix(text, path.Ext(text))+m.text(c.arg(1, "suffix")), c.self))
	}
	return asPath(m.joinPath(false, append([]*value{str(parentOf(text))}, c.after(1)...)...))
}

// matches lists the paths that a pattern matches, as one item that stands for them all.
func (m *machine) matches(pattern *value) *value {
	text := m.text(pattern)
	if m.Language == Perl {
		text = m.expandTilde(text)
	}
	item := m.derived(text, pattern)
	item.glob = true
	if pattern.class == classPath {
		item = asPath(item)
	}
	return list(item)
}

func (m *machine) glob(c *call) *value {
	if c.with != "within" {
		pattern := c.arg(0, "pathname")
		if root := c.option("root_dir cwd base"); root.given() {
			pattern = m.joinPath(true, root, pattern)
		}
		return m.matches(pattern)
	}
	parts := []*value{c.arg(0, ""), c.arg(1, "pattern")}
	if c.is(recursive) {
		parts = []*value{parts[0], str("**"), parts[1]}
	}
	return m.matches(asPath(m.joinPath(false, parts...)))
}

func (m *machine) children(c *call) *value {
	return m.matches(asPath(m.joinPath(false, m.folder(c), str("*"))))
}

// names lists a folder's entries without the folder.
func (m *machine) names(*call) *value { return m.matches(str("*")) }

// someOf turns a pattern for all of a folder's entries into some unknown one of them, for when a test picks among them.
func someOf(item *value) *value {
	folder, ok := strings.CutSuffix(item.text, "*")
	if !item.glob || !ok || folder != "" && !strings.HasSuffix(folder, "/") {
		return item
	}
	picked := *item
	picked.text = strings.TrimSuffix(folder, "**/") + Unknown
	picked.glob = strings.Contains(picked.text, "*")
	return &picked
}

// isSelective reports whether the body of a loop starts from a test.
func isSelective(body *node) bool {
	isBranch := func(n *node) bool {
		return n.kind == nBranch || n.kind == nEither && len(n.kids) > 0 && n.kids[0].kind == nBranch
	}
	return slices.ContainsFunc(body.kids, func(n *node) bool { return isBranch(n) || slices.ContainsFunc(n.kids, isBranch) })
}

func (m *machine) folder(c *call) *value {
	if folder := c.arg(0, "path top"); folder.given() {
		return folder
	}
	return str(".")
}

// walk gives os.walk's triples. Which of the names a program goes on to use is not known.
func (m *machine) walk(c *call) *value {
	return list(list(m.joinPath(false, m.folder(c), str(Unknown)), list(str(Unknown)), list(str(Unknown))))
}

// temporary gives a fresh path, or with a spec detail of "file" an open file and with "pair" both.
func (m *machine) temporary(c *call) *value {
	name := str("/tmp/tmp" + Unknown)
	if dir := c.option("dir"); dir.given() {
		name = m.joinPath(false, dir, str("tmp"+Unknown))
	}
	switch c.with {
	case "file":
		return object(classFile, m.text(name), nil)
	case "pair":
		return list(object(classFile, m.text(name), nil), name)
	case "folder":
		name.set("name", str(name.text))
	case "prefix":
		return m.concat(c.arg(0, ""), str(Unknown))
	}
	return name
}
