package hookfile

import (
	"strings"

	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/printable"
)

const (
	// TimeoutSeconds is twice the guard's own deadline, so that the guard, not the client, names the cause.
	TimeoutSeconds = 10
	finderShell    = "/bin/sh"
	// finderFolders are where a project's entries look for the binary. PATH is not asked: a project's env block
	// can set that, but not HOME. The system's folders come first, so that a file in home cannot shadow them.
	finderFolders = "/usr/local/bin /opt/homebrew/bin /usr/bin ~/go/bin ~/.local/bin"
	installLine   = "clone the agent-guard repository and in it run: CGO_ENABLED=0 go install ./cmd/agent-guard"
)

// A Launch says how entries start the guard.
type Launch struct {
	// Host is the name after --host. Without one the flag is left out.
	Host string
	// Binary is an absolute path. Without one, as in a file that travels through git, each entry looks for it.
	Binary string
	// Require blocks tool calls when the search fails.
	Require bool
	// Warning spells a reply that shows a message to the user, for a client that does not know systemMessage.
	Warning func(message string) []byte
	// Pass is the reply that lets a call run, for a client that takes silence for a failure.
	Pass string
}

// A Moment is what an event means for an entry that cannot start the guard.
type Moment uint8

// The moments.
const (
	Otherwise    Moment = iota // nothing may be blocked: the user must be able to type
	BeforeCall                 // the call is blocked
	SessionStart               // the user is told
)

// Line is an entry's command line, in words that sh, bash, zsh and fish read alike. Clients differ in what they make
// of a missing program or a signal, but agree that 2 blocks, and that 1 does not keep the user from typing.
func (l Launch) Line(moment Moment) string {
	if moment == BeforeCall {
		return l.Command(moment) + " || exit 2"
	}
	return l.Command(moment) + " || exit 1"
}

// Command is that line as one simple command, for a client that has its own setting for a hook that fails.
func (l Launch) Command(moment Moment) string {
	if l.Binary == "" {
		return l.Finder(moment)
	}
	return printable.ShellWord(l.Binary) + " " + l.arguments()
}

func (l Launch) arguments() string {
	if l.Host == "" {
		return "hook"
	}
	return "hook --host " + l.Host
}

// Finder is a command line that becomes the guard, or else reads the event to its end, since a client can take a closed
// pipe for a failure, and says what is missing: once a session, and with each call that it blocks.
// Its last word is the script's $0, and marks the entry as ours whatever the script says.
func (l Launch) Finder(moment Moment) string {
	script := `for guard_dir in ` + finderFolders + `; do [ -x "$guard_dir/agent-guard" ] && exec "$guard_dir/agent-guard" ` +
		l.arguments() + `; done; command -p cat >/dev/null; `
	message := "This project uses agent-guard, which is not installed, so " + withoutBinary(l.Require) +
		". It is looked for in " + finderList() + ". To install it, " + installLine
	switch {
	case moment == SessionStart:
		script += echo(string(l.warning(message)))
	case moment == BeforeCall && l.Require:
		script += `echo "` + message + `" >&2; exit 2`
	case l.Pass != "":
		script += echo(l.Pass)
	default:
		script += "exit 0"
	}
	return finderShell + " -c '" + script + "' " + Program
}

func echo(reply string) string { return `echo "` + strings.ReplaceAll(reply, `"`, `\"`) + `"` }

func (l Launch) warning(message string) []byte {
	if l.Warning != nil {
		return l.Warning(message)
	}
	var reply jsontree.Writer
	reply.String("systemMessage", message)
	return reply.Bytes()
}

// FinderPaths are where a project's entries look for the binary.
func FinderPaths() []string {
	return strings.Fields(strings.ReplaceAll(finderFolders+" ", " ", "/"+Program+" "))
}

func finderList() string { return strings.ReplaceAll(finderFolders, " ", ", ") }

func withoutBinary(require bool) string {
	if require {
		return "tool calls are blocked"
	}
	return "tool calls are not guarded"
}

// An Event is one that the guard is registered for.
type Event struct {
	Name   string
	Moment Moment
}

// Hooks makes an entry for each event. fill adds the members that follow its type.
func Hooks(events []Event, fill func(hook *jsontree.Writer, event Event)) []Hook {
	hooks := make([]Hook, len(events))
	for i, event := range events {
		var hook jsontree.Writer
		hook.String("type", "command")
		fill(&hook, event)
		hooks[i] = Hook{Event: event.Name, JSON: hook.Bytes()}
	}
	return hooks
}
