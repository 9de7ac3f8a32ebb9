package hookfile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/text/jsontree"
)

// Scopes in which a client may find the guard, and which install does not write.
const (
	Local  Scope = "local"
	Plugin Scope = "plugin"
)

// A Checkup is what it takes to try a client's wiring without the client.
type Checkup struct {
	// Payload announces a shell command. SESSION, FOLDER and COMMAND stand for JSON strings.
	Payload string
	// Decision is the path to the member of a reply that says "deny".
	Decision []string
	// ProjectVariable tells a hook the project's folder, and Shell reads an entry that is a command line.
	ProjectVariable, Shell string
	// ProcessVariable, if set, tells the client's process id to what it starts.
	ProcessVariable string
	// Package is the client's name on npm, and Tested the version that the adapter was tested with.
	Package, Tested string
	// FailsClosed is the first version that blocks a call when the guard cannot start, if that takes one.
	FailsClosed string
	// Sources, if set, lists further files in which the client looks for hooks.
	Sources func(Setup) []Source
	// Skips, if set, finds an argument with which the client skips the hooks of some scopes.
	Skips func(args []string) (flag string, scopes []Scope)
	// Answering, if set, lists the files with a hook that could say yes to the guard's questions.
	Answering func(Setup) []string
}

// A Source is a file of hooks.
type Source struct {
	Target
	// Variables are those that its entries may use, each as NAME=VALUE.
	Variables []string
	// Problems keep the client from loading it.
	Problems []Problem
}

// A Route is one file by which a client is meant to start the guard.
type Route struct {
	Source
	// Wiring is nil if the file cannot be used.
	Wiring *Wiring
	// Start is the program and arguments of the entry before a call. It is nil if there is none, or if a project's
	// file has a command of its own: that is a stranger's, and not to be run.
	Start []string
}

// Obstructed reports whether something keeps the client from starting the guard this way.
func (r Route) Obstructed() bool {
	return r.Wiring == nil || slices.ContainsFunc(r.Problems, Problem.Obstructs)
}

// BlocksCalls reports whether one of its problems stops every call, however well another route guards.
func (r Route) BlocksCalls(p Problem) bool {
	return p.Kind == NoBinary && (r.Wiring.Binary != "" || r.Wiring.Required)
}

// LacksProgram reports whether the program that it starts is gone. For a plugin, none of its problems says so.
func (r Route) LacksProgram() bool {
	return r.Start != nil && filepath.IsAbs(r.Start[0]) && !isProgram(r.Start[0])
}

// InUse reports whether this person seems to use the client. A team's file may wire in one that they do not.
func (c Client) InUse(env Env, routes []Route) bool {
	return slices.ContainsFunc(routes, func(r Route) bool { return r.Wiring != nil && r.Scope == User }) || c.Found(env)
}

// Repair says how the entries of a route that has some are put right.
func (r Route) Repair() string {
	switch r.Scope {
	case Plugin:
		return "update the plugin, or install it again"
	case Local:
		return "take the entries out of that file, and " + r.Wiring.reinstall()
	default:
		return r.Wiring.reinstall()
	}
}

// Routes lists each file that has the guard's entries, or that cannot be read to tell. It changes nothing.
func (c Client) Routes(s Setup) []Route {
	var routes []Route
	for _, s.Scope = range []Scope{User, Project, Managed} {
		target, _ := c.Locate(s) // examine reports the error
		if wiring, problems := c.examine(s); wiring != nil || problems != nil {
			routes = append(routes, Route{Source: Source{Target: Target{s.Scope, target.Path}, Problems: problems}, Wiring: wiring})
		}
	}
	if sources := c.Checkup().Sources; sources != nil {
		for _, source := range sources(s) {
			if source.Problems != nil || strings.Contains(Read(source.Path), Program) {
				routes = append(routes, c.otherRoute(s, source)...)
			}
		}
	}
	for i, route := range routes {
		if route.Wiring != nil {
			routes[i].Start = c.start(s, route)
		}
	}
	return routes
}

// otherRoute does not hold a file to what install would write, only to having every event.
func (c Client) otherRoute(s Setup, source Source) []Route {
	s.Scope = source.Scope
	wiring, problems := c.examineFile(s, source.Target)
	source.Problems = slices.Concat(source.Problems, slices.DeleteFunc(problems, func(p Problem) bool { return p.Kind == Stale }))
	if wiring == nil && len(source.Problems) == 0 {
		return nil
	}
	entries := Entries(c.Load(Read(source.Path)))
	var missing []string
	for _, hook := range c.Hooks(Launch{Host: c.Name}, s) {
		if wiring != nil && !slices.ContainsFunc(entries, func(e Entry) bool { return e.Event == hook.Event }) {
			missing = append(missing, hook.Event)
		}
	}
	if missing != nil {
		source.Problems = append(source.Problems, Problem{
			Kind: Stale, Text: source.Path + " has no entry for " + strings.Join(missing, ", "),
			Fix: Route{Source: source, Wiring: wiring}.Repair(),
		})
	}
	return []Route{{Source: source, Wiring: wiring}}
}

func (c Client) start(s Setup, r Route) []string {
	var written [][]string
	var beforeCall string
	for _, launch := range []Launch{{Host: c.Name, Require: r.Wiring.Required}, {Host: c.Name, Binary: s.Binary}} {
		hook := c.Hooks(launch, s)[0]
		beforeCall, written = hook.Event, append(written, c.words(Load(string(hook.JSON)), nil))
	}
	for _, e := range Entries(c.Load(Read(r.Path))) {
		words := c.words(e.Value, r.Variables)
		vouched := r.Scope != Project && r.Scope != Local ||
			slices.ContainsFunc(written, func(w []string) bool { return slices.Equal(w, words) })
		if vouched && e.Event == beforeCall && e.awaitedAlways() {
			return words
		}
	}
	return nil
}

// awaitedAlways reports whether the client runs an entry for every tool, and waits for its answer.
func (e Entry) awaitedAlways() bool {
	limit, err := strconv.ParseFloat(cmp.Or(e.Value.Get("timeout").Text, e.Value.Get("timeoutSec").Text), 64)
	if err == nil && limit < 1 && e.Value.Get("onFailure").Text != "block" {
		return false // a client that tires of waiting lets the call run
	}
	return e.Matcher == "" && e.Value.Get("if").Text == "" && !e.Value.Get("async").IsTrue() && !e.Value.Get("asyncRewake").IsTrue()
}

// words are the program and the arguments that the client starts for a hook.
func (c Client) words(hook jsontree.Value, variables []string) []string {
	if hook.Get("args").Kind != jsontree.Array {
		shell := c.Checkup().Shell
		if !isProgram(shell) {
			shell = finderShell
		}
		return []string{shell, "-c", commandOf(hook)}
	}
	words := []string{commandOf(hook)}
	for _, arg := range hook.Get("args").Children {
		words = append(words, arg.Text)
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "${"+name+"}", value)
		}
	}
	return words
}

// Commands returns the words of each simple command in a line of shell, with $ for what is expanded.
func Commands(line string) [][]string {
	var commands [][]string
	file, err := syntax.NewParser(syntax.RecoverErrors(4)).Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			commands = append(commands, Words(call))
		}
		return true
	})
	return commands
}

// Words returns those of a simple command, each as [Literal] does.
func Words(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = Literal(word)
	}
	return words
}

// Literal returns a word without its quotes, and with $ for what is expanded.
func Literal(word *syntax.Word) string { return literal(word.Parts, false) }
