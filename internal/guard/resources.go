package guard

import (
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/shelllimits"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/printable"
)

// The hook's part in max_memory_mb and max_cpu_seconds.

// Unprepared is the cause for which a command with limits is denied in a session whose start the guard has missed.
const Unprepared = "the guard has not prepared this session's shell"

// startupRecord is the file of the state that names the startup file of the session's shell.
func (g *guard) startupRecord() state.Name {
	return state.Sessions.OfSession(g.event.Session) + ".shell"
}

// isLive is false in a dry run and a rehearsal, which run no command.
func (g *guard) isLive() bool { return g.usersState().Writable() }

// policyLimits are the lowest that any agent has.
func (g *guard) policyLimits() shelllimits.Limits {
	if g.policy.Observes() {
		return shelllimits.Limits{}
	}
	return shelllimits.Of(g.policy.EveryManifest())
}

// ownLimits are those that hold for the commands of the event's agent.
func (g *guard) ownLimits() shelllimits.Limits {
	if !g.policyLimits().Any() || g.host().Shell() == nil {
		return shelllimits.Limits{}
	}
	return shelllimits.Of(g.session.Bounds(g.session.Self)).On(runtime.GOOS)
}

// prepareShell opens the way for limits in every session, since the policy may gain one later.
func (g *guard) prepareShell() (warnings []string) {
	shell, limits := g.host().Shell(), g.policyLimits()
	if gap := limits.Unenforced(g.host().Client().Title, shell != nil, runtime.GOOS); gap != "" {
		warnings = append(warnings, "agent-guard: "+gap+".")
	}
	if shell == nil || !g.isLive() || !filepath.IsAbs(shell.Startup(g.hostEnv())) {
		return warnings
	}
	startup := shell.Startup(g.hostEnv())
	box, limited := shelllimits.BoxBeside(startup, g.event.Session), limits.On(runtime.GOOS).Any()
	err := errors.Join(shell.Prepare(g.hostEnv(), box.Gate()), g.store.Write(g.startupRecord(), []byte(startup)))
	if err == nil && (limited || box.Armed() || strings.Contains(hookfile.Read(startup), box.Check())) {
		if err = box.Arm(g.world.Executable()); err == nil {
			err = shell.Prepare(g.hostEnv(), box.Check())
		}
	}
	if err != nil && limited {
		warnings = append(warnings, "agent-guard: the commands of agents with limits on memory or CPU time will be denied: "+
			printable.Line(err.Error()))
	}
	return warnings
}

// shellFiles returns nothing for a session that has not been prepared.
func (g *guard) shellFiles() (startup string, box shelllimits.Box) {
	name, _ := g.usersState().Read(g.startupRecord(), 1<<16) // without it, a command that has limits is denied
	if len(name) == 0 {
		return "", ""
	}
	return string(name), shelllimits.BoxBeside(string(name), g.event.Session)
}

func (g *guard) shellCommand() (host.ShellCommand, bool) {
	if shell := g.host().Shell(); shell != nil {
		return shell.CommandOf(g.event)
	}
	return host.ShellCommand{}, false
}

func (g *guard) noteOf(command host.ShellCommand) shelllimits.Note {
	note := shelllimits.Note{
		Call: g.event.CallID, Agent: g.session.Self.ID, Command: shelllimits.Digest(command.Text), Limits: g.ownLimits(), Left: g.world.Now(),
	}
	if command.Detached {
		note.Detach(note.Left)
	}
	return note
}

// markLimits keeps a call away from the files that carry the limits, and adds an effect if its own could not be set.
func (g *guard) markLimits(all []*event.Effect) []*event.Effect {
	if !g.policyLimits().Any() {
		return all
	}
	startup, box := g.shellFiles()
	for _, e := range all {
		carries := func(path string) bool {
			return places.Within(path, string(box)) || path == startup || e.Kind == event.Delete && places.Within(startup, path)
		}
		changes := e.Kind == event.Write || e.Kind == event.Delete
		if changes && box != "" && e.Path != "" && (carries(e.Path) || slices.ContainsFunc(e.Aliases, carries)) {
			e.Facts.Add(event.GuardFile)
		}
	}
	if why := g.whyUnlimited(startup, box); why != "" {
		all = append(all, &event.Effect{
			Kind: event.Opaque, Note: "the tool " + g.event.Tool, Facts: event.FactsOf(event.OverBudget), Why: why,
			Command: event.Command{Args: []string{}},
		})
	}
	return all
}

// whyUnlimited is empty unless the call's command could run under other limits than its agent's.
func (g *guard) whyUnlimited(startup string, box shelllimits.Box) string {
	command, runs := g.shellCommand()
	if !runs {
		return ""
	}
	note := g.noteOf(command)
	unset := "This agent's " + note.String() + " cannot be set: "
	switch {
	case command.Foreign && note.Any():
		return unset + "only the tool Bash can do that."
	case command.Foreign, !g.isLive():
		return ""
	case note.Any() && (box == "" || !strings.Contains(hookfile.Read(startup), box.Gate())):
		return unset + Unprepared + ". The user must start a new session, or resume this one."
	case !box.Armed():
		return ""
	}
	_ = box.Sweep(note.Left, g.hasEnded) // a note that stays can only narrow, and leaving the next one reports the fault
	if errors.Is(box.Admits(note), shelllimits.ErrTwin) {
		return "Another agent is running the same command with different limits on memory or CPU time, and the shell cannot " +
			"tell the two apart. Add a comment to the end of the command and try again."
	}
	return ""
}

func (g *guard) hasEnded(agent string) bool {
	a := g.session.Ledger.Agent(agent)
	return agent != g.session.Self.ID && a != nil && a.Status == ledger.Ended
}

// leaveNote tells the shell the limits of a call that may run. Once one agent has limits, the calls of all need a note.
func (g *guard) leaveNote(outcome event.Outcome) event.Outcome {
	command, runs := g.shellCommand()
	if !runs || command.Foreign || outcome.Verdict == event.Deny || !g.isLive() {
		return outcome
	}
	_, box := g.shellFiles()
	if box == "" || !g.policyLimits().On(runtime.GOOS).Any() && !box.Armed() {
		return outcome
	}
	note := g.noteOf(command)
	if err := errors.Join(box.Leave(note), box.Arm(g.world.Executable())); err != nil && note.Any() {
		outcome.Verdict = event.Deny
		outcome.Reason = "agent-guard denied this call because this agent's " + note.String() + " cannot be set: " + printable.Line(err.Error())
	}
	return outcome
}

// endNote follows a call's result, and tells the agent which limit its command has hit.
func (g *guard) endNote(outcome event.Outcome) event.Outcome {
	command, runs := g.shellCommand()
	if !runs {
		return outcome
	}
	if _, box := g.shellFiles(); g.isLive() && box.Armed() {
		_ = box.End(g.event.CallID, command.Detached, g.world.Now()) // a note that stays can only narrow
	}
	// A pipe can hide a failure. But what a command prints from a file is not about that command.
	showsFile := slices.ContainsFunc(outcome.Effects, func(e *event.Effect) bool { return e.Kind == event.Read && e.Facts.Has(event.Shown) })
	limits := g.ownLimits()
	if !limits.Any() || showsFile && g.event.Kind == event.PostTool {
		return outcome
	}
	for _, field := range g.event.Result {
		if hit := limits.Explain(shelllimits.Ending{Output: field.Text}); hit != "" {
			outcome.Notice = joinSentences(outcome.Notice, hit+" The limit cannot be raised from here: do the work in smaller parts, or report it.")
			break
		}
	}
	return outcome
}

// endNotes follows the end of the session's process.
func (g *guard) endNotes() {
	if _, box := g.shellFiles(); g.isLive() && box.Armed() {
		_ = box.Empty() // a note that stays can only narrow
	}
}

// limitsNotice tells an agent that starts of its limits, since a program that meets one may end without a word.
func (g *guard) limitsNotice() string {
	if limits := g.ownLimits(); limits.Any() {
		return "agent-guard: each process that your commands start is limited to " + limits.String() + "."
	}
	return ""
}
