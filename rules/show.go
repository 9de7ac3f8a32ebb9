package rules

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"agent-guard/internal/text/wildcard"
	"agent-guard/rules/manifest"
)

// An Item is one line of the merged policy.
type Item struct {
	// Kind is "layer", "setting", "fetch", "send", "recipient", "list", "private", "untrusted", "mcp", "agent",
	// "environment", "rule", "except" or "detector".
	Kind string `json:"kind"`
	// Name is the id, key, host or file.
	Name string `json:"name"`
	// Value is a setting's value, a rule's verdict or a layer's SHA-256.
	Value string `json:"value,omitempty"`
	Layer string `json:"layer"`
	// Origin is the file, with the line where there is one.
	Origin string `json:"origin"`
	// Conditions holds the patterns by key.
	Conditions map[string][]string `json:"conditions,omitempty"`
	Reason     string              `json:"reason,omitempty"`
	Instead    string              `json:"instead,omitempty"`
	Expires    string              `json:"expires,omitempty"`
	Locked     bool                `json:"locked,omitempty"`
	// Ignored says why the item does not count, if it does not.
	Ignored string `json:"ignored,omitempty"`
	// Match and Pass are a rule's examples. A layer from the cache has none.
	Match []string `json:"match,omitempty"`
	Pass  []string `json:"pass,omitempty"`
}

const notTrusted = "the project's file is not trusted"

func (l *loaded) item(kind, name string) Item {
	item := Item{Kind: kind, Name: name, Layer: l.Scope.String(), Origin: l.Path}
	if l.Scope == Builtin {
		item.Origin = "built-in denylist.toml"
	} else if l.isFormer {
		item.Origin = l.place(0)
	}
	return item
}

// Items lists the merged policy, with the origin of each part.
func (p *Policy) Items(now time.Time) []Item {
	var items []Item
	for _, l := range p.layers {
		if l.isPart {
			continue
		}
		item := l.item("layer", l.Scope.String())
		if l.isPreset {
			item.Name = "preset"
		}
		item.Value, item.Locked = l.digest, l.locked
		if !l.trusted {
			item.Ignored = "not trusted, so it can only tighten"
		} else if l.Scope == Project && !l.isPreset && p.standing == Loosened {
			item.Ignored = "changed since it was trusted; what it newly allows does not count"
		}
		items = append(items, item)
	}
	return slices.Concat(items, p.settingItems(), p.partsOf(p.layers, now))
}

func (p *Policy) settingItems() (items []Item) {
	for _, s := range orderedSettings() {
		value, from := s.effective(p)
		item := from.item("setting", s.key)
		item.Value, item.Locked = value, from.locked
		items = append(items, item)
	}
	return slices.Concat(items, p.undoItems(), p.queryItems(), p.attendanceItems())
}

// partsOf lists all that some layers hold, but for their settings.
func (p *Policy) partsOf(layers []*loaded, now time.Time) (items []Item) {
	for _, l := range layers {
		items = slices.Concat(items, p.hostItems(l, "fetch", l.fetch), p.hostItems(l, "send", l.send),
			p.hostItems(l, "recipient", l.recipients), p.containmentItems(l), p.listItems(l), p.environmentItems(l))
		for _, d := range l.detectors {
			item := l.item("detector", d.ID)
			if l.isPart {
				item.Conditions = map[string][]string{"hosts": d.Hosts, "pattern": {d.Pattern}}
			}
			items = append(items, item)
		}
	}
	for l, r := range (&Policy{layers: layers}).everyRule() {
		item := l.item("rule", r.id)
		item.Value, item.Origin, item.Conditions, item.Locked = p.verdictOf(l, r).String(), l.place(r.line), r.byKey(), p.isLocked(l, r)
		item.Reason, item.Instead, item.Match, item.Pass = r.reason, r.instead, r.match, r.pass
		items = append(items, item)
	}
	for _, l := range layers {
		for i := range l.exceptions {
			items = append(items, p.exceptionItem(l, &l.exceptions[i], now))
		}
	}
	return items
}

func (p *Policy) listItems(l *loaded) (items []Item) {
	for _, one := range l.lists {
		item := l.item("list", one.name)
		item.Conditions = map[string][]string{"patterns": one.patterns}
		if one.spares() {
			item.Ignored = p.whyNotSparing(l)
		} else if one.loosens() && !l.trusted {
			item.Ignored = notTrusted
		}
		items = append(items, item)
	}
	return items
}

func (p *Policy) hostItems(l *loaded, kind string, hosts []string) []Item {
	items := make([]Item, len(hosts))
	for i, host := range hosts {
		items[i] = l.item(kind, host)
		switch {
		case isExclusion(host):
		case !l.trusted:
			items[i].Ignored = notTrusted
		case !p.countsForEgress(l):
			items[i].Ignored = "the system layer locks egress"
		}
	}
	return items
}

func (p *Policy) containmentItems(l *loaded) []Item {
	var items []Item
	for _, pattern := range l.private {
		items = append(items, l.item("private", pattern))
	}
	for _, pattern := range l.untrusted {
		items = append(items, l.item("untrusted", pattern))
	}
	for _, s := range l.servers {
		item := l.item("mcp", s.name)
		item.Conditions = map[string][]string{
			"reads": s.reads, "changes": s.changes, "internal": on(s.internal), "private": on(s.private), "trusted": on(s.trusted),
		}
		if s.loosens() && !p.countsForEgress(l) {
			item.Ignored = "only private and changes count here"
		}
		items = append(items, item)
	}
	for _, m := range l.manifests {
		item := l.item("agent", cmp.Or(m.Name, m.Table()))
		item.Origin = l.place(m.Line)
		item.Conditions = map[string][]string{
			"inherit": on(m.Inherit && m.Name != ""), "unattended": on(m.Unattended), "limits": manifest.Set{m}.Spelt(),
		}
		if m.Output != "" {
			item.Conditions["output"] = []string{m.Output}
		}
		if l.isPart && m.Prompt != "" { // whoever reviews a change must see all of it
			item.Conditions["prompt"], item.Conditions["variables"] = []string{m.Prompt}, []string{m.Variables}
		}
		for c := range manifest.Capabilities {
			if m.Declares(c) {
				item.Conditions[c.Key()] = append([]string{}, m.Lists[c]...)
			}
		}
		items = append(items, item)
	}
	for _, item := range items {
		maps.DeleteFunc(item.Conditions, func(_ string, values []string) bool { return values == nil })
	}
	return items
}

func on(flag bool) []string {
	if flag {
		return []string{settingOn}
	}
	return nil
}

func (p *Policy) exceptionItem(l *loaded, x *exception, now time.Time) Item {
	item := l.item("except", x.rule)
	item.Origin, item.Conditions, item.Reason = l.place(x.line), x.byKey(), x.reason
	for _, one := range x.each() {
		if len(*one.patterns) > 0 {
			item.Conditions[one.key] = *one.patterns
		}
	}
	if x.expires != 0 {
		item.Expires = time.Unix(int64(x.expires), 0).UTC().Format(time.RFC3339)
	}
	item.Ignored = "the rule is locked"
	for owner, r := range p.everyRule() {
		if wildcard.Match(x.rule, r.id) && !p.isLocked(owner, r) {
			item.Ignored = ""
		}
	}
	if x.expired(now) {
		item.Ignored = "it has expired"
	} else if !l.trusted {
		item.Ignored = notTrusted
	}
	return item
}

func (c *conditions) byKey() map[string][]string {
	keys := map[string][]string{}
	for _, one := range c.all() {
		if len(*one.patterns) > 0 {
			keys[one.key] = *one.patterns
		}
	}
	return keys
}

// Caveats says where the policy does less than its files may lead a person to believe.
func (p *Policy) Caveats() []string {
	var caveats []string
	if mode, from := p.mode(); mode == modeObserve {
		caveats = append(caveats, from.Path+" sets observe mode: calls are logged, and not stopped.")
	}
	switch p.standing {
	case Withheld:
		caveats = append(caveats,
			p.ProjectPlace()+" is not trusted, so its allow-lists and exceptions are ignored. Read it, then run `agent-guard trust`.")
	case Loosened:
		caveats = append(caveats, p.ProjectPlace()+" allows more than when you trusted it. The version that you trusted still holds."+
			" To see and accept what is new, run `agent-guard trust`.")
	case Trusted, Unneeded:
	}
	return caveats
}
