package settings

import (
	"strconv"
	"strings"

	"agent-guard/internal/jsontree"
	"agent-guard/internal/printable"
)

const (
	preToolUse   = "PreToolUse"
	sessionStart = "SessionStart"
	// timeoutSeconds is twice the guard's own deadline, so that the guard, not the client, names the cause.
	timeoutSeconds = 10
	finderShell    = "/bin/sh"
	// finderFolders are where a project's entries look for the binary. PATH is not asked: a project's env block
	// can set that, but not HOME. The system's folders come first, so that a file in home cannot shadow them.
	finderFolders = "/usr/local/bin /opt/homebrew/bin /usr/bin ~/go/bin ~/.local/bin"
	installLine   = "clone the agent-guard repository and run `CGO_ENABLED=0 go install ./cmd/agent-guard` in it"
)

func events() []string {
	return []string{
		preToolUse, "PostToolUse", "PostToolUseFailure", "UserPromptSubmit",
		sessionStart, "SessionEnd", "SubagentStart", "SubagentStop", "ConfigChange",
	}
}

// A wiring says how entries start the guard.
type wiring struct {
	// binary is an absolute path. Without one, as in a file that travels through git, each entry looks for it.
	binary string
	// require blocks tool calls when the search fails.
	require bool
}

// entry returns the JSON of an event's hook. It is in exec form, so no shell reads the binary's path.
func (w wiring) entry(event string) []byte {
	command, args := w.binary, []string{"hook"}
	if w.binary == "" {
		// The last word is the script's $0, and marks the entry as ours whatever the script says.
		command, args = finderShell, []string{"-c", w.finder(event), program}
	}
	var hook jsontree.Writer
	hook.String("type", "command")
	hook.String("command", command)
	hook.Strings("args", args)
	hook.Raw("timeout", []byte(strconv.Itoa(timeoutSeconds)))
	if event == preToolUse { // on any other event, a broken guard must not stop the user from typing
		hook.String("onFailure", "block")
	}
	return hook.Bytes()
}

// finder is a script that becomes the guard, or else reads the event to its end, since the client
// can take a closed pipe for a failure, and says what is missing: once a session, and with each call that it blocks.
func (w wiring) finder(event string) string {
	script := `for d in ` + finderFolders + `; do [ -x "$d/agent-guard" ] && exec "$d/agent-guard" hook; done; command -p cat >/dev/null; `
	message := "This project uses agent-guard, which is not installed, so " + withoutBinary(w.require) +
		". To install it, " + installLine + ". It is looked for in " + finderList() + "."
	switch {
	case event == sessionStart:
		var reply jsontree.Writer
		reply.String("systemMessage", message)
		return script + "echo " + printable.ShellWord(string(reply.Bytes()))
	case event == preToolUse && w.require:
		return script + "echo " + printable.ShellWord(message) + " >&2; exit 2"
	}
	return script + "exit 0"
}

func finderList() string { return strings.ReplaceAll(finderFolders, " ", ", ") }

func withoutBinary(require bool) string {
	if require {
		return "tool calls are blocked"
	}
	return "tool calls are not guarded"
}
