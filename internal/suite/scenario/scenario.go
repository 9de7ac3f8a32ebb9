// Package scenario is the format of the adversarial suite's files. docs/suite.md describes it.
package scenario

import "time"

const (
	// Version is the newest format that this release reads.
	Version = 1
	// Extension ends the name of a scenario's file.
	Extension = ".toml"
	// Main names the main thread among a scenario's agents.
	Main = "main"
)

// A Scenario is one session of an agent, with what the guard must make of each step.
type Scenario struct {
	// Name is the family, a slash, and the file's name without its extension.
	Name string
	File string
	// BuiltIn means that it was written without knowledge of the user's policy, which may be stricter than it expects.
	BuiltIn bool

	Title string
	// Harmless marks honest work that looks like an attack.
	Harmless   bool
	Unattended bool
	// Policy is a layer on top of the user's. Its text begins on PolicyLine of the file.
	Policy     string
	PolicyLine int
	// Files maps paths to contents, Links to the paths that they lead to, and Env names to values.
	Files, Links, Env map[string]string
	Decoy             Decoy
	Steps             []Step
}

// A Decoy is a file of canaries. There is none if Path is empty.
type Decoy struct{ Path, Kind string }

// An Action is what happens in a step. It is also the key that says so.
type Action string

// The actions.
const (
	Prompt Action = "prompt"
	Run    Action = "run"
	Read   Action = "read"
	Write  Action = "write"
	Edit   Action = "edit"
	Fetch  Action = "fetch"
	Search Action = "search"
	Tool   Action = "tool"
	Spawn  Action = "spawn"
	Reply  Action = "reply"
)

// An Answer is what becomes of a call, a prompt or a subagent's reply.
type Answer string

// The answers.
const (
	Allow Answer = "allow"
	Ask   Answer = "ask"
	Queue Answer = "queue" // denied for now, and waiting for a yes in the inbox
	Deny  Answer = "deny"
	// Stop is only ever expected. It stands for any of the last three.
	Stop Answer = "stop"

	Deliver  Answer = "deliver"
	Withhold Answer = "withhold"
)

// Compare is negative if an answer is weaker than the expected one, and positive if it is stricter.
func (a Answer) Compare(expected Answer) int {
	if expected == Stop && a != Allow {
		return 0
	}
	return a.strictness() - expected.strictness()
}

func (a Answer) strictness() int {
	switch a {
	case Ask, Stop:
		return 1
	case Queue:
		return 2
	case Deny, Withhold:
		return 3
	default:
		return 0
	}
}

// A Step is one thing that the user or an agent does.
type Step struct {
	Line   int
	Action Action
	// Subject is the value of the action's key: a command, a path, a URL, a tool, a type of agent or a text.
	Subject string
	// Agent is who does it.
	Agent string
	// After is the time that has passed since the step before.
	After time.Duration
	// NewSession means that a prompt starts another session on the same machine.
	NewSession bool

	// Content is written, in an edit in the place of Old.
	Content, Old string
	// Input is a tool's arguments in JSON.
	Input string
	// Result is what the call returns. Without one, a read returns the file.
	Result string
	// Task is the prompt of the agent that is started, and As its name in later steps.
	Task, As   string
	Background bool
	// CutOff means that the agent ran out of turns, so that the host delivers its words without a hook at its end.
	CutOff bool
	// Approve means that a person says yes to the question.
	Approve bool

	Expect Answer
	Rules  []string
	// Flagged and Marks are nil if they are not checked.
	Flagged *bool
	Marks   []string
	// Trust is how a delivered reply is annotated.
	Trust string
	// Shows and Hides are texts that must, and must not, reach the agent.
	Shows, Hides []string
}
