package shell

import (
	"math"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/analysis/programs"
)

// A doubt is the place in the trail from which changes may not have happened, because a command may have failed.
// After "cd x && make", the folder is x only for the rest of that chain.
type doubt = int

const noDoubt doubt = math.MaxInt

func (s *Shell) list(statements []*syntax.Stmt) {
	for _, statement := range statements {
		d := s.statement(statement)
		if _, simple := statement.Cmd.(*syntax.CallExpr); !simple || s.visible(exitsOnError) == nil {
			s.mayNotHaveRun(d)
		}
	}
}

func (s *Shell) statement(statement *syntax.Stmt) (d doubt) {
	if !s.rec.Step(1) {
		return noDoubt
	}
	if s.firstLine > 0 {
		s.site.Line = s.firstLine + int(statement.Pos().Line()) - 1
	}
	if statement.Background || statement.Coprocess || statement.Disown {
		s.rec.Detach()
		s.background(func() { s.redirected(statement) })
		return noDoubt
	}
	d = s.redirected(statement)
	if statement.Negated {
		s.mayNotHaveRun(d)
		return len(s.trail)
	}
	return d
}

func (s *Shell) redirected(statement *syntax.Stmt) doubt {
	if binary, ok := statement.Cmd.(*syntax.BinaryCmd); ok && len(statement.Redirs) == 0 {
		return s.binary(binary)
	}
	mark, d := len(s.trail), noDoubt
	runs, changesInDoubt := 0, false
	s.eachChoice(func() {
		outer, consumers := s.streams, len(s.consumers)
		if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
			d = min(d, s.call(call, statement.Redirs))
		} else {
			s.redirect(statement.Redirs)
			d = min(d, s.compound(statement.Cmd))
		}
		s.restoreStreams(outer)
		runs, changesInDoubt = runs+1, changesInDoubt || d < len(s.trail)
		s.feed(&s.consumers, consumers)
	})
	// Merging several runs rewrites the trail.
	if runs > 1 && changesInDoubt {
		return mark
	} else if runs > 1 && d != noDoubt {
		return len(s.trail)
	}
	return d
}

func (s *Shell) compound(command syntax.Command) doubt {
	switch c := command.(type) {
	case nil:
		s.print(s.stdin()) // zsh shows "< file"
	case *syntax.BinaryCmd:
		return s.binary(c)
	case *syntax.Block:
		s.list(c.Stmts)
	case *syntax.Subshell:
		s.subshell(func() { s.list(c.Stmts) })
	case *syntax.IfClause:
		s.ifClause(c)
	case *syntax.CaseClause:
		s.caseClause(c)
	case *syntax.ForClause:
		s.inLoop(func() { s.forClause(c) }, func() bool { return isEndlessFor(c) })
	case *syntax.WhileClause:
		s.inLoop(func() { s.whileClause(c) }, func() bool { return s.isEndlessWhile(c) })
	case *syntax.RepeatClause:
		s.fields(c.Count)
		s.inLoop(func() { s.repeat(func() { s.list(c.Do) }) }, func() bool { return false })
	case *syntax.TryClause:
		s.list(slices.Concat(c.Try.Stmts, c.Always.Stmts))
	case *syntax.FuncDecl:
		s.define(c)
		return noDoubt
	case *syntax.DeclClause:
		s.declare(c)
		return noDoubt
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return s.statement(c.Stmt)
		}
	case *syntax.CoprocClause:
		s.coprocess(c)
	default:
		s.substitutionsIn(c)
	}
	return len(s.trail)
}

func (s *Shell) binary(c *syntax.BinaryCmd) doubt {
	switch c.Op {
	case syntax.AndStmt:
		d := s.statement(c.X)
		if d != noDoubt {
			s.branches++
			defer func() { s.branches-- }()
		}
		defer s.assumeAbsent(c.X, true)()
		return min(d, s.statement(c.Y))
	case syntax.OrStmt:
		d := s.statement(c.X)
		if leaves([]*syntax.Stmt{c.Y}) {
			s.arm(func() { s.mayNotHaveRun(d); s.statement(c.Y) })
			return noDoubt
		}
		s.mayNotHaveRun(d)
		defer s.assumeAbsent(c.X, false)()
		s.merge([]outcome{{}, s.arm(func() { s.list([]*syntax.Stmt{c.Y}) })})
	default:
		s.pipe(c)
	}
	return len(s.trail)
}

func (s *Shell) pipe(c *syntax.BinaryCmd) {
	var between programs.Buffer
	s.subshell(func() {
		s.streams.standard[1] = stream{out: &between}
		if c.Op == syntax.PipeAll {
			s.streams.standard[2] = stream{out: &between}
		}
		s.statement(c.X)
	})
	// The last command runs in a subshell in bash, and in the shell itself in zsh.
	mark, outer := len(s.trail), s.streams
	own := *outer
	own.standard[0], s.streams = stream{in: between.Value()}, &own
	s.statement(c.Y)
	s.streams = outer
	s.mayNotHaveRun(mark)
}

// arm runs something that may or may not run, and returns its changes instead of keeping them.
func (s *Shell) arm(run func()) outcome {
	mark := len(s.trail)
	s.branches++
	run()
	s.branches--
	return s.takeOutcome(mark)
}

// substitutionsIn runs the commands within a test or arithmetic, whose own value is of no interest.
func (s *Shell) substitutionsIn(node syntax.Node) {
	if node == nil {
		return
	}
	syntax.Walk(node, func(n syntax.Node) bool {
		word, ok := n.(*syntax.Word)
		if ok {
			s.text(word)
		}
		return !ok
	})
}

// chainOf returns the simple commands of "a && b && c", and of the end of a pipeline there. If one fails, so does the statement.
func chainOf(statement *syntax.Stmt) (chain []*syntax.CallExpr) {
	const longest = 64
	for pending := []*syntax.Stmt{statement}; len(pending) > 0 && len(chain) < longest; pending = pending[1:] {
		if next := pending[0]; next.Negated || next.Background || next.Coprocess || next.Disown {
			continue
		}
		switch command := pending[0].Cmd.(type) {
		case *syntax.CallExpr:
			chain = append(chain, command)
		case *syntax.BinaryCmd:
			if command.Op == syntax.AndStmt {
				pending = append(pending, command.X)
			}
			if command.Op != syntax.OrStmt {
				pending = append(pending, command.Y)
			}
		}
	}
	return chain
}
