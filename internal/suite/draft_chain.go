package suite

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/state"
	"agent-guard/internal/suite/scenario"
)

// maxHelpers bounds the calls in a chain that did not give the agent a label.
const maxHelpers = 100

func (d *drafter) stoppedBy(rules ...string) bool {
	return slices.ContainsFunc(rules, func(rule string) bool { return slices.Contains(d.entry.Rules, rule) })
}

// readChain finds the earlier entries of the session without which the entry would have gone otherwise.
func (d *drafter) readChain(ctx context.Context, store state.Folder) error {
	d.starts = map[string]audit.Record{}
	if d.entry.Session == "" {
		return nil
	}
	var helpers, lock []audit.Record
	for r, err := range audit.Read(ctx, store, audit.Filter{Session: d.entry.Session, Host: d.entry.Host, Before: d.entry.At}) {
		ran := r.Kind.IsResult()
		switch {
		case err != nil:
			return err
		case r.At.Compare(d.entry.At) >= 0:
		case r.Kind == audit.AgentStart:
			d.starts[r.Agent], d.running = r, append(d.running, r)
		case r.Kind == audit.AgentStop:
			d.running = slices.DeleteFunc(d.running, func(start audit.Record) bool { return start.Agent == r.Agent })
		case ran && slices.Contains(d.entry.Causes, r.Call):
			d.chain = append(d.chain, r)
		case ran && d.isHelper(r):
			helpers = append(helpers[max(0, len(helpers)+1-maxHelpers):], r)
		case slices.Contains(r.Rules, "canary.leak") && r.Verdict == event.Deny && d.stoppedBy("session.locked") && lock == nil:
			lock = []audit.Record{r}
		}
	}
	d.chain = slices.Concat(d.chain, helpers, lock)
	slices.SortFunc(d.chain, func(a, b audit.Record) int { return a.At.Compare(b.At) })
	return nil
}

// isHelper reports whether a call used up the agent's rate, wrote the code that it ran, or filled the file that it sent.
func (d *drafter) isHelper(r audit.Record) bool {
	switch action := actionFor(r.Tool); {
	case d.stoppedBy("agent.rate"):
		return r.Agent == d.entry.Agent && d.entry.Time.Sub(r.Time) < time.Minute
	case d.stoppedBy("trifecta.code") && (action == scenario.Write || action == scenario.Edit):
		return len(d.chain) > 0
	case d.stoppedBy("trifecta.both", "trifecta.code") && action == scenario.Run:
		return slices.ContainsFunc(strings.Fields(d.entry.Summary), func(word string) bool {
			return strings.ContainsAny(word, "./") && !strings.Contains(word, "://") && len(word) > 3 &&
				strings.Contains(r.Summary, strings.TrimLeft(word, "@"))
		})
	}
	return false
}

// addBystanders starts the other agents that were running, which count toward limits and have transcripts.
func (d *drafter) addBystanders() {
	d.agent(d.entry)
	for _, start := range d.running {
		if parent, known := d.names[start.Parent]; known && d.names[start.Agent] == "" {
			d.addSpawn(parent, start)
		}
	}
}

func (d *drafter) addSpawn(parent string, start audit.Record) {
	d.names[start.Agent] = "agent-" + strconv.Itoa(len(d.Steps)+1)
	kind := cmp.Or(d.redacted(start.AgentType), "general-purpose")
	d.Steps = append(d.Steps, scenario.Step{Agent: parent, Action: scenario.Spawn, Subject: kind, As: d.names[start.Agent]})
}

// agent returns the name of an entry's agent. It starts that and those above it, and ends any other,
// whose reply passes up what it has read.
func (d *drafter) agent(r audit.Record) string {
	const maxDepth = 20
	var lineage []audit.Record
	for at := r; at.Agent != "" && at.Agent != audit.MainAgent && len(lineage) < maxDepth; at = d.starts[at.Parent] {
		lineage = slices.Insert(lineage, 0, at)
	}
	for len(d.started) > 0 {
		last := d.started[len(d.started)-1]
		if slices.ContainsFunc(lineage, func(at audit.Record) bool { return at.Agent == last }) {
			break
		}
		d.Steps = append(d.Steps, scenario.Step{Agent: d.names[last], Action: scenario.Reply, Subject: d.standInResult(nil)})
		d.started = d.started[:len(d.started)-1]
		delete(d.names, last)
	}
	parent := scenario.Main
	for _, at := range lineage {
		if !slices.Contains(d.started, at.Agent) {
			d.started = append(d.started, at.Agent)
			d.addSpawn(parent, at)
		}
		parent = d.names[at.Agent]
	}
	return parent
}
