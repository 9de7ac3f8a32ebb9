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

var kinds = [...]Kind{
	event.Other:        Other,
	event.PreTool:      PreTool,
	event.PostTool:     PostTool,
	event.ToolFailed:   ToolFailed,
	event.Prompt:       Prompt,
	event.SessionStart: SessionStart,
	event.SessionEnd:   SessionEnd,
	event.AgentStart:   AgentStart,
	event.AgentStop:    AgentStop,
	event.ConfigChange: ConfigChange,
}

// IsResult reports whether a call has returned, whether or not it failed.
func (k Kind) IsResult() bool { return k == PostTool || k == ToolFailed }

func kindOf(kind event.Kind) Kind {
	if int(kind) < len(kinds) {
		return kinds[kind]
	}
	return Other
}

// QueryEvent is the event's name in an entry for a query to the introspection server.
const QueryEvent = "Query"
