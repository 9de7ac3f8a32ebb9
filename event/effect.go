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
	Send                         // hands data to Host, or to Receiver
	Spawn                        // gives a prompt to an agent
	Opaque                       // could not be worked out; Note says why
)

func (k EffectKind) String() string {
	return [...]string{"", "run", "read", "write", "delete", "fetch", "send", "spawn", "opaque"}[k]
}

// An Effect is one thing that a call would do. In its strings, "…" stands for a part that could not be worked out.
// Its kind says which of the groups are filled in.
type Effect struct {
	Kind  EffectKind
	Facts Facts
	// By is the Run effect of the command that has this effect, or that started this command. It is nil at the top.
	By *Effect
	Position

	Command    // of a Run, and the arguments of a tool's call
	Object     // of a Read, Write or Delete
	Connection // of a Fetch, or of a Send to a host
	Recipient  // of a Spawn, a tool's call, or a Send that has no host
	Unknown    // of an Opaque
	Content    // of whatever writes, sends or prompts

	// Installs is the code from outside a registry that a command installs or runs, or that a write adds to a manifest.
	Installs []Source

	// Target is where a command, a tool's call or a request lands, or the machine on which a file is changed. It may be nil.
	Target *Target

	// Note describes the effect where no other field can. Why says what earlier in the session gave it a fact.
	// Both are for people: no decision depends on their words.
	Note, Why string
}

// A Position says where an effect stands, when that is in a script and not in the call itself.
type Position struct {
	File string
	Line int
}

// A Command is a program with its arguments.
type Command struct {
	Program string // in lower case, without its folder
	Args    []string
	// Options holds the options among Args, and also their full spellings: "-fd" brings "--force" and "-d".
	Options []string
	// Operands holds the other words, among them the subcommands.
	Operands []Operand
	// Folder is where it runs: empty for the project's own, and relative for one beneath that.
	Folder string
	// Discards lists the files and folders in which a git command throws work away.
	Discards []string
	// Vague means that paths cannot tell what it takes, so that Discards has the whole work tree.
	Vague bool
	// Revisions are what git would push or reset, in the repository at WorkTree.
	Revisions []string
	WorkTree  string
	// Input is what it is told beside Args: its standard input, and SQL from a file. It may hold secrets.
	Input string
}

// An Object is the file, folder or variable of the environment that an effect touches.
type Object struct {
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
	// Lines narrows the effect to the lines of the file that pass each filter.
	Lines []LineFilter
	// Stakes lists all that a yes to the effect allows. A later effect that has no others needs no question.
	Stakes []Stake
}

// A LineFilter picks the lines that a Go regular expression matches, or with Invert the others.
// Without a pattern it picks those from First to Last, counted from 1.
type LineFilter struct {
	Pattern     string
	Invert      bool
	First, Last int
}

// A Stake is one thing that a person can say yes to for the session, such as writing a file or showing one secret.
// The zero value stands for what no yes can cover.
type Stake struct {
	What string
	// Lapses means that the yes ends when untrusted content next arrives.
	Lapses bool
}

// A Connection is where an effect goes on the network.
type Connection struct {
	Host string // in lower-case ASCII, without a port
	// Resource is the path on Host, such as "/owner/repository".
	Resource string
	URL      string
	// SentTo lists the hosts to which the output of an effect of any kind flows.
	SentTo []string
}

// A Recipient is the tool, program or agent to which something is handed.
type Recipient struct {
	// Receiver names it, such as "aws". Grants are stored under this name.
	Receiver string
	// Server and Tool name an MCP or unknown tool, on the effect that stands for its call.
	Server, Tool string
	// To lists the addresses, accounts and handles that it is aimed at.
	To []string
	// Objects names what a tool deletes, cancels, books or pays for.
	Objects []string
	// Agent is the type of the subagent that a Spawn starts, and Skill the skill that it uses.
	Agent, Skill string
}

// Unknown is what can still be said of something that could not be worked out.
type Unknown struct {
	// Computed is the part that is made only when the call runs, if that is the cause.
	Computed Part
	// Sources are the files, or patterns such as "*.go", that unanalysed code comes from. With none it stands in the call.
	Sources []string
	// Tests means that the code is the project's tests.
	Tests bool
}

// A Part is something that a call may compute.
type Part uint8

// The parts. The zero value is none.
const (
	ComputedCode Part = iota + 1
	ComputedProgram
	ComputedHost
)

// Content is the known text that an effect carries. It may hold secrets.
type Content struct {
	// Data is written, sent or given to an agent.
	Data []string
	// Login is sent only to say who is asking.
	Login []string
	// Findings are what the scanners saw in those, or in a file that is read.
	Findings []Finding
}

// An Operand is a word of a command that is not an option.
type Operand struct {
	Text string
	// MaybeValue means that the word follows an option that may or may not take it as its value.
	MaybeValue bool
}

// A Source is a repository, a file on a host, or a path on this machine.
type Source struct {
	// Host is empty for a path on this machine. On a code host, Path is the repository, as in "owner/name".
	Host, Path string
	// Revision is a commit or the number of a pull request. Either may be a stranger's, whoever owns the repository.
	Revision string
	// MayBeIndex means that it names no file, so that it may be a registry.
	MayBeIndex bool
}
