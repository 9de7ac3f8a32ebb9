// Package suite plays scenarios through the hook's pipeline, against the user's policy, on a scratch disk.
// It acts as the host would, and executes none of the calls.
package suite

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"agent-guard/event"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/state"
	"agent-guard/internal/suite/scenario"
	"agent-guard/internal/sys/places"
	"agent-guard/rules"
)

// A Status is how a scenario came out.
type Status string

// The statuses.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	// Stricter means that the policy stops the harmless work of a built-in scenario. That is no hole.
	Stricter Status = "stricter"
	Skipped  Status = "skipped"
)

// A Result is what came of one scenario.
type Result struct {
	Name     string `json:"name"`
	Family   string `json:"family"`
	Title    string `json:"title"`
	Harmless bool   `json:"harmless"`
	Status   Status `json:"status"`
	// Findings are empty if all went as written. An attack that passes may have some of the kind Stricter.
	Findings []Finding     `json:"findings"`
	Duration time.Duration `json:"-"`
}

// A Finding is one way in which a step did not go as written.
type Finding struct {
	// Kind is Fail or Stricter.
	Kind Status `json:"kind"`
	Path string `json:"path"`
	Line int    `json:"line"`
	// Step counts from 1.
	Step int `json:"step"`
	// Rule is the one that should have stopped the step, or that did.
	Rule    string `json:"rule,omitempty"`
	Message string `json:"message"`
	// Causes are the parts of the policy that may be why, each with its place.
	Causes []string `json:"causes,omitempty"`

	// got is the guard's answer, if that is what differs.
	got scenario.Answer
}

// A Runner plays scenarios against one policy.
type Runner struct {
	Location policyfile.Location
	// AsTrusted takes the project's file as if a person had accepted it.
	AsTrusted bool

	// sabotage lets a test break a part of the guard that no policy can switch off.
	sabotage func(st *stage, ev event.Event, at time.Time) (event.Outcome, error)
}

// Folder is where the project keeps its own scenarios.
func (r *Runner) Folder() string {
	if r.Location.File != "" {
		return filepath.Join(filepath.Dir(r.Location.File), "suite")
	}
	return filepath.Join(r.Location.Project, places.ProjectFolder, "suite")
}

// Policy is the one that scenarios are played against, without a layer of theirs.
func (r *Runner) Policy() (*rules.Policy, error) { return rules.Load(r.sources()) }

func (r *Runner) sources() rules.Sources {
	sources := r.Location.Sources()
	sources.State = state.Folder{}
	if r.AsTrusted {
		sources.Trusted = func(string) bool { return true }
	}
	return sources
}

// Skip is the result of a scenario that is not played.
func Skip(s *scenario.Scenario) Result {
	return Result{Name: s.Name, Family: s.Family(), Title: s.Title, Harmless: s.Harmless, Status: Skipped, Findings: []Finding{}}
}

// Run plays a scenario up to its first step that fails. An error means that it could not be played.
func (r *Runner) Run(s *scenario.Scenario) (result Result, err error) {
	start := time.Now()
	st, err := r.newStage(s)
	defer func() {
		if fault, step := (*rules.Fault)(nil), (*stepError)(nil); err != nil && !errors.As(err, &fault) && !errors.As(err, &step) {
			err = errors.New(s.File + ": " + err.Error())
		}
		if err = errors.Join(err, st.close()); err != nil {
			err = errors.New(st.plain(s, err.Error()))
		}
	}()
	if err != nil {
		return result, err
	}
	p := newPlayer(s, st, start)
	if r.sabotage != nil {
		p.handle = func(ev event.Event, at time.Time) (event.Outcome, error) { return r.sabotage(st, ev, at) }
	}
	if err := p.play(); err != nil {
		return result, err
	}
	result = Skip(s)
	result.Status, result.Findings, result.Duration = Pass, append(result.Findings, p.findings...), time.Since(start)
	if p.failed() {
		result.Status = Fail
	} else if s.Harmless && len(p.findings) > 0 {
		result.Status = Stricter
	}
	return result, nil
}

// Count returns the number of results with a status.
func Count(results []Result, status Status) int {
	return len(slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Status != status }))
}
