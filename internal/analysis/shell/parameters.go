package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/wildcard"
)

func (b *builder) addParameter(p *syntax.ParamExp, quoted bool) {
	s := b.shell
	items, joined := s.parameterItems(p)
	if p.Exp != nil && b.addFallback(p, items, quoted) {
		return
	}
	if joined || !b.splits {
		items = []flow.Value{flow.Concat(items, " ")}
	}
	if !s.rec.Step(len(items) / 16) {
		return
	}
	if len(items) == 0 {
		s.modified(p, flow.Value{}) // for the commands that it may hold
	}
	for i, item := range items {
		if i > 0 {
			b.finishField()
		}
		value := s.modified(p, item)
		if item.Text == flow.Hole && (p.Slice != nil || p.Repl != nil || p.Exp != nil && isTrim(p.Exp.Op)) {
			value.From = value.From.Reshaped()
		}
		b.addExpanded(value, quoted)
	}
}

// parameterItems returns the items that an expansion selects, and whether they make one word.
func (s *Shell) parameterItems(p *syntax.ParamExp) (items []flow.Value, joined bool) {
	if p.Param == nil {
		if p.NestedParam == nil {
			return nil, true
		}
		return []flow.Value{s.text(&syntax.Word{Parts: []syntax.WordPart{p.NestedParam}})}, true
	}
	name, index := p.Param.Value, "0"
	if word, ok := p.Index.(*syntax.Word); ok {
		index = s.text(word).Text
	} else if p.Index != nil {
		s.substitutionsIn(p.Index)
		index = "@"
	}
	if p.Excl || p.Flags != nil && strings.Contains(p.Flags.Value, "P") {
		name = s.value(name).Text
		if p.Names != 0 || p.Index != nil || !syntax.ValidName(name) {
			return []flow.Value{flow.Unknown()}, true
		}
	}
	if name == positional || name == "*" {
		index = name
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		name, index = positional, strconv.Itoa(n-1)
	}
	items = s.items(name)
	n, err := strconv.Atoi(index)
	switch {
	case err != nil: // "@", "*", or an index that could be any
		return s.sliced(p, items, name == positional), index == "*"
	case n >= 0 && n < len(items):
		return items[n : n+1], true
	case n < 0 && -n <= len(items):
		return items[len(items)+n:][:1], true
	}
	return nil, true
}

// sliced takes ${list[@]:n} to run to the end.
func (s *Shell) sliced(p *syntax.ParamExp, items []flow.Value, countsFromOne bool) []flow.Value {
	if p.Slice == nil {
		return items
	}
	offset, _ := s.number(p.Slice.Offset)
	if countsFromOne {
		offset--
	}
	return items[max(0, min(offset, len(items))):]
}

func (s *Shell) number(expression syntax.ArithmExpr) (int, bool) {
	word, ok := expression.(*syntax.Word)
	if !ok {
		s.substitutionsIn(expression)
		return 0, expression == nil
	}
	n, err := strconv.Atoi(s.text(word).Text)
	return n, err == nil && n >= 0
}

// addFallback covers ${a:-b}, ${a:=b} and ${a:+b}, and reports whether it has added the result.
func (b *builder) addFallback(p *syntax.ParamExp, items []flow.Value, quoted bool) bool {
	s, value := b.shell, flow.Concat(items, " ")
	// Without the colon, a variable that is set to nothing counts as set.
	hasColon := p.Exp.Op != syntax.AssignUnset && p.Exp.Op != syntax.DefaultUnset && p.Exp.Op != syntax.AlternateUnset
	lacking := len(items) == 0 || value.Text == "" && hasColon
	// A variable that is not in the environment is taken to be unset, since the command has planned for that.
	unset := lacking || value.Text == flow.Hole && p.Param != nil && s.isAbsent(p.Param.Value)
	switch p.Exp.Op {
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if unset && p.Param != nil {
			value = s.text(p.Exp.Word)
			s.setValue(p.Param.Value, value)
			b.addExpanded(value, quoted)
		}
		return unset
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		if !unset {
			s.text(p.Exp.Word)
			return false
		}
		b.from = flow.Join(b.from, value.From)
		b.addOperand(p.Exp.Word, quoted)
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if lacking {
			b.addOperand(nil, quoted)
		} else {
			b.addOperand(p.Exp.Word, quoted)
		}
	default:
		return false
	}
	return true
}

func (s *Shell) isAbsent(name string) bool {
	return syntax.ValidName(name) && s.lookup(name) == nil && s.Getenv(name).Text == ""
}

// addOperand adds the b of ${a:-b}. Outside quotes, even its plain text is split.
func (b *builder) addOperand(word *syntax.Word, quoted bool) {
	b.add(flow.Value{}, quoted)
	if word == nil {
		return
	}
	for _, part := range word.Parts {
		if _, isPlain := part.(*syntax.Lit); isPlain && !quoted {
			b.addExpanded(b.shell.text(&syntax.Word{Parts: []syntax.WordPart{part}}), false)
		} else {
			b.addParts([]syntax.WordPart{part}, quoted)
		}
	}
}

// shortPrefix is how much of a secret may be shown to tell which one it is.
const shortPrefix = 12

// modified applies what an expansion does to a value.
func (s *Shell) modified(p *syntax.ParamExp, v flow.Value) flow.Value {
	switch {
	case p.Length || p.IsSet || p.Width:
		return flow.Unknown()
	case p.Slice != nil && p.Index == nil && (p.Param == nil || p.Param.Value != positional && p.Param.Value != "*"):
		return s.substring(p.Slice, v)
	case p.Repl != nil:
		old, replacement, count := s.pattern(p.Repl.Orig), s.text(p.Repl.With), 1
		if p.Repl.All {
			count = -1
		}
		if strings.ContainsAny(old, `*?[\#%`) || old == "" || !s.rec.Produce(strings.Count(v.Text, old)*len(replacement.Text)) {
			return flow.Unknown(v.From, replacement.From)
		}
		return flow.Value{Text: strings.Replace(v.Text, old, replacement.Text, count), From: flow.Join(v.From, replacement.From)}
	case p.Exp != nil:
		return s.trimmedOrCased(p.Exp, v)
	case p.Flags != nil && strings.Contains(p.Flags.Value, "e"): // zsh expands the value again
		s.evaluate(v.With(`: "`+v.Text+`"`), "", 0)
	}
	for _, modifier := range p.Modifiers {
		switch modifier.Value {
		case "h":
			v.Text = path.Dir(v.Text)
		case "t":
			v.Text = path.Base(v.Text)
		case "a", "A", "P":
			v.Text = s.here().Abs(v.Text)
		default:
			v.Text = flow.Hole
		}
	}
	return v
}

func (s *Shell) substring(slice *syntax.Slice, v flow.Value) flow.Value {
	offset, offsetKnown := s.number(slice.Offset)
	length, lengthKnown := s.number(slice.Length)
	switch {
	case v.Known() && offsetKnown && lengthKnown:
		text := v.Text[min(offset, len(v.Text)):]
		if slice.Length != nil {
			text = text[:min(length, len(text))]
		}
		return v.With(text)
	case offsetKnown && offset == 0 && lengthKnown && slice.Length != nil && length <= shortPrefix:
		return flow.Unknown()
	}
	return flow.Unknown(v.From)
}

// maxTrimmed bounds the text that ${a#b} and ${a%b} are worked out for, since that takes quadratic time.
const maxTrimmed = 1024

func (s *Shell) trimmedOrCased(e *syntax.Expansion, v flow.Value) flow.Value {
	switch e.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		return v
	case syntax.UpperAll:
		return v.With(strings.ToUpper(v.Text))
	case syntax.LowerAll:
		return v.With(strings.ToLower(v.Text))
	case syntax.UpperFirst:
		return v.With(withFirst(v.Text, strings.ToUpper))
	case syntax.LowerFirst:
		return v.With(withFirst(v.Text, strings.ToLower))
	default:
	}
	if !isTrim(e.Op) {
		s.text(e.Word)
		return v
	}
	pattern := s.pattern(e.Word)
	if len(v.Text) > maxTrimmed || !v.Known() && strings.ContainsAny(pattern, "*?") || !s.rec.Step(len(v.Text)/64) {
		return flow.Unknown(v.From)
	}
	fromStart := e.Op == syntax.RemSmallPrefix || e.Op == syntax.RemLargePrefix
	cuts := make([]int, len(v.Text)+1)
	for i := range cuts {
		cuts[i] = i
	}
	if e.Op == syntax.RemLargePrefix || e.Op == syntax.RemSmallSuffix {
		slices.Reverse(cuts)
	}
	for _, cut := range cuts {
		if fromStart && wildcard.Match(pattern, v.Text[:cut]) {
			return v.With(v.Text[cut:])
		}
		if !fromStart && wildcard.Match(pattern, v.Text[cut:]) {
			return v.With(v.Text[:cut])
		}
	}
	return v
}

func isTrim(op syntax.ParExpOperator) bool {
	return op == syntax.RemSmallPrefix || op == syntax.RemLargePrefix || op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix
}

func withFirst(text string, change func(string) string) string {
	_, size := utf8.DecodeRuneInString(text)
	return change(text[:size]) + text[size:]
}
