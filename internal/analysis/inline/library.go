package inline

import "strings"

// The classes of object that have methods with effects.
const (
	classOwn      = "own"
	classFile     = "file"
	classArchive  = "archive"
	classProcess  = "process"
	classSocket   = "socket"
	classClient   = "client"  // of HTTP, with its base URL
	classRequest  = "request" // that has been built but not sent
	classDatagram = "datagram"
	classPeer     = "peer" // of a server
	classMail     = "mail"
	classFTP      = "ftp"
)

func (m *machine) library(name string) spec {
	switch m.Language {
	case Python:
		return pythonCall(name)
	case JavaScript:
		return javaScriptCall(name)
	case Perl:
		return perlCall(name)
	case Ruby:
		return rubyCall(name)
	case Awk:
		return awkCall(name)
	default:
		return dotNetCall(name)
	}
}

// canonical gives one spelling to a name that has several.
func (m *machine) canonical(name string) string {
	head, rest, dotted := strings.Cut(name, ".")
	switch head {
	case "builtins", "__builtins__", "globalThis", "global", "window", "Kernel", "CORE", "POSIX":
		if dotted {
			return rest
		}
	case "posix", "nt":
		head = "os"
	case "posixpath":
		head = "os.path"
	case "fs-extra", "graceful-fs", "fse":
		head = "fs"
	case "node-fetch", "cross-fetch":
		head = "fetch"
	case "shelljs":
		head = "shell"
	}
	if dotted {
		name = head + "." + rest
	} else {
		name = head
	}
	switch name {
	case "fs.promises", "path.posix", "Net.HTTP.Net", "FileUtils.Verbose":
		return head
	case "process.mainModule.require", "module.require":
		return "require"
	}
	return name
}

// objectMethod looks up a method of one of the classes above.
func (m *machine) objectMethod(class, name string) spec {
	switch class {
	case classEnv:
		if name == "get" || name == "fetch" || name == "pop" || name == "setdefault" {
			return spec{do: (*machine).environment}
		}
	case classPath:
		return pathMethod(name)
	case classClient:
		return clientMethod(name)
	case classRequest:
		return requestMethod(name)
	case classSocket, classDatagram, classMail, classFTP:
		return connectionMethod(name)
	case classArchive:
		if name == "write" || name == "add" {
			return spec{do: (*machine).archiveFile}
		}
	case classProcess:
		if name == "communicate" {
			return spec{do: (*machine).writeSelf}
		}
	}
	return spec{}
}

// commonMethod looks up a method that means the same on whatever it is called.
func (m *machine) commonMethod(c *call) spec {
	switch c.name {
	case "write", "writelines", "writeFile", "appendFile", "end", "puts", "print", "printf", "syswrite", "<<", "writeline", "writestr":
		if c.self.kind == vList || c.self.kind == vText {
			return spec{do: (*machine).add}
		}
		return spec{do: (*machine).writeSelf}
	case "reopen", "fdopen":
		return spec{do: (*machine).duplicate}
	case "pipe", "pipeTo":
		return spec{do: (*machine).pipe, flags: onSelf}
	case "execute", "executescript", "executemany", "execute_batch", "exec", "query", "run", "prepare", "do", "raw", "sql", "unsafe",
		"$executeRawUnsafe", "$queryRawUnsafe", "$executeRaw", "exec_driver_sql":
		if isStatement(m.text(c.arg(0, "sql query"))) {
			return spec{do: (*machine).sql}
		}
	case "unlink", "rmdir", "read_text", "read_bytes", "write_text", "write_bytes", "rglob", "expanduser":
		if m.Language == Python && c.self.kind != vSymbol { // only a path has these
			return pathMethod(c.name)
		}
	case "then", "map", "flatMap", "flat_map", "collect", "forEach", "each", "each_line", "each_pair", "each_with_index",
		"foreach", "tap":
		return spec{do: (*machine).iterate, with: takesFunction}
	case "filter", "select", "reject", "where":
		return spec{do: (*machine).filter, with: takesFunction}
	case "catch", "finally":
		return spec{do: (*machine).recover, with: takesFunction}
	}
	if s := collectionMethod(c.name); s.do != nil {
		return s
	}
	return stringMethod(c.name)
}

// isStatement tells SQL from the argument of another method called exec or run.
func isStatement(text string) bool {
	text = strings.TrimSpace(text)
	for strings.HasPrefix(text, "--") {
		_, text, _ = strings.Cut(text, "\n")
		text = strings.TrimSpace(text)
	}
	end := strings.IndexAny(text, " \t\n;")
	if end < 0 {
		return false
	}
	switch strings.ToUpper(text[:end]) {
	case "SELECT", "INSERT", "UPDATE", "DELETE", "DROP", "TRUNCATE", "ALTER", "CREATE", "GRANT", "REVOKE", "BEGIN", "WITH",
		"PRAGMA", "REPLACE", "SET":
		return true
	}
	return false
}

func (m *machine) sql(c *call) *value {
	return m.emit(Op{Kind: SQL, Text: m.text(c.arg(0, "sql query")), From: m.flow(append(c.after(0), c.options)...)})
}

func (m *machine) nothing(*call) *value { return unknown(nil) }

func (m *machine) identity(c *call) *value {
	if len(c.args) == 0 {
		return m.mixed(c.options)
	}
	return c.args[0]
}

func (m *machine) constant(c *call) *value { return str(c.with) }

func (m *machine) alias(c *call) *value { return symbol(c.with) }

func (m *machine) stdin(*call) *value { return m.emit(Op{Kind: Stdin}) }

func (m *machine) environment(c *call) *value {
	v := m.variableNamed(c.arg(0, "key"))
	if v.kind == vText {
		return v
	}
	return m.either(v, c.arg(1, "default"))
}

func (m *machine) print(c *call) *value {
	if file := c.options.get("file"); file.given() && m.Language == Python {
		m.writeTo(file, m.concat(list(c.args...).spaced(), str("\n")))
		if file.class != "" {
			return unknown(nil)
		}
	}
	m.show(c.inputs()...)
	return unknown(nil)
}

// spaced is what print makes of a list of arguments, where that is plain.
func (v *value) spaced() *value {
	if len(v.items) == 1 {
		return v.items[0]
	}
	return v
}

// module gives what require or __import__ does.
func (m *machine) module(c *call) *value {
	name := c.arg(0, "name")
	if name.kind != vText || !known(name.text) {
		return m.mixed(name)
	}
	text := strings.TrimPrefix(name.text, "node:")
	if strings.HasSuffix(text, ".json") {
		return m.read(name, false)
	}
	if strings.HasPrefix(text, ".") || strings.HasPrefix(text, "/") {
		return unknown(nil)
	}
	if c.with == "top" && len(c.args) < 4 && !c.options.get("fromlist").given() {
		text, _, _ = strings.Cut(text, ".")
	}
	return m.global(strings.ReplaceAll(text, "/", "."))
}

func (m *machine) attribute(c *call) *value {
	if name := c.arg(1, ""); name.kind == vText && known(name.text) {
		return m.member(c.arg(0, ""), name.text)
	}
	return m.mixed(c.args...)
}

// dispatch is Ruby's send, which calls a function by name.
func (m *machine) dispatch(c *call) *value {
	named := &call{name: m.text(c.arg(0, "")), self: c.self, args: c.after(1), options: c.options}
	if c.self == nil {
		return m.invoke(m.global(named.name), named)
	}
	return m.apply(named)
}

// evaluate analyses a string that is run as code. With a spec detail of "last", it is the last argument.
func (m *machine) evaluate(c *call) *value {
	code := c.arg(0, "source")
	if c.with == "last" {
		code = c.arg(len(c.args)-1, "")
	}
	return m.runCode(code)
}

func (m *machine) runCode(code *value) *value {
	if !code.given() {
		return unknown(nil)
	}
	text := m.text(code)
	result := unknown(nil)
	if !known(text) {
		result = m.emit(Op{Kind: Evaluate, Text: text, From: m.flow(code)})
	}
	if m.lastDecoded != "" && text == m.lastDecoded { // known or not, it was hidden from whoever reads the call
		m.emit(Op{Kind: Evaluate, From: m.flow(m.emit(Op{Kind: Decode}))})
	}
	if text == Unknown {
		return result
	}
	if m.evalDepth >= MaxEvalDepth {
		m.limited.reach(MaxEvalDepth, "programs inside one another")
		return result
	}
	m.evalDepth++
	defer func() { m.evalDepth-- }()
	return m.either(m.eval(m.parse(text)), result)
}
