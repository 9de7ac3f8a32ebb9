package event

// EffectKind is what a call would do to the world.
type EffectKind uint8

// The kinds of effect.
const (
	Run    EffectKind = iota + 1 // starts Program
	Read                         // reads Path, or the environment's Variable
	Write                        // changes Path
	Delete                       // removes Path
	Fetch                        // reads from Host
	Send                         // hands data to Host, or to the tool in Note
	Spawn                        // gives a prompt to an agent
	Opaque                       // could not be worked out; Note says why
)

func (k EffectKind) String() string {
	return [...]string{"", "run", "read", "write", "delete", "fetch", "send", "spawn", "opaque"}[k]
}

// An Effect is one thing that a call would do. In its strings, "…" stands for a part that could not be worked out.
type Effect struct {
	Kind  EffectKind
	Facts Facts
	// By is the Run effect of the command that has this effect, or that started this command. It is nil at the top.
	By *Effect
	// File and Line say where the effect stands, when that is in a script and not in the call itself.
	File string
	Line int

	Program string // in lower case, without its folder
	Args    []string
	// Options holds the options among Args, and also their full spellings: "-fd" brings "--force" and "-d".
	Options []string
	// Operands holds the other words, among them the subcommands.
	Operands []Operand

	Path string // absolute, with symlinks resolved
	// Aliases are other names of Path, such as the symlink that led there.
	Aliases []string
	// Roots are the project's folders that hold Path, its worktrees among them. Relative patterns start there.
	Roots []string
	// Beneath lists what a recursive effect was seen to reach below Path.
	Beneath  []string
	Variable string
	// Broad means that the file is private only because a preset makes the whole project so.
	Broad bool

	Host string // in lower-case ASCII, without a port
	// Resource is the path on Host, such as "/owner/repository".
	Resource string
	URL      string
	// SentTo lists the hosts to which the output of this effect flows.
	SentTo []string

	// Server and Tool name an MCP or unknown tool, on the effect that stands for its call.
	Server, Tool string
	// To lists the addresses, accounts and handles that a tool is aimed at.
	To []string
	// Agent is the type of the subagent that a Spawn starts.
	Agent string
	// Sources are the files, or patterns such as "*.go", that unanalysed code comes from. With none it stands in the call.
	Sources []string
	// Why says, in the guard's own words, what earlier in the session gave the effect a fact.
	Why string

	// Data is the known text that is written, sent or given to an agent. It may hold secrets.
	Data []string
	// Login is like Data, for what is sent only to say who is asking.
	Login    []string
	Findings []Finding
	Note     string
}

// An Operand is a word of a command that is not an option.
type Operand struct {
	Text string
	// MaybeValue means that the word follows an option that may or may not take it as its value.
	MaybeValue bool
}
