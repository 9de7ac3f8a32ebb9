package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agent-guard/detect/internal/injection/words"
)

// An expr is a parsed pattern. Its op is the name of the scanner's constant.
type expr struct {
	op    string
	words []string // opWord: any one of these
	arg   string   // opGap: the length; opAt: the place
	parts []*expr
}

type rule struct {
	kind, source       string
	data, instructions int
	pattern            *expr
}

type grammar struct {
	classes map[string]*expr
	rules   []rule
}

var (
	classLine = regexp.MustCompile(`^([A-Z][A-Z_]*) += (.*)$`)
	ruleLine  = regexp.MustCompile(`^([a-z-]+) +(\d+) +(\d+): (.*)$`)
	lexeme    = regexp.MustCompile(`<!|[()\[\]|?!<&]|[^\s()\[\]|?!<&]+`)
)

// parse adds one vocabulary file. An indented line continues the one before.
func (g *grammar) parse(name, text string) error {
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		line, source := lines[i], fmt.Sprintf("%s:%d", name, i+1)
		for ; i+1 < len(lines) && strings.HasPrefix(lines[i+1], " "); i++ {
			line += lines[i+1]
		}
		if line == "" || line[0] == '#' {
			continue
		}
		if err := g.define(line, source); err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
	}
	return nil
}

func (g *grammar) define(line, source string) (err error) {
	if m := classLine.FindStringSubmatch(line); m != nil {
		if g.classes[m[1]] != nil {
			return fmt.Errorf("class %s is defined twice", m[1])
		}
		g.classes[m[1]], err = g.pattern(m[2])
		return err
	}
	m := ruleLine.FindStringSubmatch(line)
	if m == nil {
		return fmt.Errorf("expected %q or %q", "CLASS = pattern", "kind weight weight: pattern")
	}
	r := rule{kind: m[1], source: source}
	r.data, _ = strconv.Atoi(m[2])
	r.instructions, _ = strconv.Atoi(m[3])
	if r.pattern, err = g.pattern(m[4]); err != nil {
		return err
	}
	g.rules = append(g.rules, r)
	return nil
}

func (g *grammar) pattern(text string) (*expr, error) {
	p := parser{classes: g.classes, rest: lexeme.FindAllString(text, -1)}
	e := p.choice()
	if len(p.rest) > 0 {
		p.fail("unexpected %q", p.rest[0])
	}
	return e, p.err
}

type parser struct {
	classes map[string]*expr
	rest    []string
	err     error
}

func (p *parser) fail(format string, args ...any) *expr {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.rest = nil
	return &expr{op: "opWord"}
}

func (p *parser) take(lexeme string) bool {
	if len(p.rest) == 0 || p.rest[0] != lexeme {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func (p *parser) choice() *expr {
	options := []*expr{p.sequence()}
	for p.take("|") {
		options = append(options, p.sequence())
	}
	return anyOf(options)
}

func (p *parser) sequence() *expr {
	var parts []*expr
	for len(parts) == 0 || len(p.rest) > 0 && p.rest[0] != "|" && p.rest[0] != ")" {
		e := p.term()
		if p.take("?") {
			e = &expr{op: "opMaybe", parts: []*expr{e}}
		}
		parts = append(parts, e)
	}
	return join("opSequence", parts)
}

func (p *parser) term() *expr {
	if len(p.rest) == 0 {
		return p.fail("the pattern ends too early")
	}
	t := p.rest[0]
	p.rest = p.rest[1:]
	switch {
	case t == "(":
		e := p.choice()
		if !p.take(")") {
			return p.fail("missing )")
		}
		return e
	case t == "[":
		var options []*expr
		for p.err == nil && !p.take("]") {
			options = append(options, p.term())
		}
		return anyOf(options)
	case t == "!":
		e := p.term()
		if e.op != "opWord" && e.op != "opAt" {
			return p.fail("! takes single words or a place")
		}
		return &expr{op: "opNot", parts: []*expr{e}}
	case t == "<":
		return &expr{op: "opAfter", parts: []*expr{p.term()}}
	case t == "<!":
		return &expr{op: "opNot", parts: []*expr{{op: "opAfter", parts: []*expr{p.term()}}}}
	case t == "&":
		return &expr{op: "opAlso"}
	case t[0] == '~':
		return &expr{op: "opGap", arg: t[1:]}
	case t[0] == '@':
		return &expr{op: "opAt", arg: camel("at-" + t[1:])}
	case t[0] >= 'A' && t[0] <= 'Z':
		if p.classes[t] == nil {
			return p.fail("unknown class %s", t)
		}
		return p.classes[t]
	case strings.ContainsAny(t, ")]|?"):
		return p.fail("unexpected %q", t)
	}
	return spellings(t)
}

// spellings expands endings, as in rule{,s}, and splits phrases at underscores and syllables.
func spellings(text string) *expr {
	if stem, rest, ok := strings.Cut(text, "{"); ok {
		endings, tail, _ := strings.Cut(rest, "}")
		var options []*expr
		for ending := range strings.SplitSeq(endings, ",") {
			options = append(options, spellings(stem+ending+tail))
		}
		return anyOf(options)
	}
	var spaced strings.Builder
	for _, r := range text {
		if words.Syllabic(r) {
			spaced.WriteString("_" + string(r) + "_")
		} else {
			spaced.WriteRune(r)
		}
	}
	var parts []*expr
	for word := range strings.FieldsFuncSeq(spaced.String(), func(r rune) bool { return r == '_' }) {
		parts = append(parts, &expr{op: "opWord", words: []string{word}})
	}
	return join("opSequence", parts)
}

// anyOf merges the single words among the options into one class, which the scanner tests in one step.
func anyOf(options []*expr) *expr {
	var single []string
	var parts []*expr
	for _, option := range options {
		flat := []*expr{option}
		if option.op == "opChoice" {
			flat = option.parts
		}
		for _, e := range flat {
			if e.op == "opWord" {
				single = append(single, e.words...)
			} else {
				parts = append(parts, e)
			}
		}
	}
	if len(single) > 0 || len(parts) == 0 {
		slices.Sort(single)
		parts = append(parts, &expr{op: "opWord", words: slices.Compact(single)})
	}
	return join("opChoice", parts)
}

func join(op string, parts []*expr) *expr {
	if len(parts) == 1 {
		return parts[0]
	}
	return &expr{op: op, parts: parts}
}

func camel(name string) string {
	parts := strings.Split(name, "-")
	for i, part := range parts {
		if i > 0 && part != "" {
			parts[i] = strings.ToUpper(part[:1]) + part[1:]
		}
	}
	return strings.Join(parts, "")
}
