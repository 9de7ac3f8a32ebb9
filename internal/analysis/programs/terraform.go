package programs

import (
	"regexp"
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/words"
)

// terraform tells whether a sensitive output would be printed bare: when it is asked for by name, or picked from the
// listing of all. That listing says itself which are sensitive, and is left to redaction.
func terraform(c *call) {
	a := c.parsed()
	c.describe(nil, a)
	words := a.operands
	switch name := at(words, 1).Text; {
	case at(words, 0).Text == "apply" && name != "":
		// Nobody has seen a plan that the same call makes.
		if !c.rec.Earlier(func(run *event.Effect) bool { return run.Program == c.name && slices.Contains(run.Args, "plan") }) {
			c.run.Facts.Add(event.Planned)
		}
	case at(words, 0).Text != "output":
	case name != "":
		if detect.SecretName(name) || c.declaredOutputs()[name] {
			c.run.Facts.Add(event.Sensitive)
		}
	case indexOf(c.args, "-json", "--json") >= 0:
		outputs := c.declaredOutputs()
		c.rec.Finally(func(all []*event.Effect) {
			if slices.ContainsFunc(all[slices.Index(all, c.run):], func(e *event.Effect) bool { return picksSensitive(e, outputs) }) {
				c.run.Facts.Add(event.Sensitive)
			}
		})
	}
	unknownProgram(c)
}

// picksSensitive reports whether a filter takes the value of a sensitive output, or those of all while there is one.
func picksSensitive(filter *event.Effect, outputs map[string]bool) bool {
	said := strings.FieldsFunc(strings.Join(filter.Args, " "), words.IsNotInName)
	if !among(filter.Program, "jq", "yq", "gojq", "grep", "rg") || !slices.Contains(said, "value") {
		return false
	}
	namesPlain, anySensitive := false, false
	for name, sensitive := range outputs {
		namesPlain, anySensitive = namesPlain || !sensitive && slices.Contains(said, name), anySensitive || sensitive
	}
	return anySensitive && !namesPlain ||
		slices.ContainsFunc(said, func(word string) bool { return outputs[word] || detect.SecretName(word) })
}

// declaredOutputs says of each output in the configuration whether it is sensitive.
func (c *call) declaredOutputs() map[string]bool {
	inside := *c
	for _, word := range c.args {
		if folder, ok := strings.CutPrefix(word.Text, "-chdir="); ok {
			inside.chdir(word.With(folder))
		}
	}
	// A block ends with its line, or at the first brace that starts one.
	block := regexp.MustCompile(`(?m)^\W*output\s+"?([\w-]+)"?\s*\{(.*\}\s*$|(?s:.*?)^\})`)
	sensitive := regexp.MustCompile(`\bsensitive\s*=\s*true`)
	outputs := map[string]bool{}
	for _, file := range c.rec.Glob(inside.Site, flow.Value{Text: "*.tf", Pattern: "*.{tf,tofu}"}) {
		text := c.rec.Peek(inside.Site, file.Text)
		if !c.rec.Step(len(text) / 64) {
			break
		}
		for _, match := range block.FindAllStringSubmatch(text, -1) {
			outputs[match[1]] = sensitive.MatchString(match[2])
		}
	}
	return outputs
}
