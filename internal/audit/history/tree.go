package history

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/state"
	"agent-guard/internal/text/printable"
)

// A Run is a session with its agents.
type Run struct {
	Session string    `json:"session"`
	Host    string    `json:"host,omitempty"`
	Project string    `json:"project,omitempty"`
	First   time.Time `json:"first"`
	Last    time.Time `json:"last"`
	Main    *Agent    `json:"main"`
	// agents are in the order of their first entries.
	agents []*Agent
	byID   map[string]*Agent
}

// An Agent is the main thread or a subagent.
type Agent struct {
	ID     string   `json:"id"`
	Type   string   `json:"type,omitempty"`
	Depth  int      `json:"depth"`
	Labels []string `json:"labels,omitempty"`
	Limits []string `json:"limits,omitempty"`
	// Status is the last outcome of the agent itself, and Reply that of what it returned.
	Status   string    `json:"status,omitempty"`
	Reply    string    `json:"reply,omitempty"`
	First    time.Time `json:"first,omitzero"`
	Last     time.Time `json:"last,omitzero"`
	Calls    int       `json:"calls"`
	Asked    int       `json:"asked"`
	Denied   int       `json:"denied"`
	Children []*Agent  `json:"children,omitempty"`
	parent   string
}

// Runs returns the whole of each session in which the filter chooses an entry, oldest first.
// With a limit, it returns so many of the newest, and whether there are more.
func Runs(ctx context.Context, store state.Folder, filter audit.Filter, limit int) (runs []*Run, more bool, err error) {
	chosen := map[string]*Run{}
	for r, err := range audit.ReadBackward(ctx, store, filter) {
		if err != nil {
			return nil, false, err
		}
		if r.Session == "" || r.Host == audit.Person || chosen[r.Session] != nil {
			continue
		}
		more = limit > 0 && len(runs) == limit
		if more {
			break
		}
		run := &Run{Session: strings.Clone(r.Session), byID: map[string]*Agent{}}
		run.Main = run.agent(audit.MainAgent)
		chosen[run.Session], runs = run, append(runs, run)
	}
	var whole audit.Filter
	switch len(runs) {
	case 0:
		return nil, false, nil
	case 1:
		whole.Session = runs[0].Session
	}
	for r, err := range audit.Read(ctx, store, whole) {
		if err != nil {
			return nil, false, err
		}
		if run := chosen[r.Session]; run != nil && r.Host != audit.Person && !r.IsCompaction() {
			run.add(&r)
		}
	}
	for _, run := range runs {
		run.link()
	}
	slices.Reverse(runs)
	return runs, more, nil
}

func (run *Run) agent(id string) *Agent {
	if run.byID[id] == nil {
		run.byID[id] = &Agent{ID: id}
		run.agents = append(run.agents, run.byID[id])
	}
	return run.byID[id]
}

func (run *Run) add(r *audit.Record) {
	run.First, run.Last = cmp.Or(run.First, r.Time), r.Time
	run.Host, run.Project = cmp.Or(run.Host, r.Host), cmp.Or(run.Project, r.Project)
	a := run.agent(r.AgentID())
	a.First, a.Last = cmp.Or(a.First, r.Time), r.Time
	a.Type, a.parent, a.Depth = cmp.Or(a.Type, r.AgentType), cmp.Or(a.parent, r.Parent), cmp.Or(a.Depth, r.Depth)
	if len(r.Labels) > 0 {
		a.Labels = r.Labels
	}
	if len(r.Limits) > 0 {
		a.Limits = r.Limits
	}
	switch r.Kind {
	case audit.PreTool:
		a.Calls++
		switch r.Verdict {
		case event.Ask:
			a.Asked++
		case event.Deny:
			a.Denied++
		default:
		}
	case audit.AgentStart, audit.SessionStart:
		a.Status = cmp.Or(r.Outcome, "started")
	case audit.AgentStop, audit.SessionEnd:
		if a.Status != "refused" {
			a.Status = cmp.Or(r.Outcome, "stopped")
		}
	default:
	}
	if r.Child != "" && r.Outcome != "" {
		child := run.agent(r.Child)
		child.Reply, child.Type, child.parent = r.Outcome, cmp.Or(child.Type, r.ChildType), cmp.Or(child.parent, a.ID)
	}
}

// link puts an agent under the main thread if its parent is unknown, or would be its own descendant.
func (run *Run) link() {
	above := map[*Agent]*Agent{}
	for _, a := range run.agents[1:] {
		parent := cmp.Or(run.byID[a.parent], run.Main)
		for ancestor := parent; ancestor != nil; ancestor = above[ancestor] {
			if ancestor == a {
				parent = run.Main
			}
		}
		above[a], parent.Children = parent, append(parent.Children, a)
		a.Depth = cmp.Or(a.Depth, parent.Depth+1)
	}
}

// PrintRuns draws the agents of each run.
func PrintRuns(w io.Writer, runs []*Run) {
	for i, run := range runs {
		if i > 0 {
			fmt.Fprintln(w)
		}
		run.print(w)
	}
}

func (run *Run) print(w io.Writer) {
	fmt.Fprintln(w, printable.Line(fmt.Sprintf("Session %s  %s, for %s  %s  %s",
		run.Session, run.First.Local().Format(time.DateTime), run.Last.Sub(run.First).Round(time.Second), run.Host, run.Project)))
	run.Main.print(w, "", "")
}

func (a *Agent) print(w io.Writer, branch, indent string) {
	facts := []string{printable.Count(a.Calls, "call", "calls")}
	if a.Asked > 0 {
		facts = append(facts, printable.Number(a.Asked)+" asked")
	}
	if a.Denied > 0 {
		facts = append(facts, printable.Number(a.Denied)+" denied")
	}
	if a.Status != "" {
		facts = append(facts, a.Status)
	}
	if a.Reply != "" {
		facts = append(facts, "reply "+a.Reply)
	}
	name := a.ID
	if a.Type != "" {
		name = a.Type + "/" + a.ID
	}
	fmt.Fprintln(w, branch+printable.Line(name+"  "+strings.Join(facts, ", ")))
	stem := "   "
	if len(a.Children) > 0 {
		stem = "│  "
	}
	fmt.Fprintln(w, indent+stem+"labels: "+printable.Line(cmp.Or(strings.Join(a.Labels, ", "), "none")))
	if len(a.Limits) > 0 {
		fmt.Fprintln(w, indent+stem+"limits: "+printable.Line(strings.Join(a.Limits, " ")))
	}
	for i, child := range a.Children {
		if i < len(a.Children)-1 {
			child.print(w, indent+"├─ ", indent+"│  ")
		} else {
			child.print(w, indent+"└─ ", indent+"   ")
		}
	}
}
