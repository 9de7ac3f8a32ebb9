package rules

import (
	"slices"
	"time"
)

// A Change is one difference between the project's layer and the version that a person trusted last.
type Change struct {
	Item
	// Removed means that only the trusted version has it.
	Removed bool
	// Loosens means that the change waits for trust. Any other is in force, but for its words to the model.
	Loosens bool
}

// holdTo replaces the project's layer with one that allows only what both it and the former version allow.
// below is the policy without either.
func (p *Policy) holdTo(below *Policy, former []*compiled) {
	was, now := below.with(), p.with()
	for _, file := range former {
		was.lay(file, Project)
	}
	c := newComparison(below, was, now)
	p.layers = slices.Clip(below.layers)
	p.keepPresets(was, now)
	for _, l := range now.layers[len(below.layers):] {
		if l.isPreset {
			p.layers = append(p.layers, l)
			continue
		}
		parts := c.splitCurrent(l.layer)
		tightened, granted := l.part(&parts.tightened, false), l.part(&parts.granted, false)
		p.layers = append(p.layers, &loaded{layer: &parts.accepted, File: l.File, digest: l.digest, trusted: true}, tightened, granted)
		p.noteParts(now, granted, Change{Loosens: true})
		p.noteParts(now, l.part(&parts.weakened, true), Change{Loosens: true})
		p.noteParts(now, tightened, Change{})
		p.noteParts(now, l.part(&parts.reworded, true), Change{})
	}
	for _, file := range former {
		held, dropped := c.splitFormer(&file.layer)
		whole := loaded{File: File{Scope: Project, Path: file.file}, isFormer: true}
		p.layers = append(p.layers, whole.part(held, true), whole.part(dropped, true))
		p.noteParts(now, whole.part(dropped, true), Change{Removed: true, Loosens: true})
	}
	p.keepSettings(was, now)
	if slices.ContainsFunc(p.changes, func(change Change) bool { return change.Loosens }) {
		p.standing = Loosened
	}
}

func (l *loaded) part(share *layer, trusted bool) *loaded {
	return &loaded{layer: share, File: l.File, trusted: trusted, isPart: true, isFormer: l.isFormer}
}

func (p *Policy) noteParts(now *Policy, part *loaded, change Change) {
	for _, change.Item = range now.partsOf([]*loaded{part.part(part.layer, true)}, time.Time{}) {
		p.changes = append(p.changes, change)
	}
}

func (p *Policy) noteSetting(key, value string, removed bool) {
	item := Item{Kind: "setting", Name: key, Value: value, Layer: Project.String(), Origin: p.ProjectPlace()}
	p.changes = append(p.changes, Change{Item: item, Removed: removed, Loosens: true})
}

func (p *Policy) keepPresets(was, now *Policy) {
	for i, l := range was.layers {
		if l.isPreset && l.Scope == Project && !now.hasPreset(was.layers[i+1].preset) { // it lies just below the file that chose it
			p.layers = append(p.layers, l)
			p.noteSetting("preset", was.layers[i+1].preset, true)
		}
	}
}

// keepSettings lays the former values on top. In a layer that is not trusted, they count just where they are stricter.
func (p *Policy) keepSettings(was, now *Policy) {
	whole := loaded{File: File{Scope: Project, Path: p.ProjectPlace()}, isFormer: true}
	floor := whole.part(&layer{queryLimits: was.QueryLimits()}, false)
	for _, s := range orderedSettings() {
		*s.in(floor.layer), _ = s.effective(was)
	}
	held := now.with(floor)
	for _, s := range orderedSettings() {
		if _, from := s.effective(held); from == floor {
			wanted, _ := s.effective(now)
			p.noteSetting(s.key, wanted, false)
		}
	}
	for i, wanted := range now.QueryLimits() {
		if limit := QueryLimit(i); wanted > floor.queryLimits[i] {
			p.noteSetting(limit.Name(), limit.Spell(wanted), false)
		}
	}
	p.layers = append(p.layers, floor, whole.part(p.keptUndoLimits(was, now), true))
}

// keptUndoLimits takes any new value for a loosening. The store is shared by all projects, so less loses copies and more fills the disk.
func (p *Policy) keptUndoLimits(was, now *Policy) *layer {
	kept, before := &layer{}, was.undoItems()
	for i, wanted := range now.undoItems() {
		if wanted.Layer != Project.String() {
			continue
		}
		*[]*setting{&kept.undoSize, &kept.undoKeep}[i] = before[i].Value
		if wanted.Value != before[i].Value {
			p.noteSetting(wanted.Name, wanted.Value, false)
		}
	}
	return kept
}
