// Package inline works out what a short program in another language would do, without running it.
//
// It understands calls that spawn, delete, open or connect with arguments that can be read off the text.
// A string that is only printed, compared or commented has no effect.
package inline

import "agent-guard/internal/analysis/flow"

// Unknown stands for a stretch of a string whose value cannot be worked out. Source text may hold it too,
// where the shell would have substituted something.
const Unknown = flow.Hole

// Language is a language that Analyze reads.
type Language uint8

// The languages.
const (
	Python Language = iota + 1
	JavaScript
	Perl
	Ruby
	Awk
	PowerShell
)

// A Program is source text and the arguments that it is started with.
type Program struct {
	Language Language
	Source   string
	Args     []string // sys.argv[1:], process.argv after the script, @ARGV, ARGV, $args
	Home     string   // what "~" expands to, for the calls that expand it
	// Path is the script's file, or empty for inline text. It gives __file__ and __dirname, and shifts process.argv.
	Path string
	// PrintsResult says that the value of the last expression is printed, as by node -p.
	PrintsResult bool
}

// OpKind says what an Op does, and which of its fields count.
type OpKind uint8

// The kinds of Op.
const (
	Shell    OpKind = iota + 1 // runs Text as a POSIX shell command, in Dir if that is set
	Exec                       // runs Argv without a shell, in Dir if that is set
	Chdir                      // changes the working folder to Path
	Read                       // reads Path, and with Recursive all beneath it
	Write                      // writes Text to Path; Append keeps what was there
	Delete                     // deletes Path, and with Recursive all beneath it
	Copy                       // copies Path to Target, and with Recursive all beneath it
	Move                       // moves Path to Target
	Chmod                      // gives Path the octal mode Text
	Fetch                      // requests the URL Target; Text holds its headers
	Send                       // sends Text to Target, a URL or host:port
	Getenv                     // reads the variable named Text, or the whole environment if Text is "*"
	Stdin                      // reads standard input
	Decode                     // decodes or unpacks something that cannot be worked out, or that is then run
	Evaluate                   // runs what flows into it as code
	Attach                     // joins a shell or another process to the connection to Target
	SQL                        // sends the statement Text to a database
	Skipped                    // stands for syntax that was not understood, from Line on
)

// An Op is one thing that a program does. Any of its strings may hold Unknown.
type Op struct {
	Kind      OpKind
	Line      int // in Source, from 1
	Text      string
	Argv      []string
	Dir       string
	Input     string // what a Shell or Exec is given on standard input
	Path      string // may be relative
	Glob      bool   // Path is a pattern
	Target    string
	Method    string // of a web request
	Recursive bool
	Append    bool
	// From lists the earlier Ops, by index, whose results flow into this one's arguments, body or input.
	From []int
	// Auth is like From, for results that are used only as a request's credentials (an Authorization header).
	Auth []int
	// Address is the part of From that makes up a request's URL.
	Address []int
	// Printed says that this Op's result may reach the program's output.
	Printed bool
}
