package programs

import (
	"strings"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/targets"
)

// land works out the command's target, once its handler has run. site and mark are from before that.
func (c *call) land(site effects.Site, mark int) {
	c.command(c.name, site).Land(c.rec.Since(mark))
}

func (c *call) command(tool string, site effects.Site) targets.Command {
	return targets.Command{
		Recorder: c.rec, Site: site, Tool: tool, Run: c.run, Options: c.optionsGiven(), Findings: c.findings,
		Assigned: func(name string) (flow.Value, bool) {
			if !c.shell.Changed(name) || !c.shell.Exports(name) {
				return flow.Value{}, false
			}
			return c.shell.Assigned(name), true
		},
	}
}

// optionsGiven takes the word after an option for its value, where the handler does not know better.
func (c *call) optionsGiven() (given []targets.Option) {
	if c.described != nil {
		for _, o := range c.described.options {
			given = append(given, targets.Option{Name: o.name, Written: o.written, Value: o.value})
		}
		return given
	}
	add := func(name string, value flow.Value) {
		given = append(given, targets.Option{Name: name, Written: name, Value: value})
	}
	for i, word := range c.args {
		switch name, value, attached := strings.Cut(word.Text, "="); {
		case word.Text == "--":
			return given
		case !isOption(word.Text):
		case attached:
			add(name, word.With(value))
		case !isOption(at(c.args, i+1).Text):
			add(name, at(c.args, i+1))
		}
	}
	return given
}
