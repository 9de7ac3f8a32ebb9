package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/analysis/flow"
)

func (s *Shell) eachBraceExpansion(word *syntax.Word, visit func([]syntax.WordPart)) {
	if parts := splitBraces(word); parts != nil {
		s.expandBraces(parts, visit)
	} else {
		visit(word.Parts)
	}
}

// splitBraces returns a word's parts with its brace expansions made out, or nil if it has no brace at all.
func splitBraces(word *syntax.Word) []syntax.WordPart {
	hasBrace := func(part syntax.WordPart) bool {
		literal, ok := part.(*syntax.Lit)
		return ok && strings.Contains(literal.Value, "{")
	}
	if !slices.ContainsFunc(word.Parts, hasBrace) {
		return nil
	}
	split := syntax.Word{Parts: slices.Clone(word.Parts)}
	syntax.SplitBraces(&split)
	return split.Parts
}

func (s *Shell) expandBraces(parts []syntax.WordPart, visit func([]syntax.WordPart)) {
	if !s.rec.Step(1 + len(parts)/16) {
		return
	}
	for i, part := range parts {
		if braces, ok := part.(*syntax.BraceExp); ok {
			for _, element := range braceElements(braces) {
				s.expandBraces(slices.Concat(parts[:i], element.Parts, parts[i+1:]), visit)
			}
			return
		}
	}
	visit(withJoinedStart(parts))
}

// withJoinedStart joins the literals at the start of a word, so that a tilde before braces sees its slash.
func withJoinedStart(parts []syntax.WordPart) []syntax.WordPart {
	var start strings.Builder
	for len(parts) > 0 {
		literal, ok := parts[0].(*syntax.Lit)
		if !ok {
			break
		}
		start.WriteString(literal.Value)
		parts = parts[1:]
	}
	return append([]syntax.WordPart{&syntax.Lit{Value: start.String()}}, parts...)
}

// maxSequence is the number of items of {1..n} that are spelt out. One unknown item stands for the rest.
const maxSequence = 64

func braceElements(braces *syntax.BraceExp) []*syntax.Word {
	if !braces.Sequence {
		return braces.Elems
	}
	var words []*syntax.Word
	add := func(text string) {
		words = append(words, &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}})
	}
	start, end := braces.Elems[0].Lit(), braces.Elems[1].Lit()
	from, err := strconv.Atoi(start)
	to, _ := strconv.Atoi(end) // the parser has checked that both are numbers, or both letters
	spell := strconv.Itoa
	if err != nil {
		from, to, spell = int(start[0]), int(end[0]), func(n int) string { return string(rune(n)) }
	}
	for n := min(from, to); n <= max(from, to); n++ {
		if len(words) == maxSequence {
			add(flow.Hole)
			break
		}
		add(spell(n))
	}
	return words
}
