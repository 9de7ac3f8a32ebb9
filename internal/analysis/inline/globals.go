package inline

import "slices"

func (m *machine) variableNamed(name *value) *value {
	if name.class == classEnvName {
		return m.getenv("*")
	}
	return m.getenv(m.text(name))
}

func (m *machine) getenv(name string) *value {
	switch name {
	case "HOME", "USERPROFILE":
		return m.home()
	case "TMPDIR", "TEMP", "TMP":
		return str("/tmp")
	case "PWD":
		return str(".")
	case "APPDATA":
		return m.concat(m.home(), str("/AppData/Roaming"))
	case "LOCALAPPDATA":
		return m.concat(m.home(), str("/AppData/Local"))
	case "SYSTEMROOT", "WINDIR":
		return str("C:/Windows")
	case "SYSTEMDRIVE":
		return str("C:")
	}
	return m.emit(Op{Kind: Getenv, Text: name})
}

func (m *machine) home() *value {
	if m.Home == "" {
		return str(Unknown)
	}
	return str(m.Home)
}

// global gives the value of a name that the program did not define.
func (m *machine) global(name string) *value {
	if len(name) > longestName {
		return unknown(nil)
	}
	switch name = m.canonical(name); name {
	case "True", "true", "$true":
		return &value{kind: vNumber, text: "true"}
	case "False", "false", "$false":
		return &value{kind: vNumber, text: "false"}
	case "None", "null", "undefined", "nil", "$null":
		return &value{kind: vNull}
	case "os.environ", "os.environb", "process.env", "Bun.env", "Deno.env", "import.meta.env", "ENV", "$ENV", "ENVIRON":
		return symbol(classEnv)
	case "sys.argv", "process.argv", "Bun.argv", "Deno.args", "ARGV", "$ARGV", "$args":
		return m.arguments(name)
	case "sys.stdin", "process.stdin", "Deno.stdin", "Bun.stdin", "STDIN", "$stdin", "ARGF", "$input":
		return m.emit(Op{Kind: Stdin})
	case "sys.stdout", "sys.stderr", "process.stdout", "process.stderr", "Bun.stdout", "Deno.stdout", "STDOUT", "STDERR",
		"$stdout", "$stderr":
		return object(classFile, "/dev/stdout", nil)
	case "os.sep", "os.path.sep", "path.sep", "File.SEPARATOR":
		return str("/")
	case "os.curdir", "$pwd":
		return str(".")
	case "os.pardir":
		return str("..")
	case "os.devnull":
		return str("/dev/null")
	case "sys.executable":
		return str("python3")
	case "process.execPath":
		return str("node")
	case "$0", "$_", "$F":
		if m.Language == Awk || m.Language != PowerShell && name != "$0" { // the current line of input
			return m.emit(Op{Kind: Stdin})
		}
	}
	return m.location(name)
}

// location gives the names by which a script finds itself.
func (m *machine) location(name string) *value {
	script := m.Path
	if script == "" {
		script = Unknown + "/" + Unknown
	}
	switch name {
	case "__file__", "__filename", "__FILE__", "import.meta.url", "import.meta.filename", "$pscommandpath":
		return str(script)
	case "__dirname", "__dir__", "import.meta.dirname", "import.meta.dir", "$psscriptroot", "$FindBin.Bin":
		return str(parentOf(script))
	}
	return symbol(name)
}

func (m *machine) arguments(name string) *value {
	var before []string
	switch {
	case name == "sys.argv", m.Language == Awk, name == "process.argv" && m.Path == "":
		before = []string{Unknown}
	case name == "process.argv", name == "Bun.argv":
		before = []string{Unknown, Unknown}
	}
	args := list()
	for _, arg := range slices.Concat(before, m.Args) {
		args.items = append(args.items, str(arg))
	}
	m.spend(len(args.items))
	if m.Language == Perl || m.Language == Ruby { // they shift it
		m.globals.define(name).value = args
	}
	return args
}
