package guard

import (
	"cmp"
	"time"

	"agent-guard/internal/host/hosts"
	"agent-guard/internal/host/settingsdigest"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/state"
	"agent-guard/internal/text/printable"
	"agent-guard/rules"
)

// prune removes what is kept for sessions and projects that have gone, and what a process that was killed left behind.
func (g *guard) prune(now time.Time) (warnings []string) {
	if err := ledger.Prune(g.store, g.event.Session, now); err != nil && g.session.Ledger.Err == nil {
		warnings = append(warnings, "agent-guard: old ledgers cannot be removed: "+printable.Line(err.Error()))
	}
	g.inbox().Prune()
	g.session.Downloads.Prune(now)
	g.copies().Prune(now)
	rules.PruneCache(g.store, now.Add(-state.KeepFor))
	settingsdigest.Prune(g.store, g.digestedFiles(), now.Add(-state.KeepFor))
	g.usersState().PruneLeftovers(cmp.Or(g.world.Getenv("TMPDIR"), "/tmp"), now)
	return warnings
}

// digestedFiles are this project's settings files in every host, since a session in one prunes the digests of all.
func (g *guard) digestedFiles() (files []string) {
	for _, client := range hosts.Clients() {
		if client.Digest != nil {
			files = append(files, client.Files(g.hostEnv(), g.event.Project)...)
		}
	}
	return files
}
