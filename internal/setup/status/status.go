// Package status says in one line how the guard stands. A status bar asks at every refresh, so it reads a few small files,
// starts no client and changes nothing. Package doctor looks deeper.
package status

import (
	"cmp"
	"path/filepath"
	"time"

	"agent-guard/internal/audit"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/undo"
)

// A Question says who asks, and where.
type Question struct {
	hookfile.Env
	// Dir is the working folder. It is empty if that is gone.
	Dir     string
	Session Session
	// Host is the one coding agent that is asked about, if one was named.
	Host string
	Now  time.Time
}

// A State is the first thing that the line says.
type State string

// The states.
const (
	On        State = "on"
	Observing State = "observe"
	Off       State = "off" // calls are not guarded, or a fault stops them all
)

// A Status is the answer. Its texts are not yet escaped.
type Status struct {
	Version int   `json:"v"`
	State   State `json:"state"`
	// Cause says why it is off, and Hosts for which coding agents it is on or off.
	Cause string   `json:"cause,omitempty"`
	Hosts []string `json:"hosts"`
	// Warnings are faults under which it still guards.
	Warnings []string `json:"warnings"`
	// Locked means that all calls of the session, or of every session, are denied. Locks counts the narrower ones.
	Locked    bool       `json:"locked"`
	Locks     int        `json:"locks"`
	AwayUntil time.Time  `json:"away_until,omitzero"`
	Waiting   int        `json:"waiting"`
	Saved     undo.Tally `json:"saved"`

	// inSession means that Saved is about the session that asks, and not the project's latest.
	inSession bool
}

// Look always has an answer. What it cannot find out is a cause, or a warning.
func Look(q Question) (s *Status) {
	s = &Status{Version: 1, State: On, Hosts: []string{}, Warnings: []string{}}
	defer func() {
		if recover() != nil {
			s.off("it cannot be checked")
		}
	}()
	where, err := places.Find(q.Getenv)
	if err != nil {
		s.off("HOME is not an absolute path")
		return s
	}
	// A bar's script may have read the input itself, and an agent's shell gets none.
	session := cmp.Or(q.Session.ID, places.AgentSession(q.Getenv))
	started := firstFolder(q.Session.Workspace.Project, hosts.Project(q.Getenv))
	folder := firstFolder(started, q.Session.Cwd, q.Dir)
	if folder == "" {
		s.off("the current folder is gone")
		return s
	}
	location := policyfile.Locate(world.Real{}, where, started, folder)
	store := location.State().ReadOnly()
	s.checkHosts(q, hookfile.Setup{Env: q.Env, Dir: folder, Started: started, Hurried: true})
	s.checkPolicy(location)
	s.checkLocks(store, session)
	s.checkInbox(store, q.Now)
	s.checkCopies(undo.Store{State: store}, session, folder)
	return s
}

func firstFolder(candidates ...string) string {
	for _, folder := range candidates {
		if filepath.IsAbs(folder) {
			return filepath.Clean(folder)
		}
	}
	return ""
}

// off keeps the first cause.
func (s *Status) off(cause string) { s.State, s.Cause = Off, cmp.Or(s.Cause, cause) }

func (s *Status) warn(warning string) { s.Warnings = append(s.Warnings, warning) }

func (s *Status) checkPolicy(location policyfile.Location) {
	policy, err := location.LoadReadOnly()
	if err != nil {
		s.off("the policy does not load, so every call is denied")
		return
	}
	if len(policy.Stale) > 0 {
		s.warn("the policy has an error, so its last good version holds")
	}
	if policy.RequiresAudit() && audit.Writable(location.State()) != nil {
		s.off("the log cannot be written, so every call is denied")
	}
	if policy.Observes() && s.State == On {
		s.State = Observing
	}
}

func (s *Status) checkLocks(store state.Folder, session string) {
	locks, err := ledger.Locks(store)
	if err != nil {
		s.off("its state cannot be read, so every call needs a yes")
	}
	for _, lock := range locks {
		switch {
		case lock.Session == ledger.AllSessions, session != "" && lock.IsOn(ledger.Lock{Session: session}):
			s.Locked = true
		case lock.Agent != "", session == "":
			s.Locks++
		}
	}
}

func (s *Status) checkInbox(store state.Folder, now time.Time) {
	if inbox.In(store).Check() != nil {
		s.warn("the inbox cannot be used")
	}
	s.Waiting = inbox.In(store).Count()
	if until := inbox.AwayUntil(store); until.After(now) {
		s.AwayUntil = until
	}
}

func (s *Status) checkCopies(copies undo.Store, session, folder string) {
	s.inSession = session != ""
	if !s.inSession {
		session = copies.LatestSession(world.Resolve(world.Real{}, folder))
	}
	if session == "" {
		return
	}
	var err error
	if s.Saved, err = copies.Tally(session); err != nil {
		s.warn("the saved copies cannot be read")
	}
}
