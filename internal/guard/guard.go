// Package guard is the pipeline that every verb shares:
//
//	Event → effects → findings → rules.Decide → Outcome → ledger and audit log
//
// [Hook] runs it for a host, and [Check] runs it without changing anything.
package guard

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/lower"
	"agent-guard/internal/audit"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/session/contain"
	"agent-guard/internal/session/downloads"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/session/memory"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/undo"
	"agent-guard/rules"
)

// A guard handles one event.
type guard struct {
	world  world.World
	places places.Places
	// store is where it keeps what it learns. In a dry run it is read-only, and in a rehearsal it is not the user's.
	store state.Folder
	// deadline is the hook's, or zero for the usual one.
	deadline time.Duration

	event    event.Event
	policy   *rules.Policy
	scanners *inspect.Scanners
	memory   memory.Finder
	// session is set once the ledger has been opened.
	session *contain.Session
	// repository is that of [rules.Call], once it has been needed.
	repository string
	// claim is set for a call that needs a person's yes, and queued for one that has gone into the inbox.
	claim  inbox.Claim
	queued *inbox.Item
	// tookCheckpoint means that this call has saved the project for its turn.
	tookCheckpoint bool
}

// Check returns what the hook would answer, and changes nothing. Texts in the outcome's effects are masked.
func Check(ev event.Event) (event.Outcome, error) {
	where, err := places.Find(os.Getenv)
	if err != nil {
		return event.Outcome{}, err
	}
	g := &guard{world: world.Real{}, places: where, store: state.At(where.State).ReadOnly(), event: ev}
	outcome, err := g.handle()
	if err == nil {
		outcome = g.afterLogging(outcome, audit.Writable(g.store))
		explain.New(g.scanners.Mask, outcome.Effects).MaskAll(outcome.Effects)
	}
	return outcome, err
}

func (g *guard) handle() (event.Outcome, error) {
	location, err := g.locate()
	if err = errors.Join(err, g.joinSession()); err != nil {
		return event.Outcome{}, err
	}
	sources := location.Sources()
	sources.State = g.store
	if g.policy, err = rules.Load(sources); err != nil {
		return event.Outcome{}, err
	}
	return g.dispatch(), nil
}

func (g *guard) locate() (location policyfile.Location, err error) {
	if !filepath.IsAbs(g.event.Cwd) {
		if g.event.Cwd, err = filepath.Abs(g.event.Cwd); err != nil {
			return location, errors.New("the payload has no absolute cwd, and the guard's own cannot be found")
		}
	}
	location = policyfile.Locate(g.world, g.places, g.event.Project, g.event.Cwd)
	g.event.Project = location.Project
	return location, nil
}

// joinSession keeps a subagent's subagent in the session, or it would start with no lock and no labels.
func (g *guard) joinSession() error {
	if g.event.Alias == "" {
		return nil
	}
	g.event.Session = ledger.SessionOf(g.store, g.event.Session)
	return ledger.Alias(g.store, g.event.Alias, g.event.Session)
}

func (g *guard) dispatch() event.Outcome {
	g.scanners = inspect.Open(g.world, g.store, g.policy.Detectors())
	g.scanners.Project = g.event.Project
	defer func() {
		if g.session != nil {
			g.session.Ledger.Close()
		}
	}()
	g.recogniseServer()
	outcome := event.Outcome{Verdict: event.Allow}
	switch g.event.Kind {
	case event.PreTool:
		outcome = g.issueTicket(g.leaveNote(g.judge()))
	case event.PostTool, event.ToolFailed:
		outcome = g.endNote(g.review())
	case event.Prompt:
		outcome = g.hearPrompt()
	case event.SessionStart:
		outcome.Warnings = append(g.beginSession(), g.prepareShell()...)
		outcome.Notice = g.limitsNotice()
	case event.SessionEnd:
		g.openSession().End()
		g.endTurn(undo.Store.EndSession)
		g.endNotes()
	case event.AgentStart:
		outcome.Notice = joinSentences(g.openSession().Start(), g.limitsNotice())
	case event.AgentStop:
		if outcome.Reason = g.openSession().Stop(); outcome.Reason != "" {
			outcome.Verdict = event.Deny
		}
	case event.ConfigChange:
		outcome = g.reviewSettings()
	default:
	}
	outcome.Warnings = slices.Concat(outcome.Warnings, g.skillWarnings(), g.faults())
	return outcome
}

// lower works out a call's effects, with the facts that do not depend on the session.
func (g *guard) lower() effects.Result {
	lowered := lower.Actions(g.setting(), g.event.Cwd, g.event.Actions)
	g.memory = memory.Finder{World: g.world, Home: g.places.Home, Project: g.event.Project}
	g.memory.Alias(lowered.Effects)
	g.policy.Classify(g.call(lowered.Effects))
	g.memory.Mark(lowered.Effects)
	for _, e := range g.scanners.MarkSettings(lowered) {
		g.policy.Declassify(g.call(nil), e)
	}
	return lowered
}

func (g *guard) setting() effects.Setting {
	return effects.Setting{
		World: g.world, Places: g.places, Project: g.event.Project, UnseenInput: g.event.UnseenInput, Settings: g.settings(),
		Restores: g.restores, Guarded: g.ownFiles,
	}
}

func (g *guard) call(all []*event.Effect) rules.Call {
	if g.repository == "" && g.policy.NamesProjects() {
		g.repository = policyfile.Repository(g.world, g.places.Home, g.event.Project)
	}
	return rules.Call{
		Tool: g.event.Tool, Effects: all, Home: g.places.Home, Project: g.event.Project, Repository: g.repository, Now: g.world.Now(),
	}
}

// openSession takes the session's lock, which is held until the event has been handled.
func (g *guard) openSession() *contain.Session {
	if g.session != nil {
		return g.session
	}
	project := sync.OnceValue(func() *effects.Recorder { return effects.New(g.setting()) })
	g.session = &contain.Session{
		Event: g.event, Policy: g.policy, Ledger: g.openLedger(g.event.Session), Home: g.places.Home, Now: g.world.Now(),
		Records: g.host().Records(g.event), Disk: g.world, Downloads: downloads.Open(g.store, g.world),
		IsOwnRemote: func(url string) bool { return project().IsOwnRemote(url) },
		Plain:       explain.New(g.scanners.Mask, nil).Plain,
	}
	g.session.Identify()
	return g.session
}

func (g *guard) openLedger(session string) *ledger.Ledger {
	return ledger.Open(g.store, session, g.event.AgentID, g.world.Now())
}
