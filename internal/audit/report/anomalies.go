package report

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/text/printable"
	"agent-guard/rules"
)

// What counts as an anomaly. A burst is one agent's.
const (
	burstCalls, burstCallsWithin     = 60, time.Minute
	burstDenials, burstDenialsWithin = 5, 5 * time.Minute
	largeResult                      = 500_000
	deepSpawn                        = 3
)

type anomalies struct {
	topic                         *Topic
	calls, denials, rates, limits *bursts
}

func newAnomalies(topic *Topic) anomalies {
	return anomalies{
		topic:   topic,
		calls:   &bursts{kind: "burst of calls", least: burstCalls, within: burstCallsWithin, windows: map[pair]*window{}},
		denials: &bursts{kind: "burst of denials", least: burstDenials, within: burstDenialsWithin, windows: map[pair]*window{}},
		// An agent that keeps running into a limit is one anomaly, and does not push the others off the list.
		rates:  &bursts{kind: "rate limit hit", least: 1, within: burstDenialsWithin, windows: map[pair]*window{}},
		limits: &bursts{kind: "limit hit", least: 1, within: burstDenialsWithin, windows: map[pair]*window{}},
	}
}

// add reports whether the entry begins an anomaly.
func (a anomalies) add(r *audit.Record) bool {
	before := a.topic.Count
	if r.Kind == audit.PreTool {
		a.calls.add(r, a.topic)
	}
	if r.Strictest() == event.Deny {
		a.denials.add(r, a.topic)
	}
	if r.ResultBytes >= largeResult {
		a.topic.add(r, printable.Number(r.ResultBytes/1000)+" kB", "large result")
	}
	if r.Kind == audit.AgentStart && r.Depth >= deepSpawn {
		a.topic.add(r, fmt.Sprintf("depth %d", r.Depth), "deep spawning")
	}
	if slices.Contains(r.Rules, "agent.rate") || slices.Contains(r.Rules, rules.QueryRate.Name()) {
		a.rates.add(r, a.topic)
	}
	if slices.Contains(r.Rules, "agent.limit") {
		a.limits.add(r, a.topic)
	}
	return a.topic.Count > before
}

// bursts finds so many entries within so long. One that goes on is still one burst.
type bursts struct {
	kind    string
	least   int
	within  time.Duration
	windows map[pair]*window
	added   int
}

type window struct {
	// times are those of the latest entries.
	times []time.Time
	// item is the burst that is going on, which has had count entries since start.
	item  *Item
	count int
	start time.Time
}

func (b *bursts) add(r *audit.Record, topic *Topic) {
	const sweepEvery = 4096
	b.added++
	if b.added%sweepEvery == 0 {
		maps.DeleteFunc(b.windows, func(_ pair, w *window) bool { return r.Time.Sub(w.times[len(w.times)-1]) > b.within })
	}
	key := pair{r.Session, r.Agent}
	w := b.windows[key]
	if w == nil || r.Time.Sub(w.times[len(w.times)-1]).Abs() > b.within {
		w = &window{}
		b.windows[key] = w
	}
	w.times = append(w.times[max(0, len(w.times)-b.least+1):], r.Time)
	switch {
	case len(w.times) < b.least:
		return
	case r.Time.Sub(w.times[0]).Abs() > b.within:
		if w.item != nil { // the next burst is made of new entries
			w.item, w.times = nil, w.times[len(w.times)-1:]
		}
		return
	case w.item == nil:
		w.item, w.count, w.start = topic.add(r, "", b.kind), b.least, w.times[0]
	default:
		w.count++
	}
	if w.count > 1 {
		w.item.Note = fmt.Sprintf("%s in %s", printable.Number(w.count), max(time.Second, r.Time.Sub(w.start).Round(time.Second)))
	}
}
