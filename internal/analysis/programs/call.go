// Package programs knows what programs do with their arguments. It runs none of them.
//
// programs.toml lists them, with their options. This package records effects and passes data on.
// Whether an effect is acceptable is for the policy to say, so a
// program needs code here only if it touches paths or hosts, starts another, or spells its options oddly.
package programs

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/targets"
)

// A Sink is where a program's output goes.
type Sink interface{ Write(flow.Value) }

// A Buffer keeps output for the next program.
type Buffer struct{ parts []flow.Value }

// Write implements Sink.
func (b *Buffer) Write(v flow.Value) { b.parts = append(b.parts, v) }

// Value returns all that was written.
func (b *Buffer) Value() flow.Value { return flow.Concat(b.parts, "") }

// An Assignment is a variable in a program's environment.
type Assignment struct {
	Name  string
	Value flow.Value
}

// A Process is a program about to start.
type Process struct {
	Site   effects.Site
	Argv   []flow.Value
	Env    []Assignment
	Stdin  flow.Value
	Stdout Sink
	Stderr Sink
	// informed means that Argv holds what the environment adds to it.
	informed bool
}

// A Script is text for a new shell. Its Argv starts with $0.
type Script struct {
	Process
	Text flow.Value
	// File is where the text stands, if not in the call itself, and Line where it starts there.
	File string
	Line int
	// Lenient means that it may be meant for another system, so that it need not parse.
	Lenient bool
}

// Shell is the interpreter that starts programs, and that they can start in turn.
type Shell interface {
	Start(Process)
	Interpret(Script)
	// Getenv returns an exported variable, or an empty value.
	Getenv(name string) flow.Value
	// Assigned is like Getenv, but only for what the call itself has set.
	Assigned(name string) flow.Value
	// Changed reports whether the call itself has given a variable a value, even an empty one.
	Changed(name string) bool
	// Exports reports whether programs are given a variable that the call has set.
	Exports(name string) bool
	// NewlyExported returns the values that the call has exported since it was last asked.
	NewlyExported() []flow.Value
	// Exported returns the origins of all that the call has exported.
	Exported() *flow.Node
	// Output returns where one of the current command's descriptors leads, or nil.
	Output(descriptor int) Sink
}

// A call is a Process under analysis.
type call struct {
	Process
	rec     *effects.Recorder
	shell   Shell
	name    string
	program program
	args    []flow.Value
	run     *event.Effect
	self    *flow.Node
	// described is the command line as the handler has taken it apart, if it has.
	described *arguments
	// findings are what the handler knows of the command's target.
	findings targets.Findings
}

// Run records what a process would do.
func Run(rec *effects.Recorder, shell Shell, p Process) {
	c := &call{Process: p, rec: rec, shell: shell, name: programName(p.Argv[0].Text), args: p.Argv[1:]}
	if strings.Contains(p.Argv[0].Text, "/") && p.Site.Machine == nil {
		c.name = c.nameBehindLink()
	}
	c.run = rec.Add(p.Site, event.Effect{
		Kind:    event.Run,
		Command: event.Command{Program: c.name, Args: flow.Texts(c.args), Input: p.Stdin.Text},
	})
	if text := p.Stdin.Text; text != "" && text != flow.Hole {
		c.run.Data = []string{text}
	}
	c.self, c.Site.By = flow.Source(c.run), c.run
	c.describeGuessing()
	for _, name := range [...]string{"PATH", "LD_PRELOAD", "LD_LIBRARY_PATH", "DYLD_INSERT_LIBRARIES"} {
		if shell.Assigned(name).Text != "" {
			rec.Opaque(p.Site, "which code runs once $"+name+" is changed")
		}
	}
	if rec.UnseenInput && c.opensPrompt() {
		c.awaitsTyping()
	}
	if targets.Knows(c.name) {
		defer c.land(c.Site, rec.Mark())
	}
	switch {
	case !flow.Literal(c.name).Known():
		if strings.HasPrefix(p.Argv[0].Text, flow.Hole) {
			p.Argv[0].From.Mark(event.Executed)
		}
		c.opaque("the program's name is computed").Computed = event.ComputedProgram
	case c.runAsFile():
	default:
		c.program = programNamed(c.name)
		if !c.program.local {
			c.noteExposure()
			c.noteStored()
		}
		if c.name != "agent-guard" && (!c.program.local || c.isNamesake()) {
			rec.Unfollowed(p.Site)
		}
		c.noteInstalls()
		c.noteLoweredDefence()
		c.followOptions()
		c.followVariables()
		c.program.handler(c)
		rec.Unsettled = rec.Unsettled || !c.program.local && targets.Unsettles(c.run)
	}
}

// noteExposure marks all that a program is given as transmitted, which is enough to trip a canary and no more.
func (c *call) noteExposure() {
	environment := c.shell.NewlyExported()
	c.run.Facts, c.run.Data = c.run.Facts.With(event.Transmitted), append(c.run.Data, flow.Texts(environment)...)
	flow.Join(flow.Origins(environment), flow.Origins(c.args), c.Stdin.From).Mark(event.Transmitted)
}

// NoteBuiltin records a command that the shell carries out itself, so that rules can speak of it.
func NoteBuiltin(rec *effects.Recorder, site effects.Site, name string, args []flow.Value) {
	c := call{args: args, run: rec.Add(site, event.Effect{
		Kind:    event.Run,
		Command: event.Command{Program: name, Args: flow.Texts(args)},
	})}
	c.describeGuessing()
}

func programName(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

func (c *call) opaque(why string) (e *event.Effect) {
	if sources := c.projectCode(); sources != nil {
		e = c.unanalysed(why, sources...)
	} else {
		e = c.rec.Opaque(c.Site, why)
	}
	c.printUnknown(c.Stdin.From)
	return e
}

// print writes to standard output. All that a program prints comes from the program too.
func (c *call) print(v flow.Value) {
	v.From = flow.Join(v.From, c.self)
	if c.rec.Produce(len(v.Text)) {
		c.Stdout.Write(v)
	}
}

func (c *call) printUnknown(from ...*flow.Node) { c.print(flow.Unknown(from...)) }

func (c *call) printLine(v flow.Value) { c.print(v.With(v.Text + "\n")) }

// read returns the content of a file operand, for which "-" is standard input.
func (c *call) read(word flow.Value) flow.Value { return c.readReaching(word, effects.Reach{}) }

func (c *call) readReaching(word flow.Value, reach effects.Reach) flow.Value {
	if isStdin(word.Text) {
		return c.Stdin
	}
	return c.rec.Read(c.Site, word, reach)
}

func isStdin(name string) bool {
	return name == "-" || name == "/dev/stdin" || name == "/dev/fd/0" || name == "/proc/self/fd/0"
}

// input returns the content of file operands, or standard input if there are none.
func (c *call) input(words []flow.Value) flow.Value {
	if len(words) == 0 {
		return c.Stdin
	}
	return c.readAll(words, effects.Reach{})
}

func (c *call) readAll(words []flow.Value, reach effects.Reach) flow.Value {
	contents := make([]flow.Value, len(words))
	for i, word := range words {
		contents[i] = c.readReaching(word, reach)
	}
	return flow.Concat(contents, "")
}

// save writes to a file operand. An empty one and "-" are standard output.
func (c *call) save(word, content flow.Value, facts ...event.Fact) {
	switch word.Text {
	case "", "-", "/dev/stdout", "/dev/fd/1":
		c.print(content)
	case "/dev/stderr", "/dev/fd/2", "/dev/tty":
		c.Stderr.Write(content)
	default:
		content.From = flow.Join(content.From, c.self)
		c.open(word, facts...).Write(content)
	}
}

func (c *call) open(word flow.Value, facts ...event.Fact) Sink {
	if number, ok := c.Site.Descriptor(word.Text); ok && c.shell.Output(number) != nil {
		return c.shell.Output(number)
	}
	return c.rec.Create(c.Site, word, facts...)
}

func (c *call) connect(request effects.Request) *effects.Connection {
	if request.Method != "" {
		return targets.Request(c.rec, c.Site, request)
	}
	return c.rec.Connect(c.Site, request)
}

// child is a process that inherits all but the arguments.
func (c *call) child(argv ...flow.Value) Process {
	p := c.Process
	p.Argv, p.Env, p.informed = argv, nil, false
	if targets.Loads(c.name) {
		p.Site.EnvFiles = c.command(c.name, c.Site).Loaded()
	}
	return p
}

// start runs another program in this one's place.
func (c *call) start(argv []flow.Value) {
	if len(argv) == 0 {
		c.printUnknown()
		return
	}
	c.shell.Start(c.child(argv...))
}

// interpret gives text to a new shell, with args as $1 and on.
func (c *call) interpret(text flow.Value, args ...flow.Value) {
	c.shell.Interpret(Script{Process: c.child(slices.Concat([]flow.Value{flow.Literal("sh")}, args)...), Text: text})
}

// chdir moves this program, and those that it starts, to another folder.
func (c *call) chdir(dir flow.Value) {
	if dir.Text != "" {
		c.Site.Dir = c.Site.Abs(dir.Text)
	}
}

// moveTo makes the commands that this program starts run on another machine, in the home folder there.
func (c *call) moveTo(host string) {
	c.Site.Machine, c.Site.Dir, c.Site.EnvFiles = &effects.Machine{Host: host}, c.rec.Places.Home, nil
}

// quoted joins words into a command that a shell splits the same way again.
func quoted(words []flow.Value) flow.Value {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = "'" + strings.ReplaceAll(word.Text, "'", `'\''`) + "'"
	}
	return flow.Value{Text: strings.Join(texts, " "), From: flow.Origins(words)}
}

// at returns a word, or an empty value past the end.
func at(words []flow.Value, i int) flow.Value {
	if i < 0 || i >= len(words) {
		return flow.Value{}
	}
	return words[i]
}

// from returns the words from i on.
func from(words []flow.Value, i int) []flow.Value { return words[min(i, len(words)):] }

func among(word string, set ...string) bool { return slices.Contains(set, word) }

func indexOf(words []flow.Value, set ...string) int {
	return slices.IndexFunc(words, func(word flow.Value) bool { return among(word.Text, set...) })
}

func orElse(v flow.Value, fallback string) flow.Value {
	if v.Text == "" {
		return flow.Literal(fallback)
	}
	return v
}
