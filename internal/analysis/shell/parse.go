package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/analysis/flow"
)

// parse returns the statements before a fault too, since a shell runs those.
func (s *Shell) parse(text string) ([]*syntax.Stmt, error) {
	text = strings.ToValidUTF8(text, "\uFFFD")
	for {
		statements, err := parseAs(syntax.LangBash, text)
		if err == nil {
			return statements, nil
		}
		shorter, cut := s.withChainCut(text, err)
		if !cut {
			if asZsh, zshErr := parseAs(syntax.LangZsh, text); zshErr == nil {
				return asZsh, nil
			}
			return statements, err
		}
		text = shorter
	}
}

func parseAs(language syntax.LangVariant, text string) ([]*syntax.Stmt, error) {
	var statements []*syntax.Stmt
	var fault error
	for statement, err := range syntax.NewParser(syntax.Variant(language)).StmtsSeq(strings.NewReader(text)) {
		fault = err
		if err != nil {
			break
		}
		statements = append(statements, statement)
	}
	return statements, fault
}

// maxSyntaxDepth is the parser's own limit.
const maxSyntaxDepth = 10_000

func isTooDeep(err error) bool {
	if err == nil {
		return false
	}
	var fault syntax.ParseError
	return errors.As(err, &fault) && strings.HasPrefix(fault.Text, "nesting is deeper")
}

// withChainCut mends text that the parser refuses because it counts each &&, || and | of a chain as a level of nesting.
// The operator before the fault becomes the end of a statement; a pipe's data goes on through a file.
func (s *Shell) withChainCut(text string, err error) (string, bool) {
	var fault syntax.ParseError
	if !errors.As(err, &fault) || !isTooDeep(err) {
		return "", false
	}
	// An operator is truly one, and not a part of a string, if all before it parses.
	end := min(len(text), int(fault.Pos.Offset()))
	for tries := 0; tries < maxCutTries && s.rec.Step(end/48); tries++ {
		if end = strings.LastIndexAny(text[:end], "&|"); end < 1 {
			break
		}
		operator := "|"
		if text[end-1] == text[end] {
			end--
			operator = text[end : end+2]
		}
		if _, err := parseAs(syntax.LangBash, text[:end]); err != nil || text[end] == '&' && operator == "|" {
			continue
		}
		joint := "; "
		if operator == "|" {
			pipe := s.rec.Pipe(flow.Value{})
			joint = " >" + pipe + "; <" + pipe + " "
		}
		return text[:end] + joint + strings.TrimLeft(text[end+len(operator):], " \t\n"), true
	}
	return "", false
}

const maxCutTries = 8

// position keeps only the "line:column" of a parser's message, whose rest may quote the text.
func position(err error) string {
	place, _, _ := strings.Cut(err.Error(), ": ")
	if strings.Trim(place, "0123456789:?") != "" {
		return "an unknown place"
	}
	return place
}
