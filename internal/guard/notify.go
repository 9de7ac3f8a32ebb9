package guard

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/session/notify"
	"agent-guard/internal/state"
)

// ownFiles are those of the policy, which may be links to anywhere, and those that run when the person is told.
func (g *guard) ownFiles() []string {
	files := g.policy.Files()
	for _, command := range g.policy.NotifyCommands() {
		files = append(files, notify.Files(command, g.places.Home)...)
	}
	return files
}

// tell has the person's own command run, if an event that has been answered needs them. The trial call of doctor does not.
func (g *guard) tell(outcome event.Outcome) {
	if g.policy.NotifyCommands() == nil || strings.Contains(g.store.Root(), "/"+string(state.DoctorScratch)) {
		return
	}
	request := g.news(outcome)
	if request.Occasion == "" {
		return
	}
	plain := explain.New(g.scanners.Mask, nil).Plain
	request.Time, request.Host = g.world.Now(), g.event.Host
	request.Project, request.Session = plain(g.event.Project), plain(g.event.Session)
	request.Key = inbox.Digest(g.event.Session, request.Key)
	if err := notify.Detach(g.world.Executable(), g.world.Getenv, request); err != nil {
		_ = notify.NoteResult(g.store, request.Time, err) // there is nobody else to tell
	}
}

// news has no occasion if there is nothing to tell.
func (g *guard) news(outcome event.Outcome) (request notify.Request) {
	if g.queued != nil {
		request.Inbox = g.queued.ID
	}
	denies := func(m event.Match) bool { // a locked session was told of already, and a rate passes
		return m.Counts() && !m.Facts.HasAny(event.SessionLocked, event.OverRate)
	}
	leak := slices.IndexFunc(outcome.Matches, func(m event.Match) bool { return m.Facts.Has(event.HasCanary) })
	switch {
	case g.event.Kind == event.SessionEnd:
		return g.newsOfTheRun()
	case leak >= 0:
		request.Occasion, request.Rule = notify.Canary, outcome.Matches[leak].Rule
	case g.queued != nil && g.queued.Kind != inbox.Refused:
		request.Occasion, request.Rule, request.Key = notify.Queued, g.queued.Rules[0], g.queued.ID
	case outcome.Verdict == event.Deny && len(outcome.Matches) > 0 && denies(outcome.Matches[0]) &&
		(g.event.Kind == event.PreTool || g.event.Kind == event.ConfigChange):
		request.Occasion, request.Rule, request.Key = notify.Denied, outcome.Matches[0].Rule, g.event.Input
	}
	return request
}

func (g *guard) newsOfTheRun() (request notify.Request) {
	items, _ := g.inbox().List() // doctor reports what cannot be read
	for _, item := range slices.Backward(items) {
		if item.IsFrom(g.event.Session) {
			request.Occasion, request.Inbox, request.Waiting = notify.RunEnded, item.ID, request.Waiting+1
			request.Rule, request.Key = strings.Join(item.Rules[:min(1, len(item.Rules))], ""), request.Key+item.ID
		}
	}
	return request
}
