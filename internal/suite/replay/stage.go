package replay

import (
	"context"
	"errors"
	"slices"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/audit/history"
	"agent-guard/internal/guard"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/state"
	"agent-guard/rules"
)

// A stage plays sessions under one policy.
type stage struct {
	*guard.Rehearsal
	// candidate, if it has a path, takes the place of its layer's file.
	candidate rules.File
	// policies are by the project's file.
	policies map[string]*rules.Policy
	// denied are the session's calls whose results the agent would never have had.
	denied map[string]bool
	scene  scene
}

// newStage knows the user's canaries and pinned skills, and nothing of their sessions.
func newStage(store state.Folder, candidate rules.File) (*stage, error) {
	rehearsal, err := guard.NewRehearsal()
	if err != nil {
		return nil, err
	}
	if err := store.CopyTo(rehearsal.State(), state.FingerprintKey, state.Canaries, state.Pins); err != nil {
		return nil, errors.Join(err, rehearsal.Close())
	}
	return &stage{Rehearsal: rehearsal, candidate: candidate, policies: map[string]*rules.Policy{}}, nil
}

// begin prepares for a session in a project.
func (s *stage) begin(location policyfile.Location) (err error) {
	s.denied = map[string]bool{}
	if s.policies[location.File] == nil {
		s.policies[location.File], err = rules.Load(s.sources(location))
	}
	s.Policy = s.policies[location.File]
	return err
}

func (s *stage) sources(location policyfile.Location) rules.Sources {
	sources := location.Sources()
	sources.State = state.Folder{}
	if s.candidate.Path == "" {
		return sources
	}
	if i := slices.IndexFunc(sources.Files, func(f rules.File) bool { return f.Scope == s.candidate.Scope }); i >= 0 {
		sources.Files[i].Path = s.candidate.Path // the layer's drop-in files stay
	} else {
		sources.Files = append(sources.Files, s.candidate)
	}
	if s.candidate.Scope == rules.Project {
		sources.Trusted = func(string) bool { return true }
	}
	return sources
}

// A judgement is what the guard would have made of an event. In observe mode it is the one that was held back.
type judgement struct {
	verdict         event.Verdict
	rules, remedies []string
	queued          bool
	what            string
	effects         []*event.Effect
	// partial means that the lost repository might have told more.
	partial bool
}

func (j judgement) differs(other judgement) bool {
	return j.verdict != other.verdict || j.verdict == event.Allow && !slices.Equal(j.rules, other.rules)
}

// play takes a question for answered with yes if the transcript has the call's result.
func (s *stage) play(ctx context.Context, ev event.Event, at time.Time) (judgement, error) {
	j := judgement{verdict: event.Allow}
	if ev.Kind != event.PreTool && s.denied[ev.CallID] {
		// The agent did have it, so its secrets may stand in later calls, and must be known to be masked.
		ev.Session, ev.AgentID, ev.Replies = "results of denied calls", "", nil
		_, err := s.Handle(ev, at)
		return j, err
	}
	outcome, err := s.Handle(ev, at)
	if err != nil || ev.Kind == event.AgentStop { // a reply that is sent back counts when it is withheld
		return j, err
	}
	unjudged := slices.IndexFunc(outcome.Matches, func(m event.Match) bool { return s.scene.cannotJudge(m, ev.Cwd, outcome.Effects) })
	j.effects, j.partial = outcome.Effects, unjudged >= 0 || slices.ContainsFunc(outcome.Effects, s.scene.hides)
	if unjudged >= 0 && !countsBesides(outcome.Matches, unjudged) || len(outcome.Matches)+len(outcome.Findings) == 0 {
		return j, nil
	}
	if ev.Kind == event.PreTool && outcome.Verdict == event.Deny && ev.CallID != "" {
		s.denied[ev.CallID] = true
	}
	// The log's entry is the pipeline's own masked account.
	for entry, err := range audit.ReadBackward(ctx, s.State(), audit.Filter{}) {
		if err != nil || entry.Event != ev.Name || !entry.Time.Equal(at.Truncate(time.Microsecond)) {
			break
		}
		j.verdict, j.rules, j.remedies, j.what = entry.Strictest(), entry.Rules, entry.Remedies, history.What(&entry)
		if unjudged >= 0 {
			j.rules = slices.DeleteFunc(j.rules, func(rule string) bool { return rule == outcome.Matches[unjudged].Rule })
		}
		j.queued = outcome.Verdict == event.Deny && outcome.WouldBe == event.Ask
		if j.queued {
			j.verdict = event.Ask
		} else if entry.Outcome == "withheld" {
			j.verdict = event.Deny
		}
		return j, nil
	}
	return j, errors.Join(ctx.Err(), errors.New("the scratch log in "+s.State().Root()+" cannot be written"))
}

func countsBesides(matches []event.Match, i int) bool {
	return slices.ContainsFunc(matches, func(m event.Match) bool { return !m.Excepted && m.Rule != matches[i].Rule })
}
