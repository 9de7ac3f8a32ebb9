// Package stakes finds what a call would destroy and whose work that is, and has the store save it.
package stakes

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"time"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/amount"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/undo"
	"agent-guard/rules"
)

// A Setting is where a call is made.
type Setting struct {
	World   world.World
	Store   undo.Store
	Policy  *rules.Policy
	Home    string
	Event   event.Event
	IsDecoy func(path string) bool
	// Plain makes a piece of a call fit to print.
	Plain func(string) string
	// Patience is how long looking may take, and saving too.
	Patience time.Duration
}

// Stakes are those of one call.
type Stakes struct {
	Setting
	lowered effects.Result
	until   time.Time
	lists   *rules.FileLists
	state   undo.Path
	repos   map[string]*git.Repo
	known   map[*git.Repo]*knowledge
	marked  map[string]bool
	history *history
	// calls are the session's earlier ones.
	calls func() []*undo.Call

	// own is what the call is known to change, and shelves what it drops from git. checkpoint is nil if none is due.
	own, checkpoint *survey
	shelves         []*survey
	// covered lists the folders for which this turn has its checkpoint, once that is saved.
	covered []string

	// NoCheckpoint is an effect to add to the call's, if the checkpoint lacks something.
	NoCheckpoint *event.Effect
}

// Weigh gives a call's effects the facts that say whose work it takes. It changes nothing.
func Weigh(setting Setting, lowered effects.Result) *Stakes {
	s := &Stakes{Setting: setting, lowered: lowered, until: time.Now().Add(setting.Patience)}
	if len(lowered.Changes)+len(lowered.Discards) > 0 {
		s.own = s.newSurvey(undo.BeforeCall)
	}
	for _, change := range lowered.Changes {
		s.own.change(change)
	}
	inDoubt := map[*event.Effect]bool{}
	for _, discard := range lowered.Discards {
		inDoubt[discard.By] = !s.own.discard(discard) || inDoubt[discard.By]
	}
	for run, doubt := range inDoubt {
		if !doubt && !run.Facts.Has(event.LosesWork) {
			run.Facts.Add(event.LosesNothing)
		}
	}
	if lowered.Unseen.Programs && s.Event.Project != "" {
		if folders := s.Store.WithoutCheckpoint(s.Event.Session, append(lowered.Folders, s.Event.Cwd)...); len(folders) > 0 {
			s.surveyProject(folders)
		}
	}
	for _, one := range s.surveys() {
		s.Store.Foresee(one.items, undo.MaxFiles)
		one.explainFailures()
	}
	return s
}

// surveys has those that hold anything, in the order in which they are saved.
func (s *Stakes) surveys() []*survey {
	return slices.DeleteFunc(slices.Concat([]*survey{s.checkpoint}, s.shelves, []*survey{s.own}), func(one *survey) bool {
		return one == nil || len(one.items)+len(one.repos) == 0
	})
}

// CallKey is the same before and after a call, even where the host gives it no id.
func CallKey(ev event.Event) string {
	text := []byte(ev.CallID + " " + ev.AgentID + " " + ev.Tool)
	for _, a := range ev.Actions {
		text = append(append(append(text, a.Target...), 0), a.Text[:min(len(a.Text), 1<<10)]...)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

// Save saves what is at stake, for a call that may run. summary is the call in words, and asks whether a person decides.
// It returns the ids of the saves, and whether something has failed that Weigh did not foresee.
func (s *Stakes) Save(summary func() string, asks bool) (ids []string, failed bool) {
	if s.own == nil && s.lowered.Unseen == (effects.Unseen{}) {
		return nil, false
	}
	until := time.Now().Add(s.Patience)
	call := undo.Call{
		Key: CallKey(s.Event), Project: undo.Path(s.Event.Project),
		Programs: s.lowered.Unseen.Programs, Lasting: s.lowered.Unseen.Lasting, Returns: s.lowered.Unseen.Returns,
	}
	if call.Programs {
		s.Store.Settle(time.Now().Add(s.Patience/4), true)
	}
	for _, one := range s.surveys() {
		own := until
		if one == s.checkpoint { // a slow one must leave time for what is surely destroyed
			own = until.Add(-s.Patience / 4)
		}
		save := one.keep(call.Key, summary(), own)
		failed = one.explainFailures() || failed
		if save == nil {
			continue
		}
		if slices.ContainsFunc(save.Files, func(f *undo.File) bool { return f.Kind != undo.Absent }) {
			ids = append(ids, save.ID)
		}
		if slices.ContainsFunc(save.Files, func(f *undo.File) bool { return f.Lost }) {
			call.Losses = append(call.Losses, save.ID)
		}
		for _, e := range one.taking {
			if !e.Facts.Has(event.Unsaved) {
				e.Why = joined(e.Why, "It has been saved, and can be brought back with: agent-guard undo "+save.ID+".")
			}
		}
	}
	if s.covered != nil && s.NoCheckpoint == nil {
		s.Store.NoteCheckpoint(s.Event.Session, s.covered...)
	}
	if call.Returns {
		s.Store.ForgetCheckpoints(s.Event.Session) // the next one tells whose work has come back
	}
	call.Asked = asks || failed
	if s.own != nil {
		call.Paths = outline(s.own.named)
	}
	if call.Programs || call.Paths != nil || call.Losses != nil {
		s.Store.Begin(s.Event.Session, call)
	}
	return ids, failed
}

// outline names many paths by the few folders that hold them.
func outline(paths []undo.Path) []undo.Path {
	const most = 64
	for {
		slices.Sort(paths)
		if paths = slices.Compact(paths); len(paths) <= most {
			return paths
		}
		for i, path := range paths {
			paths[i] = path.Parent()
		}
	}
}

// keep returns nil if nothing was recorded.
func (s *survey) keep(call, summary string, until time.Time) *undo.Save {
	save := &undo.Save{
		Occasion: s.occasion, Session: s.Event.Session, Agent: s.Plain(s.Event.AgentID), Project: undo.Path(s.Event.Project),
		Call: call, Tool: s.Plain(s.Event.Tool), Summary: summary + s.note, Partial: s.partial,
		Unexamined: s.partial || s.examined >= MaxExamined,
		Repos:      slices.SortedFunc(maps.Values(s.repos), func(a, b undo.Repo) int { return cmp.Compare(a.Root, b.Root) }),
	}
	save.Name(s.items)
	if !s.Store.Keep(save, s.items, s.previous, until) {
		return nil
	}
	if save.Time.IsZero() {
		save.ID = s.previous.ID
	}
	return save
}

// explainFailures tells each effect what cannot be saved of that which it destroys, and reports whether that is news to any.
func (s *survey) explainFailures() (isNews bool) {
	failed := map[*event.Effect][]*undo.Item{}
	for _, item := range s.items {
		if item.Fault != nil && (item.Lost || !s.owners().wasGivenUp(item.Path, s.occasion)) {
			failed[s.causes[item]] = append(failed[s.causes[item]], item)
		}
	}
	for e, items := range failed {
		switch {
		case e == nil && s.NoCheckpoint == nil:
			s.NoCheckpoint = &event.Effect{
				Kind: event.Opaque, Note: "what a program changes", Why: s.describeFailure(items), Facts: event.FactsOf(event.NoCheckpoint),
			}
		case e != nil && !e.Facts.Has(event.Unsaved):
			e.Facts.Add(event.Unsaved)
			e.Why = joined(e.Why, s.describeFailure(items))
		default:
			continue
		}
		isNews = true
	}
	return isNews
}

func (s *survey) describeFailure(items []*undo.Item) string {
	largest := slices.MaxFunc(items, func(a, b *undo.Item) int { return cmp.Compare(a.Size, b.Size) })
	what := s.quoted(largest.Path)
	if largest.Size > 0 {
		what += " (" + amount.Size(largest.Size) + ")"
	}
	if len(items) > 1 {
		what += " and " + printable.Count(len(items)-1, "other file", "other files")
	}
	return "Not saved: " + what + ". The cause: " + s.Plain(largest.Fault.Error()) + "."
}

func (s *Stakes) quoted(path undo.Path) string { return printable.ShellWord(s.Plain(string(path))) }

func joined(first, second string) string {
	if first == "" {
		return second
	}
	return first + " " + second
}

// DestroyedBy lists the files of which some effects would destroy the only copy, by their paths.
func (s *Stakes) DestroyedBy(causes []*event.Effect) (items []*undo.Item) {
	for _, one := range s.surveys() {
		for _, item := range one.items {
			hasContent := item.Size > 0 || item.Kind == undo.Link || item.Shelved != nil || item.Fault != nil
			if one != s.checkpoint && item.Need == undo.Needed && item.Kind != undo.Folder && hasContent &&
				slices.Contains(causes, one.causes[item]) {
				items = append(items, item)
			}
		}
	}
	slices.SortStableFunc(items, func(a, b *undo.Item) int { return cmp.Compare(a.Path, b.Path) })
	return items
}
