package contain

import (
	"fmt"
	"slices"
	"time"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
	"agent-guard/rules"
	"agent-guard/rules/manifest"
)

// listedBy reports whether a manifest that a person has accepted names a host, which then needs no other list.
func listedBy(own manifest.Set, match manifest.Matcher, e *event.Effect) bool {
	return slices.ContainsFunc(own, func(m manifest.Manifest) bool {
		hosts := slices.Clone(m.Lists[manifest.Send])
		if e.Kind == event.Fetch {
			hosts = append(hosts, m.Lists[manifest.Fetch]...)
		}
		return m.Trusted && match.Host(slices.DeleteFunc(hosts, func(host string) bool { return host == "*" }), e)
	})
}

// Unattended reports whether a manifest says that nobody answers this agent's questions.
func (s *Session) Unattended() bool {
	return slices.ContainsFunc(s.Bounds(s.Self), func(m manifest.Manifest) bool { return m.Unattended })
}

// unlisted says which table lacks something. A stranger's choice of a name is not for the model to read.
func (s *Session) unlisted(m *manifest.Manifest, c manifest.Capability) string {
	if !m.Trusted {
		return "The project's policy does not list it under " + c.Key() + "."
	}
	return s.Plain(m.Table()) + " does not list it under " + c.Key() + "."
}

// markBounds holds a call to the agent's manifests. It returns an effect for each fault of the call as a whole.
func (s *Session) markBounds(bounds manifest.Set, call rules.Call) []*event.Effect {
	var faults []*event.Effect
	fault := func(fact event.Fact, why string) {
		faults = append(faults, &event.Effect{
			Kind:    event.Opaque,
			Note:    "the tool " + call.Tool,
			Facts:   event.FactsOf(fact),
			Why:     why,
			Command: event.Command{Args: []string{}},
		})
	}
	if s.Records.IsPlumbing(call.Tool) {
		return nil
	}
	match := s.Policy.Matcher(call)
	for i := range bounds {
		if len(s.Event.Actions) == 1 && s.Event.Actions[0].Own { // the guard's own server holds it to the inspect list
			break
		}
		m := &bounds[i]
		if !m.Allows(manifest.Tools, call.Tool) &&
			!slices.ContainsFunc(call.Effects, func(e *event.Effect) bool { return e.Server != "" && m.Names(manifest.Servers, e.Server) }) {
			fault(event.Undeclared, s.unlisted(m, manifest.Tools))
			break
		}
		for _, e := range call.Effects {
			if capability, lacks := m.Lacks(match, call.Tool, e); lacks && !e.Facts.Has(event.Undeclared) {
				e.Facts, e.Why = e.Facts.With(event.Undeclared), s.unlisted(m, capability)
				if e.Kind == event.Opaque && e.Tool == "" {
					e.Why = "Under a manifest, what cannot be worked out is not allowed."
				}
			}
		}
	}
	if s.Self.Refused != "" {
		fault(event.OverBudget, "The agent should not have been started. "+s.Self.Refused)
	}
	if seconds, limited := bounds.Limit(manifest.Runtime); limited && s.Now.Sub(s.Self.Started) > time.Duration(seconds)*time.Second {
		fault(event.OverBudget, "The agent has run for longer than its max_runtime of "+manifest.Runtime.Spell(seconds)+".")
	}
	limit, capped := bounds.Limit(manifest.CallsPerMinute)
	if capped && (s.Ledger.CallsLeft(s.Self.ID, limit*s.Repeats()) <= 0 || s.Ledger.Err != nil) {
		fault(event.OverRate, fmt.Sprintf("Its calls_per_minute is %d.", limit))
	}
	return faults
}

// Start handles the start of a subagent, or its resumption. It returns what the agent must be told.
func (s *Session) Start() (notice string) {
	a := s.Self
	if a.Status != ledger.Running || a.Fit != "" {
		a.Status, a.Fit, a.Retries = ledger.Running, "", 0
		s.Ledger.Save(a)
	}
	s.logLabels()
	s.Log.Outcome, s.Log.Limits = "started", s.Bounds(a).Spelt()
	if a.Refused != "" {
		s.Log.Outcome = "refused"
	}
	if a.Call != "" {
		s.Log.Causes = append(s.Log.Causes, a.Call)
	}
	return s.brief(a)
}
