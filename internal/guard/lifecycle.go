package guard

import (
	"errors"
	"strconv"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/settingsdigest"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/printable"
)

// beginSession tidies the state, and returns what the user should know before they start.
func (g *guard) beginSession() (warnings []string) {
	now, box := g.world.Now(), inbox.In(g.store)
	wirings := g.acceptSettings()
	if g.store.Writable() { // the host's own files are no part of the state, and a dry run must leave them alone too
		warnings = g.host().Begin(host.Start{
			Env: g.hostEnv(), Project: g.event.Project, Binary: g.world.Executable(), Fresh: g.event.Origin == event.Fresh,
		})
	}
	g.openSession().Begin(g.event.Origin != event.Fresh && g.event.Origin != event.Cleared && ledger.WasPruned(g.store, g.event.Session, now), wirings)
	warnings = append(warnings, g.prune(now)...)
	for _, caveat := range g.policy.Caveats() {
		warnings = append(warnings, "agent-guard: "+printable.Line(caveat))
	}
	if waiting := box.Count(); waiting > 0 {
		warnings = append(warnings, "agent-guard: "+printable.Count(waiting, "item waits", "items wait")+" in the inbox. See with: agent-guard inbox")
	}
	if until := inbox.AwayUntil(g.store); now.Before(until) {
		warnings = append(warnings, "agent-guard: you are away until "+until.Local().Format("Mon 15:04")+", so questions are queued. End that with: agent-guard away off")
	}
	return warnings
}

// acceptSettings notes how the host's files stand as a session starts, and returns how often they start the guard.
func (g *guard) acceptSettings() (wirings int) {
	client := g.host().Client()
	if client.Digest == nil {
		return 0
	}
	files := client.Files(g.hostEnv(), g.event.Project)
	return settingsdigest.Record(g.store, client, files, func(last, now hookfile.Digest) bool {
		// Any other start may be within a process that still has its old settings.
		return g.event.Origin != event.Fresh && (last.WeakenedBy(now) || g.breaches(last, now))
	})
}

// breaches reports whether a settings file has come to open the guard's sandbox, whichever file sets that up.
func (g *guard) breaches(last, now hookfile.Digest) bool {
	return last.OpenedBy(now) && (len(last.Closings) > 0 || g.settings().Sandboxed(g.host()))
}

// reviewSettings keeps the session on its old settings when a file has come to switch the guard off, by whatever route.
func (g *guard) reviewSettings() event.Outcome {
	outcome := event.Outcome{Verdict: event.Allow}
	client := g.host().Client()
	if client.Digest == nil || !client.Owns(g.event.File, g.hostEnv()) {
		return outcome
	}
	text, err := g.world.ReadFile(g.event.File, effects.MaxScriptSize) // the host finds no hooks in one that cannot be read
	if errors.Is(err, disk.ErrTooLarge) {
		return g.keepOldSettings("cannot be checked, since it has more than " + strconv.Itoa(effects.MaxScriptSize) + " bytes. This session keeps its old settings")
	}
	now := client.Digest(text)
	last, err := settingsdigest.Last(g.store, g.event.File)
	if err != nil {
		return g.keepOldSettings("cannot be compared with what it was (" + printable.Line(err.Error()) + "). This session keeps its old settings")
	}
	breached := g.breaches(last, now)
	if !last.WeakenedBy(now) && !breached {
		settingsdigest.Keep(g.store, g.event.File, now)
		return outcome
	}
	last.Closings = nil
	if breached && !last.WeakenedBy(now) {
		return g.keepOldSettings("now opens the sandbox further. This session keeps its old settings, and the next takes the new ones")
	}
	return g.keepOldSettings("now switches the guard off. This session keeps its old settings, but the next will not be guarded")
}

func (g *guard) keepOldSettings(why string) event.Outcome {
	reason := "agent-guard: " + printable.Line(g.event.File) + " " + why + ". If you did not mean that, undo the change, and check with: agent-guard doctor"
	match := event.Match{Rule: "guard.unhook", Verdict: event.Deny, Effect: &event.Effect{
		Kind:   event.Write,
		Object: event.Object{Path: g.event.File},
	}}
	return event.Outcome{Verdict: event.Deny, Matches: []event.Match{match}, Reason: reason, Warnings: []string{reason}}
}

// faults tells the user of each part of the guard that is not working.
func (g *guard) faults() []string {
	var warnings []string
	for _, fault := range g.policy.Stale {
		warnings = append(warnings, "agent-guard: "+printable.Line(printable.Clip(g.scanners.Mask(fault.Error()), 400))+" (the last good version of that file holds)")
	}
	for _, err := range g.scanners.Faults {
		warnings = append(warnings, "agent-guard: canaries or remembered secrets cannot be used: "+printable.Line(err.Error()))
	}
	if g.session != nil && g.session.Ledger.Err != nil {
		warnings = append(warnings, "agent-guard: the session's ledger cannot be used: "+printable.Line(g.session.Ledger.Err.Error())+" (a lock may go unseen)")
	}
	return warnings
}
