package report

import (
	"cmp"
	"time"

	"agent-guard/internal/audit"
)

// A Run is the one session that a report is about. Start and End leave out what a person did to it afterwards.
type Run struct {
	Session string    `json:"session"`
	Host    string    `json:"host,omitempty"`
	Project string    `json:"project,omitempty"`
	Start   time.Time `json:"start"`
	End     time.Time `json:"end"`
	// Ended means that the host has said that the session is over.
	Ended bool `json:"ended"`
	// Saved means that the log tells of saved copies, whether or not they are still kept.
	Saved bool `json:"-"`
}

func (run *Run) add(r *audit.Record) {
	if r.Host == audit.Person {
		return
	}
	run.Session, run.Host, run.Project = r.Session, cmp.Or(run.Host, r.Host), cmp.Or(run.Project, r.Project)
	run.Start, run.End = cmp.Or(run.Start, r.Time), r.Time
	run.Saved = run.Saved || len(r.Saved) > 0
}

// follow takes every entry of the session, also those that a filter leaves out.
func (run *Run) follow(r *audit.Record) {
	if r.Session == run.Session && r.Host != audit.Person {
		run.Ended = r.Kind == audit.SessionEnd
	}
}
