// Package manifest is what a policy says one type of agent may do. docs/agents.md describes the keys.
package manifest

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"agent-guard/internal/text/wildcard"
)

// Default names the manifest of every type of subagent that has none of its own.
const Default = "default"

// A Capability is a key that lists what an agent may use.
type Capability uint8

// The capabilities.
const (
	Tools Capability = iota
	Commands
	Read
	Write
	Fetch
	Send
	Servers
	Children
	Parents
	Inspect
	Capabilities // their number
)

// Key is its name in a policy.
func (c Capability) Key() string {
	return [...]string{"tools", "commands", "read", "write", "fetch", "send", "mcp", "children", "parents", "inspect"}[c]
}

// A Limit is a key with a number.
type Limit uint8

// The limits. Runtime and CPU are in seconds, and Memory in megabytes.
const (
	Instances Limit = iota
	Concurrent
	Descendants
	Depth
	Runtime
	PromptLength
	CallsPerMinute
	Retries
	OutputSize
	OutputDepth
	OutputItems
	OutputString
	Memory
	CPU
	Limits // their number
)

// Key is its name in a policy.
func (l Limit) Key() string {
	return [...]string{
		"max_instances", "max_children", "max_descendants", "max_depth", "max_runtime", "max_prompt", "calls_per_minute",
		"retries", "max_output_size", "max_output_depth", "max_output_items", "max_output_string", "max_memory_mb", "max_cpu_seconds",
	}[l]
}

// Spell writes a value as a policy does.
func (l Limit) Spell(value int) string {
	if l == Runtime {
		return (time.Duration(value) * time.Second).String()
	}
	return strconv.Itoa(value)
}

// A Manifest is one [agent.NAME], [depth.N] or [limits] table.
type Manifest struct {
	// Name is empty if it is for every agent from the depth FromDepth on.
	Name      string
	FromDepth int
	// Lists holds the patterns of each capability, and Declared a bit for each that is written out.
	Lists    [Capabilities][]string
	Declared int
	// Numbers holds each limit plus one, so that 0 is none.
	Numbers [Limits]int
	// Inherit means that a capability which is not written out is not restricted.
	Inherit    bool
	Unattended bool
	// Output is the file of a JSON Schema, and Prompt a template, with Variables the file of the schema of what fills it.
	Output, Prompt, Variables string
	// File and Line say where it stands. Trusted is false in a project's file that nobody has accepted.
	File    string
	Line    int
	Trusted bool
}

// Declares reports whether a capability is written out.
func (m *Manifest) Declares(c Capability) bool { return m.Declared&(1<<c) != 0 }

// Restricts reports whether only what is listed under a capability is allowed. Without a list of tools, the other lists decide.
func (m *Manifest) Restricts(c Capability) bool {
	return m.Declares(c) || !m.Inherit && c != Tools && c != Parents
}

// Names reports whether a capability's list has a tool, a server or a type of agent.
func (m *Manifest) Names(c Capability, name string) bool {
	return slices.ContainsFunc(m.Lists[c], func(pattern string) bool { return NameMatches(pattern, name) })
}

// Allows is Names, for a capability that may not be restricted at all.
func (m *Manifest) Allows(c Capability, name string) bool { return !m.Restricts(c) || m.Names(c, name) }

// Table is how a policy heads it.
func (m *Manifest) Table() string {
	switch {
	case m.Name != "":
		return "[agent." + m.Name + "]"
	case m.FromDepth > 0:
		return "[depth." + strconv.Itoa(m.FromDepth) + "]"
	}
	return "[limits]"
}

// Add lays a higher layer's manifest of the same name over it.
func (m *Manifest) Add(higher Manifest) {
	for c, list := range higher.Lists {
		m.Lists[c] = slices.Concat(m.Lists[c], list)
	}
	for l, number := range higher.Numbers {
		if number != 0 {
			m.Numbers[l] = number
		}
	}
	m.Declared, m.Inherit, m.Unattended = m.Declared|higher.Declared, m.Inherit || higher.Inherit, m.Unattended || higher.Unattended
	if higher.Prompt != "" {
		m.Prompt, m.Variables = higher.Prompt, higher.Variables
	}
	if higher.Output != "" || m.Output == "" {
		m.Output, m.File, m.Line = higher.Output, higher.File, higher.Line
	}
}

// A Set is manifests that all hold at once.
type Set []Manifest

// Limit returns the lowest value that any of them gives a limit.
func (s Set) Limit(l Limit) (value int, limited bool) {
	for i := range s {
		if number := s[i].Numbers[l]; number != 0 && (!limited || number-1 < value) {
			value, limited = number-1, true
		}
	}
	return value, limited
}

// Spelt lists the limits as "key=value".
func (s Set) Spelt() []string {
	var pairs []string
	for l := range Limits {
		if value, limited := s.Limit(l); limited {
			pairs = append(pairs, l.Key()+"="+l.Spell(value))
		}
	}
	return pairs
}

// Quarantines reports whether any of them has an output schema.
func (s Set) Quarantines() bool {
	return slices.ContainsFunc(s, func(m Manifest) bool { return m.Output != "" })
}

// NameMatches compares names as loosely as hosts do: without regard to case, spaces, dashes and underscores.
func NameMatches(pattern, name string) bool { return wildcard.Match(Loose(pattern), Loose(name)) }

// Loose is the spelling in which names are compared.
func Loose(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsSpace(r) || unicode.Is(unicode.Pd, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
