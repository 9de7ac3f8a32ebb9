package guard

import (
	"errors"
	"strconv"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/settingsdigest"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/printable"
)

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
	client, file := g.host().Client(), g.event.File
	if client.Digest == nil || !client.Owns(file, g.hostEnv()) {
		return event.Outcome{Verdict: event.Allow}
	}
	text, err := g.world.ReadFile(file, effects.MaxScriptSize) // the host finds no hooks in one that cannot be read
	if errors.Is(err, disk.ErrTooLarge) {
		return g.judgeWeakening("cannot be checked, since it has more than "+strconv.Itoa(effects.MaxScriptSize)+" bytes", "")
	}
	last, err := settingsdigest.Last(g.store, file)
	if err != nil {
		return g.judgeWeakening("cannot be compared with what it was ("+printable.Line(err.Error())+")", "")
	}
	now := client.Digest(text)
	hooksAlone := last
	hooksAlone.Closings = nil
	outcome := event.Outcome{Verdict: event.Allow}
	switch breached := g.breaches(last, now); {
	case breached && !hooksAlone.WeakenedBy(now):
		outcome = g.judgeWeakening("now loosens the sandbox", ", but the next session will use the new ones")
	case last.WeakenedBy(now) || breached:
		outcome = g.judgeWeakening("now switches the guard off", ", but the next session will not be guarded")
	}
	if outcome.Verdict == event.Allow {
		settingsdigest.Keep(g.store, file, now)
	}
	return outcome
}

// judgeWeakening decides on a change that weakens the guard, or may. The user is told even if the policy lets it pass.
func (g *guard) judgeWeakening(what, nextSession string) event.Outcome {
	change := &event.Effect{Kind: event.Write, Facts: event.FactsOf(event.Unhooks), Object: event.Object{Path: g.event.File}}
	outcome := g.policy.Decide(g.call([]*event.Effect{change}))
	outcome.Effects = nil // the log tells of the event, and not of a call
	warning := "agent-guard: " + printable.Line(g.event.File) + " " + what + "."
	if outcome.Verdict != event.Allow {
		warning += " This session keeps its old settings" + nextSession + "."
	}
	warning += " If you did not mean that, undo the change, and check with: agent-guard doctor"
	outcome.Warnings = []string{warning}
	if outcome.Verdict != event.Allow { // no host puts a question here
		outcome.Verdict, outcome.Reason = event.Deny, warning
	}
	return outcome
}
