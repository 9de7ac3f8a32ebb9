package rules

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/wildcard"
)

// subjects are the keys that name something an effect is on.
func (c *conditions) subjects() [7]condition {
	return [...]condition{
		{"read", &c.read}, {"write", &c.write}, {"delete", &c.delete}, {"change", &c.change}, {"variable", &c.variable},
		{"host", &c.host},
		{"recipient", &c.recipient},
	}
}

// subject is the first of them that is set. A rule matches effects of that kind.
func (c *conditions) subject() string {
	for _, one := range c.subjects() {
		if len(*one.patterns) > 0 {
			return one.key
		}
	}
	return ""
}

// meets reports whether the conditions hold of an effect. Those on another kind of effect must hold of one
// that the same command has, and a host may also be one that the effect's output flows to.
func (d *decision) meets(c *conditions, e *event.Effect) (command string, ok bool) {
	if !d.inEnvironment(c.environment, e) {
		return "", false
	}
	main := c.subject()
	for _, one := range c.subjects() {
		switch {
		case len(*one.patterns) == 0, one.key == "host" && d.landsOn(c, e):
		case one.key == main && !d.narrow, isOfKind(one.key, e):
			if !d.isOn(one, e) || !c.isAboutCommands() && d.isExcluded(one.key, c.unless, e) {
				return "", false
			}
		case one.key == "host" && len(e.SentTo) > 0:
			if !d.flowsTo(*one.patterns, e) {
				return "", false
			}
		case !d.beside(one, e):
			return "", false
		}
	}
	if !c.isAboutCommands() {
		return "", true
	}
	if main == "" && !d.narrow {
		if e.Kind != event.Run && e.Args == nil {
			return "", false
		}
		return d.runs(c, e)
	}
	for run := e; run != nil; run = run.By {
		if command, ok := d.runs(c, run); ok && (run.Kind == event.Run || run.Args != nil) {
			return command, true
		}
	}
	return "", false
}

func isOfKind(key string, e *event.Effect) bool {
	switch key {
	case "read":
		return e.Kind == event.Read && e.Path != ""
	case "write":
		return e.Kind == event.Write
	case "delete":
		return e.Kind == event.Delete
	case "change":
		return e.Kind == event.Write || e.Kind == event.Delete
	case "variable":
		return e.Variable != ""
	case "recipient":
		return len(e.To) > 0
	}
	return e.Host != ""
}

func (d *decision) isOn(one condition, e *event.Effect) bool {
	switch {
	case !isOfKind(one.key, e):
		return false
	case one.key == "variable":
		return selects(*one.patterns, func(pattern string) bool { return wildcard.Match(pattern, e.Variable) })
	case one.key == "recipient": // one for a rule, and all for an exception
		return slices.ContainsFunc(e.To, func(name string) bool { return isRecipient(*one.patterns, name) != d.narrow }) != d.narrow
	case one.key == "host":
		return d.isHost(*one.patterns, e.Host, e.Resource)
	}
	return d.touches(*one.patterns, e)
}

// isRecipient takes a bare domain for all of its addresses.
func isRecipient(patterns []string, name string) bool {
	_, domain, _ := strings.Cut(name, "@")
	return selects(patterns, func(pattern string) bool { return wildcard.Match(pattern, name) || pattern == domain })
}

func (d *decision) isHost(patterns []string, host, resource string) bool {
	return d.anyPart(patterns, func(part []string) bool {
		return selects(part, func(pattern string) bool { return hostMatches(pattern, host, resource) })
	})
}

// isExcluded applies "unless" to the effect's own path, host or variable, where there is no command for it to be about.
func (d *decision) isExcluded(key string, unless []string, e *event.Effect) bool {
	return slices.ContainsFunc(unless, func(pattern string) bool {
		switch {
		case pattern[0] == '-':
			return e.By != nil && d.hasArgument(e.By, pattern)
		case key == "variable":
			return wildcard.Match(pattern, e.Variable)
		case key == "host":
			return hostMatches(strings.ToLower(pattern), e.Host, e.Resource)
		}
		return d.pathMatches(pattern, spellingOf(e.Path, e), e)
	})
}

// flowsTo asks for one of the destinations to fit a rule, and for all of them to fit an exception.
func (d *decision) flowsTo(patterns []string, e *event.Effect) bool {
	fits := func(host string) bool { return d.isHost(patterns, host, "") }
	if d.narrow {
		return !slices.ContainsFunc(e.SentTo, func(host string) bool { return !fits(host) })
	}
	return slices.ContainsFunc(e.SentTo, fits)
}

// beside tests a condition on the other effects of the same command: on one for a rule, and on all of that kind for an exception.
func (d *decision) beside(one condition, e *event.Effect) bool {
	if d.byCommand == nil {
		d.byCommand = map[*event.Effect][]*event.Effect{}
		for _, other := range d.Effects {
			d.byCommand[other.By] = append(d.byCommand[other.By], other)
		}
	}
	command := e.By
	if e.Kind == event.Run {
		command = e
	}
	met := false
	for _, other := range d.byCommand[command] {
		if d.isOn(one, other) {
			met = true
		} else if d.narrow && isOfKind(one.key, other) {
			return false
		}
	}
	return met
}
