// Package host says what the guard needs of a coding agent, and holds what the adapters in tools/ share: reading a
// payload, naming tools, and spelling replies.
package host

import (
	"context"

	"agent-guard/event"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/policy/sandboxrules"
	"agent-guard/internal/session/contain"
)

// A Host is the adapter for one coding agent. One that lacks a feature gets the method from [Basic].
type Host interface {
	// Client describes its settings files.
	Client() hookfile.Client
	// Parse reads a payload. With an error it still returns what it could read. The event is then a PreTool
	// unless it is plainly another, so that a call which cannot be read is stopped.
	Parse(source []byte, getenv func(string) string) (*Payload, error)
	// Sent reports whether a payload is plainly this host's, whichever host the hook was told of.
	Sent(payload Reader) bool
	// NamesOffSwitch reports whether a command, whose result cannot be worked out, sets out to switch its hooks off.
	NamesOffSwitch(command Compacted) bool
	// Skills says where it finds the skills of a session in a project.
	Skills(env hookfile.Env, project string) SkillPlaces

	// Begin prepares a session that starts, and returns what the user should know.
	Begin(start Start) (warnings []string)
	// RunsAlone reports whether the client that started this hook asks nobody, though its payload does not say so.
	RunsAlone() bool
	// StartedByAgent reports whether an agent started that client, and so may write its prompts.
	StartedByAgent(getenv func(string) string) bool
	// Resume is the command line that goes on with a session.
	Resume(session string) []string
	// Records gives its own files about an event's session.
	Records(ev event.Event) Records
	// PluginFiles lists what it needs to start the guard's binary, if that is part of a plugin.
	PluginFiles(env hookfile.Env, binary string, exists func(path string) bool) []string
	// Sandbox is nil if the guard cannot set one up.
	Sandbox() Sandbox
	// Shell is nil if no hook can prepare the one that runs its commands.
	Shell() Shell
	// History is nil if its past sessions cannot be read.
	History() History
}

// Basic is a host that has hooks, and nothing more.
type Basic struct{}

// Begin has nothing to prepare.
func (Basic) Begin(Start) []string { return nil }

// RunsAlone leaves that to the payload.
func (Basic) RunsAlone() bool { return false }

// StartedByAgent cannot tell.
func (Basic) StartedByAgent(func(string) string) bool { return false }

// Records tells nothing.
func (Basic) Records(event.Event) Records { return NoRecords{} }

// PluginFiles lists none.
func (Basic) PluginFiles(hookfile.Env, string, func(string) bool) []string { return nil }

// Sandbox is nil.
func (Basic) Sandbox() Sandbox { return nil }

// Shell is nil.
func (Basic) Shell() Shell { return nil }

// History is nil.
func (Basic) History() History { return nil }

// A Start is a session that begins.
type Start struct {
	hookfile.Env
	Project string
	// Binary is the guard's.
	Binary string
	// Fresh means that the client's process is new, and so has read its settings just now.
	Fresh bool
}

// Records are the files in which a host keeps a session.
type Records = contain.Records

// NoRecords are those of a host whose files say nothing.
type NoRecords struct{}

// StarterOf knows of no call that started an agent.
func (NoRecords) StarterOf(string) (call, parent string) { return "", "" }

// ForkedFrom knows of no earlier session.
func (NoRecords) ForkedFrom() string { return "" }

// Reveals finds no subagent's transcript in any file.
func (NoRecords) Reveals(string, bool, string, bool) bool { return false }

// Quotes finds no subagent's transcript in any text.
func (NoRecords) Quotes(string, string) bool { return false }

// IsSpill knows of no file in which the host saves a large result.
func (NoRecords) IsSpill(string) bool { return false }

// IsPlumbing knows of no tool that every agent needs.
func (NoRecords) IsPlumbing(string) bool { return false }

// StartsMany knows of no type of agent that starts others without a call.
func (NoRecords) StartsMany(string) bool { return false }

// UsageOf knows of no request to the model.
func (NoRecords) UsageOf(context.Context, string) (event.Usage, int) { return event.Usage{}, 0 }

// A Sandbox is a host's own confinement of the commands that it runs.
type Sandbox interface {
	// Settings spells rules for the settings file of a scope.
	Settings(rules sandboxrules.Rules, scope hookfile.Scope) []hookfile.Setting
	// Protected names what commands must not change in the host's folder in home.
	Protected() []string
	// Files lists those in which the guard has set it up, among the ones that a session in a project loads.
	Files(env hookfile.Env, project string, read func(path string) string) []hookfile.Target
	// Obstacles says what keeps it from holding as a file sets it up. ours are the guard's own settings.
	Obstacles(survey hookfile.Survey, ours []hookfile.Setting) []hookfile.Problem
	// NamesOpening reports whether a command, whose result cannot be worked out, sets out to open it.
	NamesOpening(command Compacted) bool
}
