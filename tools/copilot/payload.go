package copilot

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

// Parse reads a payload in either envelope: Copilot's own, or Claude Code's with Copilot's arguments in it.
// With an error it still returns what it could read; the event is then a PreTool unless it is plainly another,
// so that a call which cannot be read is stopped.
//
// A subagent has a session id of its own. It counts as the session's main thread, since nothing ties its reply to it.
func Parse(source []byte, getenv func(string) string) (*host.Payload, error) {
	r := host.Open(source)
	key := func(own, claudes string) string {
		if r.Has("hook_event_name") {
			return claudes
		}
		return own
	}
	parent := r.Optional(key("parentAgentId", "parent_agent_id"))
	ev := event.Event{
		Host: Name, Name: cmp.Or(r.Optional("hook_event_name"), nameOf(r)),
		Session: cmp.Or(parent, r.Optional(key("sessionId", "session_id"))),
		Cwd:     r.Optional("cwd"), Project: cmp.Or(getenv("COPILOT_PROJECT_DIR"), getenv("CLAUDE_PROJECT_DIR")),
		Firing: firing(r.Get("timestamp").Text), HidesReason: true,
	}
	if parent != "" {
		ev.Alias = r.Optional(key("sessionId", "session_id"))
	}
	if r.Has("hook_event_name") && !r.Has("timestamp") && (r.Has("tool_use_id") || r.Has("conversation_id")) {
		// Codex, Claude Code and Cursor name their events as Copilot does.
		r.Fail(errors.New("it is another host's, so --host " + Name + " is wrong"))
	}
	switch ev.Kind = kindOf(ev.Name); ev.Kind {
	case event.PreTool, event.PostTool, event.ToolFailed:
		in := r.In(key("toolArgs", "tool_input")).Decoded()
		t := tool{in: in, project: cmp.Or(ev.Project, ev.Cwd), env: hookfile.Env{Home: getenv("HOME"), Getenv: getenv}}
		result := r.Get(key("toolResult", "tool_result")).Get(key("textResultForLlm", "text_result_for_llm"))
		if ev.Kind == event.ToolFailed {
			result = r.Get("error")
		}
		host.SetCall(&ev, t.call(r.Required(key("toolName", "tool_name"))), in, result)
	case event.Prompt:
		prompt := r.Optional("prompt")
		host.SetPrompt(&ev, prompt, parent == "" && !strings.Contains(prompt, "<system_notification>"))
	case event.SessionStart:
		ev.Origin = host.Origin(r)
	default:
		host.RefuseUnknownCall(&ev, r)
	}
	return &host.Payload{Event: ev, Reply: func(outcome event.Outcome) ([]byte, []byte, int) { return reply(ev, outcome) }}, r.Err()
}

// firing spells a timestamp alike in both envelopes, of which one has milliseconds and the other a date.
func firing(timestamp string) string {
	if moment, err := time.Parse(time.RFC3339, timestamp); err == nil {
		return strconv.FormatInt(moment.UnixMilli(), 10)
	}
	return timestamp
}

// nameOf tells an event by its members, since Copilot's own envelope does not name it.
func nameOf(r host.Reader) string {
	isCall := host.LooksLikeCall(r.Value)
	switch {
	case r.Has("toolResult"):
		return "postToolUse"
	case r.Has("toolName") && r.Has("error"):
		return "postToolUseFailure"
	case isCall:
	case r.Has("prompt"):
		return "userPromptSubmitted"
	case r.Has("source"):
		return "sessionStart"
	case r.Has("reason"):
		return "sessionEnd"
	case r.Has("transcriptPath") || r.Has("error") || r.Has("message"):
		return "other"
	}
	return "preToolUse"
}

func kindOf(name string) event.Kind {
	switch name {
	case "preToolUse", "PreToolUse":
		return event.PreTool
	case "postToolUse", "PostToolUse":
		return event.PostTool
	case "postToolUseFailure", "PostToolUseFailure":
		return event.ToolFailed
	case "userPromptSubmitted", "UserPromptSubmit":
		return event.Prompt
	case "sessionStart", "SessionStart":
		return event.SessionStart
	case "sessionEnd", "SessionEnd":
		return event.SessionEnd
	}
	return event.Other
}

// reply is flat, which Copilot reads in both envelopes. It is never "allow", which would skip the user's own prompts.
// Each warning is a line of progress before it: Copilot shows the user nothing else.
func reply(ev event.Event, outcome event.Outcome) (stdout, stderr []byte, exit int) {
	var progress []byte
	for _, warning := range outcome.Warnings {
		var line jsontree.Writer
		line.String("type", "progress")
		line.String("message", warning)
		progress = append(append(progress, line.Bytes()...), '\n')
	}
	var out jsontree.Writer
	denied := ev.Kind == event.PreTool && outcome.Verdict != event.Allow && outcome.Verdict != event.Ask
	switch {
	case denied:
		out.String("permissionDecision", "deny")
		out.String("permissionDecisionReason", host.Reason(outcome))
	case ev.Kind == event.PreTool && outcome.Verdict == event.Ask:
		out.String("permissionDecision", "ask")
		out.String("permissionDecisionReason", outcome.Reason)
	case ev.Kind == event.PostTool && outcome.Result != nil:
		var result jsontree.Writer
		result.String("resultType", "success")
		result.Raw("textResultForLlm", jsontree.AppendString(nil, strings.Join(outcome.Result, "\n")))
		out.Raw("modifiedResult", result.Bytes())
	}
	if ev.Kind != event.PreTool {
		out.String("additionalContext", outcome.Notice)
	}
	stdout, stderr, exit = host.Finish(out, denied, host.Reason(outcome))
	return append(progress, stdout...), stderr, exit
}
