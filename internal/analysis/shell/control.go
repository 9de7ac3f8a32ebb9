package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/wildcard"
)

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
		var test *syntax.Stmt
		if len(clause.Cond) == 1 {
			test = clause.Cond[0]
		}
		forget := s.assumeAbsent(test, true)
		o := s.arm(func() { s.list(clause.Then) })
		if !leaves(clause.Then) {
			outcomes = append(outcomes, o)
		}
		forget()
		defer s.assumeAbsent(test, false)()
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
			o := s.arm(func() { s.list(item.Stmts) })
			if !leaves(item.Stmts) {
				outcomes = append(outcomes, o)
			}
		}
		matched = matched || sure
		if sure && item.Op == syntax.Break {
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
	if mayEndEarly(clause) || len(items) == 1 && !items[0].Known() {
		s.mayNotHaveRun(mark)
	}
}

func mayEndEarly(loop *syntax.ForClause) bool {
	for node := range syntax.Preorder(loop) {
		if word, ok := node.(*syntax.Lit); ok && (word.Value == "break" || word.Value == "return" || word.Value == "continue") {
			return true
		}
	}
	return loop.Select
}

func (s *Shell) whileClause(clause *syntax.WhileClause) {
	number, reads := s.linesSource(clause.Cond)
	if !reads {
		s.repeat(func() { s.list(clause.Cond); s.list(clause.Do) })
		return
	}
	outer, input := s.streams, s.input(number)
	own := *outer
	s.streams = &own
	for line := range strings.SplitSeq(strings.TrimSuffix(input.Text, "\n"), "\n") {
		s.setStream(number, stream{in: partOf(input, line)})
		s.list(clause.Cond)
		if number == 0 { // the body is not given the line as well
			s.setStream(number, stream{})
		}
		s.merge([]outcome{{}, s.arm(func() { s.list(clause.Do) })})
	}
	s.streams = outer
}

// partOf returns a line of input. If that is a file which has not been read, running the line is like running the file.
func partOf(input flow.Value, line string) flow.Value {
	if line == flow.Hole && input.Text == flow.Hole {
		return input.ThroughFilter()
	}
	return input.With(line)
}

// linesSource returns the descriptor from which a loop's condition reads, if it starts with read.
func (s *Shell) linesSource(condition []*syntax.Stmt) (number int, reads bool) {
	if len(condition) == 0 {
		return 0, false
	}
	statement := condition[0]
	for binary, ok := statement.Cmd.(*syntax.BinaryCmd); ok; binary, ok = statement.Cmd.(*syntax.BinaryCmd) {
		statement = binary.X
	}
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || call.Args[0].Lit() != "read" {
		return 0, false
	}
	text := "0"
	for _, r := range statement.Redirs {
		if r.Op == syntax.DplIn && r.N == nil {
			text = s.text(r.Word).Text
		}
	}
	for i, word := range call.Args {
		if attached, is := descriptorOption(word.Lit()); is && attached != "" {
			text = attached
		} else if is && i+1 < len(call.Args) {
			text = s.text(call.Args[i+1]).Text
		}
	}
	number, _ = effects.DescriptorNumber(text) // read fails on what is no number
	return max(number, 0), true
}

// descriptorOption recognises -u among the options of read and mapfile, and returns what is attached to it.
func descriptorOption(word string) (attached string, is bool) {
	attached, is = strings.CutPrefix(strings.TrimLeft(word, "-erst"), "u")
	return attached, is && strings.HasPrefix(word, "-")
}

// repeat runs a loop's body, and once more if it set something that the next pass could use.
func (s *Shell) repeat(body func()) {
	pause := s.tally.pause
	for range 2 {
		s.tally.pause = pause // that of one pass counts
		o := s.arm(body)
		s.merge([]outcome{{}, o})
		if len(o) == 0 {
			return
		}
	}
}

// assumeAbsent notes that a file is not there, if that follows from a test having succeeded or failed, as in
// "[ -f .env ] || cp .env.example .env". It returns the function that ends the assumption.
func (s *Shell) assumeAbsent(test *syntax.Stmt, succeeded bool) (forget func()) {
	file, negated := fileTest(test)
	if file == nil || negated != succeeded {
		return func() {}
	}
	return s.rec.AssumeAbsent(s.here(), s.text(file).Text)
}

// fileTest recognises a statement that only asks whether a file exists.
func fileTest(test *syntax.Stmt) (file *syntax.Word, negated bool) {
	if test == nil {
		return nil, false
	}
	switch c := test.Cmd.(type) {
	case *syntax.CallExpr:
		words := c.Args
		if len(words) < 3 || words[0].Lit() != "[" && words[0].Lit() != "test" {
			return nil, false
		}
		negated = words[1].Lit() == "!"
		if negated {
			words = words[1:]
		}
		operator := words[1].Lit()
		if (operator == "-f" || operator == "-e") && (len(words) == 3 || len(words) == 4 && words[3].Lit() == "]") {
			return words[2], negated != test.Negated
		}
	case *syntax.TestClause:
		unary, ok := c.X.(*syntax.UnaryTest)
		negated = ok && unary.Op == syntax.TsNot
		if negated {
			unary, ok = unary.X.(*syntax.UnaryTest)
		}
		if ok && (unary.Op == syntax.TsRegFile || unary.Op == syntax.TsExists) {
			file, _ = unary.X.(*syntax.Word)
			return file, negated != test.Negated
		}
	}
	return nil, false
}
