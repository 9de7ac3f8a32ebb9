package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/recipes"
)

// nearestFile returns the path and text of the first of names in this folder or, with climb, in one above it.
func (c *call) nearestFile(climb bool, names ...string) (file, text string) {
	if c.Site.Machine != nil {
		return "", ""
	}
	for folder := c.rec.Resolve(c.Site, "."); ; folder = path.Dir(folder) {
		for _, name := range names {
			if !path.IsAbs(name) {
				name = path.Join(folder, name)
			}
			if word := flow.Literal(name); c.isFile(word) {
				return name, c.rec.Versions(c.Site, word)[0].Text
			}
		}
		if !climb || len(folder) <= 1 {
			return "", ""
		}
	}
}

func (c *call) runRecipeLine(file, dir string, command recipes.Command) {
	if command.File != "" {
		file = c.Site.Abs(command.File)
	}
	script := Script{
		Process: c.child(flow.Literal("sh")), Text: flow.Literal(command.Text), File: file, Line: command.Line,
		Lenient: command.Conditional,
	}
	script.Site.Dir = dir
	c.shell.Interpret(script)
}

// recipeRequest sorts a command's operands into targets and NAME=value overrides.
func (c *call) recipeRequest(operands []flow.Value) recipes.Request {
	request := recipes.Request{
		Dir: c.rec.Resolve(c.Site, "."), Overrides: map[string]string{}, Step: c.rec.Step,
		Environment: &recipes.Environment{Set: map[string]string{}},
		Exists:      func(name string) bool { return c.isFile(flow.Literal(name)) },
		Include: func(name string) string {
			_, text := c.nearestFile(false, name)
			return text
		},
	}
	for _, word := range operands {
		if name, value, ok := strings.Cut(word.Text, "="); ok {
			request.Overrides[name] = value
		} else {
			request.Targets = append(request.Targets, word.Text)
		}
	}
	return request
}

// asEnvFile writes variables as a file of them would. What a command or a recipe's own syntax computes is a hole.
func asEnvFile(file string, variables map[string]string, overrides bool) effects.EnvFile {
	var text strings.Builder
	for name, value := range variables {
		if strings.Contains(value, "$(") || strings.Contains(value, "\n") {
			value = flow.Hole
		}
		text.WriteString(name + "=" + value + "\n")
	}
	return effects.EnvFile{Path: file, Text: text.String() + "\n", Overrides: overrides}
}

func (c *call) runRecipes(file, dir string, commands []recipes.Command, environment *recipes.Environment) {
	c.Site.EnvFiles = slices.Concat([]effects.EnvFile{asEnvFile(file, environment.Set, true)}, c.Site.EnvFiles)
	c.Site.EnvFiles = append(c.Site.EnvFiles, asEnvFile(file, environment.Defaults, false))
	if environment.Dotenv != "" {
		c.Site.EnvFiles = append(c.Site.EnvFiles, effects.EnvFile{Path: c.Site.Abs(environment.Dotenv)})
	}
	if len(commands) == 0 {
		c.opaque("no recipe could be read")
	}
	for _, command := range commands {
		c.runRecipeLine(file, dir, command)
	}
}

func makeTargets(c *call) {
	a := c.parse(gnu("-C,--directory=", "-f,--makefile,--file=",
		"-n,-q,-v,--just-print,--recon,--question,--version,--dry-run", "-j,--jobs=?", "-E,--eval=", "-I=", "-o=", "-W="))
	if a.has("--dry-run") {
		c.printUnknown()
		return
	}
	for _, dir := range a.values("--directory") {
		c.chdir(dir)
	}
	names := []string{"GNUmakefile", "makefile", "Makefile"}
	if a.has("--file") {
		names = flow.Texts(a.values("--file"))
	}
	file, text := c.nearestFile(false, names...)
	if isStdin(names[0]) {
		c.Stdin.From.Mark(event.Executed)
		text = c.rec.Code(c.Stdin).Text
	}
	var operands []flow.Value
	for _, word := range a.operands {
		if strings.Trim(word.Text, "0123456789") != "" { // not the number after -j
			operands = append(operands, word)
		}
	}
	for _, statement := range a.values("--eval") {
		text += "\n" + statement.Text
	}
	request := c.recipeRequest(operands)
	c.runRecipes(file, c.Site.Dir, recipes.Make(text, request), request.Environment)
}

func justRecipes(c *call) {
	a := c.parse(plain("-f,--justfile=", "-d,--working-directory=",
		"-n,-l,-s,--list,--show,--summary,--dump,--evaluate,--fmt,--version,--help,--dry-run").untilOperand())
	if a.has("--dry-run") {
		c.printUnknown()
		return
	}
	names := []string{"justfile", "Justfile", ".justfile"}
	if a.has("--justfile") {
		names = flow.Texts(a.values("--justfile"))
	}
	file, text := c.nearestFile(true, names...)
	c.chdir(orElse(a.value("--working-directory"), path.Dir(file)))
	request := c.recipeRequest(a.operands)
	c.runRecipes(file, c.Site.Dir, recipes.Just(text, request), request.Environment)
}
