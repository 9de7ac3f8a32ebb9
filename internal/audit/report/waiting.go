package report

import (
	"cmp"
	"slices"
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

// reviewedTogether groups the writes to one file. Each other item stands alone.
func reviewedTogether(items []InboxItem) (groups [][]InboxItem) {
	for _, item := range items {
		i := slices.IndexFunc(groups, func(group []InboxItem) bool {
			return item.Kind == writeItem && group[0].Kind == writeItem && group[0].Path == item.Path
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

func (r *Report) waitingSection() section {
	s := section{
		id: "waiting", title: "Waiting for you", tone: attention, open: openLines,
		columns:  []column{{"Item", word}, {"Time", word}, {"Session", word}, {"Rule", plain}, {"What", subject}},
		commands: []suggestion{{"To review", "agent-guard inbox approve"}},
	}
	for _, group := range reviewedTogether(r.Waiting) {
		item := group[0]
		what := item.Tool + ": " + item.Summary
		switch {
		case len(group) > 1:
			what = printable.Number(len(group)) + " writes to " + r.relative(item.Path)
		case item.Kind == writeItem:
			what = "A write to " + r.relative(item.Path)
		case item.Kind == refusedItem:
			what = "(cannot be approved) " + what
		}
		if len(group) == 1 {
			what = tries(item.Count) + what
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
