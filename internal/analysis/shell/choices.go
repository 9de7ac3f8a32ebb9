package shell

import (
	"slices"
	"strings"

	"agent-guard/internal/analysis/flow"
)

const (
	// MaxOptions caps the values that a variable may have when it is used.
	MaxOptions = 64
	// maxCombinations caps the runs of one command. Past it each value is still tried, but not with every other.
	maxCombinations = 32
)

// A pick ties a variable with several values to one of them, for one run of a command.
type pick struct {
	variable *variable
	round    *round
	stride   int
}

// A round counts the runs of one command.
type round struct{ current, total int }

func (s *Shell) choose(v *variable) int {
	count := len(v.options)
	if count == 1 || s.round == nil {
		return 0
	}
	i := slices.IndexFunc(s.picks, func(p pick) bool { return p.variable == v })
	if i < 0 {
		p := pick{variable: v, round: s.round, stride: 1}
		if s.round.total*count <= maxCombinations {
			p.stride, s.round.total = s.round.total, s.round.total*count
		}
		s.round.total = max(s.round.total, count)
		i, s.picks = len(s.picks), append(s.picks, p)
	}
	return s.picks[i].round.current / s.picks[i].stride % count
}

// eachChoice runs a command once for each combination of the values that it turns out to use.
func (s *Shell) eachChoice(run func()) {
	outer, picks, mark := s.round, len(s.picks), len(s.trail)
	r := &round{total: 1}
	s.round = r
	run()
	if r.total > 1 {
		outcomes := []outcome{s.takeOutcome(mark)}
		for r.current = 1; r.current < r.total && s.rec.Step(1); r.current++ {
			run()
			outcomes = append(outcomes, s.takeOutcome(mark))
		}
		s.merge(outcomes)
	}
	s.round, s.picks = outer, s.picks[:picks]
}

// An outcome is what one arm of a branch set.
type outcome map[string]*variable

// takeOutcome undoes the changes since mark, and returns them.
func (s *Shell) takeOutcome(mark int) outcome {
	o := outcome{}
	for _, c := range s.trail[mark:] {
		o[c.name] = s.variables[c.name]
	}
	s.rec.Step(len(o) / 8)
	s.undo(mark)
	return o
}

// merge gives each variable every value that it has in one of the outcomes.
func (s *Shell) merge(outcomes []outcome) {
	merged := outcome{}
	for _, o := range outcomes {
		for name, v := range o {
			if _, done := merged[name]; done {
				continue
			}
			s.rec.Step(len(outcomes) / 8)
			for _, other := range outcomes {
				candidate, set := other[name]
				if !set {
					candidate = s.variables[name]
				}
				v = union(v, candidate)
			}
			merged[name] = v
		}
	}
	for name, v := range merged {
		s.put(name, v)
	}
}

// mayNotHaveRun adds back the values that variables had at mark and since.
func (s *Shell) mayNotHaveRun(mark int) {
	for i, end := mark, len(s.trail); i < end; i++ {
		c := s.trail[i]
		if c.old != nil && !s.rec.Step(len(c.old.options)/8) {
			return
		}
		if joined := union(s.variables[c.name], c.old); joined != s.variables[c.name] {
			s.put(c.name, joined)
		}
	}
}

func union(a, b *variable) *variable {
	if a == b {
		return a
	}
	if a == nil {
		a, b = b, a
	}
	if b == nil {
		b = &variable{options: [][]flow.Value{nil}}
	}
	joined := *a
	joined.options, joined.functions = slices.Clone(a.options), slices.Clone(a.functions)
	for _, option := range b.options {
		joined.add(option)
	}
	joined.exported = joined.exported || b.exported
	joined.overflowed = joined.overflowed || b.overflowed
	for _, f := range b.functions {
		if !slices.Contains(joined.functions, f) {
			joined.functions = append(joined.functions, f)
		}
	}
	return &joined
}

func (v *variable) add(option []flow.Value) {
	same := func(a, b flow.Value) bool { return a.Text == b.Text && a.File == b.File }
	for i, known := range v.options {
		if (known == nil) == (option == nil) && slices.EqualFunc(known, option, same) {
			v.options[i] = slices.Clone(known)
			for j := range known {
				v.options[i][j].From = flow.Join(known[j].From, option[j].From)
			}
			return
		}
	}
	if len(v.options) < MaxOptions {
		v.options = append(v.options, option)
		return
	}
	// A list that a loop adds to has many values, of which the longest says it all.
	for i, known := range v.options {
		if grows(known, option) {
			v.options[i] = option
			return
		} else if grows(option, known) {
			return
		}
	}
	v.overflowed = true
}

// grows reports whether long is short with more items, or with more text that does not lead further down a path.
func grows(short, long []flow.Value) bool {
	if len(short) == 1 && len(long) == 1 {
		rest, ok := strings.CutPrefix(long[0].Text, short[0].Text)
		return ok && rest != "" && strings.IndexByte(" \n\t,:;|", rest[0]) >= 0
	}
	return len(short) < len(long) && slices.Equal(flow.Texts(short), flow.Texts(long[:len(short)]))
}
