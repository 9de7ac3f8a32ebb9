package rules

import (
	"strings"
	"time"

	"agent-guard/internal/text/tomlkeys"
	"agent-guard/rules/manifest"
)

func (p *parser) readIntrospection(t table) {
	var keys []string
	for l := range p.queryLimits {
		keys = append(keys, QueryLimit(l).Key())
	}
	t.only(keys...)
	for _, m := range p.manifests {
		if m.Variables != "" && m.Prompt == "" {
			t.At("agent."+m.Name).Fail("variables", "variables names the schema of what fills a prompt, and this table has no prompt")
		}
	}
	for l, key := range keys {
		if QueryLimit(l) != QueryTime {
			p.queryLimits[l] = t.count(key, 1)
		} else if t.Has(key) {
			const form = `a length of time from "1ms" to "1m", such as "5s"`
			length, err := time.ParseDuration(strings.ReplaceAll(tomlkeys.Get[string](t.Table, key, form), " ", ""))
			if err != nil || length < time.Millisecond || length > time.Minute {
				t.Fail(key, key+" must be "+form)
			}
			p.queryLimits[l] = int(length.Milliseconds())
		}
	}
}

// queryLimit returns a limit and the layer that decided it. Above a lock, or without trust, a layer can only lower it.
func (p *Policy) queryLimit(limit QueryLimit) (int, *loaded) {
	value, from, locked := DefaultQueryLimits()[limit], p.layers[0], false
	for _, l := range p.layers {
		own := l.queryLimits[limit]
		if own != 0 && (l.trusted && !locked || own < value) {
			value, from = own, l
		}
		locked = locked || own != 0 && l.locked
	}
	return value, from
}

// QueryLimits returns the limits of the introspection tools.
func (p *Policy) QueryLimits() QueryLimits {
	var limits QueryLimits
	for l := range limits {
		limits[l], _ = p.queryLimit(QueryLimit(l))
	}
	return limits
}

// queryItems lists the limits that a file has set.
func (p *Policy) queryItems() []Item {
	var items []Item
	for i := range (QueryLimits{}) {
		limit := QueryLimit(i)
		if value, from := p.queryLimit(limit); from.Scope != Builtin {
			item := from.item("setting", limit.Name())
			item.Value, item.Locked = limit.Spell(value), from.locked
			items = append(items, item)
		}
	}
	return items
}

// Template returns the manifest whose prompt counts for a type of agent: a locked layer's, or else the highest trusted one's.
func (p *Policy) Template(agentType string) *manifest.Manifest {
	var found *manifest.Manifest
	for _, l := range p.layers {
		for _, m := range l.manifests {
			if l.trusted && m.Prompt != "" && manifest.Loose(m.Name) == manifest.Loose(agentType) {
				m.File, m.Trusted, found = l.Path, true, &m
			}
		}
		if found != nil && l.locked {
			break
		}
	}
	return found
}
