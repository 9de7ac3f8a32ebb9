// Package copilot is all that knows Copilot CLI: its payloads, its replies and its settings.
package copilot

import (
	"os"
	"path"
	"slices"
	"strings"

	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/sys/process"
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

// Resume opens the session for a person, whichever way it began.
func (Host) Resume(session string) []string { return []string{Name, "--resume=" + session} }

// RunsAlone looks for -p on the client's command line, since neither the payload nor the environment tells of it.
// Between the client and the hook there may be a shell or two.
func (Host) RunsAlone() bool {
	const farthest = 4
	pid := os.Getppid()
	for range farthest {
		args := process.Args(pid)
		if isClient(args) {
			return hasPromptOption(args[1:])
		}
		pid = process.Parent(pid)
	}
	return false
}

// isClient knows the native program, and the script that Node.js runs.
func isClient(args []string) bool {
	if len(args) == 0 {
		return false
	}
	isOwn := func(file string) bool { return path.Base(file) == Name || strings.Contains(file, "@github/copilot") }
	return isOwn(args[0]) || path.Base(args[0]) == "node" && slices.ContainsFunc(args[1:], isOwn)
}

func hasPromptOption(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		isShort := strings.HasPrefix(arg, "-p") || strings.HasPrefix(arg, "-sp")
		return isShort || arg == "--prompt" || strings.HasPrefix(arg, "--prompt=")
	})
}
