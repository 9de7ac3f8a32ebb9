// Package event is the guard's vocabulary. A host adapter turns a payload into an [Event]; the event's
// actions are lowered to a list of [Effect]; the policy turns those into an [Outcome].
//
// Exported names keep their meaning in every later release. Structs may gain fields and enums may gain
// values, so use field names in literals and a default in switches.
package event

// Kind is the moment in an agent's run at which a host starts the guard.
type Kind uint8

// The kinds of event.
const (
	Other      Kind = iota // one that the guard does not know
	PreTool                // a call is about to run; denying it stops the call
	PostTool               // a call has returned
	ToolFailed             // a call ran and failed; its output cannot be rewritten
	Prompt
	SessionStart
	SessionEnd
	AgentStart
	AgentStop
	ConfigChange
)

// An Event is one hook payload in terms that no host owns.
type Event struct {
	Kind Kind
	Host string // the adapter, such as "claude"
	Name string // the host's own name for the event

	Session   string
	AgentID   string // empty on the main thread
	AgentType string
	// StartedBy is the call that started the subagent, if the payload says so.
	StartedBy string
	// Alias is set if a subagent has a session id of its own. Session is then its parent's, which may be an alias too.
	Alias string
	// Unattended means that nobody is there to answer a question.
	Unattended bool
	// InApp means that an app runs the agent through the host's SDK. It may have a dialog, though the host calls it unattended.
	InApp bool
	// UnseenInput means that the host lets the model type into a running command, and fires no hook for that.
	UnseenInput bool
	// HidesReason means that the host's dialog for this call may not show why the guard asks.
	HidesReason bool

	Cwd     string
	Project string // the folder in which the session began

	Tool   string
	CallID string
	// Firing is the same for each hook that the host starts before one call, and differs when the call is made again.
	// It is empty where the guard counts its own entries instead.
	Firing  string
	Input   string // the call's arguments or the prompt as they arrived, for the audit hash
	Actions []Action
	// Result holds each string of what the tool returned, in order.
	Result []Field
	// FixedResult means that the host gives the model this result as it is, whatever the guard answers.
	FixedResult bool

	// File is the settings file of a ConfigChange.
	File string

	// Origin says how a session came to start.
	Origin Origin
	// Transcript is the file in which the host keeps the session.
	Transcript string
	// Replies holds what other agents hand to this one, or on AgentStop what this one is about to hand over.
	Replies []Reply

	// UserText is what a person typed. It is empty when the host only relays an agent or a tool.
	UserText string
}

// An Origin is where a session's conversation comes from.
type Origin uint8

// The origins.
const (
	Fresh     Origin = iota
	Resumed          // by a new process
	Compacted        // within the same process
	Forked           // from another session, which the host does not name
	Cleared          // empty, but within the same process
)

// OriginNamed reads the word that hosts have for one. Any other is Fresh.
func OriginNamed(source string) Origin {
	return map[string]Origin{"resume": Resumed, "compact": Compacted, "fork": Forked, "clear": Cleared}[source]
}

// A Reply is news of a subagent.
type Reply struct {
	// Agent is its id, and Type its type if the host says so. Call is the one that started it.
	Agent, Type, Call string
	// Pending means that it has been started in the background, and has said nothing yet.
	Pending bool
	Text    string
	// Usage is what it has used of the model's prompt cache, if the host says so.
	Usage Usage
}

// Usage counts tokens.
type Usage struct{ Input, CacheRead, CacheWrite int }

// A Field is one string out of structured data, with the name that it stood under.
type Field struct {
	Key  string
	Text string
}

// ActionKind says what a tool was asked to do, and which fields of an Action count.
type ActionKind uint8

// The kinds of action.
const (
	RunShell      ActionKind = iota + 1 // Text is a bash or zsh command
	RunPowerShell                       // Text is a PowerShell command
	RunJavaScript                       // Text is a script, or Target is its file
	ReadFile                            // Target
	SearchFiles                         // prints lines from Target and beneath it, from files named like Text if that is set
	WriteFile                           // Text becomes the content of Target
	EditFile                            // Text replaces Old in Target, everywhere if All is set
	FetchURL                            // Target
	OpenSocket                          // Target is a URL
	SearchWeb                           // Text is the query
	SpawnAgent                          // Target is the agent's type, Text its prompt
	MessageAgent                        // Target is the recipient
	Schedule                            // Text comes back later as a prompt
	CallTool                            // Target is an MCP or unknown tool on Server, with Args
	DeleteFile                          // Target
	MoveFile                            // Target gets the name Text
	AppendFile                          // Text is added to the end of Target
	ListFiles                           // tells the names, or the number of matches, in Target and beneath it
	UseSkill                            // Target is its name, Text its arguments
)

// An Action is one request within a tool call.
type Action struct {
	Kind   ActionKind
	Target string
	Text   string
	Old    string
	All    bool
	// Lines narrows a read or a search to some lines.
	Lines []LineFilter
	// Dir is the folder in which it is done, if that is not the event's Cwd.
	Dir string
	// Remote means that the agent runs on another machine.
	Remote bool
	// Waits means that the caller surely gets the agent's reply as the call's result.
	Waits bool
	// Durable means that the prompt is stored for later sessions.
	Durable bool
	// Background means that the call returns while the command goes on.
	Background bool
	// Unsandboxed means that the command asks to run outside the host's sandbox.
	Unsandboxed bool
	Server      string
	Args        []Field
	// ServerScope says whose settings name Server, if the host tells. Own means that the guard has found it to be its own.
	ServerScope string
	Own         bool
}
