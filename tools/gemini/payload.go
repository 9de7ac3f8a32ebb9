package gemini

import (
	"cmp"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

// attachments starts the content of the files that a prompt names with @.
const attachments = "--- Content from referenced files ---"

// Parse reads a payload. With an error it still returns what it could read; the event is then a PreTool
// unless it is plainly another, so that a call which cannot be read is stopped.
func Parse(source []byte, getenv func(string) string) (*host.Payload, error) {
	r := host.Open(source)
	ev := event.Event{
		Host: Name, Name: cmp.Or(r.Required("hook_event_name"), "BeforeTool"), Session: r.Optional("session_id"),
		Cwd: r.Optional("cwd"), Project: getenv("GEMINI_PROJECT_DIR"), Firing: r.Get("timestamp").Text,
		Unattended: true, // under -p it waits for ever on a question, and it does not tell a hook which mode it is in
	}
	switch ev.Kind = kindOf(ev.Name); ev.Kind {
	case event.PreTool, event.PostTool:
		in, response := r.In("tool_input"), r.Get("tool_response")
		t := tool{in: in, cwd: ev.Cwd, env: hookfile.Env{Home: getenv("HOME"), Getenv: getenv}}
		host.SetCall(&ev, t.call(r.Required("tool_name"), r.In("mcp_context")), in, response.Get("llmContent"))
		if failure := response.Get("error").Get("message"); failure.Text != response.Get("llmContent").Text {
			host.AddResult(&ev, failure)
		}
	case event.Prompt:
		hear(&ev, r.Optional("prompt"))
	case event.SessionStart:
		ev.Origin = host.Origin(r)
	default:
		host.RefuseUnknownCall(&ev, r)
	}
	return &host.Payload{Event: ev, Reply: func(outcome event.Outcome) ([]byte, []byte, int) { return reply(ev, outcome) }}, r.Err()
}

func kindOf(name string) event.Kind {
	switch name {
	case "BeforeTool":
		return event.PreTool
	case "AfterTool":
		return event.PostTool
	case "BeforeAgent":
		return event.Prompt
	case "SessionStart":
		return event.SessionStart
	case "SessionEnd":
		return event.SessionEnd
	}
	return event.Other
}

// hear tells the user's words from the attached files, which arrive in the same text and are scanned like a result.
func hear(ev *event.Event, prompt string) {
	words, files, attached := strings.Cut(prompt, attachments)
	ev.Input, ev.UserText = prompt, words
	if attached {
		ev.Result = []event.Field{{Key: "attachments", Text: files}}
	}
}

// reply denies with exit code 0 if it has a reason to give. For any other code Gemini tells the user that the hook failed.
func reply(ev event.Event, outcome event.Outcome) (stdout, stderr []byte, exit int) {
	var out jsontree.Writer
	denied := ev.Kind == event.PreTool && outcome.Verdict != event.Allow
	switch {
	case denied:
		out.String("decision", "deny")
		out.String("reason", host.Reason(outcome))
	case ev.Kind == event.PostTool && outcome.Result != nil:
		out.String("decision", "deny")
		out.String("reason", host.Replacement(ev, outcome))
	default:
		out.Raw("hookSpecificOutput", host.Note(ev, outcome.Notice))
	}
	out.String("systemMessage", strings.Join(outcome.Warnings, "\n"))
	stdout, stderr, exit = host.Finish(out, denied, host.Reason(outcome))
	if outcome.Reason != "" {
		exit = 0
	}
	return stdout, stderr, exit
}
