// Package agentguard is the pipeline that every verb shares:
//
//	Event → effects → findings → rules.Decide → Outcome → ledger and audit log
//
// [Hook] runs it for a host, and [Check] runs it without changing anything.
package agentguard

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/effects"
	"agent-guard/internal/explain"
	"agent-guard/internal/hosts"
	"agent-guard/internal/inspect"
	"agent-guard/internal/ledger"
	"agent-guard/internal/lower"
	"agent-guard/internal/places"
	"agent-guard/internal/policyfile"
	"agent-guard/internal/world"
	"agent-guard/rules"
)

// A guard handles one event.
type guard struct {
	world  world.World
	places places.Places
	// dry means that nothing is written.
	dry bool

	event    event.Event
	policy   *rules.Policy
	scanners *inspect.Scanners
	ledger   *ledger.Ledger
}

// Check returns what the hook would answer, and changes nothing. Texts in the outcome's effects are masked.
func Check(ev event.Event) (event.Outcome, error) {
	where, err := places.Find(os.Getenv)
	if err != nil {
		return event.Outcome{}, err
	}
	g := &guard{world: world.Real{}, places: where, dry: true, event: ev}
	outcome, err := g.handle()
	if err == nil {
		outcome = g.afterLogging(outcome, audit.Writable(where.State))
		explain.New(g.scanners.Mask, outcome.Effects).MaskAll(outcome.Effects)
	}
	return outcome, err
}

func (g *guard) handle() (outcome event.Outcome, err error) {
	if err := g.load(); err != nil {
		return outcome, err
	}
	outcome.Verdict = event.Allow
	switch g.event.Kind {
	case event.PreTool:
		outcome = g.judge()
	case event.PostTool, event.ToolFailed:
		outcome = g.review()
	case event.Prompt:
		outcome = g.hearPrompt()
	case event.SessionStart:
		outcome.Warnings = g.caveats()
	case event.ConfigChange:
		outcome = g.reviewSettings()
	default:
	}
	outcome.Warnings = append(outcome.Warnings, g.faults()...)
	return outcome, nil
}

func (g *guard) load() (err error) {
	if !filepath.IsAbs(g.event.Cwd) {
		if g.event.Cwd, err = filepath.Abs(g.event.Cwd); err != nil {
			return errors.New("the payload has no absolute cwd, and the guard's own cannot be found")
		}
	}
	location := policyfile.Locate(g.world, g.places, g.event.Project, g.event.Cwd)
	g.event.Project = location.Project
	sources := location.Sources()
	sources.ReadOnly = g.dry
	if g.policy, err = rules.Load(sources); err == nil {
		g.scanners = inspect.Open(g.world, g.places.State, g.policy.Detectors())
	}
	return err
}

// judge decides on a call that is about to run.
func (g *guard) judge() event.Outcome {
	all := g.scanners.Call(g.lower())

	g.ledger = g.openLedger(g.event.Session)
	defer g.ledger.Close()
	if g.ledger.IsLocked() {
		all = append(all, &event.Effect{Kind: event.Opaque, Note: "the session is locked", Facts: event.SessionLocked})
	}
	g.policy.MarkUnlisted(all, g.ledger.Grants)
	outcome := g.policy.Decide(g.call(all))
	if outcome.Verdict == event.Ask && g.event.Unattended {
		outcome.Verdict = event.Deny
	}
	if outcome.Verdict != event.Allow {
		outcome.Reason = explain.New(g.scanners.Mask, all).Reason(g.event, outcome)
	}
	g.remember(outcome)
	return outcome
}

func (g *guard) lower() effects.Result {
	return lower.Actions(effects.Setting{
		World: g.world, Places: g.places, Project: g.event.Project,
		Settings: hosts.NewSettings(g.places.Home, g.world.Getenv),
	}, g.event.Cwd, g.event.Actions)
}

func (g *guard) call(all []*event.Effect) rules.Call {
	return rules.Call{Tool: g.event.Tool, Effects: all, Home: g.places.Home, Project: g.event.Project, Now: g.world.Now()}
}

func (g *guard) openLedger(session string) *ledger.Ledger {
	if g.dry {
		return ledger.Peek(g.places.State, session)
	}
	return ledger.Open(g.places.State, session, g.event.AgentID, g.world.Now())
}

// remember puts into the ledger what later events need to know of a call.
func (g *guard) remember(outcome event.Outcome) {
	for _, m := range outcome.Matches {
		if i := slices.IndexFunc(m.Effect.Findings, isCanary); i >= 0 && !m.Excepted && !m.Observed {
			g.ledger.Lock(m.Effect.Findings[i].Decoy)
		}
	}
	if outcome.Verdict == event.Ask {
		g.ledger.NoteQuestion(g.event.CallID, outcome.Effects)
	}
	if outcome.Verdict != event.Deny {
		g.noteScheduled(outcome.Effects)
	}
}

func isCanary(f event.Finding) bool { return f.Kind == event.Canary }
