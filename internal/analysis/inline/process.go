package inline

import (
	"path"
	"slices"
	"strings"
)

// start emits a Shell or Exec and returns the process. stdio holds what its descriptors are joined to.
func (m *machine) start(op Op, stdio []*value) *value {
	program := op.Text
	if len(op.Argv) > 0 {
		program = op.Argv[0]
	}
	program, _, _ = strings.Cut(strings.TrimSpace(program), " ")
	joined := m.flow(stdio...)
	if isShell(program) || program == Unknown {
		joined = append(joined, op.From...)
	}
	m.attach(unknown(joined))
	process := object(classProcess, "", m.emit(op).from)
	process.op = &op
	return process
}

func isShell(program string) bool {
	switch strings.TrimSuffix(path.Base(program), ".exe") {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "cmd", "powershell", "pwsh":
		return true
	}
	return false
}

// attach reports each connection that v came from as joined to a process.
func (m *machine) attach(v *value) {
	for _, i := range m.flow(v) {
		if m.sockets[i] {
			m.emit(Op{Kind: Attach, Target: m.ops[i].Target, From: []int{i}})
		}
	}
}

// duplicate is dup2, which makes a connection the standard input or output of whatever runs next.
func (m *machine) duplicate(c *call) *value {
	m.attach(c.arg(0, "fd"))
	return unknown(nil)
}

// feed gives more input to a process or more body to a request, by repeating its Op.
func (m *machine) feed(sink, data *value) {
	op := *sink.op
	op.From = m.flow(unknown(op.From), data)
	if op.Kind == Fetch || op.Kind == Send {
		op.Kind, op.Text = Send, m.text(data)
	} else {
		op.Input = m.text(data)
		m.attach(data)
	}
	sink.from = m.flow(unknown(sink.from), m.emit(op))
}

// spawn runs a command: a string by way of the shell if the spec or the options say so, or else a list.
func (m *machine) spawn(c *call) *value {
	command := c.arg(0, "args cmd command")
	if command.kind == vDict {
		command = command.get("cmd")
	}
	words := []*value{command}
	if extra := c.arg(1, ""); m.Language == JavaScript && !c.is(viaShell) && extra.given() && extra.kind != vDict {
		words = append(words, extra)
	} else if extra := c.option("args"); m.Language == JavaScript && extra.given() {
		words = append(words, extra)
	}
	shell := c.is(viaShell) || c.option("shell").truthy()
	if shell && m.Language == Python && command.kind == vList && len(command.items) > 0 {
		words = command.items[:1]
	}
	return m.launch(c, words, shell)
}

// spawnWords runs its arguments as a command. In Perl and Ruby, one string alone goes to the shell.
func (m *machine) spawnWords(c *call) *value {
	words := slices.DeleteFunc(slices.Clone(c.args), func(v *value) bool { return v.kind == vDict })
	if c.with == "popen" {
		words = words[:min(1, len(words))]
	}
	if len(words) == 0 {
		return unknown(nil)
	}
	return m.launch(c, words, m.Language != Python && len(words) == 1 && words[0].kind != vList)
}

// replaceProcess is the os.exec and os.spawn families, which name the program twice.
func (m *machine) replaceProcess(c *call) *value {
	args := c.args
	if c.with == "mode" {
		args = c.after(1)
	}
	words := slices.DeleteFunc(m.flatten(args), func(v *value) bool { return v.kind == vDict || v.class == classEnv })
	if len(words) > 1 {
		words = slices.Delete(words, 1, 2)
	}
	if len(words) == 0 {
		return unknown(nil)
	}
	return m.launch(c, words, false)
}

func (m *machine) launch(c *call, words []*value, shell bool) *value {
	stdin, stdout := c.option("stdin in"), c.option("stdout out stdio")
	if all := c.option(Unknown); all.class == classSocket { // Ruby's [:in, :out] => socket
		stdin = all
	}
	input := c.option("input stdin_data")
	if !input.given() && (stdin.kind == vObject || len(stdin.from) > 0) {
		input = m.mixed(stdin)
	}
	inherits := !c.is(captures) && !c.option("capture_output").truthy() && !stdout.given()
	inherits = inherits || isOutput(stdout.text) || strings.Contains(m.text(stdout), "inherit")
	return m.combine(m.flatten(words), func(words []*value) *value {
		op := Op{Kind: Exec, Argv: m.texts(words), From: m.flow(list(words...), input), Printed: inherits}
		if shell {
			op.Kind, op.Text, op.Argv = Shell, joinText(op.Argv, " "), nil
		}
		if dir := c.option("cwd chdir"); dir.given() {
			op.Dir = m.path(dir)
		}
		if input.given() {
			op.Input = m.text(input)
		}
		process := m.start(op, []*value{stdin, stdout})
		if stdout.class == classFile {
			m.writeTo(stdout, unknown(process.from))
		}
		return process
	})
}

// splitWords is shlex.split.
func (m *machine) splitWords(c *call) *value {
	source := c.arg(0, "s")
	in, words := &reader{src: m.text(source)}, list()
	for in.while(isSpace); in.more(); in.while(isSpace) {
		var word strings.Builder
		for in.more() && !isSpace(in.at(0)) {
			switch {
			case in.take("'"):
				word.WriteString(in.through("'"))
			case in.take(`"`):
				word.WriteString(in.quoted(quoting{end: `"`, verbatim: true}).text)
			default:
				in.take(`\`)
				word.WriteByte(in.at(0))
				in.pos++
			}
		}
		words.items = append(words.items, m.derived(word.String(), source))
	}
	return words
}

func isSpace(c byte) bool { return isBlank(c) || c == '\n' }

// quoteWords is shlex.quote and shlex.join.
func (m *machine) quoteWords(c *call) *value {
	words := m.texts(m.flatten(c.args))
	for i, word := range words {
		words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return m.derived(joinText(words, " "), c.args...)
}
