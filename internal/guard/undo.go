package guard

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/amount"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/undo"
	"agent-guard/internal/undo/stakes"
	"agent-guard/rules"
)

// copies is the store of saved files. A rehearsal runs nothing, and so saves nothing.
func (g *guard) copies() undo.Store {
	store := undo.Store{State: g.store, Pretends: g.store.Root() != g.places.State}
	store.MaxSize, store.KeepFor = g.policy.UndoLimits()
	return store
}

// patience is for looking and again for saving. It is less than another call of the session waits for the ledger's lock.
func (g *guard) patience() time.Duration { return cmp.Or(g.deadline, deadline) * 3 / 10 }

func (g *guard) weigh(lowered effects.Result) *stakes.Stakes {
	return stakes.Weigh(stakes.Setting{
		World: g.world, Store: g.copies(), Policy: g.policy, Home: g.places.Home, Event: g.event,
		IsDecoy: g.scanners.IsDecoy, Plain: explain.New(g.scanners.Mask, nil).Plain, Patience: g.patience(),
	}, lowered)
}

// save keeps what a call that may run would destroy, and decides again if that fails.
func (g *guard) save(atStake *stakes.Stakes, outcome event.Outcome) (_ event.Outcome, failed bool) {
	summary := func() string { return explain.New(g.scanners.Mask, outcome.Effects).Summary(g.event, outcome.Effects) }
	g.tookCheckpoint = atStake.HasCheckpoint()
	if g.session.Log.Saved, failed = atStake.Save(summary, outcome.Verdict == event.Ask); failed {
		return g.policy.Decide(g.call(withCheckpoint(outcome.Effects, atStake))), true
	}
	return outcome, false
}

// withCheckpoint adds the effect that stands for a checkpoint which lacks something.
func withCheckpoint(all []*event.Effect, atStake *stakes.Stakes) []*event.Effect {
	if atStake.NoCheckpoint == nil || slices.Contains(all, atStake.NoCheckpoint) {
		return all
	}
	return append(all, atStake.NoCheckpoint)
}

// tellOfLosses says how to bring back what a call that has returned deleted or discarded.
// The model gets no names, since hosts deliver a notice with the system's authority.
func (g *guard) tellOfLosses(outcome event.Outcome, all []*event.Effect) event.Outcome {
	if !slices.ContainsFunc(all, func(e *event.Effect) bool { return e.Kind != event.Read && e.Kind != event.Fetch }) {
		return outcome
	}
	store := g.copies()
	call := store.Finish(g.event.Session, stakes.CallKey(g.event))
	if call == nil {
		return outcome
	}
	store.Settle(time.Now().Add(g.patience()), false)
	files, ids := store.Lost(g.event.Session, call, g.event.Kind == event.ToolFailed)
	if len(files) == 0 || g.policy.Observes() {
		return outcome
	}
	var size int64
	for _, file := range files {
		size += file.Size
	}
	what := g.session.Plain(strings.TrimPrefix(string(files[0].Path), g.event.Project+"/"))
	if len(files) > 1 {
		what += " and " + printable.Count(len(files)-1, "other file", "other files")
	}
	command := "agent-guard undo " + strings.Join(ids, " ")
	outcome.Warnings = append(outcome.Warnings,
		"agent-guard saved "+what+" ("+amount.Size(size)+") before this call deleted or discarded the only copy. To undo: "+command)
	outcome.Notice = joinSentences(outcome.Notice, "agent-guard: this call deleted or discarded the only copy of "+
		printable.Count(len(files), "file", "files")+". If that was a mistake, undo it with: "+command)
	return outcome
}

// endTurn notes in some way that the session's calls are over, those that a person has refused among them.
func (g *guard) endTurn(note func(undo.Store, string)) {
	store := g.copies()
	note(store, g.event.Session)
	store.Settle(time.Now().Add(g.patience()/2), false)
}

// restores lists the files that the agent's own undo would write.
func (g *guard) restores(folder, session string, operands []string) (files []string) {
	if g.event.Kind != event.PreTool || g.event.Session == "" {
		return nil
	}
	// With an error the verb writes nothing either.
	plan, _ := g.copies().Plan(undo.Request{
		Reader: g.event.Session, Folder: world.Resolve(g.world, folder), Session: session, Names: operands,
	})
	for _, step := range plan.Steps {
		if step.Kind != undo.Folder {
			files = append(files, string(step.Path))
		}
	}
	return files
}

// Copies is the user's store of saved files, for the verbs.
type Copies struct {
	undo.Store
	// Mask takes secrets out of text.
	Mask  func(string) string
	Lists *rules.FileLists
}

// OpenCopies falls back on the built-in limits if the policy is broken: that must not stand in the way of getting work back.
func OpenCopies(cwd string) (Copies, error) {
	where, err := places.Find(os.Getenv)
	if err != nil {
		return Copies{}, err
	}
	g := &guard{world: world.Real{}, places: where, store: state.At(where.State)}
	if g.policy, err = policyfile.Locate(g.world, where, "", cwd).LoadReadOnly(); err != nil {
		if g.policy, err = rules.Load(rules.Sources{}); err != nil {
			return Copies{}, err
		}
	}
	return Copies{g.copies(), inspect.Open(g.world, g.store, g.policy.Detectors()).Mask, g.policy.FileLists(where.Home)}, nil
}
