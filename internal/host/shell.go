package host

import (
	"agent-guard/event"
	"agent-guard/internal/host/hookfile"
)

// A Shell is the one in which a host runs commands, if a hook can prepare it.
type Shell interface {
	// Startup names the file that it runs before each command. That is known only while a session starts.
	Startup(env hookfile.Env) string
	// Prepare adds a script to that file.
	Prepare(env hookfile.Env, script string) error
	// CommandOf returns what an event's call runs, if it runs a command.
	CommandOf(ev event.Event) (command ShellCommand, runs bool)
}

// A ShellCommand is the command of one call.
type ShellCommand struct {
	Text string
	// Foreign means that another shell runs it, which has no startup file.
	Foreign bool
	// Detached means that no later event will tell of its end.
	Detached bool
}
