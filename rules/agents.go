package rules

import (
	"slices"

	"agent-guard/event"
	"agent-guard/rules/manifest"
)

// Manifests returns those that bind a type of agent at a depth. The manifests of trusted layers add up to one.
// That of a locked or an untrusted layer stands alone, so that it can be neither widened nor used to widen.
func (p *Policy) Manifests(agentType string, depth int) manifest.Set {
	var set manifest.Set
	var shared, untrusted []*loaded
	for _, l := range p.layers {
		switch {
		case len(l.manifests) == 0:
		case l.isPreset:
			set = append(set, p.presetManifests(l, agentType, depth)...)
		case l.locked:
			set = append(set, manifestsOf([]*loaded{l}, agentType, depth, false)...)
		case l.trusted:
			shared = append(shared, l)
		default:
			untrusted = append(untrusted, l)
		}
	}
	// A default that is new in the project's layer is not meant for an agent that the trusted part of it names.
	isNamed := slices.ContainsFunc(shared, func(l *loaded) bool { return l.Scope == Project && l.namesAgent(agentType) })
	return slices.Concat(set, manifestsOf(untrusted, agentType, depth, isNamed), manifestsOf(shared, agentType, depth, false))
}

func (l *layer) namesAgent(agentType string) bool {
	return slices.ContainsFunc(l.manifests, func(m manifest.Manifest) bool {
		return m.Name != "" && manifest.Loose(m.Name) == manifest.Loose(agentType)
	})
}

func manifestsOf(layers []*loaded, agentType string, depth int, isNamedElsewhere bool) manifest.Set {
	var set manifest.Set
	take := func(fits func(m *manifest.Manifest) bool) bool {
		found := false
		for _, l := range layers {
			for _, m := range l.manifests {
				if !fits(&m) {
					continue
				}
				m.File, m.Trusted, found = l.Path, l.trusted, true
				if i := slices.IndexFunc(set, func(lower manifest.Manifest) bool {
					return manifest.Loose(lower.Table()) == manifest.Loose(m.Table())
				}); i >= 0 {
					set[i].Add(m)
				} else {
					set = append(set, m)
				}
			}
		}
		return found
	}
	named := func(name string) bool {
		return take(func(m *manifest.Manifest) bool { return m.Name != "" && manifest.Loose(m.Name) == manifest.Loose(name) })
	}
	switch {
	case named(agentType), isNamedElsewhere:
	case depth > 0:
		named(manifest.Default)
	default:
		named("main")
	}
	take(func(m *manifest.Manifest) bool { return m.Name == "" && m.FromDepth <= depth })
	return set
}

// EveryManifest returns each as it is written.
func (p *Policy) EveryManifest() manifest.Set {
	var all manifest.Set
	for _, l := range p.layers {
		for _, m := range l.manifests {
			m.File, m.Trusted = l.Path, l.trusted
			all = append(all, m)
		}
	}
	return all
}

// Matcher applies a manifest's patterns to the effects of a call.
func (p *Policy) Matcher(call Call) manifest.Matcher {
	return matcher{&decision{Policy: p, Call: call, narrow: true}}
}

type matcher struct{ *decision }

func (m matcher) Path(patterns []string, e *event.Effect) bool {
	// What is excluded must not be reached through the folder above it.
	excluded := func(pattern string) bool {
		return pattern[0] == '!' &&
			(m.pathMatches(pattern[1:], spellingOf(e.Path, e), e) ||
				m.liesBeneath(pattern[1:], e) && e.Facts.HasAny(event.Recursive, event.Shown) ||
				slices.ContainsFunc(m.namesBeneath([]string{pattern[1:]}, e), func(name string) bool {
					return m.pathMatches(pattern[1:], spellingOf(name, e), e)
				}))
	}
	if slices.Contains(patterns, "**") && !slices.ContainsFunc(patterns, excluded) {
		return true
	}
	return !e.Facts.Has(event.UnknownTarget) && m.touches(patterns, e) && !slices.ContainsFunc(patterns, excluded)
}

func (m matcher) Host(patterns []string, e *event.Effect) bool {
	return m.isHost(patterns, e.Host, e.Resource)
}

func (m matcher) Command(patterns []string, e *event.Effect) string {
	if len(patterns) == 0 {
		return ""
	}
	clear(m.commands)
	entry, _ := m.runs(&conditions{command: patterns}, e)
	return entry
}
