package host

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/jsontree"
)

// A Payload is what a host gave one run of the hook, and the way to answer it.
type Payload struct {
	Event event.Event
	// Reply spells an outcome in the host's dialect.
	Reply func(event.Outcome) (stdout, stderr []byte, exit int)
}

// ExitBlock stops a call on every host if there is text on standard error, even on one that cannot read the JSON.
const ExitBlock = 2

// Finish ends a reply. A call that is denied also gets the reason on standard error, and the exit code that blocks.
func Finish(reply jsontree.Writer, denied bool, reason string) (stdout, stderr []byte, exit int) {
	if stdout = reply.Bytes(); stdout != nil {
		stdout = append(stdout, '\n')
	}
	if denied {
		return stdout, []byte(reason + "\n"), ExitBlock
	}
	return stdout, nil, 0
}

// Reason is never empty: some hosts let a call run that is denied without one.
func Reason(outcome event.Outcome) string {
	if outcome.Reason == "" {
		return "agent-guard denied this call"
	}
	return outcome.Reason
}

// Note is the hookSpecificOutput that tells the model a notice, or nil if there is none.
func Note(ev event.Event, notice string) []byte {
	if notice == "" || !slices.Contains([]event.Kind{event.PostTool, event.Prompt, event.SessionStart}, ev.Kind) {
		return nil
	}
	var specific jsontree.Writer
	specific.String("hookEventName", ev.Name)
	specific.String("additionalContext", notice)
	return specific.Bytes()
}

// Replacement is a rewritten result as one text, for a host that can only put an error in a result's place.
// It says that the call ran, or the model would make it again.
func Replacement(ev event.Event, outcome event.Outcome) string {
	return strings.TrimSpace("The call ran. "+outcome.Notice) + "\n\n" + ResultText(ev, outcome.Result)
}

// ResultText joins the texts of a rewritten result. One that has a name of its own keeps it.
func ResultText(ev event.Event, texts []string) string {
	lines := slices.Clone(texts)
	for i, field := range ev.Result[:min(len(texts), len(ev.Result))] {
		if !slices.Contains([]string{"", "text", "tool_response", "tool_output", "llmContent"}, field.Key) {
			lines[i] = field.Key + ": " + texts[i]
		}
	}
	return strings.Join(lines, "\n")
}

// Plain answers a payload that could not be read. It may be another host's, and JSON in the wrong dialect lets a call
// run whatever the exit code, so there is none. Exit code 1 only warns.
func Plain(ev event.Event) func(event.Outcome) (stdout, stderr []byte, exit int) {
	return func(outcome event.Outcome) (stdout, stderr []byte, exit int) {
		if ev.Kind == event.PreTool {
			return nil, []byte(Reason(outcome) + "\n"), ExitBlock
		}
		return nil, []byte(strings.Join(outcome.Warnings, "\n") + "\n"), 1
	}
}
