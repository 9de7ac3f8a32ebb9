// Package agentcheck finds agents that are declared with all three parts of the lethal trifecta, before any of them runs.
package agentcheck

import (
	"regexp"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/lower"
	"agent-guard/internal/sys/places"
	"agent-guard/rules"
	"agent-guard/rules/manifest"
)

// The parts of the trifecta, in the order in which they are told.
var trifecta = [...]event.Fact{event.Private, event.Untrusted, event.WayOut}

// A grant is one thing that a tool lets an agent do, if its manifests agree.
type grant struct {
	part event.Fact
	// bounded says what of a manifest's leaves it open, and is empty if nothing does.
	bounded func(m *manifest.Manifest) string
}

// An examiner knows one project and its policy.
type examiner struct {
	setting effects.Setting
	policy  *rules.Policy
}

func (x examiner) call(all ...*event.Effect) rules.Call {
	return rules.Call{Effects: all, Home: x.setting.Places.Home, Project: x.setting.Project}
}

// grantsOf counts a shell as no source of untrusted content: an agent is given one to build and test.
func (x examiner) grantsOf(tool string) []grant {
	reads := func(part event.Fact) grant {
		return grant{part, func(m *manifest.Manifest) string { return x.reads(m, part) }}
	}
	lists := func(part event.Fact, c manifest.Capability, counts func(string) bool) grant {
		return grant{part, func(m *manifest.Manifest) string { return listed(m, c, counts) }}
	}
	anyHost, every := func(host string) bool { return strings.Trim(host, "*.") == "" }, func(string) bool { return true }
	switch name, _, _ := strings.Cut(manifest.Loose(tool), "("); name {
	case "read", "grep":
		return []grant{reads(event.Private), reads(event.Untrusted)}
	case "bash", "powershell", "monitor":
		declared := func(m *manifest.Manifest) string {
			if !m.Declares(manifest.Fetch) {
				return ""
			}
			return listed(m, manifest.Fetch, every)
		}
		return []grant{
			reads(event.Private), reads(event.Untrusted), {event.Untrusted, declared}, lists(event.WayOut, manifest.Send, every),
			lists(event.WayOut, manifest.Fetch, anyHost),
		}
	case "webfetch":
		return []grant{
			lists(event.Untrusted, manifest.Fetch, every), lists(event.WayOut, manifest.Fetch, anyHost),
			lists(event.WayOut, manifest.Send, every),
		}
	case "websearch":
		return []grant{lists(event.Untrusted, manifest.Tools, func(pattern string) bool { return manifest.NameMatches(pattern, tool) })}
	}
	return x.serverGrants(tool)
}

// open stands for a capability that a manifest does not restrict.
const open = "*"

func listed(m *manifest.Manifest, c manifest.Capability, counts func(string) bool) string {
	if i := slices.IndexFunc(m.Lists[c], counts); i >= 0 {
		return c.Key() + " = " + m.Lists[c][i]
	} else if !m.Restricts(c) && (c != manifest.Tools || m.Inherit) {
		return open
	}
	return ""
}

func (x examiner) serverGrants(tool string) []grant {
	rest, isServed := strings.CutPrefix(tool, "mcp__")
	if !isServed {
		return nil
	}
	server, name, _ := strings.Cut(rest, "__")
	if name == "" || name[0] == '*' {
		name = "send"
	}
	all := lower.Actions(x.setting, x.setting.Project, []event.Action{{Kind: event.CallTool, Server: server, Target: name}}).Effects
	x.policy.Classify(x.call(all...))
	var grants []grant
	for _, part := range trifecta {
		if all[0].Facts.Has(part) && (part != event.WayOut || !all[0].Facts.Has(event.Internal)) {
			grants = append(grants, grant{part, func(m *manifest.Manifest) string {
				if _, lacks := m.Lacks(nil, tool, all[0]); lacks {
					return ""
				}
				return open
			}})
		}
	}
	return grants
}

// reads names a path of one kind, private or untrusted, that a manifest lets its agent read.
func (x examiner) reads(m *manifest.Manifest, part event.Fact) string {
	patterns := append(slices.Clone(m.Lists[manifest.Read]), ".env", "~/.ssh/id_ed25519", "~/.aws/credentials")
	for _, item := range x.policy.Items(x.setting.World.Now()) {
		if item.Kind == "private" || item.Kind == "untrusted" {
			patterns = append(patterns, item.Name)
		}
	}
	for _, pattern := range patterns {
		e := x.sample(pattern)
		x.policy.Classify(x.call(e))
		if !e.Facts.Has(part) || pattern[0] == '!' {
			continue
		}
		if !m.Restricts(manifest.Read) {
			return open
		} else if x.policy.Matcher(x.call(e)).Path(m.Lists[manifest.Read], e) {
			return "read reaches " + pattern
		}
	}
	return ""
}

// sample is the reading of one file that a pattern covers.
func (x examiner) sample(pattern string) *event.Effect {
	name := regexp.MustCompile(`\{([^,}]*)[^}]*\}`).ReplaceAllString(pattern, "$1")
	name = strings.NewReplacer("**/", "", "**", "x", "*", "x", "?", "x").Replace(name)
	name = places.Resolve(name, x.setting.Places.Home, x.setting.Project)
	e := &event.Effect{Kind: event.Read, Facts: event.FactsOf(event.Shown), Object: event.Object{Path: name}}
	if strings.HasPrefix(name, x.setting.Project+"/") {
		e.Roots = []string{x.setting.Project}
	}
	return e
}

// sources names, for each part, what gives it to an agent with these tools and manifests.
func (x examiner) sources(tools []string, bounds manifest.Set) (found [len(trifecta)]string) {
	bounds = slices.DeleteFunc(slices.Clone(bounds), func(m manifest.Manifest) bool { return m.Inherit && m.Declared == 0 })
	if len(bounds) == 0 {
		bounds = manifest.Set{{Inherit: true}}
	}
	for _, tool := range tools {
		for _, g := range x.grantsOf(tool) {
			source := tool
			for i := range bounds {
				m := &bounds[i]
				name, _, _ := strings.Cut(tool, "(")
				if why := g.bounded(m); why == "" || !m.Allows(manifest.Tools, name) && !isServedBy(m, tool) {
					source = ""
					break
				} else if why != open {
					source = tool + " (" + why + ")"
				}
			}
			if i := slices.Index(trifecta[:], g.part); found[i] == "" {
				found[i] = source
			}
		}
	}
	return found
}

func isServedBy(m *manifest.Manifest, tool string) bool {
	parts := strings.Split(tool, "__")
	return len(parts) > 1 && m.Names(manifest.Servers, parts[1])
}
