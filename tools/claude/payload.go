package claude

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/text/jsontree"
)

// A payload is what the host gave one run of the hook.
type payload struct {
	Event event.Event

	source []byte
	// response is the tool's result, and spans says where in source each field of Event.Result stands.
	response jsontree.Value
	spans    [][2]int
}

// Parse reads a payload. With an error it still returns what it could read; the event is then a PreTool
// unless it is plainly another, so that a call which cannot be read is stopped.
func Parse(source []byte, getenv func(string) string) (*host.Payload, error) {
	fields := host.Open(source)
	p := &payload{source: source, Event: event.Event{
		Host: Name, Name: fields.Required("hook_event_name"), Session: fields.Optional("session_id"),
		AgentID: fields.Optional("agent_id"), AgentType: fields.Optional("agent_type"), Cwd: fields.Optional("cwd"),
		Tool: fields.Optional("tool_name"), CallID: fields.Optional("tool_use_id"),
		Project: getenv("CLAUDE_PROJECT_DIR"), Unattended: getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0",
		InApp:      slices.Contains([]string{"sdk-ts", "sdk-py"}, getenv("CLAUDE_CODE_ENTRYPOINT")),
		Transcript: fields.Optional("transcript_path"),
	}}
	p.Event.Name = cmp.Or(p.Event.Name, "PreToolUse")
	p.Event.Kind = kindOf(p.Event.Name)
	switch p.Event.Kind {
	case event.PreTool, event.PostTool, event.ToolFailed:
		p.readCall(fields, getenv)
	case event.SessionStart:
		p.Event.Origin = event.OriginNamed(fields.Optional("source"))
	case event.AgentStop:
		p.Event.Replies = []event.Reply{
			{Agent: p.Event.AgentID, Type: p.Event.AgentType, Text: fields.Optional("last_assistant_message")},
		}
	case event.Prompt:
		p.readPrompt(fields.Optional("prompt"))
	case event.ConfigChange:
		p.Event.File = fields.Optional("file_path")
	case event.Other:
		host.RefuseUnknownCall(&p.Event, fields)
		if p.Event.Kind == event.PreTool {
			return &host.Payload{Event: p.Event, Reply: host.Plain(p.Event)}, fields.Err()
		}
	default:
	}
	if fields.Err() != nil {
		p.spans = nil
	}
	return &host.Payload{Event: p.Event, Reply: p.reply}, fields.Err()
}

func kindOf(name string) event.Kind {
	switch name {
	case "PreToolUse", "PreSkillShellCommand":
		return event.PreTool
	case "PostToolUse":
		return event.PostTool
	case "PostToolUseFailure":
		return event.ToolFailed
	case "UserPromptSubmit":
		return event.Prompt
	case "SessionStart":
		return event.SessionStart
	case "SessionEnd":
		return event.SessionEnd
	case "SubagentStart":
		return event.AgentStart
	case "SubagentStop":
		return event.AgentStop
	case "ConfigChange":
		return event.ConfigChange
	}
	return event.Other
}

func (p *payload) readCall(fields host.Reader, getenv func(string) string) {
	if p.Event.Name == "PreSkillShellCommand" {
		p.Event.Tool, p.Event.Unattended, p.Event.InApp = "Bash", true, false // the client puts no question to anyone here
	}
	input := fields.In("tool_input")
	switch {
	case fields.Err() != nil:
		return
	case p.Event.Tool == "":
		fields.Fail(errors.New("tool_name is missing"))
		return
	case input.Kind != jsontree.Object:
		fields.Fail(fmt.Errorf("tool_input is %s, not an object", input.Kind))
		return
	}
	p.Event.Input = string(p.source[input.Start:input.End])
	p.Event.Actions = actions(p.Event.Tool, input)
	p.Event.HidesReason = changesFiles(p.Event.Tool) && dialogHidesReason(fields, p.Event.Input)
	if isAgentTool(p.Event.Tool) {
		p.Event.Actions[0].Waits = waits(input.Value, getenv)
	}
	if strings.HasPrefix(p.Event.Tool, "mcp__") {
		p.Event.Actions[0].ServerScope = fields.Get("mcp_server").Get("source").Text
	}
	if p.Event.Kind == event.PostTool && p.Event.Tool == "AskUserQuestion" {
		fields.Get("tool_response").Get("answers").EachString(func(v jsontree.Value) { p.Event.UserText += v.Text + "\n" })
	}
	if p.Event.Kind == event.ToolFailed {
		p.Event.Result = []event.Field{{Key: "error", Text: fields.Optional("error")}}
	} else if p.Event.Kind == event.PostTool && !returnsOwnWords(p.Event.Tool) {
		p.readResponse(fields.Get("tool_response"))
		p.Event.Replies = repliesIn(p.Event, p.response)
	}
}

// dialogHidesReason is for the dialog of a change to a file. Each release that tells of the context window shows the reason,
// but above the change, so that a long one pushes it off the screen.
func dialogHidesReason(fields host.Reader, input string) bool {
	const lines, columns = 20, 100
	return !fields.Has("context_window") || strings.Count(input, `\n`)+len(input)/columns > lines
}

// returnsOwnWords names the tools whose result only repeats what the model or the user gave them.
func returnsOwnWords(tool string) bool {
	return changesFiles(tool) || tool == "CronCreate" || isInert(tool) && tool != "TaskOutput"
}

func changesFiles(tool string) bool {
	return tool == "Write" || tool == "Edit" || tool == "MultiEdit" || tool == "NotebookEdit"
}

func (p *payload) readResponse(response jsontree.Value) {
	p.response = response
	parts := []jsontree.Value{response}
	builtin := !strings.HasPrefix(p.Event.Tool, "mcp__")
	if builtin && response.Kind == jsontree.Object {
		parts = response.Children
	}
	for _, part := range parts {
		// These repeat the call, or are for the host's own display.
		if builtin && (part.Key == "prompt" || part.Key == "query" || part.Key == "description" || part.Key == "bashEditDiff") {
			continue
		}
		part.EachString(func(v jsontree.Value) {
			if v.Text != "" && !isPicture(v) {
				p.Event.Result = append(p.Event.Result, event.Field{Key: v.Key, Text: v.Text})
				p.spans = append(p.spans, [2]int{v.Start, v.End})
			}
		})
	}
}

// isPicture recognises base64 of PNG, JPEG, GIF, WebP and PDF, which a marker in its midst would corrupt.
func isPicture(v jsontree.Value) bool {
	for _, start := range []string{"iVBORw0KGgo", "/9j/", "R0lGOD", "UklGR", "JVBERi0"} {
		if strings.HasPrefix(v.Text, start) {
			return !strings.ContainsAny(v.Text, " _-")
		}
	}
	return false
}

// readPrompt tells a person's words from those of a subagent or a monitor, which the host sends as prompts too.
func (p *payload) readPrompt(prompt string) {
	p.Event.Input = prompt
	if p.Event.AgentID == "" && !strings.Contains(prompt, notificationTag) {
		p.Event.UserText, p.Event.Actions = prompt, mentions(prompt)
		return
	}
	p.Event.Replies = notifications(prompt)
	for _, tag := range []string{"result", "event"} {
		if _, rest, ok := strings.Cut(prompt, "<"+tag+">"); ok {
			if end := strings.LastIndex(rest, "</"+tag+">"); end >= 0 {
				rest = rest[:end]
			}
			p.Event.Result = append(p.Event.Result, event.Field{Key: tag, Text: rest})
		}
	}
}
