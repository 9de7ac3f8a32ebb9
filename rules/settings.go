package rules

import "slices"

// effective returns a setting's value and the layer that decided it. order runs from loose to strict:
// above a lock, or without trust, a layer can only move along it.
func (p *Policy) effective(of func(*layer) setting, lockedAnyway bool, order ...setting) (setting, *loaded) {
	value, from, locked := order[0], p.layers[0], false
	for _, l := range p.layers {
		own := of(l.layer)
		if own != "" && (l.trusted && !locked || slices.Index(order, own) > slices.Index(order, value)) {
			value, from = own, l
		}
		locked = locked || own != "" && l.locked || lockedAnyway && l.Scope == System
	}
	return value, from
}

func (p *Policy) mode() (setting, *loaded) {
	return p.effective(func(l *layer) setting { return l.mode }, false, modeObserve, modeEnforce)
}

func (p *Policy) unlisted() (setting, *loaded) {
	return p.effective(func(l *layer) setting { return l.unlisted }, p.locksEgress(), "allow", "ask", "deny")
}

func (p *Policy) auditRequired() (setting, *loaded) {
	return p.effective(func(l *layer) setting { return l.auditRequired }, false, settingOff, settingOn)
}

func (p *Policy) withhold() (setting, *loaded) {
	return p.effective(func(l *layer) setting { return l.withhold }, false, settingOff, settingOn)
}

// An orderedSetting is one whose values run from loose to strict.
type orderedSetting struct {
	key       string
	effective func(*Policy) (setting, *loaded)
	in        func(*layer) *setting
}

func orderedSettings() []orderedSetting {
	return []orderedSetting{
		{"mode", (*Policy).mode, func(l *layer) *setting { return &l.mode }},
		{"egress.unlisted", (*Policy).unlisted, func(l *layer) *setting { return &l.unlisted }},
		{"audit.required", (*Policy).auditRequired, func(l *layer) *setting { return &l.auditRequired }},
		{"injection.withhold", (*Policy).withhold, func(l *layer) *setting { return &l.withhold }},
	}
}

// Observes reports whether calls are only logged, and not stopped.
func (p *Policy) Observes() bool {
	value, _ := p.mode()
	return value == modeObserve
}

// RequiresAudit reports whether a call that cannot be logged is denied.
func (p *Policy) RequiresAudit() bool {
	value, _ := p.auditRequired()
	return value == settingOn
}

// WithholdsInjection reports whether a flagged passage is taken out of a result.
func (p *Policy) WithholdsInjection() bool {
	value, _ := p.withhold()
	return value == settingOn
}

// AuditLimits returns how much of the log is kept: a file's size in megabytes, their number, and their age in days.
// Each is 0 where no layer sets it. The log is the user's, so a project has no say, and a lock sets a floor.
func (p *Policy) AuditLimits() (megabytes, files, days int) {
	var keep, floor [3]int
	for _, l := range p.layers {
		for i, n := range l.auditKeep {
			if n != 0 && l.Scope != Project {
				keep[i] = max(n, floor[i])
				if l.locked {
					floor[i] = n
				}
			}
		}
	}
	return keep[0], keep[1], keep[2]
}
