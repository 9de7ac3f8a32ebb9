package programs

import (
	"maps"
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/packages"
)

// An installer is a program that gets code and runs it. programs.toml explains the fields.
type installer struct {
	installs, starts []string
	grammar          grammar
	bare             bool
}

// anyVerb stands for a program that needs none.
const anyVerb = "*"

// verbDepth is how many operands may come before a verb, as in "yarn workspace web add".
const verbDepth = 3

// noteInstalls records where a package manager gets code, other than from its registry.
func (c *call) noteInstalls() {
	row := installerNamed(strings.TrimRight(c.name, "0123456789.")) // as in pip3.12
	if row.installs == nil && row.starts == nil {
		return
	}
	a := row.grammar.parse(c.args)
	leading := a.operands[:min(verbDepth, len(a.operands))]
	installs, starts := indexOf(leading, row.installs...), indexOf(leading, row.starts...)
	switch {
	case starts >= 0 && (installs < 0 || starts < installs):
		c.noteStarted(row, c.args[indexOf(c.args, leading[starts].Text)+1:])
	case among(anyVerb, row.starts...):
		c.noteStarted(row, c.args)
	case installs >= 0 && leading[0].Text != "run": // or the verb is a script's name
		c.noteSources(a.options, from(a.operands, installs+1), row.bare)
	}
}

// noteStarted leaves out what follows the package's name, which is for its program.
func (c *call) noteStarted(row installer, words []flow.Value) {
	a := row.grammar.untilOperand().parse(words)
	c.noteSources(a.options, a.operands[:min(1, len(a.operands))], row.bare)
}

func (c *call) noteSources(options []option, operands []flow.Value, bare bool) {
	var revision string
	folder := flow.Literal(".")
	specs := slices.Clone(operands)
	for _, o := range options {
		switch {
		case o.name == "--rev" && packages.IsCommit(o.value.Text):
			revision = o.value.Text
		case o.name == "--prefix":
			folder = o.value
		case o.name == "--github":
			specs = append(specs, o.value.With("github:"+o.value.Text))
		case o.name != "--ignored" && o.value.Text != "":
			specs = append(specs, o.value)
		}
	}
	for _, spec := range specs {
		source, isRemote := packages.SourceOf(flow.Display(spec.Text), bare)
		if isRemote && source.Revision == "" {
			source.Revision = revision
		}
		if isRemote {
			c.run.Installs = append(c.run.Installs, source)
		} else if name := strings.TrimPrefix(spec.Text, "file:"); strings.ContainsAny(name, "./") || c.isFolder(spec) {
			c.noteLocalSource(name)
		}
	}
	c.noteLocalSource(folder.Text) // the scripts of the package in hand run too
}

func (c *call) noteLocalSource(name string) {
	if c.Site.Machine == nil {
		name, _, _ = strings.Cut(name, "[") // Python's extras
		c.run.Installs = append(c.run.Installs, event.Source{Path: c.rec.Resolve(c.Site, name)})
	}
}

// noteLoweredDefence compares a command's settings with those that the package manager has.
func (c *call) noteLoweredDefence() {
	files := packages.SettingsFiles(c.name)
	if files == nil {
		return
	}
	set := packages.InCommand(c.run.Args)
	if len(set) == 0 {
		return
	}
	held := packages.Defences{}
	for _, name := range slices.Backward(files) {
		_, text := c.nearestFile(false, path.Join(c.rec.Places.Home, name))
		maps.Copy(held, packages.InFile(text))
	}
	for _, name := range slices.Backward(files) { // the project's count for more
		_, text := c.nearestFile(true, name)
		maps.Copy(held, packages.InFile(text))
	}
	effects.MarkLowered(c.run, set.Lowered(held, c.rec.World.Now()))
}
