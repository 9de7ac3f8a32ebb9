// Package targets works out where a command lands, as the tool itself would: from its options, its variables, what the
// call has switched to, and its own files. targets.toml says where each tool looks. Nothing is run, and no password is kept.
package targets

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/wildcard"
	"agent-guard/rules"
)

//go:generate go test -run TestTableIsCurrent -update

// A table is targets.toml, which explains the fields.
type table struct {
	Reads, Deleting, Runtimes []string
	Unsettling                []string
	Remote                    remote
	Tools                     []tool  `toml:"tool"`
	Places                    []place `toml:"place"`
}

type remote struct{ Reads, Changes []string }

type tool struct {
	Programs, Places, Folder    []string
	Changes, Reads, Live, Wider []string
	Certain                     []string
	Lends                       []string
	Dotenv                      []string
	Loads                       string
	Overrides                   []string
	Engine                      string
	Local, Fallback             bool
	Survey                      string
}

type place struct {
	Name    string
	Names   []lookup
	Scratch []scratch
}

// A lookup finds one kind of name.
type lookup struct {
	Kind, Level, Key, Sets string
	Without                string
	From, Only, All        []string
	Ominous                []string
	Creates, Not           []string
	Every, Hidden, Also    bool
	Repeatable             bool
}

type scratch struct {
	Kind, Without string
	Names, Hosts  []string
}

func (l *lookup) level() event.Level {
	return event.Level(max(0, slices.Index([]string{"place", "section", "thing", "item"}, l.Level)))
}

func placeNamed(name string) *place {
	return &known.Places[slices.IndexFunc(known.Places, func(p place) bool { return p.Name == name })]
}

// AnyProgram names the row for the programs that are not known.
const AnyProgram = "*"

// Unsettles reports whether a command may point other tools elsewhere, in a way that is not followed.
func Unsettles(run *event.Effect) bool { return isListed(run, known.Unsettling) }

// isListed takes patterns that start with the program.
func isListed(run *event.Effect, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		program, rest, _ := strings.Cut(pattern, " ")
		return wildcard.Match(program, run.Program) && rules.HasWords(run, []string{rest})
	})
}

// Knows reports whether a program has a row.
func Knows(program string) bool { return toolNamed(program) != nil }

// Loads reports whether a program starts others with the variables from a file.
func Loads(program string) bool { return Knows(program) && toolNamed(program).Loads != "" }

// IsRuntime reports whether many unrelated processes bear a name.
func IsRuntime(name string) bool { return slices.Contains(known.Runtimes, name) }
