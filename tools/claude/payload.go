// Package claude is all that knows Claude Code: its payloads, its replies and its settings.
package claude

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/jsontree"
)

// Name is the host's name in --host and in the log.
const Name = "claude"

// A Payload is what the host gave one run of the hook.
type Payload struct {
	Event event.Event

	source []byte
	// response is the tool's result, and spans says where in source each field of Event.Result stands.
	response jsontree.Value
	spans    [][2]int
}

// Parse reads a payload. With an error it still returns what it could read; the event is then a PreTool
// unless it is plainly another, so that a call which cannot be read is stopped.
func Parse(source []byte, getenv func(string) string) (*Payload, error) {
	root, err := jsontree.Parse(source)
	if err == nil && root.Kind != jsontree.Object {
		err = fmt.Errorf("it is %s, not an object", root.Kind)
	}
	fields := &reader{object: root, err: err}
	p := &Payload{source: source, Event: event.Event{
		Host: Name, Name: fields.required("hook_event_name"), Session: fields.text("session_id"),
		AgentID: fields.text("agent_id"), AgentType: fields.text("agent_type"), Cwd: fields.text("cwd"),
		Tool: fields.text("tool_name"), CallID: fields.text("tool_use_id"),
		Project: getenv("CLAUDE_PROJECT_DIR"), Unattended: getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0",
		Transcript: fields.text("transcript_path"),
	}}
	p.Event.Name = cmp.Or(p.Event.Name, "PreToolUse")
	p.Event.Kind = kindOf(p.Event.Name)
	switch p.Event.Kind {
	case event.PreTool, event.PostTool, event.ToolFailed:
		p.readCall(fields, getenv)
	case event.SessionStart:
		p.Event.Origin = event.OriginNamed(fields.text("source"))
	case event.AgentStop:
		p.Event.Replies = []event.Reply{{Agent: p.Event.AgentID, Type: p.Event.AgentType, Text: fields.text("last_assistant_message")}}
	case event.Prompt:
		p.readPrompt(fields.text("prompt"))
	case event.ConfigChange:
		p.Event.File = fields.text("file_path")
	default:
	}
	if fields.err != nil {
		p.spans = nil
		return p, fmt.Errorf("the payload cannot be read: %w", fields.err)
	}
	return p, nil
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

func (p *Payload) readCall(fields *reader, getenv func(string) string) {
	if p.Event.Name == "PreSkillShellCommand" {
		p.Event.Tool, p.Event.Unattended = "Bash", true // the client puts no question to anyone here
	}
	input := fields.object.Get("tool_input")
	switch {
	case fields.err != nil:
		return
	case p.Event.Tool == "":
		fields.err = errors.New("tool_name is missing")
		return
	case input.Kind != jsontree.Object:
		fields.err = fmt.Errorf("tool_input is %s, not an object", input.Kind)
		return
	}
	arguments := &reader{object: input, prefix: "tool_input."}
	p.Event.Input = string(p.source[input.Start:input.End])
	p.Event.Actions, fields.err = actions(p.Event.Tool, arguments), arguments.err
	if isAgentTool(p.Event.Tool) {
		p.Event.Actions[0].Waits = waits(input, getenv)
	}
	if strings.HasPrefix(p.Event.Tool, "mcp__") {
		p.Event.Actions[0].ServerScope = fields.object.Get("mcp_server").Get("source").Text
	}
	if p.Event.Kind == event.PostTool && p.Event.Tool == "AskUserQuestion" {
		fields.object.Get("tool_response").Get("answers").EachString(func(v jsontree.Value) { p.Event.UserText += v.Text + "\n" })
	}
	if p.Event.Kind == event.ToolFailed {
		p.Event.Result = []event.Field{{Key: "error", Text: fields.text("error")}}
	} else if p.Event.Kind == event.PostTool && !returnsOwnWords(p.Event.Tool) {
		p.readResponse(fields.object.Get("tool_response"))
		p.Event.Replies = repliesIn(p.Event, p.response)
	}
}

// returnsOwnWords names the tools whose result only repeats what the model or the user gave them.
func returnsOwnWords(tool string) bool {
	return tool == "Write" || tool == "Edit" || tool == "MultiEdit" || tool == "NotebookEdit" || tool == "CronCreate" || isInert(tool) && tool != "TaskOutput"
}

func (p *Payload) readResponse(response jsontree.Value) {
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
func (p *Payload) readPrompt(prompt string) {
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

// A reader takes typed members from an object, and keeps the first fault.
type reader struct {
	object jsontree.Value
	prefix string
	err    error
}

func (r *reader) text(key string) string {
	if v := r.object.Get(key); v.Kind == jsontree.Missing || v.Kind == jsontree.Null {
		return ""
	}
	return r.required(key)
}

func (r *reader) required(key string) string {
	v := r.object.Get(key)
	if v.Kind == jsontree.String {
		return v.Text
	}
	if r.err == nil && v.Kind == jsontree.Missing {
		r.err = fmt.Errorf("%s%s is missing", r.prefix, key)
	} else if r.err == nil {
		r.err = fmt.Errorf("%s%s is %s, not a string", r.prefix, key, v.Kind)
	}
	return ""
}
