package targets

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/words"
	"agent-guard/rules"
)

// A Command is a run of a tool, with what its handler has found out.
type Command struct {
	Recorder *effects.Recorder
	Site     effects.Site
	// Tool names its row.
	Tool    string
	Run     *event.Effect
	Options []Option
	// Assigned returns what the call itself has put into a variable of the command's environment.
	Assigned func(name string) (value flow.Value, set bool)
	Findings
}

// An Option is one of a command's, by its full and by its written name.
type Option struct {
	Name, Written string
	Value         flow.Value
}

// Findings are what only code can tell of a command.
type Findings struct {
	// Given holds names by their kind, for the source "given".
	Given map[string][]flow.Value
	// Access counts for more than the row's verbs.
	Access Access
	// Databases are those that the command's statements name.
	Databases Databases
}

// Give adds to Given.
func (f *Findings) Give(kind string, values ...flow.Value) {
	if f.Given == nil {
		f.Given = map[string][]flow.Value{}
	}
	f.Given[kind] = append(f.Given[kind], values...)
}

// An Access is what a command does to its target.
type Access uint8

// The accesses, from the mildest. The zero value leaves it to the table.
const (
	Reads Access = iota + 1
	Changes
	Deletes
)

// Databases says which a command works on, beside the one that it connects to.
type Databases struct {
	Names []string
	// Only means that it leaves that one alone, Wider that it may reach any on the server, and Creates that it makes Names.
	Only, Wider, Creates bool
	// DeletesInOwn means that it deletes in the one that it connects to, which must then be known.
	DeletesInOwn bool
}

// Loaded returns the files of variables with which a command starts others.
func (c Command) Loaded() (files []effects.EnvFile) {
	t := toolNamed(c.Tool)
	r, overrides := newResolver(c, t), c.has(t.Overrides)
	if t.Loads == "named" && r.from(t.Dotenv[0], true) == nil {
		return c.Site.EnvFiles
	}
	r.resolve()
	for _, file := range r.envFiles() {
		files = append(files, effects.EnvFile{Path: file, Overrides: overrides, Partly: t.Loads == "partly"})
	}
	if overrides { // each also overrides those before it
		slices.Reverse(files)
		return slices.Concat(files, c.Site.EnvFiles)
	}
	return slices.Concat(c.Site.EnvFiles, files)
}

// Land gives the command its target, and lends that to what it has started.
func (c Command) Land(started []*event.Effect) {
	t := toolNamed(c.Tool)
	if t.Places == nil {
		return
	}
	access, lends := c.access(t), c.has(t.Lends)
	decided := func(e *event.Effect) bool {
		return e.Target != nil && (len(e.Target.Names) > 0 || e.Facts.Has(event.Changes))
	}
	if t.Fallback && (access == Reads || slices.ContainsFunc(started, decided)) {
		return
	}
	r := newResolver(c, t)
	target := r.resolve()
	c.Run.Target = target
	mark(c.Run, access)
	if target.Live = (access != Reads || lends) && c.has(t.Live); lends {
		lend(c.Run, started)
	}
	changes := func(e *event.Effect) bool { return e.Facts.Has(event.Changes) }
	if r.fault != "" && (access != Reads || lends && slices.ContainsFunc(started, changes)) {
		c.Site.By = c.Run
		c.Recorder.Undetermined(c.Site, "where "+c.Run.Program+" lands, since "+r.fault)
	}
}

func (c Command) has(patterns []string) bool { return rules.HasWords(c.Run, patterns) }

func (c Command) access(t *tool) Access {
	switch {
	case c.Access != 0:
		return c.Access
	case c.Run.Facts.Has(event.DryRun), onlyPretends(c.Run), !c.has(t.Changes), c.has(t.Reads) && !c.has(t.Certain):
		return Reads
	case saysDelete(c.Run) || c.Run.Facts.Has(event.DestroysData):
		return Deletes
	}
	return Changes
}

// onlyPretends takes "-h" for help only at the end, since it also names a host.
func onlyPretends(run *event.Effect) bool {
	return rules.HasWords(run, known.Reads) || len(run.Args) > 0 && run.Args[len(run.Args)-1] == "-h"
}

// saysDelete looks at a command's subcommands, and at its options that are a verb.
func saysDelete(run *event.Effect) bool {
	const deepest = 5
	said := slices.DeleteFunc(slices.Clone(run.Options), func(option string) bool {
		return !slices.Contains([]string{"--delete", "--prune", "-destroy", "--destroy"}, option)
	})
	for _, operand := range run.Operands[:min(len(run.Operands), deepest)] {
		if !strings.ContainsAny(operand.Text, "./= ") {
			said = append(said, operand.Text)
		}
	}
	return words.Of(run.Program + " " + strings.Join(said, " ")).Has(known.Deleting...)
}

func mark(e *event.Effect, access Access) {
	if access >= Changes {
		e.Facts.Add(event.Changes)
	}
	if access == Deletes {
		e.Facts.Add(event.Deletes)
	}
}

// lend passes a target on to the commands that run there, or that run with its credentials.
func lend(lender *event.Effect, started []*event.Effect) {
	unknown := map[*event.Effect]bool{}
	for _, e := range started {
		unknown[e.By] = unknown[e.By] || e.Kind == event.Opaque
	}
	for _, e := range started {
		if e.Kind == event.Run && e.Target != nil { // the interpreter that has started it does no more than it does
			unknown[e.By] = false
		}
	}
	for _, e := range started {
		switch isRemote := e.Facts.Has(event.Remote); {
		case e.Target != nil:
			if e.Kind == event.Run || isRemote && (e.Host == "" || e.Facts.Has(event.Loopback)) {
				borrow(e, lender.Target, 0)
			}
		case !isRemote, e.Facts.Has(event.Temporary), strings.HasPrefix(e.Path, "/dev/"):
		case e.Kind == event.Run:
			borrow(e, lender.Target, accessElsewhere(e, unknown[e]))
		case e.Kind == event.Write:
			borrow(e, lender.Target, Changes)
		case e.Kind == event.Delete:
			borrow(e, lender.Target, Deletes)
		}
	}
}

// accessElsewhere is what a program without a row does to another machine. One that is not known may do anything.
func accessElsewhere(run *event.Effect, unknown bool) Access {
	switch {
	case onlyPretends(run), !isListed(run, known.Remote.Changes) && (!unknown || isListed(run, known.Remote.Reads)):
		return Reads
	case saysDelete(run):
		return Deletes
	}
	return Changes
}

// borrow puts the lender's names before an effect's own. Each says less there: a throw-away container can reach
// any server, and a test database is not on loopback if the shell that names it is elsewhere.
func borrow(e *event.Effect, lender *event.Target, access Access) {
	own := event.Target{Local: e.Kind != event.Run} // a program without a row may connect anywhere
	if e.Target != nil {
		own = *e.Target
	}
	mark(e, access)
	names, within := slices.Clone(lender.Names), ""
	for i := range names {
		names[i].Unsure = names[i].Unsure || !own.Local || own.Hosts() != nil
		names[i].Created, within = false, names[i].Key
	}
	for _, name := range own.Names {
		if name.Text == "development" && name.Origin == "" { // a framework's default need not hold there
			continue
		}
		name.Key, name.Scratch = within+"\n"+name.Key, name.Scratch && lender.Local
		names = append(names, name)
	}
	e.Target = &event.Target{Names: names, Live: own.Live || lender.Live, Local: own.Local && lender.Local}
}
