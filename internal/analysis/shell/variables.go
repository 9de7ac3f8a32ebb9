package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/programs"
	"agent-guard/internal/analysis/targets"
)

// State that is not a variable is kept as one, under a name that no variable can have, so that it is forked
// and merged in the same way.
const (
	workingFolder  = " folder"
	folderStack    = " folders"
	positional     = "@"
	traps          = " traps"
	exitsOnError   = " errexit"
	exportsAll     = " allexport"
	traces         = " xtrace"
	functionPrefix = " function "
	aliasPrefix    = " alias "
)

// A variable is never changed once it is set.
type variable struct {
	// options holds each value that it may have. A value is a list, as an array's is. Nil stands for the environment's.
	options [][]flow.Value
	// overflowed means that it may have values that options lacks.
	overflowed bool
	functions  []function
	exported   bool
	// file is the one that was sourced to set it. secret means that its value is hidden, and goes nowhere by being exported.
	file       string
	secret     bool
	generation int
	machine    *effects.Machine
}

// A change records what a name held before it was set.
type change struct {
	name string
	old  *variable
}

func (s *Shell) put(name string, v *variable) {
	s.trail = append(s.trail, change{name, s.variables[name]})
	s.variables[name] = v
}

func (s *Shell) undo(mark int) {
	for i := len(s.trail) - 1; i >= mark; i-- {
		s.variables[s.trail[i].name] = s.trail[i].old
	}
	s.trail = s.trail[:mark]
}

// visible returns a variable that the call has set, if this shell can see it.
func (s *Shell) visible(name string) *variable {
	v := s.variables[name]
	if v == nil || v.machine != s.site.Machine || v.generation != s.generation && !v.exported {
		return nil
	}
	return v
}

func (s *Shell) newVariable(values []flow.Value, exported bool) *variable {
	return &variable{
		options: [][]flow.Value{append([]flow.Value{}, values...)}, exported: exported, generation: s.generation, machine: s.site.Machine,
	}
}

func (s *Shell) setValue(name string, v flow.Value) { s.setList(name, []flow.Value{v}) }

func (s *Shell) setList(name string, values []flow.Value) {
	if name == "" || !syntax.ValidName(name) {
		s.put(name, s.newVariable(values, false))
		return
	}
	old, v := s.visible(name), s.newVariable(values, false)
	if s.loading && len(values) == 1 && values[0].Text != "" {
		v.file, v.secret = s.site.File, effects.IsSecretVariable(name, values[0].Text)
	}
	if v.secret {
		v.options[0][0] = s.rec.LoadSecret(s.site, name, values[0].Text)
	}
	s.put(name, v)
	if old != nil && old.exported || s.visible(exportsAll) != nil || s.rec.World.Getenv(name) != "" {
		s.export(name)
	}
}

func (s *Shell) export(name string) {
	if v := s.visible(name); v != nil && !v.exported {
		exported := *v
		exported.exported = true
		s.put(name, &exported)
		if v.secret {
			return
		}
		for _, values := range v.options {
			s.exported, s.unseen = flow.Join(s.exported, flow.Origins(values)), append(s.unseen, values...)
		}
	}
}

// assignFor sets variables for one command, and returns what restore needs.
func (s *Shell) assignFor(assignments []programs.Assignment) []change {
	var before []change
	for _, a := range assignments {
		before = append(before, change{a.Name, s.variables[a.Name]})
		s.put(a.Name, s.newVariable([]flow.Value{a.Value}, true))
		s.unseen = append(s.unseen, a.Value)
	}
	return before
}

func (s *Shell) restore(before []change) {
	for _, c := range slices.Backward(before) {
		s.put(c.name, c.old)
	}
}

// lookup returns the items of a variable that the call has set, or nil.
func (s *Shell) lookup(name string) []flow.Value {
	v := s.visible(name)
	if v == nil || len(v.options) == 0 {
		return nil
	}
	if v.overflowed {
		s.rec.Exceeded(MaxOptions, "possible values of one variable or working folders")
		return []flow.Value{flow.Unknown()}
	}
	values := v.options[s.choose(v)]
	if v.file != "" && len(values) == 1 && values[0].Known() {
		s.rec.NoteUse(values[0].Text, effects.Sourced{Name: name, File: v.file})
	}
	return values
}

// items returns a variable's items, from the shell itself or the environment if the call has not set it.
func (s *Shell) items(name string) []flow.Value {
	if values := s.lookup(name); values != nil {
		return values
	}
	one := func(text string) []flow.Value { return []flow.Value{flow.Literal(text)} }
	switch name {
	case "*":
		return s.items(positional)
	case "PWD":
		return s.items(workingFolder)
	case "IFS":
		return one(" \t\n")
	case "BASH_SOURCE":
		return one(s.site.File)
	case "SHELL", "BASH":
		return one("/bin/bash")
	case "$", "!", "?", "#", "-", "RANDOM", "PPID", "BASHPID", "LINENO", "SECONDS", "UID", "EUID", "_":
		return one(flow.Hole)
	}
	if !syntax.ValidName(name) {
		return nil
	}
	return []flow.Value{s.rec.Variable(s.site, name)}
}

func (s *Shell) value(name string) flow.Value { return first(s.items(name)) }

func first(values []flow.Value) flow.Value {
	if len(values) == 0 {
		return flow.Value{}
	}
	return values[0]
}

// Assigned implements programs.Shell.
func (s *Shell) Assigned(name string) flow.Value { return first(s.lookup(name)) }

// Changed implements programs.Shell.
func (s *Shell) Changed(name string) bool { return s.lookup(name) != nil }

// Getenv implements programs.Shell.
func (s *Shell) Getenv(name string) flow.Value {
	if values := s.lookup(name); values != nil || s.site.Machine != nil || s.rec.World.Getenv(name) == "" {
		return first(values)
	}
	return s.rec.Variable(s.site, name)
}

// Exports implements programs.Shell.
func (s *Shell) Exports(name string) bool {
	v := s.visible(name)
	return v != nil && v.exported
}

// Exported implements programs.Shell.
func (s *Shell) Exported() *flow.Node { return s.exported }

// NewlyExported implements programs.Shell.
func (s *Shell) NewlyExported() []flow.Value {
	values := s.unseen
	s.unseen = nil
	return values
}

// assign carries out NAME=value, NAME+=value, NAME=(list) and NAME[i]=value.
func (s *Shell) assign(a *syntax.Assign) {
	name := a.Name.Value
	s.substitutionsIn(a.Index)
	var values []flow.Value
	if a.Array != nil {
		for _, element := range a.Array.Elems {
			if element.Value != nil {
				values = append(values, s.globbed(s.fields(element.Value))...)
			}
		}
	} else {
		values = []flow.Value{s.text(a.Value)}
	}
	switch {
	case a.Index != nil, a.Append && a.Array != nil:
		values = slices.Concat(s.lookup(name), values)
	case a.Append:
		values[0] = flow.Concat([]flow.Value{s.value(name), values[0]}, "")
	}
	if s.rec.Step(len(values)/64) && s.rec.Produce(len(first(values).Text)) {
		s.setList(name, values)
	}
}

// declare covers export, local, declare, readonly and typeset.
func (s *Shell) declare(clause *syntax.DeclClause) {
	options, named := "", false
	var all []flow.Value
	for _, a := range clause.Args {
		var words []flow.Value
		a = asOrdinaryWord(a)
		if a.Name == nil {
			words = s.fields(a.Value)
		} else {
			words = []flow.Value{flow.Literal(a.Name.Value)}
		}
		for _, word := range words {
			all = append(all, word)
			if strings.HasPrefix(word.Text, "-") {
				options += word.Text
				continue
			}
			named = true
			s.declareOne(clause.Variant.Value, options, a, word)
			if a.Name != nil && !a.Naked {
				all[len(all)-1].Text += "=" + s.Assigned(a.Name.Value).Text
			}
		}
	}
	programs.NoteBuiltin(s.rec, s.site, clause.Variant.Value, all)
	if !named && !strings.ContainsAny(options, "fF") && clause.Variant.Value != "local" {
		s.printEnvironment()
	}
}

// asOrdinaryWord undoes an assignment with braces to expand, which a declaration takes for a word like any other.
func asOrdinaryWord(a *syntax.Assign) *syntax.Assign {
	if a.Name == nil || a.Value == nil || a.Append || a.Index != nil {
		return a
	}
	if !slices.ContainsFunc(splitBraces(a.Value), isBraceExpansion) {
		return a
	}
	name := &syntax.Lit{Value: a.Name.Value + "="}
	return &syntax.Assign{Naked: true, Value: &syntax.Word{Parts: append([]syntax.WordPart{name}, a.Value.Parts...)}}
}

func isBraceExpansion(part syntax.WordPart) bool {
	_, is := part.(*syntax.BraceExp)
	return is
}

func (s *Shell) declareOne(variant, options string, a *syntax.Assign, word flow.Value) {
	name, text, assigns := strings.Cut(word.Text, "=")
	if strings.Contains(options, "f") {
		s.export(functionPrefix + name)
		return
	}
	if !syntax.ValidName(name) {
		s.exported = flow.Join(s.exported, word.From) // as in export $(cat .env)
		s.site.EnvFiles = slices.Concat(targets.EnvFilesBehind(word), s.site.EnvFiles)
		return
	}
	if s.locals != nil && variant != "export" && variant != "readonly" && !strings.Contains(options, "g") {
		*s.locals = append(*s.locals, change{name, s.variables[name]})
	}
	switch {
	case a.Name != nil && !a.Naked && strings.Contains(options, "n"):
		s.setList(name, s.items(s.text(a.Value).Text)) // a reference to another variable
	case a.Name != nil && !a.Naked:
		s.assign(a)
	case assigns:
		s.setValue(name, word.With(text))
	case strings.Contains(options, "p"):
		s.print(s.value(name))
	}
	if variant == "export" || strings.Contains(options, "x") {
		if s.visible(name) == nil { // a value that it gets later is exported too
			s.put(name, &variable{options: [][]flow.Value{nil}, generation: s.generation, machine: s.site.Machine})
		}
		s.export(name)
	}
}
