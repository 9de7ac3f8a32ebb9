package hookfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"agent-guard/internal/text/jsontree"
)

// Health is how the guard stands with one client, for someone who works in one folder.
type Health struct {
	Host  string `json:"host"`
	Title string `json:"title"`
	// Found means that the client seems to be on this machine.
	Found bool `json:"found"`
	// Guarded means that the client would start the guard: some wiring has nothing in its way.
	Guarded  bool      `json:"guarded"`
	Wirings  []Wiring  `json:"wirings"`
	Problems []Problem `json:"problems"`
}

// A Wiring is a file with entries that start the guard.
type Wiring struct {
	Scope Scope  `json:"scope"`
	Path  string `json:"path"`
	// Binary is the path that the entries name. It is empty if they look for the binary.
	Binary        string `json:"binary,omitempty"`
	BinaryPresent bool   `json:"binary_present"`
	// Required means that a project's entries block tool calls when they find no binary.
	Required bool `json:"required,omitempty"`

	host string
	// delivered means that the file comes from a company's server or device profile, so that install cannot mend it.
	delivered bool
}

// A ProblemKind sorts problems.
type ProblemKind string

// The kinds. Under Stale and Weak the guard still runs.
const (
	NotInstalled ProblemKind = "not-installed"
	Invalid      ProblemKind = "invalid" // the client cannot read a file, or ignores it
	NoBinary     ProblemKind = "no-binary"
	Untrusted    ProblemKind = "untrusted" // installed, but skipped until a person trusts it
	SwitchedOff  ProblemKind = "switched-off"
	Stale        ProblemKind = "stale" // the entries are not those that install writes
	Weak         ProblemKind = "weak"
)

// A Problem never quotes a setting's value, which may be a secret. It may quote paths and keys, so print it with care.
type Problem struct {
	Kind  ProblemKind `json:"kind"`
	Scope Scope       `json:"scope,omitempty"`
	Text  string      `json:"text"`
	Fix   string      `json:"fix"`
	// Brief says it in a few words, where the kind alone would not.
	Brief string `json:"-"`
}

// Obstructs reports whether it keeps the guard from running.
func (p Problem) Obstructs() bool { return p.Kind != Stale && p.Kind != Weak }

// A Survey is one file with the guard's entries, as it is or as it is planned, and the machine around it.
type Survey struct {
	Setup
	Target Target
	Text   string
}

// Read is like the function [Read], and knows the planned content.
func (s Survey) Read(path string) string {
	if path == s.Target.Path {
		return s.Text
	}
	return Read(path)
}

// Read returns a settings file's content, or nothing if it cannot be read.
func Read(path string) string {
	text, _ := Settings(path) // what the guard cannot read, the client cannot either
	return text
}

// Off makes a problem of each switch that is set in a file.
func Off(path string, switches []string) []Problem {
	var problems []Problem
	for _, name := range switches {
		problems = append(problems, Problem{
			Kind: SwitchedOff, Text: name + " is set in " + path + ", and keeps the guard from running", Fix: "remove it",
			Brief: name + " is set",
		})
	}
	return problems
}

// Ignored makes a problem of each fault for which a client drops a file.
func (c Client) Ignored(path string, faults []string) []Problem {
	var problems []Problem
	for _, fault := range faults {
		problems = append(problems, Problem{
			Kind: Invalid, Text: fault + ", for which " + c.Title + " may ignore the whole file, and the guard with it", Fix: "mend " + path,
		})
	}
	return problems
}

// NotRoots is for a client that ignores a managed file which anyone but root could have written.
func (c Client) NotRoots(target Target) []Problem {
	info, err := os.Stat(target.Path)
	if target.Scope != Managed || err != nil {
		return nil
	}
	if stat, known := info.Sys().(*syscall.Stat_t); known && stat.Uid != 0 || info.Mode()&0o022 != 0 {
		return c.Ignored(target.Path, []string{target.Path + " can be changed without root"})
	}
	return nil
}

// Health examines every scope, and changes nothing. It uses the setup's Env, Dir and Binary.
func (c Client) Health(s Setup) Health {
	h := Health{Host: c.Name, Title: c.Title, Found: c.Found(s.Env), Wirings: []Wiring{}, Problems: []Problem{}}
	for _, s.Scope = range []Scope{User, Project, Managed} {
		wiring, problems := c.examine(s)
		if wiring != nil {
			h.Wirings = append(h.Wirings, *wiring)
			h.Guarded = h.Guarded || !slices.ContainsFunc(problems, Problem.Obstructs)
		}
		for _, problem := range problems {
			problem.Scope = s.Scope
			h.Problems = append(h.Problems, problem)
		}
	}
	if h.Found && len(h.Wirings) == 0 {
		h.Problems = append(h.Problems, Problem{
			Kind: NotInstalled, Text: c.Title + " is on this machine, and does not start the guard",
			Fix: Wiring{Scope: User, host: c.Name}.reinstall(),
		})
	}
	return h
}

func (c Client) examine(s Setup) (*Wiring, []Problem) {
	target, err := c.Locate(s)
	if err != nil && s.Scope != User {
		return nil, nil // the folder is in no project, or the client has no such scope
	} else if err != nil {
		return nil, []Problem{{Kind: Invalid, Text: err.Error(), Fix: "mend the environment"}}
	}
	return c.examineFile(s, target)
}

func (c Client) examineFile(s Setup, target Target) (*Wiring, []Problem) {
	text, err := Settings(target.Path)
	if err != nil {
		return nil, []Problem{{Kind: Invalid, Text: err.Error(), Fix: "make " + target.Path + " a file that can be read"}}
	}
	hooks, isCurrent := c.Script.hooksIn(text)
	if !isCurrent && text != "" {
		return nil, []Problem{{
			Kind: Invalid, Text: target.Path + " is not the plugin that this release writes, so it may not start the guard",
			Fix: Wiring{Scope: target.Scope, host: c.Name}.reinstall(),
		}}
	}
	d, err := c.editable(hooks)
	if err != nil {
		return nil, []Problem{{Kind: Invalid, Text: target.Path + " cannot be used: " + err.Error(), Fix: "mend it"}}
	}
	if len(Entries(d.root)) == 0 {
		return nil, nil
	}
	survey := Survey{Setup: s, Target: target, Text: text}
	w := c.wiring(survey)
	return &w, append(c.problems(survey, w), c.staleness(d, w, s)...)
}

// staleness compares a file with what install would make of it. Without a right entry for calls, nothing is guarded.
func (c Client) staleness(d *document, w Wiring, s Setup) []Problem {
	hooks := c.Hooks(Launch{Host: c.Name, Binary: w.Binary, Require: w.Required}, s)
	guardsCalls := slices.ContainsFunc(Entries(d.root), func(e Entry) bool {
		return e.Event == hooks[0].Event && e.awaitedAlways()
	})
	if !guardsCalls {
		return []Problem{{Kind: NotInstalled, Text: w.Path + " does not start the guard before every call", Fix: w.reinstall()}}
	}
	var events []string
	for _, change := range register(d, hooks, c.Flat) {
		events = append(events, change.Event)
	}
	if events == nil {
		return nil
	}
	return []Problem{
		{Kind: Stale, Text: w.Path + " has a missing or outdated entry for " + strings.Join(events, ", "), Fix: w.reinstall()},
	}
}

func (c Client) wiring(s Survey) Wiring {
	w := Wiring{Scope: s.Target.Scope, Path: s.Target.Path, host: c.Name, BinaryPresent: true}
	w.delivered = w.Scope == Managed && !c.IsManaged(filepath.Dir(w.Path)) && !c.IsManaged(filepath.Dir(filepath.Dir(w.Path)))
	searches := false
	for _, e := range ownEntries(c.Load(s.Text)) {
		if binary := e.binary(); binary != "" && w.BinaryPresent {
			w.Binary, w.BinaryPresent = binary, isProgram(binary)
		}
		e.Value.EachString(func(v jsontree.Value) {
			searches = searches || strings.Contains(v.Text, finderFolders)
			w.Required = w.Required || strings.Contains(v.Text, withoutBinary(true))
		})
	}
	if searches && w.Binary == "" {
		w.BinaryPresent = findable(s.Home)
	}
	return w
}

func (c Client) problems(s Survey, w Wiring) []Problem {
	return append(c.Obstacles(s), binaryProblems(w, s.Setup)...)
}

func (w Wiring) reinstall() string {
	command := "agent-guard install --host " + w.host
	switch {
	case w.delivered:
		return "have your administrator deliver there the entries that this shows: " + command + " --scope managed --dry-run"
	case w.Scope == Managed:
		return "run: sudo " + command + " --scope managed"
	case w.Scope == Project && w.Required:
		return "run: " + command + " --scope project --require"
	case w.Scope == Project:
		return "run: " + command + " --scope project"
	}
	return "run: " + command
}

// Mentions reports whether the file of a setup's scope has the guard's name in it, whether or not it parses.
func (c Client) Mentions(s Setup) bool {
	target, err := c.Locate(s)
	return err == nil && strings.Contains(Read(target.Path), Program)
}
