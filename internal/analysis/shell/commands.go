package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/programs"
)

// call runs a simple command.
func (s *Shell) call(call *syntax.CallExpr, redirections []*syntax.Redirect) doubt {
	argv := s.fields(call.Args...)
	if len(argv) == 0 {
		for _, a := range call.Assigns {
			s.assign(a)
		}
		s.redirect(redirections)
		return noDoubt
	}
	var env []programs.Assignment
	for _, a := range call.Assigns {
		env = append(env, programs.Assignment{Name: a.Name.Value, Value: s.text(a.Value)})
	}
	outer, consumers, mark := s.streams, len(s.consumers), s.rec.Mark()
	s.redirect(redirections)
	if len(argv) == 1 && argv[0].Text == "exec" {
		s.keepStreams(outer)
		s.lasting, s.consumers = append(s.lasting, s.consumers[consumers:]...), s.consumers[:consumers]
		return noDoubt
	}
	started := s.rec.Mark()
	before := s.assignFor(env)
	s.current = call
	d := s.command(argv, true)
	if argv[0].Text == flow.Hole && len(argv) > 1 {
		s.guessProgram(call.Args[0], argv)
	}
	s.rec.Adopt(mark, started)
	changesInDoubt := d < len(s.trail)
	s.restore(before)
	if d != noDoubt && !changesInDoubt {
		return len(s.trail)
	}
	return d
}

// guessProgram tries the likely meanings of a program that an unknown variable names: in "$SUDO rm" it may be empty
// or a wrapper, and in "$GIT reset" it is what the name says.
func (s *Shell) guessProgram(word *syntax.Word, argv []flow.Value) {
	if _, bare := word.Parts[0].(*syntax.ParamExp); bare && !strings.HasPrefix(argv[1].Text, "-") {
		s.command(argv[1:], true)
	}
	if source := argv[0].From.Only(); source != nil && source.Variable != "" {
		name, _, _ := strings.Cut(strings.ToLower(source.Variable), "_")
		s.start(slices.Concat([]flow.Value{flow.Literal(name)}, argv[1:]))
	}
}

func (s *Shell) command(argv []flow.Value, withFunctions bool) doubt {
	if argv[0].Pattern != "" {
		argv = slices.Concat(s.globbed(argv[:1]), argv[1:])
	}
	name := argv[0].Text
	if withFunctions {
		if alias := s.lookup(aliasPrefix + name); alias != nil {
			s.callAlias(name, alias[0], argv[1:])
			return len(s.trail)
		}
		if v := s.visible(functionPrefix + name); v != nil {
			s.callFunctions(v.functions, argv[1:])
			if len(v.options) == 0 { // otherwise there is a branch on which it was not defined
				return len(s.trail)
			}
		}
	}
	if d, ok := s.builtin(name, argv[1:]); ok {
		return d
	}
	if len(name) > 1 && name[0] == '=' { // zsh looks "=rm" up on PATH
		argv = slices.Concat([]flow.Value{flow.Literal(name[1:])}, argv[1:])
	}
	s.start(argv)
	switch name {
	case "exec":
		s.leaveLoops("exit", nil)
	case "mkdir", "rm", "touch", "echo", "printf", "chmod":
		return noDoubt
	}
	return len(s.trail)
}

func (s *Shell) start(argv []flow.Value) {
	s.Start(programs.Process{Site: s.here(), Argv: argv, Stdin: s.stdin(), Stdout: s.output(1), Stderr: s.output(2)})
}

// A function remembers where it was defined, so that its effects are located there.
type function struct {
	body      *syntax.Stmt
	file      string
	firstLine int
	holes     *flow.Node
}

func (s *Shell) define(declaration *syntax.FuncDecl) {
	f := function{declaration.Body, s.site.File, s.firstLine, s.holes}
	names := declaration.Names
	if declaration.Name != nil {
		names = []*syntax.Lit{declaration.Name}
	}
	for _, name := range names {
		s.put(functionPrefix+name.Value, &variable{functions: []function{f}, generation: s.generation, machine: s.site.Machine})
	}
	if len(names) == 0 { // zsh runs a function without a name at once
		s.callFunctions([]function{f}, s.fields(declaration.Args...))
	}
}

func (s *Shell) callFunctions(functions []function, args []flow.Value) {
	if !s.enter() {
		return
	}
	defer s.leave()
	for _, f := range functions {
		outer := s.scope
		locals := []change{{positional, s.variables[positional]}}
		s.locals, s.site.File, s.firstLine, s.holes = &locals, f.file, f.firstLine, f.holes
		s.setList(positional, args)
		s.activate(activation{function: f.body}, func() { s.list([]*syntax.Stmt{f.body}) })
		s.restore(locals)
		s.scope = outer
	}
}

func (s *Shell) callAlias(name string, text flow.Value, args []flow.Value) {
	before := []change{{aliasPrefix + name, s.variables[aliasPrefix+name]}, {positional, s.variables[positional]}}
	s.put(aliasPrefix+name, nil)
	s.setList(positional, args)
	s.evaluate(text.With(text.Text+` "$@"`), "", 0)
	// A shell that is not interactive may ignore the alias.
	s.command(slices.Concat([]flow.Value{flow.Literal(name)}, args), true)
	s.restore(before)
}
