// Package replay runs past sessions through the guard's pipeline, with a scratch state, and sums up what it would have done.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/audit/history"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/world"
	"agent-guard/rules"
)

const caveat = "Files, links, scripts and git were seen as they are on the disk today, not as they were then. No call was run, and nothing was changed."

// longestPause is more than a rate limit or a reserved place lasts. Each session is played as if it began now and had
// no longer pause, so that today's exceptions hold and remembered values do not expire.
const longestPause = 3 * time.Minute

// Options say what is replayed, and against what.
type Options struct {
	// Here is the policy of the working folder.
	Here policyfile.Location
	// Candidate, if it has a path, is compared with the current policy.
	Candidate rules.File
	// Filter's Project and SessionPrefix choose sessions. Steps outside its period are played, so that a session
	// remembers them, and are not counted.
	Filter audit.Filter
	// Progress, if set, hears of each session before it is played.
	Progress func(done, all int)
}

type replay struct {
	Options
	*Result
	// stages has the current policy's, and then the candidate's.
	stages    []*stage
	counted   map[string]bool
	subagents map[[2]string]bool // by session and id
	proposals proposals
	// remotes are those that each lost project's sessions have shown so far.
	remotes map[string][]string
}

// Run changes nothing of the user's. A session or line that cannot be used is a gap in the result.
func Run(ctx context.Context, sessions []host.PastSession, options Options) (result *Result, err error) {
	r := &replay{
		Options: options, counted: map[string]bool{}, subagents: map[[2]string]bool{}, proposals: newProposals(),
		remotes: map[string][]string{},
		Result:  &Result{Version: 1, Candidate: options.Candidate.Path, Caveat: caveat, Findings: []*Finding{}, Gaps: []host.Gap{}},
	}
	defer func() {
		for _, s := range r.stages {
			err = errors.Join(err, s.Close())
		}
	}()
	if err := r.setStages(); err != nil {
		return nil, err
	}
	for i, session := range sessions {
		if r.Progress != nil {
			r.Progress(i, len(sessions))
		}
		if !session.Modified.Before(r.Filter.Since) {
			r.playSession(ctx, session)
		}
		if ctx.Err() != nil {
			return nil, errors.New("interrupted")
		}
	}
	r.finish()
	return r.Result, nil
}

func (r *replay) setStages() error {
	candidates := []rules.File{{}}
	if path := r.Options.Candidate.Path; path != "" {
		if _, err := os.Stat(path); err != nil { // a layer that is absent would load
			return fmt.Errorf("cannot read the candidate policy: %w", err)
		}
		candidates, r.Before = append(candidates, r.Options.Candidate), &Tally{}
	}
	for _, candidate := range candidates {
		s, err := newStage(r.Here.State(), candidate)
		if err != nil {
			return err
		}
		r.stages = append(r.stages, s)
		if err := s.begin(policyfile.Location{Places: r.Here.Places}); err != nil {
			return errors.New(inspect.Open(world.Real{}, r.Here.State(), nil).Mask("the policy does not load: " + err.Error()))
		}
	}
	return nil
}

func (r *replay) playSession(ctx context.Context, session host.PastSession) {
	c := session.Read()
	chosen := audit.Filter{Project: r.Filter.Project, SessionPrefix: r.Filter.SessionPrefix}
	if !chosen.Match(&audit.Record{Project: c.Project, Session: c.ID}) {
		return
	}
	r.addGaps(c.Gaps...)
	if len(c.Steps) == 0 {
		return
	}
	if c.Project == "" {
		r.addGaps(host.Gap{Path: session.Path, Message: "no line has a cwd, so its project is not known"})
		return
	}
	scene := r.sceneOf(c)
	for _, s := range r.stages {
		s.scene, s.World = scene, scene.World
		if err := s.begin(policyfile.Locate(world.Real{}, r.Here.Places, c.Project, c.Project)); err != nil {
			r.addGaps(host.Gap{Path: session.Path, Message: "its project's policy does not load: " + err.Error()})
			return
		}
	}
	counts, clock, unjudged := false, time.Now(), r.Unjudged.Calls
	for i, step := range c.Steps {
		if ctx.Err() != nil {
			return
		}
		clock = clock.Add(min(step.Time.Sub(c.Steps[max(0, i-1)].Time), longestPause))
		counts = r.playStep(ctx, step, clock) || counts
	}
	if counts {
		r.Sessions++
	}
	if r.Unjudged.Calls > unjudged {
		r.Unjudged.Sessions++
	}
}

// playStep reports whether the step counts.
func (r *replay) playStep(ctx context.Context, step *host.Step, at time.Time) bool {
	payload, err := hosts.WithHistory().Parse(step.Payload, step.Getenv)
	ev, judgements := payload.Event, make([]judgement, len(r.stages))
	for i := 0; i < len(r.stages) && err == nil; i++ {
		judgements[i], err = r.stages[i].play(ctx, ev, at)
	}
	if err != nil {
		r.addGaps(host.Gap{Path: step.Path, Line: step.Line, Message: err.Error()})
		return false
	}
	period := audit.Filter{Since: r.Filter.Since, Until: r.Filter.Until}
	if r.counted[step.ID] || !period.Match(&audit.Record{Time: step.Time}) {
		return false
	}
	r.counted[step.ID] = step.ID != ""
	if r.First.IsZero() || !step.Time.IsZero() && step.Time.Before(r.First) {
		r.First = step.Time
	}
	if step.Time.After(r.Last) {
		r.Last = step.Time
	}
	r.count(ev, step, judgements)
	return true
}

func (r *replay) count(ev event.Event, step *host.Step, judgements []judgement) {
	now, was := judgements[len(judgements)-1], judgement{verdict: event.Allow}
	r.Tally.count(now)
	if r.Before != nil {
		was = judgements[0]
		r.Before.count(was)
	}
	if ev.AgentID != "" && ev.Kind != event.AgentStop { // a fork's copy may end elsewhere
		r.subagents[[2]string{ev.Session, ev.AgentID}] = true
	}
	if ev.Kind == event.PreTool {
		r.Calls++
		if now.partial {
			r.Unjudged.Calls++
		}
		r.proposals.add(now, step.Refused, r.stages[len(r.stages)-1].Policy)
	}
	if !now.differs(was) {
		return
	}
	f := &Finding{
		Path: step.Path, Line: step.Line, Rules: now.rules, Verdict: now.verdict, Queued: now.queued, Refused: step.Refused,
		Time:    step.Time,
		Project: ev.Project, Session: ev.Session,
		Agent: history.Who(&audit.Record{Agent: ev.AgentID, AgentType: ev.AgentType}), What: cmp.Or(now.what, was.what),
	}
	if named := slices.Concat(now.rules, was.rules); len(named) > 0 {
		f.Rule = named[0]
	}
	if r.Before != nil {
		f.Was, f.WasRules = was.verdict, was.rules
	}
	r.Findings = append(r.Findings, f)
}

// finish masks once more: a value may be known for a secret only from a later step, from the user's own state,
// or from the other policy.
func (r *replay) finish() {
	var detectors []detect.Detector
	states := []state.Folder{r.Here.State()}
	for _, s := range r.stages {
		states = append(states, s.State())
		for _, policy := range s.policies {
			if policy != nil {
				detectors = append(detectors, policy.Detectors()...)
			}
		}
	}
	r.Hosts, r.Servers = r.proposals.ranked()
	r.Subagents = len(r.subagents)
	for _, store := range states {
		mask := inspect.Open(world.Real{}, store, detectors).Mask
		for _, f := range r.Findings {
			for _, text := range []*string{&f.What, &f.Agent, &f.Session, &f.Project} {
				*text = mask(*text)
			}
		}
		for i := range r.Gaps {
			r.Gaps[i].Message = mask(r.Gaps[i].Message)
		}
		r.Hosts = slices.DeleteFunc(r.Hosts, func(h *Host) bool { return mask(h.Name) != h.Name })
		r.Servers = slices.DeleteFunc(r.Servers, func(s *Server) bool { return mask(s.Name) != s.Name })
	}
	slices.SortStableFunc(r.Findings, func(a, b *Finding) int {
		return cmp.Or(a.Time.Compare(b.Time), strings.Compare(a.Path, b.Path))
	})
}
