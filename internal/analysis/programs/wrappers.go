package programs

import (
	"slices"
	"strings"

	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/targets"
)

// runWrapped covers programs that start the command which follows their own options and operands.
func runWrapped(c *call) {
	a := c.parse(c.program.grammar.untilOperand())
	c.describe(a.operands[:min(1, len(a.operands))], &arguments{options: a.options})
	c.chdir(a.value("--chdir"))
	c.Site.OtherHome = c.Site.OtherHome || among(c.name, "sudo", "doas", "run0", "pkexec", "gosu", "microk8s", "k3s")
	command := from(a.operands, max(0, slices.Index(c.program.operands, commandRole)))
	if at(command, 0).Text == "--" || c.name == "dotenv" && at(command, 0).Text == "run" {
		command = command[1:]
	}
	if c.name == "arch" {
		command = slices.Concat(a.values("-e"), command)
	}
	switch {
	case a.has("--list"):
	case a.has("--edit"):
		c.editInPlace(command)
	case a.has("--shell") && len(command) == 0:
		c.start([]flow.Value{flow.Literal("sh")})
	case a.has("--shell") && len(command) == 1:
		c.interpret(command[0])
	default:
		c.startWithAssignments(command)
	}
}

// startWithAssignments starts a command that may begin with NAME=value words.
func (c *call) startWithAssignments(words []flow.Value) {
	p := c.child()
	for ; len(words) > 0; words = words[1:] {
		name, value, assigns := strings.Cut(words[0].Text, "=")
		if assigns && !strings.Contains(name, "/") {
			p.Env = append(p.Env, Assignment{name, words[0].With(value)})
			continue
		}
		if c.name != "env" || words[0].Text != flow.Hole || len(words) == 1 {
			break
		}
		p.Site.EnvFiles = slices.Concat(targets.EnvFilesBehind(words[0]), p.Site.EnvFiles) // as in env $(cat .env) command
	}
	p.Argv = words
	if len(words) > 0 {
		c.shell.Start(p)
	} else if c.name == "env" {
		c.printEnvironment()
	}
}

func env(c *call) {
	c.name = "env"
	g := gnu("-i,--ignore-environment", "-u,--unset=", "-C,--chdir=", "-S,--split-string=", "-P=", "-a,--argv0=", "--help",
		"--version").untilOperand()
	a := c.parse(g)
	c.chdir(a.value("--chdir"))
	words := a.operands
	if split := slices.IndexFunc(a.options, func(o option) bool { return o.name == "--split-string" }); split >= 0 {
		// What follows the string belongs to the command in it.
		var later []flow.Value
		for _, o := range a.options[split+1:] {
			later = append(later, flow.Literal(o.written))
		}
		words = append(later, words...)
	}
	if at(words, 0).Text == "-" {
		words = words[1:]
	}
	switch split := a.value("--split-string"); {
	case a.has("--help", "--version"), a.has("--ignore-environment") && len(words) == 0:
	case split.Text != "":
		c.start(slices.Concat(c.Argv[:1], splitQuoted(split), words))
	default:
		for _, name := range a.values("--unset") {
			if len(words) > 0 {
				words = slices.Concat([]flow.Value{flow.Literal(name.Text + "=")}, words)
			}
		}
		c.startWithAssignments(words)
	}
}

// commandInOption covers programs that give the value of an option to a shell.
func commandInOption(c *call) {
	a := c.parsed()
	if among(c.name, "ansible", "vagrant") {
		c.findings.Give("group", at(a.operands, 0))
		c.moveTo(c.name)
	}
	if c.name == "script" && a.has("-t") && strings.Trim(a.operand(0), "0123456789") == "" {
		a = c.program.grammar.parse(from(a.operands, 1)) // on macOS -t takes a time
	}
	rest := from(a.operands, 1)
	switch {
	case !among(a.value("--module-name").Text, "", "shell", "command", "raw"):
	case a.has("--command"):
		c.interpret(a.value("--command"))
	case among(at(rest, 0).Text, "-c", "--command"):
		c.interpret(at(rest, 1))
	case c.name == "flock" || c.name == "script":
		c.start(rest)
	case c.name == "runuser" && a.has("--user"):
		c.start(a.operands)
	case c.name == "sg":
		c.interpret(at(rest, 0))
	case c.name == "su":
		c.interpret(c.Stdin)
	}
}

// watch joins its words for a shell. People often mean them as quoted, so both are judged.
func watch(c *call) {
	a := c.parsed()
	if len(a.operands) > 1 {
		c.start(a.operands)
	}
	if !a.has("--exec") {
		c.interpret(flow.Concat(a.operands, " "))
	}
}

// runLater covers programs that give their input to a shell at another time.
func runLater(c *call) { c.interpret(c.input(c.parsed().values("-f"))) }

// commandsAsText covers programs whose operands are shell commands.
func commandsAsText(c *call) {
	a := c.parsed()
	commands := a.operands
	if c.name == "hyperfine" {
		commands = append(commands, a.values("--prepare")...)
	}
	for _, command := range commands {
		if manager, script, short := strings.Cut(command.Text, ":"); short && among(manager, "npm", "pnpm", "yarn", "bun") {
			c.runPackageScript(script, nil)
		} else {
			c.interpret(command)
		}
	}
}

// multiplexer judges what tmux or screen would start or type. Keys that are no whole line may be for any program.
func multiplexer(c *call) {
	a := c.parsed()
	if c.name == "screen" {
		if a.operand(0) == "stuff" {
			c.interpret(flow.Literal(Unescape(a.operand(1))))
		} else if !a.has("-X", "-r", "-l") {
			c.start(a.operands)
		}
		return
	}
	words := plain("-t=", "-s=", "-n=", "-c=", "-x=", "-y=", "-e=", "-F=").untilOperand().parse(from(a.operands, 1)).operands
	switch verb := a.operand(0); {
	case among(verb, "send", "send-keys"):
		if end := indexOf(words, "Enter", "C-m"); end > 0 && !strings.ContainsAny(flow.Concat(words[:end], "").Text, "'(") {
			c.interpret(flow.Concat(words[:end], " "))
		} else if end > 0 {
			c.start(splitQuoted(flow.Concat(words[:end], " ")))
		}
	case !among(verb, "new", "new-session", "new-window", "neww", "split-window", "splitw", "run", "run-shell", "respawn-pane"):
		c.printUnknown()
	case len(words) == 1:
		c.interpret(words[0])
	default:
		c.start(words)
	}
}
