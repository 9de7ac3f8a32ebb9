package vet

import (
	"fmt"
	"strings"

	"agent-guard/internal/text/printable"
)

// ConcernKind says why a skill does not pass. The gravest comes first.
type ConcernKind uint8

// The kinds.
const (
	HasFindings ConcernKind = iota + 1
	Changed
	Unreadable
	PinsUnreadable
	Unchecked // for lack of time
)

// A Concern is a reason to ask before a skill is used.
type Concern struct {
	Kind ConcernKind
	// Path is the skill's folder or the command's file. It is empty if the concern is about all of them.
	Path     string
	SHA256   string
	Findings int
	// Rule and First tell of the first finding.
	Rule  string
	First Place
}

// Concerns are in order, the gravest first.
type Concerns []Concern

// String explains a concern in fixed words. Of the skill it gives only names of files, reduced so that they cannot
// be read as a sentence.
func (c Concern) String() string {
	what := "could not be checked in time"
	switch c.Kind {
	case HasFindings:
		what = fmt.Sprintf("has a finding (%s at %s:%d)", nameOnly(c.Rule), nameOnly(c.First.Path), c.First.Line)
		if c.Findings > 1 {
			what += fmt.Sprintf(" and %d more", c.Findings-1)
		}
	case Changed:
		what = "has changed since a person pinned it"
	case Unreadable:
		what = "could not be read in full"
	case PinsUnreadable:
		return "The pins in the state folder cannot be read, so a change to a skill would go unnoticed."
	default:
	}
	if c.Path == "" {
		return "The skills " + what + "."
	}
	return "The skill at " + nameOnly(c.Path) + " " + what + "."
}

// nameOnly keeps a file's name from being read as a sentence.
func nameOnly(name string) string {
	const longestPart = 64 // as for a skill's name
	parts := strings.Split(name, "/")
	for i, part := range parts {
		parts[i] = strings.Map(func(r rune) rune {
			if r < 128 && (strings.ContainsRune("._-@", r) || len(wordsOf(string(r))) == 1) {
				return r
			}
			return '?'
		}, printable.Clip(part, longestPart))
	}
	return printable.Clip(strings.Join(parts, "/"), 300)
}

// Hashes identifies the content that the concerns are about.
func (all Concerns) Hashes() []string {
	var hashes []string
	for _, c := range all {
		hashes = append(hashes, c.SHA256)
	}
	return hashes
}

// Pinnable returns the paths of the first few skills that a pin would settle. A character that is not fit to show is a ?,
// which a shell matches.
func (all Concerns) Pinnable() []string {
	var paths []string
	for _, c := range all[:min(len(all), shownConcerns)] {
		if c.Kind <= Changed {
			paths = append(paths, nameOnly(c.Path))
		}
	}
	return paths
}

const shownConcerns = 5

// Lines explains the first few concerns, and counts the rest.
func (all Concerns) Lines() []string {
	var lines []string
	more, unchecked := 0, 0
	for i, c := range all {
		switch {
		case c.Kind == Unchecked && len(all) > shownConcerns:
			unchecked++
		case i < shownConcerns:
			lines = append(lines, c.String())
		default:
			more++
		}
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf("Other skills that will ask before they are used: %d.", more))
	}
	if unchecked > 0 {
		lines = append(lines, fmt.Sprintf("Skills that could not be checked in time: %d. Each is checked when it is invoked.", unchecked))
	}
	return lines
}
