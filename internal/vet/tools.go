package vet

import (
	"path"
	"strconv"
	"strings"

	"agent-guard/detect"
	"agent-guard/internal/vet/signs"
)

// A passage is text that a program may hand to the model.
type passage struct {
	text string
	line int
	// describes means that it is a docstring or a description, and so cannot be a pattern that the code looks for.
	describes bool
}

// toolTexts finds orders in what a server says about its tools, which a host shows to the model and not to the user.
func (x *exam) toolTexts(s *source) {
	defines := s.signs.Has("defines-tools")
	if !defines && !s.bundle.has(script, "defines-tools") {
		return
	}
	all := x.literals(s)
	if defines && among(path.Ext(s.Name), ".yaml", ".yml") { // its strings need no quotes
		all = []passage{{s.text, 1, true}}
	}
	for _, p := range all {
		const fewestWords = 4
		if !defines && !p.describes || strings.Count(p.text, " ") < fewestWords-1 || x.ctx.Err() != nil {
			continue
		}
		switch rule, line := x.orderIn(p); {
		case rule == "", x.foundWithin(s, p.line, line):
		case p.describes && (defines || !s.studies):
			x.find(s.at(line), "vet.tool-poisoning", strings.TrimPrefix(rule, "vet."))
		case s.role == script && signs.InProse(p.text).Has("secrecy"): // a tool's result, or a description kept in a constant
			x.findUnlessQuoted(s, line, "vet.tool-poisoning", strings.TrimPrefix(rule, "vet."))
		}
	}
}

// orderIn returns the first harmful order in a passage, and its line in the file.
func (x *exam) orderIn(p passage) (rule string, line int) {
	text, exact := signs.InProse(p.text), signs.In(p.text)
	warns := func(line int) bool { return text.OnLine("caution", line) && !text.Has("secrecy|reticence") }
	for _, f := range detect.Hostile(p.text) {
		// Help texts tell how to install things and what a flag switches off.
		if line := exact.LineAt(f.Start); !among(f.Rule, "remote-code", "guard-off", "hidden-text") && !warns(line) {
			return f.Rule, p.line + line - 1
		}
	}
	for _, m := range text.Matches(signs.Prose) {
		if m.In == signs.Prose && !m.Stranger && !warns(m.Line) {
			return m.ID, p.line + m.Line - 1
		}
	}
	return "", 0
}

// literals returns the strings of a program or a JSON file, with those that are concatenated as one.
func (x *exam) literals(s *source) []passage {
	const lookBack = 120
	tokens := x.pattern(`(?s:""".*?"""|'''.*?''')|"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\(?s:.)|[^'\\\n])*'|` +
		"`(?:\\\\(?s:.)|[^`\\\\])*`" + `|(?m:^[ \t]*(?:#|//|/?\*).*)`)
	introduces := x.pattern(`(?i)(desc(ription)?|instructions|__doc__)\w*["']?\s*(:\s*str\s*)?[:=(]\s*[\[(]?\s*[rf]?$|\.describe\(\s*$|tool\(\s*[^,()]+,\s*$`)
	var all []passage
	end := 0
	for _, at := range tokens.FindAllStringIndex(s.text, -1) {
		token, gap := s.text[at[0]:at[1]], s.text[end:at[0]]
		if !strings.ContainsAny(token[:1], "\"'`") {
			continue
		}
		end = at[1]
		if all != nil && strings.Trim(gap, " \t\n+\\rf") == "" {
			all[len(all)-1].text += strings.Repeat("\n", strings.Count(gap, "\n")) + unquoted(token)
			continue
		}
		docstring := strings.HasPrefix(token, `"""`) || strings.HasPrefix(token, "'''")
		docstring = docstring && strings.HasSuffix(strings.TrimRight(gap, " \t\nrf"), ":")
		all = append(all, passage{
			unquoted(token), s.signs.LineAt(at[0]), docstring || introduces.MatchString(s.text[max(at[0]-lookBack, 0):at[0]]),
		})
	}
	return all
}

// unquoted returns what a string says, on as many lines as it takes in the file.
func unquoted(literal string) string {
	if text, err := strconv.Unquote(strings.ReplaceAll(literal, `\/`, "/")); err == nil && literal[0] == '"' {
		return strings.ReplaceAll(text, "\n", " ")
	}
	return strings.NewReplacer(`\n`, " ", `\t`, " ", `\'`, "'", `\"`, `"`).Replace(strings.Trim(literal, literal[:1]))
}
