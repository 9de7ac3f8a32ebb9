package rules

import (
	"slices"

	"agent-guard/rules/manifest"
)

// A preset is a built-in layer that a file chooses by name. It lies just below that file, and can only tighten.
type preset struct {
	name, digest string
	layer        layer
}

func presetNames() []string {
	names := make([]string, len(presets))
	for i := range presets {
		names[i] = presets[i].name
	}
	return names
}

// chosenBy returns the layer of the preset that a file names, or nil. It shares the file's scope and lock.
func (p *Policy) chosenBy(l *layer, file File) *loaded {
	i := slices.IndexFunc(presets, func(one preset) bool { return one.name == l.preset })
	if i < 0 {
		return nil
	}
	own := presets[i].layer
	if p.hasPreset(l.preset) { // chosen again, it only restores its settings
		own.rules, own.manifests, own.private = nil, nil, nil
	}
	own.locked = l.locked
	file.Path = "the " + l.preset + " preset, chosen in " + file.Path
	return &loaded{layer: &own, File: file, digest: presets[i].digest, trusted: true, isPreset: true}
}

func (p *Policy) hasPreset(name string) bool {
	return slices.ContainsFunc(p.layers, func(l *loaded) bool { return l.preset == name })
}

// readPreset lets the rest of the file name the preset's rules.
func (p *parser) readPreset(t table) {
	p.preset = t.choice("preset", presetNames()...)
	if chosen := p.below.chosenBy(&p.layer, File{Path: "this file"}); chosen != nil {
		for _, e := range chosen.rules {
			p.ids[e.rule.id] = placed{e.rule, chosen.Path}
		}
	}
}

// unknownAgent names a preset's manifest for the subagents that neither it nor a trusted file names.
const unknownAgent = "unknown"

// presetManifests stand alone, so that they widen nothing. Under a lock, only the system layer can make a type known.
func (p *Policy) presetManifests(chosen *loaded, agentType string, depth int) manifest.Set {
	names := func(l *loaded) bool {
		return l.trusted && (l.Scope == System || !chosen.locked) && l.namesAgent(agentType)
	}
	if depth > 0 && !slices.ContainsFunc(p.layers, names) {
		agentType = unknownAgent
	}
	return manifestsOf([]*loaded{chosen}, agentType, depth, false)
}
