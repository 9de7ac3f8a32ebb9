package guard

import (
	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/undo"
)

// beginSession tidies the state, and returns what the user should know before they start.
func (g *guard) beginSession() (warnings []string) {
	now, box := g.world.Now(), g.inbox()
	wirings := g.acceptSettings()
	if g.store.Writable() { // the host's own files are no part of the state, and a dry run must leave them alone too
		warnings = g.host().Begin(host.Start{
			Env: g.hostEnv(), Project: g.event.Project, Binary: g.world.Executable(), Fresh: g.event.Origin == event.Fresh,
		})
	}
	g.openSession().Begin(g.event.Origin != event.Fresh && g.event.Origin != event.Cleared &&
		ledger.WasPruned(g.store, g.event.Session, now), wirings)
	if g.event.Origin != event.Compacted {
		g.endTurn(undo.Store.NewTurn)
	}
	warnings = append(warnings, g.prune(now)...)
	for _, caveat := range g.policy.Caveats() {
		warnings = append(warnings, "agent-guard: "+printable.Line(caveat))
	}
	if waiting := box.Count(); waiting > 0 {
		warnings = append(warnings,
			"agent-guard: "+printable.Count(waiting, "item waits", "items wait")+" in the inbox. See with: agent-guard inbox")
	}
	if until := inbox.AwayUntil(g.store); now.Before(until) {
		warnings = append(warnings,
			"agent-guard: you are away until "+until.Local().Format("Mon 15:04")+
				", so questions are queued. End that with: agent-guard away off")
	}
	return warnings
}

// faults tells the user of each part of the guard that is not working.
func (g *guard) faults() []string {
	var warnings []string
	for _, fault := range g.policy.Stale {
		warnings = append(warnings,
			"agent-guard: "+printable.Line(printable.Clip(g.scanners.Mask(fault.Error()), 400))+
				" (the last good version of that file is used instead)")
	}
	for _, err := range g.scanners.Faults {
		warnings = append(warnings, "agent-guard: canaries or remembered secrets cannot be used: "+printable.Line(err.Error()))
	}
	if g.session != nil && g.session.Ledger.Err != nil {
		warnings = append(warnings,
			"agent-guard: the session's ledger cannot be used: "+printable.Line(g.session.Ledger.Err.Error())+" (a locked session may not be stopped)")
	}
	return warnings
}
