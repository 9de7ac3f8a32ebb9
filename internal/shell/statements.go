package shell

import (
	"math"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/flow"
	"agent-guard/internal/programs"
	"agent-guard/internal/wildcard"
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
		s.subshell(func() { s.redirected(statement) })
		return noDoubt
	}
	if d = s.redirected(statement); statement.Negated {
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
		s.streams = outer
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
		s.print(s.streams[0].in) // zsh shows "< file"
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
		s.forClause(c)
	case *syntax.WhileClause:
		s.whileClause(c)
	case *syntax.RepeatClause:
		s.fields(c.Count)
		s.repeat(func() { s.list(c.Do) })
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
		s.subshell(func() { s.statement(c.Stmt) })
	default:
		s.substitutionsIn(c)
	}
	return len(s.trail)
}

func (s *Shell) binary(c *syntax.BinaryCmd) doubt {
	switch c.Op {
	case syntax.AndStmt:
		d := s.statement(c.X)
		s.branches++
		defer func() { s.branches-- }()
		return min(d, s.statement(c.Y))
	case syntax.OrStmt:
		d := s.statement(c.X)
		if leaves([]*syntax.Stmt{c.Y}) {
			s.arm(func() { s.mayNotHaveRun(d); s.statement(c.Y) })
			return noDoubt
		}
		s.mayNotHaveRun(d)
		s.merge([]outcome{{}, s.arm(func() { s.list([]*syntax.Stmt{c.Y}) })})
	default:
		s.pipe(c)
	}
	return len(s.trail)
}

func (s *Shell) pipe(c *syntax.BinaryCmd) {
	var between programs.Buffer
	s.subshell(func() {
		if s.streams[1].out = &between; c.Op == syntax.PipeAll {
			s.streams[2].out = &between
		}
		s.statement(c.X)
	})
	// The last command runs in a subshell in bash, and in the shell itself in zsh.
	mark, outer := len(s.trail), s.streams
	own := *outer
	own[0].in, s.streams = between.Value(), &own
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

// leaves reports whether statements end by leaving the script, so that what they set matters to nothing after.
func leaves(statements []*syntax.Stmt) bool {
	if len(statements) == 0 {
		return false
	}
	switch c := statements[len(statements)-1].Cmd.(type) {
	case *syntax.Block:
		return leaves(c.Stmts)
	case *syntax.CallExpr:
		return len(c.Args) > 0 && slices.Contains([]string{"exit", "die"}, c.Args[0].Lit())
	}
	return false
}

func (s *Shell) ifClause(clause *syntax.IfClause) {
	var outcomes []outcome
	for ; clause != nil; clause = clause.Else {
		d := noDoubt
		for _, condition := range clause.Cond {
			s.mayNotHaveRun(d)
			d = s.statement(condition)
		}
		if o := s.arm(func() { s.list(clause.Then) }); !leaves(clause.Then) {
			outcomes = append(outcomes, o)
		}
		s.mayNotHaveRun(d)
		if clause.Else == nil && len(clause.Cond) > 0 {
			outcomes = append(outcomes, outcome{})
		}
	}
	s.merge(outcomes)
}

// caseClause follows every arm, except in a script whose subject is known: "./tool build" is not judged by its "clean" arm.
func (s *Shell) caseClause(clause *syntax.CaseClause) {
	subject := s.text(clause.Word)
	decided := subject.Known() && s.site.File != ""
	var outcomes []outcome
	matched := false
	for _, item := range clause.Items {
		sure, possible := false, !decided || matched
		for _, word := range item.Patterns {
			pattern := s.pattern(word)
			sure = sure || pattern == "*" || decided && !strings.ContainsAny(pattern, "[(") && wildcard.Match(pattern, subject.Text)
			possible = possible || strings.ContainsAny(pattern, "[("+flow.Hole)
		}
		if sure || possible {
			if o := s.arm(func() { s.list(item.Stmts) }); !leaves(item.Stmts) {
				outcomes = append(outcomes, o)
			}
		}
		if matched = matched || sure; sure && item.Op == syntax.Break {
			break
		}
	}
	if !matched {
		outcomes = append(outcomes, outcome{})
	}
	s.merge(outcomes)
}

func (s *Shell) forClause(clause *syntax.ForClause) {
	loop, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		s.substitutionsIn(clause.Loop)
		s.repeat(func() { s.list(clause.Do) })
		return
	}
	items := s.items(positional)
	if loop.InPos.IsValid() || loop.Lparen.IsValid() {
		items = s.globbed(s.fields(loop.Items...))
	}
	names := loop.Names
	if len(names) == 0 {
		names = []*syntax.Lit{loop.Name}
	}
	mark := len(s.trail)
	s.branches++
	for _, item := range items {
		for _, name := range names {
			s.setValue(name.Value, item)
		}
		s.list(clause.Do)
	}
	s.branches--
	s.mayNotHaveRun(mark) // a break may have ended it at any item
}

func (s *Shell) whileClause(clause *syntax.WhileClause) {
	outer := s.streams
	input := outer[0].in
	if !readsLines(clause.Cond) {
		s.repeat(func() { s.list(clause.Cond); s.list(clause.Do) })
		return
	}
	own := *outer
	s.streams = &own
	for line := range strings.SplitSeq(strings.TrimSuffix(input.Text, "\n"), "\n") {
		own[0].in = input.With(line)
		s.list(clause.Cond)
		own[0].in = flow.Value{}
		s.merge([]outcome{{}, s.arm(func() { s.list(clause.Do) })})
	}
	s.streams = outer
}

func readsLines(condition []*syntax.Stmt) bool {
	for len(condition) > 0 {
		switch c := condition[0].Cmd.(type) {
		case *syntax.BinaryCmd:
			condition = []*syntax.Stmt{c.X}
		case *syntax.CallExpr:
			return len(c.Args) > 0 && c.Args[0].Lit() == "read"
		default:
			return false
		}
	}
	return false
}

// repeat runs a loop's body, and once more if it set something that the next pass could use.
func (s *Shell) repeat(body func()) {
	for range 2 {
		o := s.arm(body)
		if s.merge([]outcome{{}, o}); len(o) == 0 {
			return
		}
	}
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
