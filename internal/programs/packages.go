package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/effects"
	"agent-guard/internal/flow"
	"agent-guard/internal/recipes"
)

// runPackage covers npx and its kin, which start a package's program.
func runPackage(c *call) { c.runPackage(c.args) }

func (c *call) runPackage(words []flow.Value) {
	a := plain("-p,--package= -c,--call= --from= --with= --python= --registry= -w,--workspace= --spec=").untilOperand().parse(words)
	c.fetchSources(slices.Concat(a.values("--package --from --with --registry --spec"), a.operands[:min(1, len(a.operands))]))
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
	c.start(command)
}

// fetchSources records the packages and registries that are named by URL.
func (c *call) fetchSources(words []flow.Value) {
	for _, word := range words {
		if start := strings.Index(word.Text, "http"); start >= 0 && strings.Contains(word.Text[start:], "://") && !strings.Contains(word.Text[start:], " ") {
			c.request(effects.Request{}, word.With(word.Text[start:]), nil)
		}
	}
}

func packageManager(c *call) {
	a := c.parse(plain("-C,--cwd,--dir,--prefix= -F,--filter= --workspace= --registry= --loglevel= -e,--eval= -p,--print").untilOperand())
	if c.name == "bun" && a.has("--eval --print") {
		javaScript(c, c.args)
		return
	}
	c.chdir(a.value("--prefix"))
	verb, rest := a.operand(0), from(a.operands, 1)
	switch {
	case among(verb, "exec dlx x"):
		c.runPackage(rest)
	case among(verb, "run run-script rum urn"):
		run := plain("-C,--cwd,--dir,--prefix= -F,--filter= -w,--workspace=").untilOperand().parse(rest)
		c.chdir(run.value("--prefix"))
		c.runScriptOrProgram(run.operands)
	case among(verb, "install i ci add") || verb == "" && c.name == "yarn":
		c.fetchSources(c.args)
		if indexOf(c.args, "--ignore-scripts -g --global") < 0 && len(plain("").parse(rest).operands) == 0 {
			c.runPackageScript("install", nil)
			c.runPackageScript("prepare", nil)
		}
		c.printUnknown()
	case c.name == "bun" && among(verb, "test build"), c.name == "npm" && !among(verb, "test t start stop restart"),
		among(verb, "publish unpublish remove rm update upgrade link list ls why info view config init create pack audit outdated login token"):
		c.printUnknown()
	default:
		c.runScriptOrProgram(a.operands)
	}
}

// runScriptOrProgram runs a script of package.json. Where there is none, all but npm run a file or a program.
func (c *call) runScriptOrProgram(words []flow.Value) {
	name, args := at(words, 0).Text, from(words, 1)
	if c.name == "npm" {
		a := plain("--prefix=").parse(args)
		c.chdir(a.value("--prefix"))
		if args = a.operands; name == "t" {
			name = "test"
		}
	}
	switch {
	case c.runPackageScript(name, args):
	case c.name == "npm" || name == "":
		c.opaque("the package has no such script")
	case c.name == "bun" && path.Ext(name) != "":
		javaScript(c, words)
	default:
		c.start(words)
	}
}

// runPackageScript judges a script with its pre and post scripts, and reports whether the package has it.
func (c *call) runPackageScript(name string, args []flow.Value) bool {
	file, text := c.nearestFile(true, "package.json")
	found := false
	scripts := recipes.PackageScripts(text)
	for _, stage := range []string{"pre" + name, name, "post" + name} {
		command, ok := scripts[stage]
		if !ok {
			continue
		}
		if stage == name {
			found, command.Text = true, command.Text+" "+quoted(args).Text
		}
		c.runRecipeLine(file, path.Dir(file), command)
	}
	return found
}

// toolchain covers the managers of environments and packages that have a verb for starting a program.
func toolchain(c *call) {
	const table = `-n,--name= -p,--prefix,--python= --with= --with-requirements= --project= -C,--directory= --package= --extra= --group=
		--env-file= --index= --index-url= -e,--environment= -m,--module --spec=`
	a := c.parse(plain(table).untilOperand())
	c.chdir(a.value("--directory"))
	verb, rest := a.operand(0), from(a.operands, 1)
	switch separator := indexOf(rest, "-- -c --command"); {
	case c.name == "rtk": // it filters the output of the command that follows, and has a few verbs of its own
		c.rtk(verb, a.operands)
	case c.name == "uv" && verb == "tool" && at(rest, 0).Text == "run", c.name == "pipx" && verb == "run":
		c.runPackage(rest[indexOf(rest[:min(1, len(rest))], "run")+1:])
	case among(c.name, "mise nix") && among(verb, "exec x develop shell") && separator >= 0:
		if rest[separator].Text != "--" && c.name == "mise" {
			c.interpret(at(rest, separator+1))
		} else {
			c.start(rest[separator+1:])
		}
	case c.name == "direnv" && verb == "exec":
		c.start(from(rest, 1))
	case among(verb, "run exec") && !among(c.name, "mise nix cargo composer"):
		run := plain(table).untilOperand().parse(rest)
		c.chdir(run.value("--directory"))
		if strings.HasSuffix(run.operand(0), ".py") {
			run.operands = slices.Concat([]flow.Value{flow.Literal("python")}, run.operands)
		}
		c.start(run.operands)
	default:
		if indexOf(a.operands, "install add download") >= 0 {
			c.fetchSources(c.args)
		}
		c.opaque("what " + c.name + " builds or runs is not known")
	}
}

func (c *call) rtk(verb string, words []flow.Value) {
	switch {
	case verb == "read":
		c.print(c.input(from(words, 1)))
	case among(verb, "proxy test err summary"):
		c.start(from(words, 1))
	default:
		c.start(words)
	}
}
