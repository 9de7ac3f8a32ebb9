package main

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// A step is a literal, or between min and max bytes of a class; max is 0 for no limit.
type step struct {
	literal  string
	class    class
	min, max int
}

// A class is a set of ASCII bytes.
type class [2]uint64

func (c class) has(b byte) bool { return c[b/64]>>(b%64)&1 != 0 }

func (c class) members() (bytes []byte) {
	for b := range byte(128) {
		if c.has(b) {
			bytes = append(bytes, b)
		}
	}
	return bytes
}

// A sequence is one alternative of a pattern.
type sequence struct {
	wordStart bool
	steps     []step
}

// A lone class this small is spelt out, so that gh[su]_ yields literals that hold a keyword.
const maxSpelledOut = 10

func parsePattern(pattern string) ([]sequence, error) {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	return alternatives(re)
}

func alternatives(re *syntax.Regexp) ([]sequence, error) {
	switch re.Op {
	case syntax.OpEmptyMatch:
		return []sequence{{}}, nil
	case syntax.OpWordBoundary:
		return []sequence{{wordStart: true}}, nil
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			return []sequence{{steps: []step{{literal: string(re.Rune)}}}}, nil
		}
	case syntax.OpCharClass:
		return loneClass(re)
	case syntax.OpPlus:
		return repeat(re.Sub[0], 1, 0)
	case syntax.OpRepeat:
		return repeat(re.Sub[0], re.Min, max(re.Max, 0))
	case syntax.OpQuest:
		with, err := alternatives(re.Sub[0])
		return append(with, sequence{}), err
	case syntax.OpAlternate:
		return union(re.Sub)
	case syntax.OpConcat:
		return product(re.Sub)
	default:
	}
	return nil, fmt.Errorf("%s is not supported", re)
}

func loneClass(re *syntax.Regexp) ([]sequence, error) {
	c, err := classOf(re)
	if err != nil || len(c.members()) > maxSpelledOut {
		return repeat(re, 1, 1)
	}
	var all []sequence
	for _, b := range c.members() {
		all = append(all, sequence{steps: []step{{literal: string(b)}}})
	}
	return all, nil
}

func repeat(re *syntax.Regexp, least, most int) ([]sequence, error) {
	c, err := classOf(re)
	return []sequence{{steps: []step{{class: c, min: least, max: most}}}}, err
}

func classOf(re *syntax.Regexp) (c class, err error) {
	ranges := re.Rune
	if re.Op == syntax.OpLiteral && len(ranges) == 1 {
		ranges = []rune{ranges[0], ranges[0]}
	} else if re.Op != syntax.OpCharClass {
		return c, fmt.Errorf("only a class can be counted, not %s", re)
	}
	for bounds := range slices.Chunk(ranges, 2) {
		if bounds[1] > unicode.MaxASCII {
			return c, fmt.Errorf("%s is not ASCII", re)
		}
		for r := bounds[0]; r <= bounds[1]; r++ {
			c[r/64] |= 1 << (r % 64)
		}
	}
	return c, nil
}

func union(parts []*syntax.Regexp) (all []sequence, err error) {
	for _, part := range parts {
		some, err := alternatives(part)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, nil
}

func product(parts []*syntax.Regexp) ([]sequence, error) {
	heads := []sequence{{}}
	for _, part := range parts {
		tails, err := alternatives(part)
		if err != nil {
			return nil, err
		}
		var joined []sequence
		for _, head := range heads {
			for _, tail := range tails {
				if tail.wordStart && len(head.steps) > 0 {
					return nil, fmt.Errorf("%s is supported only at the start", `\b`)
				}
				joined = append(joined, head.then(tail))
			}
		}
		heads = joined
	}
	return heads, nil
}

func (s sequence) then(tail sequence) sequence {
	steps := slices.Clone(s.steps)
	for _, next := range tail.steps {
		if n := len(steps) - 1; n >= 0 && steps[n].literal != "" && next.literal != "" {
			steps[n].literal += next.literal
		} else {
			steps = append(steps, next)
		}
	}
	return sequence{s.wordStart || tail.wordStart, steps}
}

// split cuts s at the first keyword it holds: lead is the literal from there on.
func (s sequence) split(keywords []string) (before []step, lead string, after []step, ok bool) {
	for _, keyword := range keywords {
		for i, st := range s.steps {
			at := strings.Index(st.literal, keyword)
			if at < 0 {
				continue
			}
			before = slices.Clone(s.steps[:i])
			if at > 0 {
				before = append(before, step{literal: st.literal[:at]})
			}
			return before, st.literal[at:], s.steps[i+1:], true
		}
	}
	return nil, "", nil, false
}
