// Package contain limits what a fooled agent can do. It keeps track of the agents of a session and of what each
// has been exposed to, and gives a call's effects the facts that follow. The rules say what follows from those.
package contain

import (
	"cmp"
	"context"
	"slices"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/session/downloads"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/sys/world"
	"agent-guard/rules"
	"agent-guard/rules/manifest"
)

// Records is what only the host's adapter knows of its tools and its records.
type Records interface {
	StarterOf(agent string) (call, parent string)
	ForkedFrom() string
	Reveals(path string, deep bool, agent string, blocked bool) bool
	Quotes(text, agent string) bool
	IsSpill(path string) bool
	IsPlumbing(tool string) bool
	StartsMany(agentType string) bool
	// UsageOf adds up an agent's requests to the model. The main thread has no id.
	UsageOf(ctx context.Context, agent string) (total event.Usage, requests int)
}

// A Session is one event's view of its session, under the ledger's lock.
type Session struct {
	Event     event.Event
	Policy    *rules.Policy
	Ledger    *ledger.Ledger
	Records   Records
	Disk      world.World
	Downloads *downloads.Store
	// IsOwnRemote reports whether a URL is one of the project's remotes.
	IsOwnRemote func(url string) bool
	Home        string
	Now         time.Time
	// Plain makes a piece of a call fit to print and to store.
	Plain func(string) string

	// Self is the agent that the event is about, and main the main thread.
	Self, main *ledger.Agent
	// Log is what the event's entry in the audit log should say.
	Log audit.Context
}

const bothLabels = event.UntrustedContent | event.PrivateData

// Identify finds the agent that the event is about. It comes before all else.
func (s *Session) Identify() {
	if s.main = s.Ledger.Agent(ledger.Main); s.main == nil {
		s.main = &ledger.Agent{ID: ledger.Main, Type: ledger.Main, Status: ledger.Running, Started: s.Now}
	}
	if s.main.Untraced && s.Event.Kind != event.SessionStart && s.Event.Kind != event.Prompt {
		s.traceFork()
	}
	switch s.Self = s.Ledger.Agent(s.Event.AgentID); {
	case s.Event.AgentID == "", s.Event.Kind == event.AgentStop && s.Event.AgentType == "": // that is the host compacting
		s.Self = s.main
		s.main.Type = cmp.Or(s.Event.AgentType, s.main.Type)
	case s.Self == nil:
		s.Self = s.admit(s.Event.AgentID, s.Event.AgentType, "")
	}
	if s.Self.Guessed && s.Event.Kind != event.AgentStart {
		call, parent := s.Records.StarterOf(s.Self.ID)
		s.settle(s.Self, call, parent)
	}
	if s.Ledger.Damaged() {
		gained := s.Self.Gain(bothLabels, ledger.Cause{What: "a part of the session's ledger that cannot be read", Time: s.Now})
		// The fault may pass, as a stuck lock does. The labels that this event brings would then seem to be held already, and be lost.
		if gained && s.Event.Kind != event.PreTool && s.Event.Kind != event.SessionStart {
			s.Ledger.Save(s.Self)
		}
	}
	s.Log.Parent, s.Log.Depth = s.Self.Parent(), s.Self.Depth()
}

// traceFork runs before the fork's first call, so the agent has had no chance to edit the records.
func (s *Session) traceFork() {
	s.main.Untraced = false
	s.Ledger.Save(s.main)
	if origin := s.Records.ForkedFrom(); origin == "" || !s.Ledger.Adopt(origin) {
		s.gain(s.main, bothLabels, ledger.Cause{What: "an untraceable origin of this fork", Time: s.Now})
	}
}

// Begin handles the start of a session. pruned says that it has had a ledger with labels,
// and hooks how often the guard is wired in.
func (s *Session) Begin(pruned bool, hooks int) {
	if pruned {
		s.main.Gain(bothLabels, ledger.Cause{What: "the earlier part of this session, whose ledger was removed for its age", Time: s.Now})
	}
	s.main.Untraced, s.main.Hooks = s.main.Untraced || s.Event.Origin == event.Forked, hooks
	s.Ledger.Save(s.main)
	if s.Event.Origin == event.Resumed {
		s.End()
	}
}

// End notes that the session's process has gone, and its agents with it.
func (s *Session) End() {
	for _, a := range s.Ledger.Agents() {
		if a.ID != ledger.Main {
			s.finish(a)
		}
	}
	s.Ledger.Compact()
}

func (s *Session) finish(a *ledger.Agent) {
	switch a.Status {
	case ledger.Running:
		a.Status = ledger.Ended
	case ledger.Reserved:
		a.Status = ledger.Released
	default:
		return
	}
	s.Ledger.Save(a)
}

// Repeats is how many runs of the hook one event causes.
func (s *Session) Repeats() int { return max(1, s.main.Hooks) }

// agent also knows a main thread that has not been saved.
func (s *Session) agent(id string) *ledger.Agent {
	if id == ledger.Main {
		return s.main
	}
	return s.Ledger.Agent(id)
}

func (s *Session) gain(a *ledger.Agent, labels event.Labels, cause ledger.Cause) {
	if a.Gain(labels, cause) {
		s.gained(a)
	}
}

func (s *Session) gained(a *ledger.Agent) {
	s.Ledger.Save(a)
	if a == s.Self {
		s.logLabels()
	}
}

func (s *Session) logLabels() {
	s.Log.Labels, s.Log.Causes = s.Self.Labels.Names(), nil
	for _, cause := range s.Self.Causes {
		last := len(s.Log.Causes) - 1
		if cause.Call != "" && cause.Call != s.Event.CallID && (last < 0 || s.Log.Causes[last] != cause.Call) {
			s.Log.Causes = append(s.Log.Causes, cause.Call)
		}
	}
}

// Own returns the manifests of an agent's own type.
func (s *Session) Own(a *ledger.Agent) manifest.Set { return s.Policy.Manifests(a.Type, a.Depth()) }

// Bounds returns the manifests of an agent and of all above it, since a child never exceeds its parent.
func (s *Session) Bounds(a *ledger.Agent) manifest.Set {
	set := s.Own(a)
	for depth, agentType := range a.Lineage {
		set = append(set, s.Policy.Manifests(agentType, depth)...)
	}
	return set
}

// Mark gives the effects of a call that is about to run the facts that follow from the session.
// It returns them with any that it had to add.
func (s *Session) Mark(call rules.Call) []*event.Effect {
	bounds := s.Bounds(s.Self)
	granted := func(e *event.Effect) bool {
		return listedBy(s.Own(s.Self), s.Policy.Matcher(call), e) || s.Ledger.Grants(e)
	}
	s.Policy.MarkUnlisted(call.Effects, func(e *event.Effect) bool { return granted(e) || s.wasOffered(e) })
	s.markWaysOut(call.Effects, granted)
	s.markTargets(call.Effects)
	s.markFreshCode(call.Effects)
	s.markPlantedCode(call.Effects)
	s.markPlantedObjects(call.Effects)
	s.settleDownloads(call.Effects)
	s.markStakes(call.Effects)
	s.markSchemas(call.Effects)
	s.markQuarantine(call.Effects)
	s.markSpawns(call.Effects)
	return append(call.Effects, s.markBounds(bounds, call)...)
}

// Passed records what follows from a call that is allowed, or that a person is asked about.
func (s *Session) Passed(outcome event.Outcome, asked ledger.Question) {
	if outcome.Verdict == event.Ask {
		grants := slices.Concat([]ledger.Grant{asked.Grant(s.callDigest())},
			s.grantsFor(outcome.Effects, true), s.targetsAskedAbout(outcome), s.stakesAskedAbout(outcome))
		s.Ledger.NoteQuestion(s.Event.CallID, grants)
	}
	if _, capped := s.Bounds(s.Self).Limit(manifest.CallsPerMinute); capped {
		s.Ledger.CountCall(s.Self.ID)
	}
	if s.Self.Status == ledger.Ended {
		s.Self.Status = ledger.Running
		s.Ledger.Save(s.Self)
	}
	for _, e := range outcome.Effects {
		if e.Kind == event.Spawn && e.By == nil && !e.Facts.Has(event.Scheduled) {
			s.passOn(e)
		}
	}
}
