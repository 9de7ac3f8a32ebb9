package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/inline"
	"agent-guard/internal/text/contains"
)

// unanalysed records that code runs which the analysis cannot follow. With no sources it stands in the call itself.
func (c *call) unanalysed(why string, sources ...string) *event.Effect {
	sources = slices.DeleteFunc(sources, func(file string) bool { return file == "" })
	if len(sources) == 0 && c.Site.File != "" {
		sources = []string{c.Site.File}
	}
	return c.rec.Add(c.Site, event.Effect{
		Kind:    event.Opaque,
		Note:    why,
		Facts:   event.FactsOf(event.Unanalysed),
		Unknown: event.Unknown{Sources: sources, Tests: c.runsTests()},
	})
}

func (c *call) runsTests() bool {
	return among(c.name, "pytest", "py.test", "unittest", "tox", "nox", "jest", "vitest", "mocha", "ava", "rspec", "phpunit", "pest", "ctest") ||
		indexOf(c.args[:min(2, len(c.args))], "test", "nextest", "--test") >= 0
}

// A runner runs the project's code. programs.toml explains the fields.
type runner struct{ code, verbs []string }

// compiledCode is what a program in the project may have been built from, and what ctest would run.
func compiledCode() []string { return runnerNamed("ctest").code }

// projectCode returns the files whose code an unknown program would run, if it is one that runs any.
func (c *call) projectCode() []string {
	var sources []string
	switch word := c.Argv[0]; {
	case !word.Known():
		return nil
	case strings.Contains(word.Text, "/") && !isInstalled(c.rec.Resolve(c.Site, word.Text)):
		sources = append(compiledCode(), c.rec.Resolve(c.Site, word.Text))
	case c.name == "cargo" && indexOf(c.args, "build", "b", "check", "clippy", "install", "doc") >= 0 &&
		c.isFile(flow.Literal("build.rs")):
		sources = []string{c.rec.Resolve(c.Site, "build.rs")}
	case c.run.By != nil && languageOf(c.run.By.Program) == inline.Python: // python -m
		module := c.rec.Resolve(c.Site, strings.ReplaceAll(word.Text, ".", "/"))
		sources = []string{module + ".py", module + "/__main__.py"}
	}
	if r := runnerNamed(c.name); r.verbs == nil || indexOf(c.args, r.verbs...) >= 0 {
		sources = append(sources, r.code...)
	}
	return sources
}

// localImports returns the files beside a program that it loads, whose code is not followed.
func (c *call) localImports(s source) []string {
	folder := c.Site.Dir
	if s.file != "" {
		folder = path.Dir(s.file)
	}
	var files []string
	for line := range strings.FieldsFuncSeq(s.text.Text, func(r rune) bool { return r == '\n' || r == ';' }) {
		for _, name := range importedFiles(s.language, strings.TrimSpace(line)) {
			if file := flow.Literal(folder + "/" + name); c.rec.Step(1) && c.isFile(file) {
				files = append(files, c.rec.Resolve(c.Site, file.Text))
			}
		}
	}
	return files
}

func importedFiles(language inline.Language, line string) []string {
	var names []string
	switch keyword, rest, _ := strings.Cut(line, " "); {
	case language == inline.Python && (keyword == "import" || keyword == "from"):
		rest, _, _ = strings.Cut(rest, " import ")
		for module := range strings.SplitSeq(rest, ",") {
			module, _, _ = strings.Cut(strings.TrimLeft(module, " ."), " ")
			module = strings.ReplaceAll(module, ".", "/")
			names = append(names, module+".py", module+"/__init__.py")
		}
	case language != inline.Python && contains.Any(line, "require", "import", "from "):
		for _, quote := range []string{`".`, `'.`} {
			if _, rest, ok := strings.Cut(line, quote); ok {
				name, _, _ := strings.Cut("."+rest, quote[:1])
				names = append(names, name, name+".js", name+".ts", name+".rb")
			}
		}
	}
	return names
}
