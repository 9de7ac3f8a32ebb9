// Package inspect runs the scanners over what a call sends, writes and commits, and over what it returned.
package inspect

import (
	"cmp"
	"slices"

	"agent-guard/canary"
	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/scan/passwords"
	"agent-guard/internal/scan/remembered"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/world"
)

// Scanners are the detectors together with what this user's state adds to them.
type Scanners struct {
	// Faults says which of the state could not be read. The scanners go on without it.
	Faults []error
	// Project is where the agent works, if one does.
	Project string

	world      world.World
	secrets    *detect.Secrets
	canaries   *canary.Registry
	planted    bool
	remembered *remembered.Store
}

// Open reads the canaries and remembered values in a state folder.
func Open(w world.World, store state.Folder, detectors []detect.Detector) *Scanners {
	s := &Scanners{world: w, secrets: detect.NewSecrets(detectors...)}
	if canaries, err := canary.Open(store.Root()); err != nil {
		s.Faults = append(s.Faults, err)
	} else {
		s.canaries, s.planted = canaries, len(canaries.List()) > 0
	}
	if values, err := remembered.Open(store); err != nil {
		s.Faults = append(s.Faults, err)
	} else {
		s.remembered = values
	}
	return s
}

func (s *Scanners) findCanaries(text string) []event.Finding {
	if s.canaries == nil {
		return nil
	}
	return s.canaries.Find(text)
}

func (s *Scanners) findSeen(text string) []event.Finding { return s.findSeenIn(s.Project, text) }

func (s *Scanners) findSeenIn(project, text string) []event.Finding {
	if s.remembered == nil {
		return nil
	}
	return s.remembered.Find(project, text)
}

// IsDecoy reports whether a canary has been planted in a file.
func (s *Scanners) IsDecoy(path string) bool {
	return s.canaries != nil && path != "" && s.canaries.IsDecoy(world.OnDisk(s.world, path))
}

// Mask takes every secret and canary out of text that is to be logged or printed.
func (s *Scanners) Mask(text string) string {
	return detect.Redact(text,
		merged(slices.Concat(s.secrets.FindInResult(text), s.findSeenIn("", text), s.findCanaries(text), passwords.Find(text))))
}

// merged sorts findings, and joins those that overlap.
func merged(findings []event.Finding) []event.Finding {
	slices.SortStableFunc(findings, func(a, b event.Finding) int { return cmp.Compare(a.Start, b.Start) })
	var apart []event.Finding
	for _, f := range findings {
		if last := len(apart) - 1; last >= 0 && f.Start < apart[last].End {
			apart[last].End = max(apart[last].End, f.End)
		} else {
			apart = append(apart, f)
		}
	}
	return apart
}

// without returns the findings that overlap none of others.
func without(findings, others []event.Finding) []event.Finding {
	others = merged(slices.Clone(others))
	return slices.DeleteFunc(findings, func(f event.Finding) bool {
		i, _ := slices.BinarySearchFunc(others, f.Start+1, func(other event.Finding, end int) int { return cmp.Compare(other.End, end) })
		return i < len(others) && others[i].Start < f.End
	})
}
