package inline

import "strings"

func perlCall(name string) spec {
	if s := perlBuiltin(name); s.do != nil {
		return s
	}
	switch name {
	case "LWP.UserAgent.new", "HTTP.Tiny.new", "Mojo.UserAgent.new":
		return spec{do: (*machine).newClient}
	case "HTTP.Request.new":
		return spec{do: (*machine).prepare, with: "first"}
	case "IO.Socket.INET.new", "IO.Socket.IP.new", "IO.Socket.SSL.new", "IO.Socket.INET6.new":
		return spec{do: (*machine).dial}
	case "Net.SMTP.new":
		return spec{do: (*machine).dial, with: "25"}
	case "Net.FTP.new":
		return spec{do: (*machine).dial, with: "21"}
	case "IO.File.new":
		return spec{do: (*machine).perlFileObject}
	case "File.Spec.catfile", "File.Spec.catdir", "catfile", "catdir":
		return spec{do: (*machine).join, with: "plain"}
	case "File.HomeDir.my_home":
		return spec{do: (*machine).homeText}
	}
	for _, module := range [...]string{
		"File.Path.", "File.Copy.", "File.Slurp.", "File.Temp.", "File.Basename.", "MIME.Base64.", "LWP.Simple.", "Cwd.", "Socket.",
	} {
		name = strings.TrimPrefix(name, module)
	}
	return perlExport(name)
}

func perlBuiltin(name string) spec {
	switch name {
	case "system", "exec":
		return spec{do: (*machine).spawnWords}
	case "`", "readpipe":
		return spec{do: (*machine).spawnWords, flags: captures}
	case "print", "say", "printf", "syswrite", "send":
		return spec{do: (*machine).perlPrint}
	case "die", "warn":
		return spec{do: (*machine).print}
	case "eval":
		return spec{do: (*machine).evaluate}
	case "unlink", "rmdir":
		return spec{do: (*machine).remove, with: "all"}
	case "rename":
		return spec{do: (*machine).moveFile}
	case "symlink":
		return spec{do: (*machine).link, with: "-s"}
	case "chmod":
		return spec{do: (*machine).chmod, with: "mode"}
	case "truncate":
		return spec{do: (*machine).writeFile, with: "empty"}
	case "chdir":
		return spec{do: (*machine).chdir}
	case "glob":
		return spec{do: (*machine).glob}
	case "<>":
		return spec{do: (*machine).stdin}
	case "sprintf":
		return spec{do: (*machine).printfText}
	case "join":
		return spec{do: (*machine).joinItems}
	case "chr":
		return spec{do: (*machine).characters}
	case "reverse":
		return spec{do: (*machine).reverse}
	case "pack":
		return spec{do: (*machine).unpack}
	case "keys":
		return spec{do: (*machine).listKeys}
	case "shift":
		return spec{do: (*machine).end}
	case "scalar":
		return spec{do: (*machine).identity}
	case "sort":
		return spec{do: (*machine).listArguments}
	case "gethostbyname":
		return spec{do: (*machine).lookUp}
	}
	return spec{}
}

func perlExport(name string) spec {
	switch name {
	case "rmtree", "remove_tree":
		return spec{do: (*machine).remove, with: "all", flags: recursive}
	case "copy", "cp":
		return spec{do: (*machine).copyFile}
	case "move", "mv":
		return spec{do: (*machine).moveFile}
	case "read_file", "read_text", "slurp":
		return spec{do: (*machine).readFile}
	case "write_file", "write_text":
		return spec{do: (*machine).writeFile}
	case "tempdir":
		return spec{do: (*machine).temporary}
	case "tempfile":
		return spec{do: (*machine).temporary, with: "pair"}
	case "dirname":
		return spec{do: (*machine).dirname}
	case "getcwd", "cwd":
		return spec{do: (*machine).constant, with: "."}
	case "decode_base64":
		return spec{do: (*machine).decode, with: "base64"}
	case "get", "head":
		return spec{do: (*machine).http}
	case "getprint":
		return spec{do: (*machine).http, flags: shows}
	case "getstore", "mirror":
		return spec{do: (*machine).download}
	case "inet_aton":
		return spec{do: (*machine).identity}
	case "sockaddr_in", "pack_sockaddr_in":
		return spec{do: (*machine).listArguments}
	}
	return spec{}
}

func (m *machine) listArguments(c *call) *value { return list(c.args...) }

// perlHandleCall performs the functions that set an argument, and reports whether name is one.
func (m *machine) perlHandleCall(name string, first *node, rest []*node) bool {
	switch name {
	case "open":
		m.assign(first, m.combine(m.flatten(m.evalAll(rest)), m.perlOpen), false)
	case "socket":
		m.assign(first, object(classSocket, "", nil), false)
	case "connect":
		c := &call{self: m.eval(first)}
		c.args, c.options = m.callArguments(rest)
		if c.self.class == classSocket {
			m.connect(c)
		}
	case "accept":
		m.assign(first, m.accept(nil), false)
	case "read", "sysread", "recv":
		if len(rest) > 0 {
			m.assign(rest[0], m.mixed(m.eval(first)), false)
		}
	case "push":
		added := m.flatten(m.evalAll(rest))
		m.assign(first, m.combine([]*value{m.eval(first)}, func(old []*value) *value {
			if old[0].kind == vSymbol || !old[0].given() { // it was not set before
				old = nil
			}
			return list(append(m.flatten(old), added...)...)
		}), false)
	default:
		return false
	}
	return true
}

func (m *machine) perlFileObject(c *call) *value {
	if mode := c.arg(1, ""); mode.given() {
		return m.openFile(c.args[0], strings.NewReplacer(">>", "a", ">", "w").Replace(mode.text))
	}
	return m.perlOpen(c.args)
}

// perlOpen takes the arguments after the handle: a mode and what to open, together or apart.
func (m *machine) perlOpen(args []*value) *value {
	if len(args) == 0 {
		return unknown(nil)
	}
	text := strings.TrimSpace(m.text(args[0]))
	mode, operands := text, args[1:]
	if len(operands) == 0 {
		rest := strings.TrimLeft(text, "+<>&=|")
		mode = text[:len(text)-len(rest)]
		if command, ok := strings.CutSuffix(rest, "|"); ok {
			mode, rest = "-|", command
		}
		operands = []*value{m.derived(strings.TrimSpace(rest), args[0])}
	}
	mode, _, _ = strings.Cut(mode, ":")
	target := operands[0]
	switch {
	case strings.Contains(mode, "|"):
		piped := &call{args: operands, options: list()}
		if mode == "-|" {
			piped.flags = captures
		}
		return m.spawnWords(piped)
	case strings.Contains(mode, "&"):
		if target.kind == vText && known(target.text) {
			target = m.variable(target.text)
		}
		m.attach(target)
		return target
	case strings.Contains(mode, ">>"):
		return m.openFile(target, "a")
	case strings.Contains(mode, ">"):
		return m.openFile(target, "w")
	default:
		return m.openFile(target, "r")
	}
}

// perlPrint writes to the handle that the parser put first.
func (m *machine) perlPrint(c *call) *value {
	data := append(c.after(1), m.values(c.options).items...)
	switch {
	case len(data) == 0:
		data = []*value{m.variable("$_")}
	case c.name == "printf":
		data = []*value{m.sprintf(data[0], list(data[1:]...))}
	case c.name == "say":
		data = append(data, str("\n"))
	}
	m.writeTo(c.arg(0, ""), m.concat(data...))
	return unknown(nil)
}
