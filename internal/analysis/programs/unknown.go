package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/targets"
)

func inert(c *call) { c.printUnknown() }

// unknownProgram assumes that a program may print its input but not its arguments.
func unknownProgram(c *call) {
	if c.name == "minikube" && at(c.args, 0).Text == "kubectl" {
		c.start(slices.DeleteFunc(slices.Clone(c.args), func(word flow.Value) bool { return word.Text == "--" }))
		return
	}
	// "tool run [options] -- command" is how secret managers and environment tools start a program.
	if dashes := indexOf(c.args, "--"); dashes > 0 && indexOf(c.args[:dashes], "run", "exec", "shell") >= 0 {
		if !targets.Loads(c.name) {
			c.addUnknownVariables()
		}
		c.start(c.args[dashes+1:])
		return
	}
	if operands := plain().parse(c.args).operands; c.name == "sops" && at(operands, 0).Text == "exec-env" {
		c.addUnknownVariables()
		c.interpret(at(operands, len(operands)-1))
		return
	}
	if c.runFromPath() {
		return
	}
	if takesSecretOnStdin(c.args) {
		c.Stdin = flow.Value{}
	}
	c.noteOutputFile()
	c.opaque("what " + c.name + " does is not known")
	if !targets.Knows(c.name) {
		c.command(targets.AnyProgram, c.Site).Land(nil)
	}
}

// addUnknownVariables says that what the program starts may get any.
func (c *call) addUnknownVariables() {
	c.Site.EnvFiles = slices.Concat([]effects.EnvFile{{Path: flow.Hole, Overrides: true}}, c.Site.EnvFiles)
}

// noteOutputFile takes the usual option at its word when it names a document.
func (c *call) noteOutputFile() {
	for i, word := range c.args {
		option, name, joined := strings.Cut(word.Text, "=")
		if !joined {
			name = at(c.args, i+1).Text
		}
		if among(option, "-o", "--out", "--output", "--outfile", "--output-file") &&
			among(path.Ext(name), ".md", ".mdc", ".json", ".toml") {
			c.rec.Create(c.Site, flow.Literal(name)).Write(flow.Unknown())
		}
	}
}

func takesSecretOnStdin(args []flow.Value) bool {
	for _, word := range args {
		if strings.HasSuffix(word.Text, "-stdin") ||
			among(word.Text, "login", "auth", "secret", "secrets", "insert", "--with-token", "--import") {
			return true
		}
	}
	return false
}
