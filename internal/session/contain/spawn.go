package contain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
	"agent-guard/rules/manifest"
)

// heldFor is how long a place counts toward the caps. No event says that the user has declined a call.
const heldFor = 2 * time.Minute

// childOf is the record of an agent that parent would start.
func (s *Session) childOf(parent *ledger.Agent, agentType string) *ledger.Agent {
	child := &ledger.Agent{
		Type: cmp.Or(s.Plain(agentType), "unknown"), Status: ledger.Reserved, Started: s.Now,
		Ancestors: append(slices.Clone(parent.Ancestors), parent.ID), Lineage: append(slices.Clone(parent.Lineage), parent.Type),
	}
	child.Take(parent, parent.Labels, true)
	return child
}

func (s *Session) markSpawns(all []*event.Effect) {
	for _, e := range all {
		if e.Agent == "" {
			continue
		}
		s.Log.ChildType = s.Plain(e.Agent)
		if faults, why := s.SpawnFault(e.Agent, e.Data[len(e.Data)-1], s.Event.Actions[0].Waits); !faults.IsEmpty() {
			e.Facts, e.Why = e.Facts.Union(faults), why
		}
	}
}

// SpawnFault says what keeps the agent from starting another, if anything does.
func (s *Session) SpawnFault(agentType, prompt string, waits bool) (event.Facts, string) {
	child := s.childOf(s.Self, agentType)
	child.Call, child.Many = s.Event.CallID, s.Records.StartsMany(agentType)
	own := s.Own(child)
	if limit, limited := own.Limit(manifest.PromptLength); limited && utf8.RuneCountInString(prompt) > limit {
		return event.FactsOf(event.OverBudget), fmt.Sprintf("The prompt is longer than the max_prompt of %d characters.", limit)
	}
	if faults, why := s.admissionFault(child); !faults.IsEmpty() || !own.Quarantines() {
		return faults, why
	}
	if _, err := s.schemas(child); err != nil {
		return event.FactsOf(event.Quarantined), "Its replies could not be checked: " + s.schemaFault(child, err) + "."
	}
	if s.Self.Depth() > 0 && !waits {
		return event.FactsOf(event.Quarantined), "No hook sees what a background agent tells another subagent, so a subagent can start it only with run_in_background set to false."
	}
	return event.Facts{}, ""
}

func (s *Session) admissionFault(child *ledger.Agent) (event.Facts, string) {
	bounds := s.Bounds(child)
	if len(bounds) == 0 {
		return event.Facts{}, ""
	}
	parent := s.agent(child.Parent())
	for _, m := range s.Own(parent) {
		if !m.Allows(manifest.Children, child.Type) {
			return event.FactsOf(event.Undeclared), s.unlisted(&m, manifest.Children)
		}
	}
	for _, m := range s.Own(child) {
		if !m.Allows(manifest.Parents, parent.Type) && !m.Names(manifest.Parents, parent.ID) {
			return event.FactsOf(event.Undeclared), "This agent may not start it: " + s.unlisted(&m, manifest.Parents)
		}
	}
	if limit, limited := bounds.Limit(manifest.Depth); limited && child.Depth() > limit {
		return event.FactsOf(event.OverBudget), fmt.Sprintf("It would run at depth %d, and max_depth is %d.", child.Depth(), limit)
	}
	for _, c := range s.caps(child) {
		if c.Used >= c.Most || s.Ledger.Err != nil {
			return event.FactsOf(event.OverBudget), fmt.Sprintf("%s is %d, and that is reached.", c.Limit.Key(), c.Most)
		}
	}
	return event.Facts{}, ""
}

// A Cap is a limit on a number of agents, with how much of it is used.
type Cap struct {
	Limit      manifest.Limit
	Used, Most int
}

// Caps returns those that hold when an agent starts another of a type.
func (s *Session) Caps(parent *ledger.Agent, agentType string) []Cap {
	return s.caps(s.childOf(parent, agentType))
}

func (s *Session) caps(child *ledger.Agent) []Cap {
	var caps []Cap
	var others []*ledger.Agent
	count := func(owner *ledger.Agent, l manifest.Limit, counts func(*ledger.Agent) bool) {
		most, limited := s.Own(owner).Limit(l)
		if !limited {
			return
		}
		if others == nil {
			others = slices.DeleteFunc(s.Ledger.Agents(), func(a *ledger.Agent) bool {
				isTwin := s.Repeats() > 1 && a.Status == ledger.Reserved && a.Call == child.Call
				return a.ID == ledger.Main || a.ID == child.ID || a.Refused != "" || a.Many || isTwin || isPlace(a) && !s.isHeld(a)
			})
		}
		caps = append(caps, Cap{l, len(slices.DeleteFunc(slices.Clone(others), func(a *ledger.Agent) bool { return !counts(a) })), most})
	}
	count(child, manifest.Instances, func(a *ledger.Agent) bool { return manifest.Loose(a.Type) == manifest.Loose(child.Type) })
	count(s.agent(child.Parent()), manifest.Concurrent, func(a *ledger.Agent) bool {
		return a.Parent() == child.Parent() && a.Status != ledger.Ended
	})
	for _, id := range child.Ancestors {
		if ancestor := s.agent(id); ancestor != nil {
			count(ancestor, manifest.Descendants, func(a *ledger.Agent) bool { return slices.Contains(a.Ancestors, id) })
		}
	}
	return caps
}

func isPlace(a *ledger.Agent) bool { return a.Status == ledger.Reserved || a.Status == ledger.Released }

func (s *Session) isHeld(place *ledger.Agent) bool {
	return place.Status == ledger.Reserved && (place.Many || s.Now.Sub(place.Started) < heldFor)
}

// passOn hands the agent's labels to whoever gets its words: the recipient of a message, or the agent that a call starts.
func (s *Session) passOn(e *event.Effect) {
	if len(e.To) > 0 {
		recipients := []*ledger.Agent{s.agent(e.To[0])}
		if recipients[0] == nil { // a name, which may be any agent's
			recipients = append(s.Ledger.Agents(), s.main)
		}
		for _, a := range recipients {
			if !isPlace(a) && a.Take(s.Self, s.Self.Labels, false) {
				s.gained(a)
			}
		}
		return
	}
	// A skill may run in an agent of its own.
	place := s.childOf(s.Self, cmp.Or(e.Agent, "skill"))
	place.ID, place.Call = "call "+s.Event.CallID, s.Event.CallID
	place.Many, place.Waits = e.Agent == "" || s.Records.StartsMany(e.Agent), s.Event.Actions[0].Waits
	for n := 2; s.Repeats() == 1 && s.Ledger.Agent(place.ID) != nil; n++ {
		place.ID = "call " + s.Event.CallID + " " + strconv.Itoa(n)
	}
	if s.Ledger.Agent(ledger.Main) == nil {
		s.Ledger.Save(s.main)
	}
	s.Ledger.Save(place)
}
