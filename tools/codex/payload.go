package codex

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/text/jsontree"
)

// Parse reads a payload. With an error it still returns what it could read; the event is then a PreTool
// unless it is plainly another, so that a call which cannot be read is stopped.
//
// Subagents count as the session's main thread, since nothing ties their replies to them.
func Parse(source []byte, getenv func(string) string) (*host.Payload, error) {
	r := host.Open(source)
	ev := event.Event{
		Host: Name, Name: cmp.Or(r.Required("hook_event_name"), "PreToolUse"), Session: r.Optional("session_id"),
		Cwd: r.Optional("cwd"), Project: project(r, getenv), CallID: r.Optional("tool_use_id"), Firing: r.Optional("tool_use_id"),
		Unattended:  true, // it runs a call that a hook asks about
		UnseenInput: true, // write_stdin fires no hook
	}
	if isForeign(r) {
		r.Fail(errors.New("it is another host's, so --host " + Name + " is wrong"))
	}
	switch ev.Kind = kindOf(ev.Name); ev.Kind {
	case event.PreTool, event.PostTool:
		in := r.In("tool_input")
		host.SetCall(&ev, call(r.Required("tool_name"), in), in, r.Get("tool_response"))
	case event.Prompt:
		prompt := r.Optional("prompt")
		host.SetPrompt(&ev, prompt, !r.Has("agent_id") && !strings.Contains(prompt, "<subagent_notification>"))
	case event.SessionStart:
		ev.Origin = host.Origin(r)
	default:
		host.RefuseUnknownCall(&ev, r)
	}
	return &host.Payload{Event: ev, Reply: func(outcome event.Outcome) ([]byte, []byte, int) { return reply(ev, outcome) }}, r.Err()
}

// isForeign knows the calls of Copilot and Claude Code, which can name their events as Codex does.
// Their file tools would be unknown here, and what those do would go unseen.
func isForeign(r host.Reader) bool {
	if r.Has("turn_id") || !r.Has("tool_name") {
		return false
	}
	switch r.Get("tool_name").Text {
	case "Read", "Write", "Edit", "MultiEdit", "NotebookEdit", "Grep", "WebFetch", "Monitor", "PowerShell":
		return true
	}
	return r.Has("timestamp") || r.Has("conversation_id")
}

// project is the session's folder, in which Codex starts its hooks. The payload's cwd will not do: the model chooses it
// for each command, and could so leave the project's policy behind. Whether Codex started this
// process shows in its helpers' folder on PATH, or else in a transcript that is here.
func project(r host.Reader, getenv func(string) string) string {
	transcript := r.Get("transcript_path")
	_, err := os.Lstat(transcript.Text)
	if err == nil || transcript.Kind == jsontree.Null || strings.Contains(getenv("PATH"), "/codex-arg0") {
		return getenv("PWD")
	}
	return r.Optional("workspace_cwd")
}

func kindOf(name string) event.Kind {
	switch name {
	case "PreToolUse":
		return event.PreTool
	case "PostToolUse":
		return event.PostTool
	case "UserPromptSubmit":
		return event.Prompt
	case "SessionStart":
		return event.SessionStart
	case "SessionEnd":
		return event.SessionEnd
	}
	return event.Other
}

func call(tool string, in host.Reader) host.Call {
	if rest, ok := strings.CutPrefix(tool, "mcp__"); ok {
		server, name, _ := strings.Cut(rest, "__")
		return host.MCP(server, name, in)
	}
	switch tool {
	case "Bash":
		return shell(in.Required("command"))
	case "write_stdin":
		return shell(in.Optional("chars"))
	case "apply_patch":
		return host.Patch(in.Required("command"), in)
	case "view_image":
		return host.One("Read", event.Action{Kind: event.ReadFile, Target: in.Required("path")})
	case "read_mcp_resource":
		return host.Resource(in.Optional("server"), in)
	case "list_mcp_resources", "list_mcp_resource_templates":
		return host.Call{Tool: tool}
	}
	return sessionCall(tool, in)
}

// sessionCall knows the tools for subagents and for the session itself, whose names may start with their namespace.
func sessionCall(tool string, in host.Reader) host.Call {
	name := tool
	for _, namespace := range []string{"multi_agent_v1", "collaboration", "clock", "goals", "message_user"} {
		name = strings.TrimPrefix(name, namespace)
	}
	switch strings.TrimLeft(name, "._") {
	case "update_plan", "request_user_input", "request_user_input_async", "send_message_to_user_async", "tool_search",
		"list_agent_models",
		"curr_time", "sleep", "create_goal", "get_goal", "update_goal":
		return host.Call{Tool: tool, Echoes: true}
	case "spawn_agent":
		return host.One("Agent", event.Action{
			Kind: event.SpawnAgent, Target: cmp.Or(in.Optional("agent_type"), "default"), Text: in.Optional("message"),
			Args: in.In("items").Fields(),
		})
	case "send_input", "send_message", "followup_task":
		return host.One("SendMessage", event.Action{Kind: event.MessageAgent, Target: in.Optional("target"), Args: in.Fields()})
	case "wait_agent", "close_agent", "resume_agent", "interrupt_agent", "list_agents":
		return host.Call{Tool: tool}
	}
	return host.Unknown(tool, in)
}

func shell(command string) host.Call {
	return host.One("Bash", event.Action{Kind: event.RunShell, Text: command})
}

// reply sends no member that Codex does not know: for one of those it lets a denied call run.
func reply(ev event.Event, outcome event.Outcome) (stdout, stderr []byte, exit int) {
	var out jsontree.Writer
	denied := ev.Kind == event.PreTool && outcome.Verdict != event.Allow
	switch {
	case denied:
		var specific jsontree.Writer
		specific.String("hookEventName", "PreToolUse")
		specific.String("permissionDecision", "deny")
		specific.String("permissionDecisionReason", host.Reason(outcome))
		out.Raw("hookSpecificOutput", specific.Bytes())
	case ev.Kind == event.PostTool && outcome.Result != nil:
		out.String("decision", "block")
		out.String("reason", host.Replacement(ev, outcome))
	default:
		out.Raw("hookSpecificOutput", host.Note(ev, outcome.Notice))
	}
	out.String("systemMessage", strings.Join(outcome.Warnings, "\n"))
	return host.Finish(out, denied, host.Reason(outcome))
}
