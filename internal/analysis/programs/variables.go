package programs

import (
	"slices"
	"strings"

	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/contains"
)

// A variable of the environment tells a program something that its command line could, or names a command for it to run.
// programs.toml explains the fields.
type variable struct {
	name, option, file string
	holds              meaning
	trusted            bool
}

type meaning uint8

const (
	optionWords meaning = iota // words of the command line
	optionValue                // the value of one option
	commandText                // a command for a shell
	optionsFile                // the name of a file of options
	makeFlags                  // make's own form of options and assignments
	nodeOptions                // options of every node that the program starts
	perlOptions
	perlCode
	rubyOptions
)

// verbMark stands in a variable's name for the program's subcommand.
const verbMark = "*"

// isToolChoice reports whether a command only names a program, as in PAGER="less -R" or LESSOPEN="| lesspipe %s".
func isToolChoice(command string) bool {
	for i, word := range strings.Fields(command) {
		if strings.ContainsAny(word, ";&|<>`$(") || i > 0 && !isOption(word) && word != "%s" {
			return false
		}
	}
	return true
}

// followVariables judges a program once more, with the options that its environment gives it, and judges the commands
// named there. The run as it was typed counts too: a variable may be dropped on the way, as sudo and env -i do, so none
// can make a command look harmless.
func (c *call) followVariables() {
	if c.informed {
		return
	}
	var added []flow.Value
	var spent []Assignment
	for _, v := range variablesOf(c.name) {
		v.name = c.nameWithVerb(v.name)
		value, inherited := c.valueOf(v)
		if value.Text == "" {
			continue
		}
		// What is started from here on must not see the variable, or it would be followed without end.
		blank := Assignment{Name: v.name}
		switch v.holds {
		case commandText:
			if value.Text = strings.TrimLeft(value.Text, "|- "); !inherited || !isToolChoice(value.Text) {
				c.runForProgram(value, blank)
			}
		case nodeOptions, perlOptions, perlCode, rubyOptions:
			p := c.child(preloadCommand(v.holds, value)...)
			p.Env = []Assignment{blank}
			c.shell.Start(p)
		default:
			added = append(added, c.wordsOf(v, value, inherited)...)
			if v.file == "" {
				spent = append(spent, blank)
			}
		}
	}
	if added != nil {
		p := c.child(slices.Concat(c.Argv[:1], c.withOptions(added))...)
		p.Env, p.informed = spent, true
		c.shell.Start(p)
	}
}

func (c *call) verbIndex() int {
	return slices.IndexFunc(c.args, func(word flow.Value) bool { return !isOption(word.Text) })
}

func (c *call) nameWithVerb(name string) string {
	if start, ok := strings.CutSuffix(name, verbMark); ok {
		return start + strings.ReplaceAll(at(c.args, c.verbIndex()).Text, "-", "_")
	}
	return name
}

func (c *call) valueOf(v variable) (value flow.Value, inherited bool) {
	switch value = c.shell.Assigned(v.name); {
	case value.Text != "" && c.shell.Exports(v.name):
		return value, false
	case value.Text != "": // a script's own, as in ZIP=out.zip
		return flow.Value{}, false
	}
	if !v.trusted {
		return c.shell.Getenv(v.name), true
	}
	// The user's own file is theirs only until the call writes it.
	if home := c.rec.Places.Home; v.name == "HOME" && c.rec.HasDrafts() && c.rec.Drafted(c.rec.Resolve(c.Site, home+"/"+v.file)) {
		return flow.Literal(home), false
	}
	return flow.Value{}, true
}

// wordsOf returns what a variable adds to the command line.
func (c *call) wordsOf(v variable, value flow.Value, inherited bool) []flow.Value {
	switch v.holds {
	case optionValue:
		return []flow.Value{value.With(v.option + "=" + value.Text)}
	case optionsFile:
		return c.optionsInFile(v, value, inherited)
	case makeFlags:
		return makeWords(value)
	default:
		// Programs read these words apart from the others, so neither of these may shift what the others mean.
		return slices.DeleteFunc(splitQuoted(value), func(word flow.Value) bool {
			return word.Text == flow.Hole || word.Text == "--"
		})
	}
}

func (c *call) optionsInFile(v variable, file flow.Value, inherited bool) []flow.Value {
	if v.file != "" {
		file = file.With(file.Text + "/" + v.file)
		if !c.isFile(file) {
			return nil
		}
	}
	var words []flow.Value
	for _, line := range settingLines(c.rec.Content(c.read(file))) {
		switch {
		case inherited && strings.Contains(strings.ToLower(line.Text), "proxy"): // the user's own
		case c.name == "curl":
			words = append(words, curlConfig(line)...)
		case v.option != "":
			words = append(words, line.With(v.option+"="+line.Text))
		case line.Text != flow.Hole:
			words = append(words, line)
		}
	}
	return words
}

// settingLines returns the lines of a file of options, without comments.
func settingLines(text flow.Value) []flow.Value {
	var settings []flow.Value
	for _, line := range lines(text, "\r\n") {
		if line.Text = strings.TrimSpace(line.Text); line.Text != "" && line.Text[0] != '#' {
			settings = append(settings, line)
		}
	}
	return settings
}

// makeWords keeps what can change a recipe: assignments and --eval. Make ignores -f and -C there.
func makeWords(flags flow.Value) []flow.Value {
	a := gnu("-E,--eval=").parse(splitQuoted(flags.With(strings.ReplaceAll(flags.Text, "$$", "$"))))
	var words []flow.Value
	for _, text := range a.values("--eval") {
		words = append(words, text.With("--eval="+text.Text))
	}
	for _, word := range a.operands {
		if strings.Contains(word.Text, "=") {
			words = append(words, word)
		}
	}
	return words
}

// withOptions puts options where the program would read them: before those that were typed, which may override them.
func (c *call) withOptions(added []flow.Value) []flow.Value {
	place := 0
	switch c.name {
	case "tar", "gtar", "bsdtar":
		if first := at(c.args, 0).Text; first != "" && !isOption(first) {
			return slices.Concat(added, oldStyleOptions(c.args))
		}
	case "terraform", "tofu", "terragrunt", "go", "pip", "pip3", "uv":
		place = c.verbIndex() + 1
	}
	return slices.Concat(c.args[:place], added, c.args[place:])
}

// runForProgram judges a command that a program runs, such as its pager. It may be given the program's output and files.
func (c *call) runForProgram(command flow.Value, env ...Assignment) {
	files := quoted(plain().parse(c.args).operands)
	command.Text = strings.NewReplacer(`"%s"`, files.Text, `'%s'`, files.Text, "%s", files.Text).Replace(command.Text)
	p := c.child(flow.Literal("sh"))
	p.Env, p.Stdin = env, flow.Unknown(c.self)
	c.shell.Interpret(Script{Process: p, Text: command})
}

// followOptions judges the commands that stand in a program's options.
func (c *call) followOptions() {
	if g := commandOptions(c.name); g.entries != nil {
		for _, command := range c.parse(g).values("--runs") {
			c.runForProgram(command)
		}
	}
}

// pytest empties the folder that it is given for temporary files. One that is named as such holds its own last run.
func pytest(c *call) {
	if folder := c.parse(plain("--basetemp=")).value("--basetemp"); folder.Known() {
		if !contains.Any(programName(strings.TrimRight(folder.Text, "/")), "tmp", "temp", "pytest") {
			c.rec.Delete(c.Site, folder, true)
		}
	}
	unknownProgram(c)
}
