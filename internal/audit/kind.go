package audit

import "agent-guard/event"

// A Kind is what the log calls an [event.Kind]. Unlike an event's name, it is the same on every host.
type Kind string

// The kinds. A person's decision is of the kind Other.
const (
	Other        Kind = "other"
	PreTool      Kind = "pre_tool"
	PostTool     Kind = "post_tool"
	ToolFailed   Kind = "tool_failed"
	Prompt       Kind = "prompt"
	SessionStart Kind = "session_start"
	SessionEnd   Kind = "session_end"
	AgentStart   Kind = "agent_start"
	AgentStop    Kind = "agent_stop"
	ConfigChange Kind = "config_change"
)

// kinds has, with each kind, the event's name by which it is known in an entry from before kinds were logged.
var kinds = [...]struct {
	kind Kind
	name string
}{
	event.Other:        {Other, ""},
	event.PreTool:      {PreTool, "PreToolUse"},
	event.PostTool:     {PostTool, "PostToolUse"},
	event.ToolFailed:   {ToolFailed, "PostToolUseFailure"},
	event.Prompt:       {Prompt, "UserPromptSubmit"},
	event.SessionStart: {SessionStart, "SessionStart"},
	event.SessionEnd:   {SessionEnd, "SessionEnd"},
	event.AgentStart:   {AgentStart, "SubagentStart"},
	event.AgentStop:    {AgentStop, "SubagentStop"},
	event.ConfigChange: {ConfigChange, "ConfigChange"},
}

func kindOf(kind event.Kind) Kind {
	if int(kind) < len(kinds) {
		return kinds[kind].kind
	}
	return Other
}

func kindByName(name string) Kind {
	for _, known := range kinds {
		if known.name == name {
			return known.kind
		}
	}
	return Other
}

// QueryEvent is the event's name in an entry for a query to the introspection server.
const QueryEvent = "Query"
