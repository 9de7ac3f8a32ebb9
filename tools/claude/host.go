// Package claude is all that knows Claude Code: its payloads, its replies and its settings.
package claude

import (
	"path/filepath"
	"strconv"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/process"
	"agent-guard/internal/text/contains"
	"agent-guard/tools/claude/internal/settings"
	"agent-guard/tools/claude/internal/transcript"
)

// Name is the host's name in --host and in the log.
const Name = "claude"

// Host is the adapter for Claude Code.
type Host struct{}

// Client describes Claude Code's settings, for install, uninstall and the health check.
func Client() hookfile.Client { return settings.Client() }

// Client describes its settings.
func (Host) Client() hookfile.Client { return Client() }

// Parse reads a payload.
func (Host) Parse(source []byte, getenv func(string) string) (*host.Payload, error) {
	return Parse(source, getenv)
}

// Sent is never sure: other hosts imitate its payloads.
func (Host) Sent(host.Reader) bool { return false }

// RunsAlone leaves that to the hook's environment, which says so.
func (Host) RunsAlone() bool { return false }

// StartedByAgent looks at the environment that the client itself was given, since it sets the same variables for each hook.
func (Host) StartedByAgent(getenv func(string) string) bool {
	pid, _ := strconv.Atoi(getenv(Client().Checkup().ProcessVariable))
	return places.AgentSession(process.Getenv(pid)) != ""
}

// Resume works in the folder where the session began.
func (Host) Resume(session string) []string { return []string{Name, "--resume", session} }

// Records gives a session's transcripts.
func (Host) Records(ev event.Event) host.Records {
	return records{Transcript: ev.Transcript, Session: ev.Session}
}

// Sandbox is that of this system.
func (Host) Sandbox() host.Sandbox { return sandbox{} }

// History reads the transcripts of past sessions.
func (Host) History() host.History { return history{} }

type history struct{}

func (history) Folder(env hookfile.Env) string {
	return filepath.Join(Client().Config(env), "projects")
}

func (history) Find(paths []string) ([]host.PastSession, error) { return transcript.Find(paths) }

// NamesOffSwitch knows the settings that keep its hooks from running, or that answer the guard's questions.
func (Host) NamesOffSwitch(command host.Compacted) bool {
	switchesOff := contains.Any(command.Text, "disableallhooks=true", "disableallhooks:true", "disableallhooks]=true",
		"del(.hooks)", "del(.hooks.pretooluse)", ".hooks={}")
	answers := contains.Any(command.Text, "permissionrequest=[{", "permissionrequest+=[{", "permissionrequest:[{", "permissionrequest]=[{")
	return switchesOff || answers && !strings.Contains(command.Text, "async:true")
}
