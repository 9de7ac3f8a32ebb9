// Package copilot is all that knows Copilot CLI: its payloads, its replies and its settings.
package copilot

import (
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/contains"
)

// Name is the host's name in --host and in the log.
const Name = "copilot"

// Host is the adapter for Copilot CLI.
type Host struct{ host.Basic }

// Client describes its settings.
func (Host) Client() hookfile.Client { return Client() }

// Parse reads a payload.
func (Host) Parse(source []byte, getenv func(string) string) (*host.Payload, error) {
	return Parse(source, getenv)
}

// Sent reports whether a payload is plainly Copilot CLI's, whichever host the hook was told of. Copilot also starts
// the hooks in a project's Claude Code settings. The environment cannot tell: either client may run inside the other.
func (Host) Sent(r host.Reader) bool {
	return r.Has("timestamp") && !r.Has("transcript_path") && !r.Has("tool_use_id")
}

// NamesOffSwitch knows the settings that keep its hooks from running.
func (Host) NamesOffSwitch(command host.Compacted) bool {
	return contains.Any(command.Assignments, "disabledhooks")
}

// Skills says where it finds them.
func (Host) Skills(env hookfile.Env, project string) host.SkillPlaces {
	return host.SkillsIn(env.Home, project, ".copilot", ".github", ".claude")
}
