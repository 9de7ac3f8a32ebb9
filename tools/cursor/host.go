// Package cursor is all that knows Cursor: its payloads, its replies and its settings.
// It follows Cursor's documentation and its users' reports, and has not been tested in the client.
package cursor

import (
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/contains"
)

// Name is the host's name in --host and in the log.
const Name = "cursor"

// Host is the adapter for Cursor.
type Host struct{ host.Basic }

// Client describes its settings.
func (Host) Client() hookfile.Client { return Client() }

// Parse reads a payload.
func (Host) Parse(source []byte, getenv func(string) string) (*host.Payload, error) {
	return Parse(source, getenv)
}

// Sent reports whether a payload is plainly Cursor's, whichever host the hook was told of. Cursor can also start
// the hooks in Claude Code's settings. The environment cannot tell: Claude Code may run in Cursor's terminal.
func (Host) Sent(r host.Reader) bool {
	return r.Has("cursor_version") || r.Has("conversation_id") && !r.Has("turn_id")
}

// NamesOffSwitch knows the edits that keep its hooks from stopping a call.
func (Host) NamesOffSwitch(command host.Compacted) bool {
	return contains.Any(command.Assignments, "failclosed=false", "del(.hooks.beforemcpexecution)")
}

// Skills says where it finds them.
func (Host) Skills(env hookfile.Env, project string) host.SkillPlaces {
	return host.SkillsIn(env.Home, project, ".cursor", ".claude", ".codex")
}

// Resume opens the session in Cursor's command-line client.
func (Host) Resume(session string) []string { return []string{"cursor-agent", "--resume=" + session} }
