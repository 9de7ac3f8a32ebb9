package history

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"agent-guard/internal/audit"
	"agent-guard/internal/state"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/printable"
)

const (
	// maxSteps bounds a story, and recentCalls is how many of the agent's calls before the entry it has in any case.
	maxSteps    = 200
	recentCalls = 3
	lockVerb    = "lock"
)

// A Role is why an entry is part of another's story.
type Role string

// The roles.
const (
	Prompt   Role = "prompt"  // the user's last before the entry
	Spawn    Role = "spawn"   // a call that started the agent or an ancestor
	Start    Role = "start"   // of the agent or an ancestor
	Cause    Role = "cause"   // a call that gave a label
	Reply    Role = "reply"   // a subagent's, which passed a label on
	Lock     Role = "lock"    // what locked the session
	Recent   Role = "recent"  // one of the agent's last calls
	SameCall Role = "call"    // the call of a result, or the result of a call
	Inbox    Role = "inbox"   // about the same item in the inbox
	Subject  Role = "subject" // the entry itself
)

// A Step is one entry in a story.
type Step struct {
	Role Role
	audit.Record
}

// A Story is an entry with what led to it and what became of it, in the log's order.
type Story struct {
	Subject audit.Record
	Steps   []Step
	// Missing are causes that the log does not hold, and Cut means that there were too many steps.
	Missing []string
	Cut     bool
}

// A search goes back through a session, and widens as each step names its own causes.
type search struct {
	subject *audit.Record
	// calls are those that it wants, and met those of which it has an entry.
	calls, met map[string]bool
	// starts are the agents whose start it wants.
	starts       map[string]bool
	prompt, lock bool
	recent       int
}

// Tell finds an entry's story.
func Tell(ctx context.Context, store state.Folder, subject audit.Record) (*Story, error) {
	story := &Story{Subject: subject, Steps: []Step{{Subject, subject}}}
	if err := story.lookBack(ctx, store); err != nil {
		return nil, err
	}
	related := map[Role]audit.Filter{}
	if subject.Call != "" && subject.Session != "" {
		related[SameCall] = audit.Filter{From: subject.Next, Session: subject.Session, Call: subject.Call}
	}
	if subject.Inbox != "" {
		related[Inbox] = audit.Filter{Inbox: subject.Inbox}
	}
	for _, role := range []Role{SameCall, Inbox} {
		filter, wanted := related[role]
		if !wanted {
			continue
		}
		for r, err := range audit.Read(ctx, store, filter) {
			if err != nil {
				return nil, err
			}
			if !story.add(role, r) {
				break
			}
		}
	}
	slices.SortFunc(story.Steps, func(a, b Step) int { return a.At.Compare(b.At) })
	return story, nil
}

func (s *Story) add(role Role, r audit.Record) bool {
	s.Cut = len(s.Steps) >= maxSteps
	if !s.Cut && !slices.ContainsFunc(s.Steps, func(step Step) bool { return step.At == r.At }) {
		s.Steps = append(s.Steps, Step{role, r})
	}
	return !s.Cut
}

func (s *Story) lookBack(ctx context.Context, store state.Folder) error {
	subject := &s.Subject
	if subject.Session == "" {
		return nil
	}
	q := search{
		subject: subject, calls: map[string]bool{}, met: map[string]bool{}, starts: map[string]bool{},
		prompt: true, lock: slices.Contains(subject.Rules, "session.locked"), recent: recentCalls,
	}
	q.widen(subject)
	for r, err := range audit.ReadBackward(ctx, store, audit.Filter{Before: subject.At, Session: subject.Session}) {
		if err != nil {
			return err
		}
		if role := q.roleOf(&r); role != "" && !s.add(role, r) {
			return nil
		} else if role != "" && role != Recent {
			q.widen(&r)
		}
	}
	for call := range q.calls {
		if !slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Call == call }) {
			s.Missing = append(s.Missing, call)
		}
	}
	slices.Sort(s.Missing)
	if q.lock {
		return s.findWiderLock(ctx, store)
	}
	return nil
}

// findWiderLock adds the newest lock on an agent or on every session. Those stand in no session.
func (s *Story) findWiderLock(ctx context.Context, store state.Folder) error {
	for r, err := range audit.ReadBackward(ctx, store, audit.Filter{
		Before: s.Subject.At, Host: audit.Person, Events: []string{lockVerb},
	}) {
		if err != nil {
			return err
		}
		if r.Session == "" {
			s.add(Lock, r)
			break
		}
	}
	return nil
}

func (q *search) widen(r *audit.Record) {
	for _, call := range r.Causes {
		q.calls[call] = true
	}
	if r.Agent != "" && r.Kind != audit.AgentStart {
		q.starts[r.Agent] = true
	}
	for _, relative := range []string{r.Parent, r.Child} {
		if relative != "" {
			q.starts[relative] = true
		}
	}
}

func (q *search) roleOf(r *audit.Record) Role {
	wanted := r.Call != "" && q.calls[r.Call]
	switch {
	case r.Kind == audit.AgentStart && q.starts[r.Agent]:
		return Start
	case wanted && r.Kind == audit.PreTool && r.ChildType != "":
		q.met[r.Call] = true
		return Spawn
	case r.Outcome == "delivered" && slices.ContainsFunc(r.Causes, func(call string) bool { return q.calls[call] }):
		return Reply
	case wanted && (!q.met[r.Call] || len(r.Rules)+len(r.Causes) > 0): // a call's result stands for both, if the call says no more
		q.met[r.Call] = true
		return Cause
	case r.Call != "" && r.Call == q.subject.Call:
		return SameCall
	case q.lock && (r.Host == audit.Person && r.Event == lockVerb || slices.Contains(r.Rules, "canary.leak")):
		q.lock = false
		return Lock
	case q.prompt && r.Kind == audit.Prompt && r.Child == "":
		q.prompt, q.recent = false, 0
		return Prompt
	case q.recent > 0 && !wanted && r.Kind == audit.PreTool && r.Agent == q.subject.Agent:
		q.recent--
		return Recent
	}
	return ""
}

// Print writes the entry in full, and then each step on a line.
func (s *Story) Print(w io.Writer) {
	printDetails(w, &s.Subject)
	if !s.Subject.Intact() {
		fmt.Fprintln(w, "\nThis entry has been edited: it does not match its hash. Run: agent-guard log verify")
	}
	if len(s.Steps) > 1 {
		fmt.Fprintln(w, "\nHow it came about:")
		for _, step := range s.Steps {
			role := string(step.Role)
			if step.Role == Subject {
				role = "this ->"
			}
			fmt.Fprintf(w, "  %-7s  %s\n", role, Line(&step.Record))
			if step.Role != Subject && step.Role != Recent && len(step.Labels) > 0 {
				fmt.Fprintf(w, "  %-7s  labels: %s\n", "", printable.Line(strings.Join(step.Labels, ", ")))
			}
		}
	}
	if len(s.Missing) > 0 {
		fmt.Fprintln(w, "\nCauses that the log does not hold:", printable.Line(strings.Join(s.Missing, ", ")))
	}
	if s.Cut {
		fmt.Fprintf(w, "\nThis is cut to %d steps. `agent-guard log --session` shows the rest.\n", maxSteps)
	}
}

// PrintJSON writes the entry as one object, with the other steps in "chain".
func (s *Story) PrintJSON(w io.Writer) {
	var steps []string
	for _, step := range s.Steps {
		if step.Role != Subject {
			steps = append(steps, `{"role":"`+string(step.Role)+`",`+JSON(&step.Record)[1:])
		}
	}
	var rest jsontree.Writer
	rest.Raw("chain", []byte("["+strings.Join(steps, ",")+"]"))
	rest.Strings("missing_causes", s.Missing)
	if s.Cut {
		rest.Raw("cut", []byte("true"))
	}
	fmt.Fprintln(w, strings.TrimSuffix(strings.TrimSpace(JSON(&s.Subject)), "}")+","+inert(string(rest.Bytes()[1:])))
}
