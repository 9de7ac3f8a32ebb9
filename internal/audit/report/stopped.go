package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/audit/history"
)

// A Fate is how things stand with a call that has not run.
type Fate string

// The fates.
const (
	Denied   Fate = "denied"
	Asked    Fate = "asked" // and no result came, so the answer was no, or there was none
	Queued   Fate = "queued"
	Rejected Fate = "rejected"
	Approved Fate = "approved" // but no agent has made the call again
)

// Stopped is the calls that have not run, then or since. One that was tried again counts once.
type Stopped struct {
	Count  int          `json:"count"`
	ByFate map[Fate]int `json:"by_fate,omitempty"`
	// Waiting counts those among them that are in the inbox, and Latest has the newest others of each fate, the oldest first.
	Waiting int     `json:"waiting,omitempty"`
	Latest  []*Stop `json:"latest,omitempty"`
}

// A Stop is a call as it was last tried.
type Stop struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Session string    `json:"session,omitempty"`
	Fate    Fate      `json:"fate"`
	Inbox   string    `json:"inbox,omitempty"`
	Rules   []string  `json:"rules"`
	What    string    `json:"what"`
	Tries   int       `json:"tries"`
	order   int
}

// stops holds them by their inbox item, or else by their session and input.
type stops struct {
	held  map[pair]*Stop
	added int
}

func inboxKey(r *audit.Record) pair { return pair{id: strings.Clone(r.Inbox)} }

func inputKey(r *audit.Record) pair {
	return pair{strings.Clone(r.Session), r.Tool + " " + cmp.Or(r.InputHash, r.Hash)}
}

// add returns the key of a call that was stopped.
func (s *stops) add(r *audit.Record) (key pair, isStopped bool) {
	if r.Verdict <= event.Allow || r.Kind != audit.PreTool && r.Kind != audit.ConfigChange {
		return key, false
	}
	key = inputKey(r)
	if r.Inbox != "" {
		key = inboxKey(r)
	}
	s.added++
	stop := &Stop{
		ID: strings.Clone(r.ID()), Time: r.Time, Session: strings.Clone(r.Session), Fate: fateOf(r), Inbox: strings.Clone(r.Inbox),
		Rules: cloned(r.Rules), What: strings.Clone(history.What(r)), Tries: 1, order: s.added,
	}
	if earlier := s.held[key]; earlier != nil {
		stop.Tries += earlier.Tries
	}
	s.held[key] = stop
	return key, true
}

// cloned lets go of the line that the texts are part of.
func cloned(texts []string) []string {
	clones := make([]string, len(texts))
	for i, text := range texts {
		clones[i] = strings.Clone(text)
	}
	return clones
}

func fateOf(r *audit.Record) Fate {
	switch {
	case r.Verdict == event.Ask:
		return Asked
	case r.Inbox != "" && !slices.Contains(r.Marks, "attack-shaped"):
		return Queued
	}
	return Denied
}

// follow takes any later entry: a call may be approved in the morning, and made again once its run is resumed.
func (s *stops) follow(r *audit.Record) {
	switch {
	case len(s.held) == 0:
	case r.Host == audit.Person:
		s.decide(inboxKey(r), r.Event)
	case r.Kind == audit.PreTool && r.Verdict == event.Allow:
		delete(s.held, inboxKey(r))
		delete(s.held, inputKey(r))
	}
}

func (s *stops) decide(key pair, verb string) {
	switch stop := s.held[key]; {
	case stop == nil || stop.Fate != Queued:
	case verb == "inbox reject":
		stop.Fate = Rejected
	case verb != "inbox approve":
	case len(stop.Rules) == 1 && strings.HasPrefix(stop.Rules[0], "memory."): // the approval itself writes the file
		delete(s.held, key)
	default:
		stop.Fate = Approved
	}
}

// queued reports whether one of the calls became an inbox item.
func (s *stops) queued(id string) bool { return s.held[pair{id: id}] != nil }

func (s *stops) sum(waiting []InboxItem) Stopped {
	sum := Stopped{Count: len(s.held), ByFate: map[Fate]int{}}
	listed := map[Fate]int{}
	for _, stop := range slices.SortedFunc(maps.Values(s.held), func(a, b *Stop) int { return b.order - a.order }) {
		sum.ByFate[stop.Fate]++
		if stop.Fate == Queued && slices.ContainsFunc(waiting, func(item InboxItem) bool { return item.ID == stop.Inbox }) {
			sum.Waiting++
		} else if listed[stop.Fate] < mostRows {
			listed[stop.Fate]++
			sum.Latest = append(sum.Latest, stop)
		}
	}
	slices.Reverse(sum.Latest)
	return sum
}

func (r *Report) stoppedSection() section {
	s := section{id: "stopped", title: "Stopped"}
	for _, group := range []struct {
		fate  Fate
		title string
	}{
		{Denied, "Denied for good"}, {Asked, "Asked about, and not run"}, {Rejected, "Queued, and rejected by a person"},
		{Approved, "Approved, but no agent has made the call again"}, {Queued, "Queued, and not run"},
	} {
		part := section{
			title: group.title, total: r.Stopped.ByFate[group.fate], open: openRows,
			columns: []column{{"Entry", word}, {"Time", word}, {"Session", word}, {"Rule", plain}, {"What", subject}},
		}
		if group.fate == Queued {
			part.total -= r.Stopped.Waiting
		}
		for _, stop := range slices.Backward(r.Stopped.Latest) {
			if stop.Fate == group.fate {
				part.rows = append(part.rows, []string{
					stop.ID, r.moment(stop.Time), history.Short(stop.Session), strings.Join(stop.Rules, ", "), tries(stop.Tries) + stop.What,
				})
			}
		}
		s.add(r.withoutSession(part))
	}
	if r.Stopped.Waiting > 0 {
		s.foot = "Queued calls that still wait are listed at the top. "
	}
	s.foot += "`agent-guard log ENTRY` says why a call was stopped, and how to allow it."
	return s
}
