package programs

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/recipes"
	"agent-guard/internal/text/wildcard"
)

var packageManagerOptions = []string{
	"-C,--cwd,--dir,--prefix=", "-F,--filter,--workspace=", "-r,-ws,--recursive,--workspaces", "--registry=",
	"--loglevel=", "--env-file=",
}

// A scriptCall is a run of npm, pnpm, yarn or bun.
type scriptCall struct {
	*call
	// workspaces are the packages that the command picks. Nil is the nearest one.
	workspaces []string
}

func packageManager(c *call) {
	s := &scriptCall{call: c}
	a := s.options(c.args, true)
	if c.name == "bun" && a.has("--eval", "--print") {
		javaScript(c, c.args)
		return
	}
	words := a.operands
	if c.name == "yarn" && a.operand(0) == "workspace" {
		s.workspaces, words = []string{a.operand(1)}, from(words, 2)
	} else if foreach := indexOf(words, "run"); c.name == "yarn" && a.operand(0) == "workspaces" && foreach > 0 {
		s.workspaces, words = []string{"*"}, words[foreach:]
	}
	verb, rest := at(words, 0).Text, from(words, 1)
	switch {
	case among(verb, "exec", "dlx"), verb == "x" && among(c.name, "npm", "bun"):
		c.runPackage(rest, s.workspaces...)
	case among(verb, "run", "run-script", "rum", "urn"):
		s.runScriptOrProgram(s.options(rest, true).operands)
	case among(verb, "install", "i", "ci", "add", "view", "info", "search") || verb == "" && c.name == "yarn":
		c.askRegistry()
		if indexOf(c.args, "--ignore-scripts", "-g", "--global", "view", "info", "search") < 0 && len(plain().parse(rest).operands) == 0 {
			c.runPackageScript("install", nil)
			c.runPackageScript("prepare", nil)
		}
		c.printUnknown()
	case c.name == "bun" && verb == "test":
		c.opaque("what the tests do is not known")
	case c.name == "bun" && verb == "build", c.name == "npm" && !among(verb, "test", "t", "start", "stop", "restart"),
		among(verb, "publish", "unpublish", "remove", "rm", "update", "upgrade", "link", "list", "ls", "why", "config",
			"init", "create", "pack", "audit", "outdated", "login", "token"):
		c.printUnknown()
	default:
		s.runScriptOrProgram(words)
	}
}

// options reads those that say in which folder and packages a script runs.
func (s *scriptCall) options(words []flow.Value, leading bool) *arguments {
	g := plain(packageManagerOptions...).and("-e,--eval=", "-p,--print")
	if s.name == "npm" {
		g = plain(packageManagerOptions...).and("-w,--workspace=")
	}
	g.leading = leading
	a := g.parse(words)
	s.chdir(a.value("--prefix"))
	if s.workspaces = append(s.workspaces, flow.Texts(a.values("--workspace"))...); a.has("--workspaces") && s.workspaces == nil {
		s.workspaces = []string{"*"}
	}
	return a
}

// runScriptOrProgram runs a script of package.json. Where there is none, all but npm run a file or a program.
func (s *scriptCall) runScriptOrProgram(words []flow.Value) {
	name, args := at(words, 0).Text, from(words, 1)
	if s.name == "npm" {
		args = s.options(args, false).operands
		if name == "t" {
			name = "test"
		}
	}
	switch {
	case s.workspaces != nil:
		if !s.runInWorkspaces(s.workspaces, name, args) && s.name != "npm" && len(words) > 0 {
			s.startInWorkspaces(s.workspaces, words)
		}
	case s.runPackageScript(name, args):
	case s.name == "npm" || name == "":
		s.opaque("the package has no such script")
	case s.name == "bun" && path.Ext(name) != "":
		javaScript(s.call, words)
	default:
		s.start(words)
	}
}

// runPackageScript judges the nearest package's script, and reports whether it has one.
func (c *call) runPackageScript(name string, args []flow.Value) bool {
	file, text := c.nearestFile(true, "package.json")
	return c.runScriptOf(file, recipes.ReadPackage(text), name, args)
}

// runScriptOf judges the scripts that fit a name or pattern, each with its pre and post scripts.
func (c *call) runScriptOf(file string, manifest recipes.Package, pattern string, args []flow.Value) bool {
	found := false
	for _, name := range slices.Sorted(maps.Keys(manifest.Scripts)) {
		own := name == pattern || wildcard.Match(pattern, name)
		if !own && name != "pre"+pattern && name != "post"+pattern {
			continue
		}
		command := manifest.Scripts[name]
		if own {
			found, command.Text = true, command.Text+" "+quoted(args).Text
		}
		c.runRecipeLine(file, path.Dir(file), command)
	}
	return found
}

// runInWorkspaces judges a script in each package that one of the filters may pick, and reports whether any has it.
func (c *call) runInWorkspaces(filters []string, script string, args []flow.Value) (found bool) {
	c.printUnknown()
	for file, manifest := range c.workspacePackages(filters) {
		found = c.runScriptOf(file, manifest, script, args) || found
	}
	return found
}

// startInWorkspaces starts a program in each such package. If none is found, it is not known whose settings it gets.
func (c *call) startInWorkspaces(filters []string, command []flow.Value) {
	started := false
	for file := range c.workspacePackages(filters) {
		p := c.child(command...)
		p.Site.Dir, started = path.Dir(file), true
		c.shell.Start(p)
	}
	if !started {
		c.addUnknownVariables()
		c.start(command)
	}
}

// workspacePackages yields the package.json of each package of a monorepo that one of the filters may pick.
func (c *call) workspacePackages(filters []string) iter.Seq2[string, recipes.Package] {
	return func(yield func(string, recipes.Package) bool) {
		root, text := c.nearestFile(true, "package.json")
		_, list := c.nearestFile(true, "pnpm-workspace.yaml")
		for _, folder := range slices.Concat(recipes.ReadPackage(text).Workspaces, recipes.PnpmWorkspaces(list)) {
			pattern := path.Join(wildcard.Escape(path.Dir(root)), folder, "package.json")
			for _, file := range c.rec.Glob(c.Site, flow.Value{Text: pattern, Pattern: pattern}) {
				_, text := c.nearestFile(false, file.Text)
				manifest := recipes.ReadPackage(text)
				picks := func(filter string) bool {
					filter = strings.Trim(filter, "./^{}")
					return wildcard.Match("*"+filter, manifest.Name) || wildcard.Match("*/"+filter, path.Dir(file.Text)) ||
						strings.ContainsAny(filter, "![")
				}
				if text != "" && slices.ContainsFunc(filters, picks) && !yield(file.Text, manifest) {
					return
				}
			}
		}
	}
}

// scriptRunner covers the tools that run several scripts, or one in several packages.
func scriptRunner(c *call) {
	a := c.parse(plain("-F,--scope,--filter=", "-t,--target,--targets="))
	filters := flow.Texts(a.values("--filter"))
	if len(filters) == 0 {
		filters = []string{"*"}
	}
	for _, script := range append(a.operands, a.values("--targets")...) {
		if among(c.name, "turbo", "nx", "lerna") {
			c.runInWorkspaces(filters, script.Text, nil)
		} else {
			c.runPackageScript(script.Text, nil)
		}
	}
	c.printUnknown()
}
