package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/world"
)

func newShell(c *call) {
	words := slices.Clone(c.args)
	for i := 0; i < len(words) && strings.HasPrefix(words[i].Text, "+"); i++ {
		words[i] = words[i].With("-" + strings.ReplaceAll(words[i].Text[1:], "n", ""))
	}
	a := plain("-c,--command", "-o=", "-O=", "--init-file,--rcfile=", "-n", "-s", "-i", "-l", "--version",
		"--help").untilOperand().parse(words)
	c.describe(nil, &arguments{options: a.options})
	if a.has("-n", "--version", "--help") {
		return
	}
	for _, file := range a.values("--rcfile") {
		c.runShellFile(file, nil)
	}
	c.runStartUpFiles(c.name, a.has("-i"))
	switch {
	case a.has("--command") && len(a.operands) > 0:
		argv := a.operands[1:]
		if len(argv) == 0 {
			argv = c.Argv[:1]
		}
		c.shell.Interpret(Script{Process: c.child(argv...), Text: a.operands[0]})
	case a.has("-s") || len(a.operands) == 0 || isStdin(a.operand(0)):
		c.awaitsTyping()
		script := c.Stdin
		c.Stdin = flow.Value{}
		c.printUnknown()
		c.interpret(script, a.operands...)
	default:
		c.runShellFile(a.operands[0], a.operands[1:])
	}
}

func (c *call) runShellFile(file flow.Value, args []flow.Value) {
	for _, name := range c.rec.Files(c.Site, file) {
		for _, text := range c.rec.Versions(c.Site, name) {
			if slices.Contains(c.run.Options, "-x") || slices.Contains(c.run.Options, "-v") {
				c.Stderr.Write(text) // the shell prints each line
			}
			c.runShellText(name, text, args)
		}
	}
}

func (c *call) runShellText(file, text flow.Value, args []flow.Value) {
	c.shell.Interpret(Script{
		Process: c.child(slices.Concat([]flow.Value{file}, args)...), Text: text, File: c.rec.Resolve(c.Site, file.Text),
	})
}

// nameBehindLink sees through a link to a program, so that "ln -s /bin/rm x; ./x" is still rm.
func (c *call) nameBehindLink() string {
	word := c.Argv[0].Text
	if isInstalled(c.Site.Abs(word)) {
		return c.name
	}
	original := c.rec.Original(c.Site, word)
	if original == world.Resolve(c.rec.World, c.rec.World.Executable()) {
		return "agent-guard"
	}
	if isInstalled(original) && !strings.Contains(original, "/node_modules/") && languageOf(c.name) == 0 {
		return programName(original)
	}
	return c.name
}

// isNamesake reports whether the program is started from a place where it may be anything, whatever its name.
func (c *call) isNamesake() bool {
	word := c.Argv[0].Text
	return strings.Contains(word, "/") && !isInstalled(c.Site.Abs(word))
}

// isInstalled reports whether a path is in a folder of installed programs. Those are known by name, if at all.
func isInstalled(file string) bool {
	if strings.HasPrefix(path.Clean(file), "/System/Volumes/") { // a second name for anything
		return false
	}
	for _, prefix := range []string{
		"/bin/", "/sbin/", "/usr/", "/opt/homebrew/", "/nix/store/", "/snap/", "/System/", "/Applications/",
	} {
		if strings.HasPrefix(path.Clean(file), prefix) {
			return true
		}
	}
	return strings.Contains(file, "/node_modules/") || strings.Contains(file, "venv/bin/") || strings.Contains(file, "/site-packages/")
}

// runAsFile judges a program that is started by its path, if it is a script, by its content.
func (c *call) runAsFile() bool {
	file := c.Argv[0]
	if !strings.Contains(file.Text, "/") || !file.Known() || c.Site.Machine != nil || isInstalled(c.rec.Resolve(c.Site, file.Text)) {
		return false
	}
	judged := false
	for _, text := range c.rec.Versions(c.Site, file) {
		text.From.Mark(event.Executed)
		program := interpreterOf(text.Text)
		switch language := languageOf(program); {
		case text.Text == flow.Hole || text.Text == "":
		case language != 0:
			judged = true
			c.runInline(source{language: language, text: text, file: c.rec.Resolve(c.Site, file.Text), args: c.args})
			started := *c
			started.name = program // the interpreter reads its variables all the same
			started.followVariables()
		case program == "" || among(program, "sh", "bash", "zsh", "dash", "ksh", "mksh", "ash"):
			judged = true
			c.runStartUpFiles(program, false)
			c.runShellText(file, text, c.args)
		case program == "osascript":
			judged = true
			c.runAppleScript(text, c.args)
		}
	}
	return judged
}

// runFromPath judges a script that is found in a folder which the command itself has put on PATH.
func (c *call) runFromPath() bool {
	for _, folder := range lines(c.shell.Assigned("PATH"), ":") {
		if file := flow.Literal(folder.Text + "/" + c.Argv[0].Text); c.isFile(file) {
			c.Argv = slices.Concat([]flow.Value{file}, c.args)
			return c.runAsFile()
		}
	}
	return false
}

// interpreterOf returns the program that a script's first line names.
func interpreterOf(script string) string {
	line, _, _ := strings.Cut(script, "\n")
	line, ok := strings.CutPrefix(line, "#!")
	if !ok {
		return ""
	}
	for word := range strings.FieldsSeq(line) {
		if name := programName(word); name == "uv" {
			return "python"
		} else if name != "env" && !isOption(word) {
			return name
		}
	}
	return ""
}
