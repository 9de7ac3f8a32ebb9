package guard

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/state"
	"agent-guard/internal/text/printable"
	"agent-guard/rules"
)

// ruleFailure stands in the log and the reason for a rule's id when the guard itself has failed.
const ruleFailure = "guard.failure"

func (h *hook) miss() {
	what := "no verdict"
	if h.payload.Load() == nil {
		what = "standard input was not closed, or its payload not read,"
	}
	h.fail(fmt.Errorf("%s within its deadline of %s", what, h.deadline))
}

// fail answers for a guard that has no verdict. It denies a call and withholds a result, but never keeps the user from typing.
func (h *hook) fail(cause error) {
	if !h.answered.CompareAndSwap(false, true) {
		return
	}
	payload := h.payload.Load()
	if payload == nil {
		payload, _ = hosts.Parse(h.host, nil, h.world.Getenv) // an empty one stands for a call
	}
	ev := payload.Event
	line := func(text string) string {
		return printable.Line(printable.Clip(inspect.Open(h.world, state.Folder{}, nil).Mask(strings.ReplaceAll(text, "\n", "; ")), 400))
	}
	forUser := line(cause.Error())
	forModel := forUser
	outcome := event.Outcome{Verdict: event.Allow}
	if fault := (*rules.Fault)(nil); errors.As(cause, &fault) {
		forUser = "the policy does not load: " + forUser
		forModel = forUser
		if fault.Untrusted {
			forModel = "the policy does not load: " + line(fault.Place()) + ": the user can see why with agent-guard policy test"
		}
	}
	if ev.Kind == event.PreTool {
		outcome.Verdict = event.Deny
		outcome.Reason = "agent-guard denied this call because it could not judge it [" + ruleFailure + "]: " + forModel
	}
	if ev.Kind == event.PostTool && len(ev.Result) > 0 {
		outcome.Result = blanked(ev.Result,
			"The call ran, but agent-guard withheld its result because it could not check it ["+ruleFailure+"]: "+forModel)
	}
	if ev.Kind != event.PreTool || forModel != forUser {
		outcome.Warnings = []string{"agent-guard could not check this " + line(ev.Name) + " event: " + forUser}
	}
	h.answerAfter(payload, func() event.Outcome {
		if h.fault == nil {
			h.recordFailure(ev, outcome.Verdict, forModel)
		}
		return outcome
	}, func() event.Outcome { return outcome })
}

// blanked puts why in the place of a result's text. The words that give it its shape stay, or the host would deliver the original.
func blanked(fields []event.Field, why string) []string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		isShape := slices.Contains([]string{"type", "mode", "status", "mimeType", "service_tier", "speed"}, field.Key)
		switch {
		case isShape && len(field.Text) <= 32:
			texts[i] = field.Text
		case i < 8: // the host may not show the first
			texts[i] = why
		}
	}
	return texts
}

// recordFailure ignores its own errors: the user is already being told of one.
func (h *hook) recordFailure(ev event.Event, verdict event.Verdict, cause string) {
	now := h.world.Now()
	if ev.Kind != event.PreTool {
		session := ledger.Open(state.At(h.places.State), ev.Session, ev.AgentID, now)
		defer session.Close()
		session.Add(ledger.Unchecked, printable.Clip(ev.Name, 64))
		if bringsText(ev.Kind) {
			session.MarkUnchecked(ev)
		}
	}
	_ = audit.Append(state.At(h.places.State), audit.Entry{
		Time: now, Duration: now.Sub(h.start), Event: ev, Verdict: verdict, Rules: []string{ruleFailure}, Error: cause,
	})
}

func bringsText(kind event.Kind) bool {
	return kind == event.PostTool || kind == event.ToolFailed || kind == event.Prompt || kind == event.AgentStop
}

// panicError names the function that panicked. It keeps the message only if that is the runtime's own, which quotes no input.
func panicError(cause any) error {
	what := "a panic"
	if err, ok := cause.(runtime.Error); ok {
		what += " (" + err.Error() + ")"
	}
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Errorf("an internal error: %s in %s", what, frame.Function)
		}
	}
	return errors.New("an internal error: " + what)
}
