package report

import (
	"cmp"
	"strings"
	"time"

	"agent-guard/internal/audit/history"
	"agent-guard/internal/text/printable"
)

// An InboxItem is one that waits now.
type InboxItem struct {
	ID string `json:"id"`
	// Kind is "write", "call" or "refused".
	Kind    string    `json:"kind"`
	Time    time.Time `json:"time"`
	Session string    `json:"session,omitempty"`
	Project string    `json:"project,omitempty"`
	Tool    string    `json:"tool"`
	Summary string    `json:"summary"`
	Path    string    `json:"path,omitempty"`
	Rules   []string  `json:"rules"`
	// Count is how often it was tried.
	Count int `json:"count"`
}

// The kinds of item that are shown in a way of their own.
const (
	writeItem   = "write"
	refusedItem = "refused"
)

func (r *Report) waitingSection() section {
	s := section{
		id: "waiting", title: "Waiting for you", tone: attention, open: openLines,
		columns:  []column{{"Item", word}, {"Time", word}, {"Session", word}, {"Rule", plain}, {"What", subject}},
		commands: []suggestion{{"To review", "agent-guard inbox approve"}},
	}
	for _, item := range r.Waiting {
		what := tries(item.Count) + item.Tool + ": " + item.Summary
		switch item.Kind {
		case writeItem:
			what = printable.Count(item.Count, "write", "writes") + " to " + r.relative(item.Path)
		case refusedItem:
			what = "(cannot be approved) " + what
		}
		s.rows = append(s.rows, []string{item.ID, r.moment(item.Time), history.Short(item.Session), strings.Join(item.Rules, ", "), what})
	}
	return r.withoutSession(s)
}

// tries goes before what was logged, which may be cut short.
func tries(count int) string {
	if count < 2 {
		return ""
	}
	return "(" + printable.Number(count) + " tries) "
}

// relative shortens a path in the run's project.
func (r *Report) relative(path string) string {
	if r.Run == nil {
		return path
	}
	return strings.TrimPrefix(path, cmp.Or(r.Files.Root, r.Run.Project)+"/")
}
