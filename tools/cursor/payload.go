package cursor

import (
	"cmp"
	"path/filepath"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/jsontree"
)

// The events before a call. The first comes for every tool, and the others each for one kind of call.
const (
	preToolUse    = "preToolUse"
	beforeShell   = "beforeShellExecution"
	beforeMCP     = "beforeMCPExecution"
	beforeRead    = "beforeReadFile"
	beforeTabRead = "beforeTabFileRead"
)

// A payload is what Cursor gave one run of the hook.
type payload struct {
	event.Event
	// output is what the tool returned.
	output jsontree.Value
}

// Parse reads a payload. With an error it still returns what it could read; the event is then a PreTool
// unless it is plainly another, so that a call which cannot be read is stopped.
func Parse(source []byte, getenv func(string) string) (*host.Payload, error) {
	r := host.Open(source)
	p := &payload{Event: event.Event{
		Host: Name, Name: cmp.Or(r.Required("hook_event_name"), preToolUse),
		Session: cmp.Or(r.Optional("conversation_id"), r.Optional("session_id")),
		CallID:  r.Optional("tool_use_id"), Firing: r.Optional("tool_use_id"), HidesReason: true,
	}}
	// On any other event, Cursor runs a call that a hook asks about.
	p.Unattended = p.Name != beforeShell && p.Name != beforeMCP
	switch p.Name {
	case preToolUse, beforeShell, beforeMCP, beforeRead, beforeTabRead:
		p.readCall(event.PreTool, r)
	case "postToolUse":
		p.output = r.In("tool_output").Decoded().Value
		p.readCall(event.PostTool, r)
		p.FixedResult = !strings.HasPrefix(p.Tool, "mcp__")
	case "postToolUseFailure":
		if r.Optional("failure_type") != "permission_denied" { // such a call has not run, and nobody has said yes to it
			p.output = r.Get("error_message")
			p.readCall(event.ToolFailed, r)
		}
	case "beforeSubmitPrompt":
		p.readPrompt(r)
	case "sessionStart":
		p.Kind = event.SessionStart
	case "sessionEnd":
		p.Kind = event.SessionEnd
	case "afterShellExecution", "afterMCPExecution": // postToolUse brings the same, and Cursor heeds its reply
	default:
		host.RefuseUnknownCall(&p.Event, r)
	}
	p.locate(r, getenv)
	return &host.Payload{Event: p.Event, Reply: p.reply}, r.Err()
}

func (p *payload) readCall(kind event.Kind, r host.Reader) {
	p.Kind = kind
	in := r.In("tool_input").Decoded()
	var made host.Call
	switch p.Name {
	case beforeShell:
		made, in = host.One("Bash", event.Action{Kind: event.RunShell, Text: r.Required("command")}), r.Only("command")
	case beforeRead, beforeTabRead:
		made, in = call("Read", r), r.Only("file_path")
	case beforeMCP:
		made = mcp(r.Optional("mcp_server_name"), r.Required("tool_name"), in)
	default:
		made = call(r.Required("tool_name"), in)
	}
	host.SetCall(&p.Event, made, in, p.output)
}

// readPrompt takes each attached file for a read, since Cursor shows it to the model without a call.
func (p *payload) readPrompt(r host.Reader) {
	p.Kind = event.Prompt
	host.SetPrompt(&p.Event, r.Optional("prompt"), true)
	for _, attached := range r.Items("attachments") {
		if file := attached.Optional("file_path"); file != "" && attached.Optional("type") == "file" {
			p.Actions = append(p.Actions, event.Action{Kind: event.ReadFile, Target: file})
		}
	}
}

// locate finds the project and the working folder. Cursor often leaves cwd empty, and starts a user's hooks in ~/.cursor.
// Of a workspace's several folders, the project is the one in which the call works.
func (p *payload) locate(r host.Reader, getenv func(string) string) {
	roots := append(r.Strings("workspace_roots"), getenv("CURSOR_PROJECT_DIR"))
	p.Project, p.Cwd = roots[0], r.Optional("cwd")
	place := p.Cwd
	if len(p.Actions) > 0 {
		place = cmp.Or(p.Actions[0].Dir, p.Actions[0].Target, place)
	}
	for _, root := range roots {
		if root != "" && places.Within(filepath.Clean(place), root) {
			p.Project = root
			break
		}
	}
	if !filepath.IsAbs(p.Cwd) {
		p.Cwd = filepath.Join(roots[0], p.Cwd)
	}
}
