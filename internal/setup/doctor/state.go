package doctor

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"agent-guard/internal/audit"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/session/notify"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/amount"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/undo"
)

func (e *exam) checkState() {
	folder := printable.ShellWord(e.store.Root())
	if info, err := os.Stat(e.store.Root()); err == nil && info.IsDir() && info.Mode().Perm()&0o077 != 0 {
		e.add(Finding{
			Level: Warning, Rule: "state.open", Path: e.store.Root(), Message: e.store.Root() + " is open to other users",
			Fix: "run: chmod 700 " + folder,
		})
	}
	for _, variable := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		if value := e.Getenv(variable); value != "" && !filepath.IsAbs(places.Expand(value, e.Home)) {
			e.add(Finding{
				Level: Warning, Rule: "state.ignored", Message: variable + " is a relative path, so it is ignored",
				Fix: "make it absolute, or unset it",
			})
		}
	}
	for _, err := range e.scanners.Faults {
		e.add(Finding{
			Level: Warning, Rule: "state.unreadable", Path: e.store.Root(),
			Message: "canaries or remembered secrets are not recognised, so calls that could carry one ask: " + err.Error(),
			Fix:     "restore that file; or remove it, and plant the canaries again",
		})
	}
}

func (e *exam) checkLog() {
	verification, faults := audit.Health(e.store)
	for _, fault := range faults {
		f := Finding{Level: Warning, Rule: fault.Rule, Path: fault.Path, Line: fault.Line, Message: fault.Problem, Fix: fault.Fix}
		if fault.StopsWriters && e.policy != nil && e.policy.RequiresAudit() {
			f.Level, f.Message = Problem, f.Message+" (the policy sets audit.required, so every call is denied)"
		}
		e.add(f)
	}
	if len(faults) == 0 {
		e.add(Finding{Level: OK, Rule: "log.intact", Path: e.store.Root(),
			Message: fmt.Sprintf("the log is writable and intact, with %s in %.1f MB",
				printable.Count(verification.Entries, "entry", "entries"), float64(verification.Bytes)/1e6)})
	}
}

func (e *exam) checkCopies() {
	if e.policy == nil {
		return
	}
	copies := undo.Store{State: e.store}
	copies.MaxSize, copies.KeepFor = e.policy.UndoLimits()
	folder := e.store.Path(state.Undo)
	_, unread := copies.Saves("")
	if err := cmp.Or(copies.Check(), unread); err != nil {
		e.add(Finding{
			Level: Warning, Rule: "undo.unusable", Path: folder, Fix: "make that a folder of your own with room in it, or move it away",
			Message: "the saved copies cannot be used, so calls that would destroy a file may ask: " + err.Error(),
		})
		return
	}
	e.add(Finding{
		Level: OK, Rule: "undo.size", Path: folder,
		Message: "the saved copies take " + amount.Size(copies.Size()) + " of " + amount.Size(copies.MaxSize),
	})
}

func (e *exam) checkLocks() {
	locks, err := ledger.Locks(e.store)
	if err != nil {
		e.add(Finding{
			Level: Problem, Rule: "state.unreadable", Path: e.store.Root(), Fix: "make that a folder of your own",
			Message: "locks and ledgers cannot be read, so every call needs a person's yes: " + err.Error(),
		})
	}
	for _, lock := range locks {
		e.add(Finding{
			Level: Warning, Rule: "lock.standing", Message: describeLock(lock),
			Fix: "see what happened with agent-guard log --verdict deny, then run: agent-guard unlock",
		})
	}
}

func describeLock(lock ledger.Lock) string {
	who := "the session " + lock.Session
	if lock.Agent != "" {
		who = "the agent " + lock.Agent
	} else if lock.Session == ledger.AllSessions {
		who = "every session"
	}
	why := "a person locked it"
	if lock.Decoy != "" {
		why = "the decoy in " + lock.Decoy + " was on its way out"
	}
	return "the calls of " + who + " are denied: " + why + " at " + cmp.Or(lock.Time, "an unknown time")
}

func (e *exam) checkInbox() {
	if err := inbox.In(e.store).Check(); err != nil {
		e.add(Finding{Level: Warning, Rule: "inbox.unusable", Message: err.Error(), Fix: "move it away"})
	}
	if until := inbox.AwayUntil(e.store); until.After(e.Now) {
		e.add(Finding{
			Level: Note, Rule: "inbox.away",
			Message: "you are away until " + until.Local().Format("2006-01-02 15:04") + ", so questions are denied and queued",
			Fix:     "when you are back, run: agent-guard away off",
		})
	}
	if waiting := inbox.In(e.store).Count(); waiting > 0 {
		e.add(Finding{
			Level: Note, Rule: "inbox.waiting",
			Message: printable.Count(waiting, "call waits", "calls wait") + " for your decision", Fix: "run: agent-guard inbox",
		})
	}
}

func (e *exam) checkNotify() {
	if e.policy == nil || e.policy.NotifyCommands() == nil {
		return
	}
	f := Finding{Level: OK, Rule: "notify.set", Message: "you are told through " + e.policy.NotifyCommands()[0][0]}
	const fix = "mend the command in [notify], and try it with: agent-guard notify"
	if failure := notify.LastFailure(e.store); failure != nil {
		f = Finding{
			Level: Warning, Rule: "notify.failed", Fix: fix,
			Message: "a notification failed at " + failure.Time.Local().Format("2006-01-02 15:04") + ": " + failure.Cause,
		}
	}
	for _, command := range e.policy.NotifyCommands() {
		if _, err := notify.Program(command, e.Home); err != nil {
			f = Finding{Level: Warning, Rule: "notify.missing", Fix: fix, Message: "no notification can be sent: " + err.Error()}
		}
	}
	e.add(f)
}
