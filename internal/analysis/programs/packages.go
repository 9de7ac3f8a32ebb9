package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
)

// runPackage covers npx and its kin, which start a package's program.
func runPackage(c *call) { c.runPackage(c.args) }

func (c *call) runPackage(words []flow.Value, workspaces ...string) {
	a := plain("-p,--package=", "-c,--call=", "--from=", "--with=", "--python=", "--registry=", "-w,--workspace=",
		"--spec=").untilOperand().parse(words)
	c.fetchSources(slices.Concat(a.values("--package", "--from", "--with", "--registry", "--spec"),
		a.operands[:min(1, len(a.operands))]))
	if a.has("--call") {
		c.interpret(a.value("--call"))
		return
	}
	command := slices.Clone(a.operands)
	if len(command) > 0 {
		name := command[0].Text
		if version := strings.LastIndexByte(name, '@'); version > 0 {
			name = name[:version]
		}
		if strings.HasPrefix(name, "@") {
			name = path.Base(name)
		}
		command[0] = command[0].With(strings.TrimSuffix(name, "-tools"))
		if at(command, 1).Text == "--" {
			command = slices.Delete(command, 1, 2)
		}
	}
	if workspaces = append(workspaces, flow.Texts(a.values("--workspace"))...); len(workspaces) > 0 && len(command) > 0 {
		c.startInWorkspaces(workspaces, command)
		return
	}
	c.start(command)
}

// fetchSources records the packages and registries that are named by URL.
func (c *call) fetchSources(words []flow.Value) {
	for _, word := range words {
		start := strings.Index(word.Text, "http")
		if start >= 0 && strings.Contains(word.Text[start:], "://") && !strings.Contains(word.Text[start:], " ") {
			c.request(effects.Request{}, word.With(word.Text[start:]), nil)
		}
	}
}

// askRegistry records that the names of packages go to a registry, or to the URLs that name them.
func (c *call) askRegistry() {
	c.fetchSources(c.args)
	names := slices.DeleteFunc(flow.Texts(c.args), func(word string) bool { return strings.Contains(word, "://") })
	c.rec.Hand(c.Site, c.name).Login = names
}

// toolchain covers the managers of environments and packages that have a verb for starting a program.
func toolchain(c *call) {
	a := c.parsed()
	c.chdir(a.value("--directory"))
	verb, rest := a.operand(0), from(a.operands, 1)
	switch separator := indexOf(rest, "--", "-c", "--command"); {
	case c.name == "rtk": // it filters the output of the command that follows, and has a few verbs of its own
		c.rtk(verb, a.operands)
	case c.name == "uv" && verb == "tool" && at(rest, 0).Text == "run", c.name == "pipx" && verb == "run":
		c.runPackage(rest[indexOf(rest[:min(1, len(rest))], "run")+1:])
	case among(c.name, "mise", "nix") && among(verb, "exec", "x", "develop", "shell") && separator >= 0:
		if rest[separator].Text != "--" && c.name == "mise" {
			c.interpret(at(rest, separator+1))
		} else {
			c.start(rest[separator+1:])
		}
	case c.name == "direnv" && verb == "exec":
		c.start(from(rest, 1))
	case among(verb, "run", "exec") && !among(c.name, "mise", "nix", "cargo", "composer"):
		run := c.program.grammar.parse(rest)
		c.chdir(run.value("--directory"))
		if strings.HasSuffix(run.operand(0), ".py") || run.operand(0) == "-" {
			run.operands = slices.Concat([]flow.Value{flow.Literal("python")}, run.operands)
		}
		c.start(run.operands)
	default:
		if indexOf(a.operands, "install", "add", "download") >= 0 {
			c.askRegistry()
		}
		c.opaque("what " + c.name + " builds or runs is not known")
	}
}

func (c *call) rtk(verb string, words []flow.Value) {
	switch {
	case verb == "read":
		c.print(c.input(from(words, 1)))
	case among(verb, "proxy", "test", "err", "summary"):
		c.start(from(words, 1))
	default:
		c.start(words)
	}
}
