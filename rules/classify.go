package rules

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/rules/manifest"
)

// Classify adds the facts that depend on the policy's lists: what is private or untrusted, what is memory,
// and what the [mcp] tables say of a tool.
func (p *Policy) Classify(call Call) {
	d := &decision{Policy: p, Call: call}
	tokens := &conditions{command: []string{"list:token-commands"}}
	strangers := &conditions{command: []string{"list:untrusted-commands"}}
	for _, e := range call.Effects {
		flows := e.Facts.HasAny(event.Shown, event.Copied, event.Sent)
		switch {
		case e.Tool != "":
			p.classifyTool(e)
		case e.Kind == event.Write || e.Kind == event.Delete:
			if !e.Facts.HasAny(event.Temporary, event.Remote, event.Permissions) && d.isMemory(e) {
				e.Facts.Add(event.Memory)
			}
			if e.Facts.Has(event.Exists) && !e.Facts.HasAny(event.Appends, event.Permissions, event.Recursive) &&
				d.touches([]string{"list:credentials"}, e) {
				e.Facts.Add(event.Credential)
			}
		case !flows:
		case e.Variable != "":
			if e.Facts.Has(event.HasSecret) {
				e.Facts.Add(event.Private, event.Credential)
			}
		case e.Kind == event.Read:
			d.classifyRead(e)
		case e.Kind == event.Run:
			if _, prints := d.runs(tokens, e); prints && !d.hasArgument(e, "--help") {
				e.Facts.Add(event.Private, event.Credential)
			}
			if _, prints := d.runs(strangers, e); prints {
				e.Facts.Add(event.Untrusted)
			}
		}
	}
}

// isMemory leaves a folder that only has memory somewhere beneath it to the rules on deleting folders.
func (d *decision) isMemory(e *event.Effect) bool {
	itself := *e
	itself.Facts.Remove(event.Recursive)
	if e.Kind == event.Delete {
		itself.Beneath = nil
	}
	return d.touches([]string{"list:memory"}, &itself)
}

func (d *decision) classifyRead(e *event.Effect) {
	if d.touches([]string{"list:credentials", "list:credential-stores"}, e) {
		e.Facts.Add(event.Private, event.Credential)
	}
	d.classifyPath(e)
}

// Declassify is for an effect on credentials that turns out to yield no secret. It stays private if the policy calls its path so.
func (p *Policy) Declassify(call Call, e *event.Effect) {
	e.Facts.Remove(event.Private)
	if e.Kind == event.Read && e.Path != "" {
		(&decision{Policy: p, Call: call}).classifyPath(e)
	}
}

// ShowsAny reports whether a call shows a file that is on a list.
func (p *Policy) ShowsAny(call Call, list string) bool {
	return slices.Contains(p.showings(call, list), true)
}

// ShowsOnly reports whether a call shows files, all of which are on a list.
func (p *Policy) ShowsOnly(call Call, list string) bool {
	listed := p.showings(call, list)
	return listed != nil && !slices.Contains(listed, false)
}

// showings says of each file that a call shows whether it is on a list.
func (p *Policy) showings(call Call, list string) (listed []bool) {
	d := &decision{Policy: p, Call: call}
	for _, e := range call.Effects {
		if e.Kind == event.Read && e.Facts.Has(event.Shown) {
			listed = append(listed, d.touches([]string{listPrefix + list}, e))
		}
	}
	return listed
}

func (d *decision) classifyPath(e *event.Effect) {
	for _, l := range d.layers {
		if len(l.private) > 0 && d.touches(l.private, e) {
			e.Broad = l.isPreset && (e.Broad || !e.Facts.Has(event.Private))
			e.Facts.Add(event.Private)
			if !l.isPreset && !e.Facts.Has(event.InProject) {
				e.Facts.Add(event.FromElsewhere)
			}
		}
		if len(l.untrusted) > 0 && d.touches(l.untrusted, e) {
			e.Facts.Add(event.Untrusted)
		}
	}
}

func (p *Policy) classifyTool(e *event.Effect) {
	has := func(tools []string) bool {
		return slices.ContainsFunc(tools, func(pattern string) bool { return manifest.NameMatches(pattern, e.Tool) })
	}
	var added event.Facts
	for _, l := range p.layers {
		for _, s := range l.servers {
			if !manifest.NameMatches(s.name, e.Server) {
				continue
			}
			if s.private {
				added.Add(event.Private, event.FromElsewhere, event.Shown)
			}
			if has(s.changes) {
				added.Add(event.WayOut)
			}
			if !p.countsForEgress(l) {
				continue // what follows loosens
			}
			if s.internal {
				added.Add(event.Internal)
				e.Facts.Remove(event.OwnRemote) // which the public may read
			}
			if s.trusted {
				e.Facts.Remove(event.Untrusted)
			}
			if has(s.reads) {
				e.Facts.Remove(event.WayOut)
			}
		}
	}
	e.Facts = e.Facts.Union(added)
}

// Lists reports whether the policy itself names where an effect goes: its host, or else one recipient of a tool.
func (p *Policy) Lists(e *event.Effect, recipient string) bool {
	if e.Host != "" {
		return p.isListed(e)
	}
	host, resource := recipient[strings.LastIndexByte(recipient, '@')+1:], ""
	if strings.Contains(recipient, "/") {
		host, resource = "github.com", "/"+recipient
	}
	return p.isListed(&event.Effect{Kind: event.Send, Connection: event.Connection{Host: host, Resource: resource}}) ||
		slices.ContainsFunc(p.layers, func(l *loaded) bool {
			return p.countsForEgress(l) && isRecipient(l.recipients, recipient)
		})
}

// LabelsPaths reports whether any layer calls a path private or untrusted.
func (p *Policy) LabelsPaths() bool {
	return slices.ContainsFunc(p.layers, func(l *loaded) bool { return len(l.private)+len(l.untrusted) > 0 })
}
