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

// A Request says what a report is about.
type Request struct {
	// Filter chooses the entries. If it names a session, the report is the account of that run.
	Filter audit.Filter
	// Now is in the reader's time zone.
	Now time.Time
	// Inbox has all that waits and that the reader may see.
	Inbox []InboxItem
}

// A builder holds what is needed only while the entries go by.
type builder struct {
	*Report
	run      Run
	sessions map[string]bool
	agents   map[string]*Agent
	spawns   map[string]*Spawns
	types    map[pair]string // of each subagent, for its reply
	// ifItRuns has what is still to be counted of each question whose call has not returned.
	ifItRuns      map[pair][]func()
	tally         tally
	stops         stops
	reached       reached
	interruptions interruptions
	anomalies     anomalies
}

// Build reads entries in the log's order. Those that the filter does not choose only tell what became of the others.
// A period with no beginning begins at the first chosen one.
func Build(records iter.Seq2[audit.Record, error], request Request) (*Report, error) {
	filter, zone := request.Filter, request.Now.Location()
	report := &Report{Version: 1, Since: filter.Since, Until: cmp.Or(filter.Until, request.Now).In(zone), Waiting: []InboxItem{}}
	b := builder{
		Report: report, sessions: map[string]bool{}, agents: map[string]*Agent{}, spawns: map[string]*Spawns{}, types: map[pair]string{},
		ifItRuns: map[pair][]func(){}, tally: newTally(), stops: stops{held: map[pair]*Stop{}}, reached: newReached(),
		interruptions: newInterruptions(), anomalies: newAnomalies(&report.Anomalies),
	}
	for r, err := range records {
		if err != nil {
			return nil, err
		}
		if filter.Match(&r) {
			b.add(&r)
		} else if r.Kind.IsResult() {
			b.interruptions.add(&audit.Record{Kind: r.Kind, Session: r.Session, Call: r.Call})
		}
		b.follow(&r)
	}
	b.Since = cmp.Or(b.Since, b.Until).In(zone)
	b.finish(request)
	return report, nil
}

func (b *builder) add(r *audit.Record) {
	b.Entries++
	b.Since = cmp.Or(b.Since, r.Time)
	if r.Session != "" && !b.sessions[r.Session] {
		b.sessions[strings.Clone(r.Session)] = true
	}
	b.run.add(r)
	var slot Slot
	name := agentType(r)
	agent := lookup(b.agents, name, Agent{Type: name})
	if r.Kind == audit.PreTool {
		b.Calls, slot.Calls, agent.Calls = b.Calls+1, 1, agent.Calls+1
		b.Excepted += min(1, len(r.Excepted))
	}
	b.count(r)
	slot.count(r)
	agent.count(r)
	b.interruptions.add(r)
	b.addSpawn(r)
	b.addCall(r)
	if anomalous, found := b.anomalies.add(r), b.addToTopics(r); anomalous || found {
		slot.Flagged++
	}
	b.tally.add(r.Time, slot)
}

// addCall counts a call as stopped, or where it went.
func (b *builder) addCall(r *audit.Record) {
	key, isStopped := b.stops.add(r)
	if !isStopped {
		b.reached.add(r.Reach, r.Targets)
		return
	}
	reach, targets := r.Reach, r.Targets
	b.afterYes(r, func() {
		delete(b.stops.held, key)
		b.reached.add(reach, targets)
	})
}

// afterYes puts something off until a call that was asked about returns. That is the only sign of a yes that hosts give.
func (b *builder) afterYes(r *audit.Record, count func()) {
	if call := callOf(r); r.Verdict == event.Ask && call.id != "" {
		remember(b.ifItRuns, call, append(b.ifItRuns[call], count))
	}
}

// callOf goes by the input on a host that gives its calls no ids.
func callOf(r *audit.Record) pair { return pair{r.Session, cmp.Or(r.Call, r.InputHash)} }

func (b *builder) follow(r *audit.Record) {
	b.run.follow(r)
	b.stops.follow(r)
	if r.Kind.IsResult() {
		for _, count := range b.ifItRuns[callOf(r)] {
			count()
		}
		delete(b.ifItRuns, callOf(r))
	}
}

func (b *builder) finish(request Request) {
	f := request.Filter
	b.Sessions, b.Rules = len(b.sessions), b.interruptions.ranked()
	b.Agents = ranked(b.agents, func(a *Agent) int { return a.total() })
	b.Spawns = ranked(b.spawns, func(s *Spawns) int { return max(s.Requested, s.Started) })
	b.Timeline, b.Reach = b.tally.timeline(b.Until.Location()), b.reached.sum()
	b.namesSession = f.Session != "" || f.SessionPrefix != ""
	b.narrowed = len(f.Rules)+len(f.Verdicts)+len(f.Events) > 0 || f.Agent != ""
	if b.namesSession && b.Sessions == 1 && b.run.Session != "" {
		b.Run = &b.run
		b.narrowed = b.narrowed || !f.Since.IsZero() || !f.Until.IsZero()
	}
	// An item keeps the session that last tried it, so an earlier one's is known only from the log.
	scope := audit.Filter{Project: f.Project, Session: f.Session, SessionPrefix: f.SessionPrefix}
	for _, item := range request.Inbox {
		if scope.Match(&audit.Record{Project: item.Project, Session: item.Session}) || b.stops.queued(item.ID) {
			b.Waiting = append(b.Waiting, item)
		}
	}
	b.Stopped = b.stops.sum(b.Waiting)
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
