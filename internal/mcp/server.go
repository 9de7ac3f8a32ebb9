// Package mcp answers an agent's questions about its own run. It knows nothing of MCP, and only
// cmd/agent-guard-mcp links it. docs/agents.md describes the tools.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/session/contain"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/session/query"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/printable"
	"agent-guard/rules"
)

// A Server answers for every session of one user. It keeps nothing between calls, and is safe for concurrent use.
type Server struct {
	World  world.World
	Places places.Places
	// Check returns what the hook would answer to an event, and changes nothing.
	Check func(event.Event) (event.Outcome, error)
}

// A Reply is one JSON object.
type Reply struct {
	Text   string
	Failed bool
}

// A request is one call, with the caller's session as it was when the call began.
type request struct {
	*Server
	*contain.Session
	limits   rules.QueryLimits
	scanners *inspect.Scanners
}

// Call answers a call, which the host knows by id. The id alone says who is asking.
func (s *Server) Call(ctx context.Context, id string, tool Tool, arguments []byte) Reply {
	start := s.World.Now()
	caller, err := query.Claim(s.store(), id, tool.Name, start)
	if err != nil {
		return s.refuseStranger(id, tool, err, start)
	}
	caller.Name, caller.Input = audit.QueryEvent, string(arguments)
	r := &request{Server: s, Session: &contain.Session{Event: caller}}
	text, err := r.answer(ctx, tool, arguments)
	if err != nil {
		r = r.apart()
		text = r.spell(err)
	}
	if logErr := r.log(text, err, start); logErr != nil {
		err = fmt.Errorf("no query is answered that cannot be logged: %w", logErr)
		text = r.spell(err)
	}
	_ = query.Sign(s.store(), caller, text) // without a receipt the hook takes the answer for a stranger's, which is safe
	return Reply{text, err != nil}
}

// apart shares nothing with work that was given up on, and may still be running.
func (r *request) apart() *request {
	other := &request{Server: r.Server, Session: &contain.Session{Event: r.Event, Policy: r.Policy, Log: r.Log}}
	other.openScanners()
	return other
}

func (r *request) openScanners() {
	var detectors []detect.Detector
	if r.Policy != nil {
		detectors = r.Policy.Detectors()
	}
	r.scanners = inspect.Open(r.World, r.store(), detectors)
}

func (s *Server) refuseStranger(id string, tool Tool, cause error, start time.Time) Reply {
	text := query.UnknownText
	if errors.Is(cause, query.ErrAmbiguous) {
		text = query.AmbiguousText
	}
	r := &request{Server: s, Session: &contain.Session{}}
	r.Policy, _ = r.loadPolicy(s.Places.Home) // it only says what is masked, and how much of the log is kept
	r.openScanners()
	r.Event = event.Event{Name: audit.QueryEvent, Tool: tool.Name, CallID: r.mask(id)}
	_ = r.log(text, refusal{Code: unknownCaller}, start) // it is refused either way
	return Reply{text, true}
}

func (r *request) loadPolicy(project string) (*rules.Policy, error) {
	return policyfile.Locate(r.World, r.Places, project, project).LoadReadOnly()
}

func (r *request) answer(ctx context.Context, tool Tool, arguments []byte) (string, error) {
	var err error
	if r.Policy, err = r.loadPolicy(r.Event.Project); err != nil {
		// The fault may quote a stranger's file.
		return "", errors.New("the policy cannot be loaded; the user can see why with: agent-guard doctor")
	}
	r.limits = r.Policy.QueryLimits()
	r.openScanners()
	if len(r.scanners.Faults) > 0 {
		return "", fmt.Errorf("an answer could not be redacted: %w", r.scanners.Faults[0])
	}
	_ = query.Want(r.store(), r.World.Now()) // it has been done at the start, and only its date changes
	if err := r.admit(); err != nil {
		return "", err
	}
	result, err := r.inTime(ctx, func(ctx context.Context) (answer, error) { return tool.run(ctx, r, arguments) })
	if err != nil {
		return "", err
	}
	text := encode(result)
	if len(text) > r.limits[rules.QueryBytes] {
		return "", r.exceeded(rules.QueryBytes, fmt.Sprintf("The answer would have %d bytes", len(text)))
	}
	return text, r.passOn(result.header().labels)
}

// admit counts the query, and reads the session's agents under its lock. The lock is not kept: hooks wait for it.
func (r *request) admit() error {
	held := ledger.Open(r.store(), r.Event.Session, r.Event.AgentID, r.World.Now())
	defer held.Close()
	r.Now, r.Home, r.Plain = r.World.Now(), r.Places.Home, explain.New(r.mask, nil).Plain
	r.Records = hosts.Named(r.Event.Host).Records(r.Event)
	r.Ledger = ledger.Open(r.store().ReadOnly(), r.Event.Session, "", r.Now)
	defer r.Ledger.Close() // what is read later is in files of its own
	if r.Event.AgentID != "" && r.Ledger.Agent(r.Event.AgentID) == nil {
		return refusal{Code: unknownCaller, Message: "The session's ledger does not have the caller."}
	}
	r.Identify()
	if r.Ledger.Damaged() {
		return errors.New("the session's ledger cannot be read whole, so the labels of an answer would not be known")
	}
	if r.Ledger.Agent(ledger.Main) == nil { // no hook has had to save it yet, and this copy is not written
		r.Ledger.Save(r.Main())
	}
	if held.CallsLeft(rateKey(r.Self), r.limits[rules.QueryRate]) <= 0 {
		return r.exceeded(rules.QueryRate, "This agent has asked too often in the last minute")
	}
	held.CountCall(rateKey(r.Self))
	return held.Err
}

func rateKey(a *ledger.Agent) string { return "queries of " + a.ID }

// inTime gives up on work that is late, even if that cannot be interrupted. The work changes nothing.
func (r *request) inTime(ctx context.Context, work func(context.Context) (answer, error)) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(r.limits[rules.QueryTime])*time.Millisecond)
	defer cancel()
	type outcome struct {
		result answer
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if recover() != nil { // its cause may quote what was being read
				done <- outcome{err: errors.New("the server has failed on this query")}
			}
		}()
		result, err := work(ctx)
		done <- outcome{result, err}
	}()
	select {
	case o := <-done:
		if ctx.Err() == nil {
			return o.result, o.err
		}
	case <-ctx.Done():
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, r.exceeded(rules.QueryTime, "The query has taken too long")
	}
	return nil, ctx.Err()
}

// passOn gives the reader the labels before it has the text, so that none is lost if no hook follows.
func (r *request) passOn(labels event.Labels) error {
	if r.Self.Labels.HasAll(labels) && !r.Self.Guessed {
		return nil
	}
	held := ledger.Open(r.store(), r.Event.Session, r.Event.AgentID, r.World.Now())
	defer held.Close()
	reader := held.Agent(r.Self.ID)
	if reader == nil {
		reader = r.Self
	}
	if reader.Gain(labels, ledger.Cause{What: r.Plain(r.Event.Tool), Call: r.Event.CallID, Time: r.World.Now()}) {
		held.Save(reader)
		r.Log.Labels = reader.Labels.Names()
	}
	return held.Err
}

func (r *request) log(text string, failure error, start time.Time) error {
	entry := audit.Entry{
		Event: r.Event, Verdict: event.Allow, Context: r.Log,
		Summary: printable.Clip(r.mask(printable.Clip(r.Event.Input, 64<<10)), 400),
	}
	var refused refusal
	if errors.As(failure, &refused) {
		entry.Verdict, entry.Rules = event.Deny, []string{refused.rule()}
	} else if failure != nil {
		entry.Verdict, entry.Error = event.Deny, r.mask(failure.Error())
	}
	if r.Policy != nil {
		megabytes, files, days := r.Policy.AuditLimits()
		entry.Keep = audit.Limits{MaxSize: int64(megabytes) << 20, MaxFiles: files, MaxAge: time.Duration(days) * 24 * time.Hour}
	}
	entry.ResultBytes, entry.Time = len(text), r.World.Now()
	entry.Duration = entry.Time.Sub(start)
	return audit.Append(r.store(), entry)
}

func (r *request) mask(text string) string { return r.scanners.Mask(text) }

func (r *request) maskAll(texts []string) []string {
	masked := make([]string, len(texts))
	for i, text := range texts {
		masked[i] = r.mask(text)
	}
	return masked
}

func (s *Server) store() state.Folder { return state.At(s.Places.State) }
