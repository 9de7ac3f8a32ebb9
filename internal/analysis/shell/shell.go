// Package shell follows a bash or zsh command as the shell would, on values that may be partly unknown,
// and hands each program that it would start to package programs. It executes nothing.
//
// Where the outcome of a test is not known, both arms are followed, and a variable keeps every value that it may have.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/programs"
)

// MaxNesting caps shells, wrappers, functions and scripts that start one another.
const MaxNesting = 100

// A Shell holds the state of all the shells of one call.
type Shell struct {
	rec       *effects.Recorder
	variables map[string]*variable
	trail     []change
	picks     []pick
	round     *round
	exported  *flow.Node
	// unseen holds the exported values that no program has been given yet.
	unseen []flow.Value
	scope
	nesting int
	// active lists the functions and scripts that are running, to notice recursion.
	active []activation
	// consumers are the >(…) of the current command, which run when it has written to them.
	consumers []consumer
	// lasting are those that exec has redirected the shell to. They run when it ends.
	lasting []consumer
	tally   tally
	// loops are those of the current shell that are running, the innermost last.
	loops []*loop
	// decisive holds the commands whose failure is the call's, and current is the one that is running.
	decisive []*syntax.CallExpr
	current  *syntax.CallExpr
}

// A scope is what changes when text from another place is run.
type scope struct {
	site effects.Site
	// firstLine is the line of the file on which the text starts. It is 0 for text that stands in a word.
	firstLine int
	// holes is the origin of the holes in the text.
	holes *flow.Node
	// generation counts the shells that were started as programs, which see only exported variables.
	generation int
	streams    *streams
	// branches counts the tests that the current command depends on.
	branches int
	// loading means that a file is being sourced, whose secrets must stay out of the effects.
	loading bool
	// lenient means that the text may be meant for another system's shell.
	lenient bool
	locals  *[]change
}

// New returns the shell of one call.
func New(rec *effects.Recorder) *Shell {
	return &Shell{rec: rec, variables: map[string]*variable{}}
}

// Terminal is the process of a tool call: nothing comes in, and the model sees all that comes out.
func Terminal(site effects.Site) programs.Process {
	return programs.Process{Site: site, Argv: []flow.Value{flow.Literal("bash")}, Stdout: shown{}, Stderr: shown{}}
}

// Interpret runs text in a new shell.
func (s *Shell) Interpret(script programs.Script) {
	outer := s.scope
	inherited := &streams{standard: [3]stream{{in: script.Stdin}, {out: script.Stdout}, {out: script.Stderr}}}
	if outer.streams != nil && script.Site.Machine == outer.site.Machine {
		inherited.others = outer.streams.others
	}
	s.scope = scope{
		site: script.Site, generation: outer.generation + 1, branches: outer.branches, lenient: script.Lenient,
		streams: inherited,
	}
	s.subshell(func() {
		s.assignFor(script.Env)
		s.setValue(workingFolder, flow.Literal(script.Site.Dir))
		s.setValue("0", script.Argv[0])
		s.setList(positional, script.Argv[1:])
		s.evaluate(script.Text, script.File, script.Line)
	})
	s.scope = outer
}

// Start runs a program that another has started.
func (s *Shell) Start(p programs.Process) {
	if len(p.Argv) == 0 || !s.rec.Step(1+len(p.Argv)/64) || !s.enter() {
		return
	}
	defer s.leave()
	defer s.restore(s.assignFor(p.Env))
	s.tallyProgram(p.Argv)
	programs.Run(s.rec, s, p)
}

func (s *Shell) enter() bool {
	if s.nesting == MaxNesting {
		s.rec.Exceeded(MaxNesting, "shells, functions and wrappers inside one another")
		return false
	}
	s.nesting++
	return true
}

func (s *Shell) leave() { s.nesting-- }

// evaluate runs text in the current shell. With a file, its effects are located there.
func (s *Shell) evaluate(text flow.Value, file string, line int) {
	text = s.rec.Code(text)
	if file == "" {
		file = text.File
	}
	if len(text.Text) > effects.MaxScriptSize {
		s.rec.Exceeded(effects.MaxScriptSize, "bytes in a script")
		return
	}
	if flow.TooManyTokens(text.Text) {
		s.rec.Exceeded(flow.MaxTokens, flow.TokenUnit)
		return
	}
	if strings.TrimSpace(text.Text) == "" || !s.rec.Step(len(text.Text)/32) || !s.enter() {
		return
	}
	defer s.leave()
	outer := s.scope
	defer func() { s.site, s.firstLine, s.holes = outer.site, outer.firstLine, outer.holes }()
	s.holes, s.firstLine = text.From, 0
	if file != "" && !strings.HasPrefix(file, "/dev/fd/") {
		s.site.File, s.firstLine = file, max(1, line)
	}
	if text.Known() {
		text.From.Mark(event.Executed)
	}
	statements, err := s.parse(text.Text)
	if s.nesting == 1 && len(statements) > 0 && s.site.Decisive {
		s.decisive = chainOf(statements[len(statements)-1])
	}
	if s.firstLine == 0 {
		s.list(statements)
	} else {
		s.activate(activation{file: file, line: line}, func() { s.list(statements) })
	}
	// Files of settings are often sourced though they are not quite shell.
	// Text that a script pieces together may well parse once its holes are filled.
	lenient := s.lenient || s.loading && strings.Contains(path.Base(file), ".env") || s.site.File != "" && file == "" && !text.Known()
	if isTooDeep(err) {
		s.rec.Exceeded(maxSyntaxDepth, "levels of syntax")
	} else if err != nil && !lenient {
		s.site.Line = max(s.site.Line, s.firstLine)
		s.rec.Opaque(s.site, "a command that does not parse, at "+position(err), event.Unparsable)
	}
}

// An activation is a run of a function or of a script.
type activation struct {
	function *syntax.Stmt
	file     string
	line     int
	branches int
	returned doubt
}

// recursionDepth is how often something may start itself. The last time, its arguments are unknown and stand for all later ones.
const recursionDepth = 2

func (s *Shell) activate(a activation, run func()) {
	same := func(other activation) bool {
		return other.function == a.function && other.file == a.file && other.line == a.line
	}
	depth := 0
	for _, other := range s.active {
		if same(other) {
			depth++
		}
	}
	if depth > 0 && a.function != nil && len(s.lookup(positional)) == 0 &&
		s.active[slices.IndexFunc(s.active, same)].branches == s.branches {
		s.rec.Opaque(s.site, "a function that calls itself without end", event.Runaway)
		return
	}
	if depth > recursionDepth {
		return
	}
	if depth == recursionDepth {
		s.setList(positional, []flow.Value{flow.Unknown(flow.Origins(s.lookup(positional)))})
	}
	a.branches, a.returned = s.branches, noDoubt
	s.active = append(s.active, a)
	run()
	s.mayNotHaveRun(s.active[len(s.active)-1].returned)
	s.active = s.active[:len(s.active)-1]
}

// subshell runs something whose changes to variables do not last. Its traps run at its end.
func (s *Shell) subshell(run func()) {
	mark, streams, locals, lasting := len(s.trail), s.streams, s.locals, len(s.lasting)
	own := *streams
	s.streams, s.locals = &own, nil
	s.setList(traps, nil)
	s.ownJobs(func() {
		run()
		s.runTraps()
	})
	s.feed(&s.lasting, lasting)
	s.undo(mark)
	s.streams, s.locals = streams, locals
}

// runTraps also runs those that a trap sets.
func (s *Shell) runTraps() {
	if v := s.visible(traps); v == nil || len(v.options) == 1 && len(v.options[0]) == 0 || !s.enter() {
		return
	}
	defer s.leave()
	s.eachChoice(func() {
		pending := s.lookup(traps)
		for _, trap := range pending {
			s.setList(traps, pending)
			s.evaluate(trap, "", 0)
			if added := s.lookup(traps); len(added) > len(pending) {
				s.setList(traps, added[len(pending):])
				s.runTraps()
			}
		}
	})
}

// here is the site of the current command.
func (s *Shell) here() effects.Site {
	site := s.site
	site.Dir, site.Conditional = s.value(workingFolder).Text, s.branches > 0
	site.Descriptors, site.Decisive = s.streams, slices.Contains(s.decisive, s.current)
	return site
}
