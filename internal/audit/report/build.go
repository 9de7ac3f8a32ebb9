package report

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/text/printable"
)

// A builder holds what is needed only while the entries go by.
type builder struct {
	*Report
	sessions      map[string]bool
	agents        map[string]*Agent
	spawns        map[string]*Spawns
	types         map[pair]string    // of each subagent, for its reply
	asked         map[pair][]listing // of each question whose call has not returned
	interruptions interruptions
	anomalies     anomalies
}

// Build reads entries in the log's order. A period with no beginning begins at the first of them.
func Build(records iter.Seq2[audit.Record, error], since, until time.Time) (*Report, error) {
	report := &Report{Version: 1, Since: since, Until: until}
	b := builder{
		Report: report, sessions: map[string]bool{}, agents: map[string]*Agent{}, spawns: map[string]*Spawns{}, types: map[pair]string{},
		asked: map[pair][]listing{}, interruptions: newInterruptions(), anomalies: newAnomalies(&report.Anomalies),
	}
	for r, err := range records {
		if err != nil {
			return nil, err
		}
		if b.Entries == 0 {
			b.begin(r.Time)
		}
		b.add(&r)
	}
	if b.Entries == 0 {
		b.begin(until)
	}
	b.Sessions, b.Rules = len(b.sessions), b.interruptions.ranked()
	b.Agents = ranked(b.agents, func(a *Agent) int { return a.total() })
	b.Spawns = ranked(b.spawns, func(s *Spawns) int { return max(s.Requested, s.Started) })
	return report, nil
}

func (b *builder) begin(first time.Time) {
	if b.Since.IsZero() {
		b.Since = first.In(b.Until.Location())
	}
	b.Timeline = newTimeline(b.Since, b.Until)
}

func (b *builder) add(r *audit.Record) {
	b.Entries++
	if r.Session != "" && !b.sessions[r.Session] {
		b.sessions[strings.Clone(r.Session)] = true
	}
	name := agentType(r)
	slot, agent := b.Timeline.at(r.Time), lookup(b.agents, name, Agent{Type: name})
	if r.Kind == audit.PreTool {
		b.Calls, slot.Calls, agent.Calls = b.Calls+1, slot.Calls+1, agent.Calls+1
		b.Excepted += min(1, len(r.Excepted))
	}
	b.count(r)
	slot.count(r)
	agent.count(r)
	b.interruptions.add(r)
	b.addSpawn(r)
	if anomalous, found := b.anomalies.add(r), b.addToTopics(r); anomalous || found {
		slot.Flagged++
	}
}

func agentType(r *audit.Record) string {
	if r.IsCompaction() {
		return audit.MainAgent
	}
	if r.Agent == "" {
		return cmp.Or(r.AgentType, audit.MainAgent)
	}
	return cmp.Or(r.AgentType, unknownType)
}

const unknownType = "(unknown)"

func (b *builder) addSpawn(r *audit.Record) {
	of := func(name string) *Spawns {
		name = cmp.Or(name, unknownType)
		return lookup(b.spawns, strings.ToLower(printable.Line(name)), Spawns{Type: name}) // a call may spell a type in another case
	}
	switch {
	case r.Kind == audit.PreTool && r.ChildType != "":
		of(r.ChildType).Requested++
		if r.Verdict == event.Deny {
			of(r.ChildType).Blocked++
		}
	case r.Kind == audit.AgentStart && r.Outcome == "refused":
		of(r.AgentType).Blocked++
	case r.Kind == audit.AgentStart:
		s := of(r.AgentType)
		remember(b.types, pair{r.Session, r.Agent}, s.Type)
		s.Started, s.Deepest = s.Started+1, max(s.Deepest, r.Depth)
	case r.Outcome == "retried":
		of(r.AgentType).Retried++
	case r.Outcome == "withheld":
		of(cmp.Or(r.ChildType, b.types[pair{r.Session, r.Child}])).Withheld++
	}
}

func lookup[T any](rows map[string]*T, key string, fresh T) *T {
	row := rows[key]
	if row == nil {
		row = new(T)
		*row, rows[key] = fresh, row
	}
	return row
}

// ranked has the greatest weight first, and is by key among equals.
func ranked[T any](rows map[string]*T, weight func(*T) int) []*T {
	keys := slices.SortedFunc(maps.Keys(rows), func(a, b string) int {
		return cmp.Or(cmp.Compare(weight(rows[b]), weight(rows[a])), strings.Compare(a, b))
	})
	list := make([]*T, len(keys))
	for i, key := range keys {
		list[i] = rows[key]
	}
	return list
}

// A pair is a session with the id of a call or an agent in it.
type pair struct{ session, id string }

// remember keeps what a later entry will ask for. What never is asked for must not fill the memory.
func remember[T any](held map[pair]T, key pair, value T) {
	const most = 20_000
	if len(held) >= most {
		clear(held)
	}
	held[pair{strings.Clone(key.session), strings.Clone(key.id)}] = value
}
