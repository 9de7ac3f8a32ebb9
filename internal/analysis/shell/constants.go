package shell

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A status is how a test ends, if it ends the same way every time.
type status int8

const (
	fails status = iota - 1
	varies
	succeeds
)

func statusOf(ok bool) status {
	if ok {
		return succeeds
	}
	return fails
}

// fixedStatus works out the status of a loop's condition without running it.
func (s *Shell) fixedStatus(statements ...*syntax.Stmt) status {
	if len(statements) == 0 {
		return varies
	}
	last := statements[len(statements)-1]
	if last.Background {
		return succeeds
	}
	result := varies
	switch c := last.Cmd.(type) {
	case *syntax.CallExpr:
		result = s.commandStatus(c.Args)
	case *syntax.Block:
		result = s.fixedStatus(c.Stmts...)
	case *syntax.Subshell:
		result = s.fixedStatus(c.Stmts...)
	case *syntax.ArithmCmd:
		result = arithmeticStatus(c.X)
	case *syntax.TestClause:
		result = testStatus(testWords(c.X))
	case *syntax.BinaryCmd:
		switch c.Op {
		case syntax.AndStmt:
			result = min(s.fixedStatus(c.X), s.fixedStatus(c.Y))
		case syntax.OrStmt:
			result = max(s.fixedStatus(c.X), s.fixedStatus(c.Y))
		default:
			result = s.fixedStatus(c.Y)
		}
	}
	if last.Negated {
		return -result
	}
	return result
}

func (s *Shell) commandStatus(words []*syntax.Word) status {
	if len(words) == 0 {
		return varies
	}
	name, _ := fixedText(words[0])
	// In "while $running" the variable has one value only if nothing in the loop sets it.
	if parameter, ok := words[0].Parts[0].(*syntax.ParamExp); ok && parameter.Param != nil {
		if v := s.visible(parameter.Param.Value); v != nil && len(v.options) == 1 {
			name = first(v.options[0]).Text
		}
	}
	if s.visible(functionPrefix+name) != nil {
		return varies
	}
	switch path.Base(name) {
	case "true", ":", "sleep", "echo", "printf":
		return succeeds
	case "false":
		return fails
	case "command", "builtin", "env":
		return s.commandStatus(words[1:])
	case "test":
		return testStatus(words[1:])
	case "[":
		return testStatus(words[1:max(1, len(words)-1)])
	}
	return varies
}

// fixedText returns a word that holds no expansion.
func fixedText(word *syntax.Word) (string, bool) {
	var text strings.Builder
	for node := range syntax.Preorder(word) {
		switch part := node.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.Word, *syntax.DblQuoted:
		default:
			return "", false
		}
	}
	return text.String(), true
}

func literalWord(text string) *syntax.Word {
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}}
}

// testWords spells a simple [[ test ]] as the arguments of test.
func testWords(test syntax.TestExpr) []*syntax.Word {
	switch t := test.(type) {
	case *syntax.Word:
		return []*syntax.Word{t}
	case *syntax.UnaryTest:
		if operand, ok := t.X.(*syntax.Word); ok {
			return []*syntax.Word{literalWord(t.Op.String()), operand}
		}
	case *syntax.BinaryTest:
		return comparison(t.X, t.Op.String(), t.Y)
	}
	return nil
}

func comparison(x syntax.Node, operator string, y syntax.Node) []*syntax.Word {
	left, leftIsWord := x.(*syntax.Word)
	right, rightIsWord := y.(*syntax.Word)
	if !leftIsWord || !rightIsWord {
		return nil
	}
	return []*syntax.Word{left, literalWord(operator), right}
}

func testStatus(words []*syntax.Word) status {
	texts := make([]string, len(words))
	for i, word := range words {
		text, fixed := fixedText(word)
		if !fixed {
			return varies
		}
		texts[i] = text
	}
	switch {
	case len(texts) == 1:
		return statusOf(texts[0] != "")
	case len(texts) == 2 && (texts[0] == "-n" || texts[0] == "-z"):
		return statusOf((texts[1] == "") == (texts[0] == "-z"))
	case len(texts) == 3 && (texts[1] == "=" || texts[1] == "==" || texts[1] == "!="):
		return statusOf((texts[0] == texts[2]) == (texts[1] != "!="))
	case len(texts) == 3:
		return compareNumbers(texts[0], texts[1], texts[2])
	}
	return varies
}

func arithmeticStatus(expression syntax.ArithmExpr) status {
	switch e := expression.(type) {
	case nil: // as in for ((;;))
		return succeeds
	case *syntax.Word:
		return compareNumbers(e.Lit(), "!=", "0")
	case *syntax.BinaryArithm:
		if words := comparison(e.X, e.Op.String(), e.Y); words != nil {
			return compareNumbers(words[0].Lit(), e.Op.String(), words[2].Lit())
		}
	}
	return varies
}

func compareNumbers(left, operator, right string) status {
	a, leftErr := strconv.Atoi(left)
	b, rightErr := strconv.Atoi(right)
	if leftErr != nil || rightErr != nil {
		return varies
	}
	order := cmp.Compare(a, b)
	switch operator {
	case "-eq", "==":
		return statusOf(order == 0)
	case "-ne", "!=":
		return statusOf(order != 0)
	case "-lt", "<":
		return statusOf(order < 0)
	case "-le", "<=":
		return statusOf(order <= 0)
	case "-gt", ">":
		return statusOf(order > 0)
	case "-ge", ">=":
		return statusOf(order >= 0)
	}
	return varies
}
