// Package codex is all that knows Codex CLI: its payloads, its replies and its settings.
package codex

import (
	"strings"

	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/contains"
)

// Name is the host's name in --host and in the log.
const Name = "codex"

// Host is the adapter for Codex CLI.
type Host struct{ host.Basic }

// Client describes its settings.
func (Host) Client() hookfile.Client { return Client() }

// Parse reads a payload.
func (Host) Parse(source []byte, getenv func(string) string) (*host.Payload, error) {
	return Parse(source, getenv)
}

// Sent reports whether a payload is plainly Codex CLI's, whichever host the hook was told of.
func (Host) Sent(r host.Reader) bool {
	return r.Has("turn_id") && strings.Contains(r.Get("transcript_path").Text, "/rollout-")
}

// NamesOffSwitch knows the settings that keep its hooks from running.
func (Host) NamesOffSwitch(command host.Compacted) bool {
	return contains.Any(command.Assignments, "hooks=false", "allow_managed_hooks_only=true", "/trusted_hash/d")
}

// Skills says where it finds them.
func (Host) Skills(env hookfile.Env, project string) host.SkillPlaces {
	return host.SkillsIn(env.Home, project, ".codex")
}

// Resume opens the session for a person, whichever way it began.
func (Host) Resume(session string) []string { return []string{Name, "resume", session} }
