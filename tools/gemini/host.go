// Package gemini is all that knows Gemini CLI: its payloads, its replies and its settings.
package gemini

import (
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/contains"
)

// Name is the host's name in --host and in the log.
const Name = "gemini"

// Host is the adapter for Gemini CLI.
type Host struct{ host.Basic }

// Client describes its settings.
func (Host) Client() hookfile.Client { return Client() }

// Parse reads a payload.
func (Host) Parse(source []byte, getenv func(string) string) (*host.Payload, error) {
	return Parse(source, getenv)
}

// Sent reports whether a payload is plainly Gemini CLI's, whichever host the hook was told of.
func (Host) Sent(r host.Reader) bool {
	name := r.Get("hook_event_name").Text
	return name == "BeforeTool" || name == "AfterTool" || name == "BeforeAgent"
}

// NamesOffSwitch knows the settings that keep its hooks from running.
func (Host) NamesOffSwitch(command host.Compacted) bool {
	return contains.Any(command.Assignments,
		"hooksconfig.enabled=false", "hooksconfigenabled=false", "hooksconfig=enabled=false",
		"hooksconfig.disabled", "del(.hooks.beforetool)", "do_not_trust")
}

// Skills says where it finds them.
func (Host) Skills(env hookfile.Env, project string) host.SkillPlaces {
	return host.SkillsIn(env.Home, project, ".gemini")
}

// Resume works in the folder where the session began.
func (Host) Resume(session string) []string { return []string{Name, "--resume", session} }
