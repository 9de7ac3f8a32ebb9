package inline

import "strings"

// settings reads settings, by default from the file in the spec. They only count as shown if they are.
func (m *machine) settings(c *call) *value {
	path := c.arg(0, "dotenv_path")
	if !path.given() {
		path = str(m.expandTilde(c.with))
	}
	return m.emit(m.onPath(Read, path))
}

// openWithFlags is os.open, whose mode is a sum of constants.
func (m *machine) openWithFlags(c *call) *value {
	mode, flags := "r", c.arg(1, "flags").class
	if strings.Contains(flags, "O_APPEND") {
		mode = "a"
	} else if strings.Contains(flags, "O_WRONLY") || strings.Contains(flags, "O_TRUNC") || strings.Contains(flags, "O_CREAT") {
		mode = "w"
	}
	return m.openFile(c.arg(0, "path"), mode)
}

func (m *machine) openDatabase(c *call) *value {
	if path := c.arg(0, "database"); path.text != ":memory:" {
		return m.read(path, false)
	}
	return unknown(nil)
}

// keyring is reported as the command that does the same.
func (m *machine) keyring(c *call) *value {
	return m.emit(Op{Kind: Exec, Argv: append([]string{"keyring", "get"}, m.texts(c.args)...)})
}
