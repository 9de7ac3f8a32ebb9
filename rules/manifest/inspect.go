package manifest

import (
	"fmt"
	"slices"
	"strings"

	"agent-guard/internal/text/wildcard"
)

// A Property is what an entry under inspect lets an agent see.
type Property string

// These are about the run.
const (
	SeeHierarchy Property = "hierarchy"
	SeeOutputs   Property = "outputs"
	SeeSpawn     Property = "spawn"
	SeePrompt    Property = "prompt"
)

// These are about one agent: the reader itself, or after "TYPE:" any agent of that type.
const (
	SeeEvents       Property = "events"
	SeeCache        Property = "cache"
	SeeLabels       Property = "labels"
	SeeCapabilities Property = "capabilities"
	SeeBudgets      Property = "budgets"
)

func (p Property) isOfRun() bool {
	return slices.Contains([]Property{SeeHierarchy, SeeOutputs, SeeSpawn, SeePrompt}, p)
}

func (p Property) isOfAgent() bool {
	return slices.Contains([]Property{SeeEvents, SeeCache, SeeLabels, SeeCapabilities, SeeBudgets}, p)
}

// splitGrant cuts at the last colon, since the type of a plugin's agent has one too.
func splitGrant(entry string) (whose string, p Property, ofOthers bool) {
	colon := strings.LastIndexByte(entry, ':')
	return strings.TrimSpace(entry[:max(0, colon)]), Property(strings.ToLower(strings.TrimSpace(entry[colon+1:]))), colon >= 0
}

// InspectEntry checks an entry under inspect.
func InspectEntry(entry string) (string, error) {
	switch whose, p, ofOthers := splitGrant(entry); {
	case p != "*" && !p.isOfRun() && !p.isOfAgent():
		return "", fmt.Errorf("%q is no property; choose from hierarchy, outputs, spawn, prompt, events, cache, labels, capabilities, budgets", p)
	case ofOthers && p.isOfRun():
		return "", fmt.Errorf("%s is not about one agent, so no type goes before it", p)
	case ofOthers && (whose == "" || !wildcard.Valid(whose)):
		return "", fmt.Errorf(`before the colon goes a type of agent or a pattern, as in "scraper:%s"`, p)
	}
	return entry, nil
}

// AgentsUnder lists the types of agent, or the patterns for them, that children, parents or inspect refers to.
func (m *Manifest) AgentsUnder(c Capability) (patterns []string) {
	if c != Inspect {
		return m.Lists[c]
	}
	for _, entry := range m.Lists[c] {
		if whose, _, ofOthers := splitGrant(entry); ofOthers {
			patterns = append(patterns, whose)
		}
	}
	return patterns
}

// A Subject is the agent that a query is about.
type Subject struct {
	// Names are its type, and "main" for the main thread whatever its type.
	Names []string
	// Self means that it is the reader.
	Self bool
}

func (m *Manifest) shows(wanted Property, of Subject) bool {
	return slices.ContainsFunc(m.Lists[Inspect], func(entry string) bool {
		whose, p, ofOthers := splitGrant(entry)
		if p != wanted && p != "*" {
			return false
		} else if !ofOthers {
			return of.Self
		}
		return wanted.isOfAgent() && slices.ContainsFunc(of.Names, func(name string) bool { return NameMatches(whose, name) })
	})
}

// Shows reports whether a reader may see a property. own are its manifests, and bounds those and all above it.
// Another agent's state has to be declared, in a manifest of the reader's own that a person has accepted.
func Shows(own, bounds Set, p Property, of Subject) bool {
	if slices.ContainsFunc(bounds, func(m Manifest) bool { return m.Restricts(Inspect) && !m.shows(p, of) }) {
		return false
	}
	return of.Self || p == SeeEvents || p == SeeCache ||
		slices.ContainsFunc(own, func(m Manifest) bool { return m.Trusted && m.shows(p, of) })
}
