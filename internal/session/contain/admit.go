package contain

import (
	"slices"

	"agent-guard/internal/session/ledger"
	"agent-guard/rules/manifest"
)

// admit records a subagent that is seen for the first time. Unless call is known, the host has not said who started
// it, so it is bound by every call that may have.
func (s *Session) admit(id, agentType, call string) *ledger.Agent {
	parent := s.main
	if call != "" { // it is the result of the caller's own call
		parent = s.Self
	}
	a := s.childOf(parent, agentType)
	a.ID, a.Status, a.Call, a.Guessed = id, ledger.Running, call, call == ""
	checked := false
	if places := s.placesFor(agentType, call); len(places) > 0 {
		deepest := slices.MaxFunc(places, func(a, b *ledger.Agent) int { return a.Depth() - b.Depth() })
		s.seat(a, deepest)
		for _, other := range places {
			a.Take(other, other.Labels, true)
			for _, above := range other.Lineage {
				if !slices.Contains(a.Lineage, above) {
					a.Lineage = append(a.Lineage, above)
				}
			}
		}
		checked = s.isHeld(deepest) && !deepest.Many && manifest.Loose(deepest.Type) == manifest.Loose(agentType)
		a.Guessed = len(places) > 1
		if !deepest.Many {
			s.finish(deepest)
		}
	}
	if !checked {
		_, a.Refused = s.admissionFault(a)
	}
	a.Quarantined = s.Own(a).Quarantines()
	s.Ledger.Save(a)
	return a
}

// placesFor returns the places that a new agent most likely has come to take.
func (s *Session) placesFor(agentType, call string) []*ledger.Agent {
	sameType := func(place *ledger.Agent) bool { return manifest.Loose(place.Type) == manifest.Loose(agentType) }
	open := slices.DeleteFunc(s.Ledger.Agents(), func(a *ledger.Agent) bool {
		return a.Status != ledger.Reserved || call != "" && a.Call != call
	})
	for _, fits := range []func(*ledger.Agent) bool{
		func(place *ledger.Agent) bool { return s.isHeld(place) && (sameType(place) || place.Many) },
		sameType,
		s.isHeld,
	} {
		if places := slices.DeleteFunc(slices.Clone(open), func(place *ledger.Agent) bool { return !fits(place) }); len(places) > 0 {
			return places
		}
	}
	return nil
}

// seat gives an agent a place's position and labels, in exchange for those that it had only inherited.
func (s *Session) seat(a, place *ledger.Agent) {
	for i, cause := range a.Causes {
		if cause.Inherited {
			a.Labels, a.Causes[i] = a.Labels&^(1<<i), ledger.Cause{}
		}
	}
	a.Call, a.Ancestors, a.Lineage, a.Waits = place.Call, place.Ancestors, slices.Clone(place.Lineage), place.Waits
	a.Take(place, place.Labels, true)
	// A workflow's agents get each other's words, which reach its starter first.
	if parent := s.agent(place.Parent()); place.Many && parent != nil {
		a.Take(parent, parent.Labels, true)
	}
}

// settle replaces a guess with what the host has said since.
func (s *Session) settle(a *ledger.Agent, call, parent string) {
	var place *ledger.Agent
	all := s.Ledger.Agents()
	i := slices.IndexFunc(all, func(other *ledger.Agent) bool { return isPlace(other) && call != "" && other.Call == call })
	if i >= 0 {
		place = all[i]
	} else if above := s.agent(parent); above != nil && above != a {
		place = s.childOf(above, a.Type)
		place.Call, place.Status = call, ledger.Released
	} else {
		return
	}
	given := a.Call
	s.seat(a, place)
	a.Guessed = false
	if !place.Many {
		s.finish(place)
	}
	if a.Refused != "" {
		_, a.Refused = s.admissionFault(a)
	}
	s.Ledger.Save(a)
	// The place that it had taken by mistake is another's.
	if !slices.ContainsFunc(all, func(other *ledger.Agent) bool { return !isPlace(other) && other.Call == given }) {
		for _, other := range all {
			if other.Status == ledger.Released && other.Call == given {
				other.Status = ledger.Reserved
				s.Ledger.Save(other)
			}
		}
	}
}
