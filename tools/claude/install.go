package claude

import (
	"os"

	"agent-guard/tools/claude/internal/settings"
)

// A Setup names the settings file that the guard is wired into, and how.
type Setup struct {
	// Scope is "user", "project" or "managed".
	Scope string
	// Dir is the working directory, from which the project is found.
	Dir string
	// Binary is the guard's absolute path. A project's file does not name it, but finds each teammate's own.
	Binary string
	// Require makes a project's file block tool calls for a teammate who lacks the binary.
	Require bool
}

// A Plan is an edit of a settings file that has been worked out but not made.
type Plan struct {
	Path string
	// Changes is empty if the file is already as it should be.
	Changes []Change
	// Warnings are what a person should know about the result.
	Warnings []string
	// Loosens is set if an entry that starts the guard today is altered or removed.
	Loosens bool

	edit *settings.Plan
}

// A Change is what happens to the guard's entry for one event.
type Change struct {
	// Action is "add", "repair" or "remove".
	Action string
	Event  string
	// Entry is the hook's new JSON, unless it is removed.
	Entry string
}

// Install plans to register the guard for every event that it handles, and to repair stale entries.
func (s Setup) Install() (*Plan, error) {
	return s.plan(func(target settings.Target) (*settings.Plan, error) {
		return settings.Install(target, s.Binary, s.Require)
	})
}

// Uninstall plans to remove the guard's entries.
func (s Setup) Uninstall() (*Plan, error) { return s.plan(settings.Uninstall) }

// Apply makes the edit in one step, unless the file has changed since it was planned.
func (p *Plan) Apply() error { return p.edit.Apply() }

func (s Setup) plan(work func(settings.Target) (*settings.Plan, error)) (*Plan, error) {
	target, err := settings.Locate(settings.Scope(s.Scope), s.Dir, os.Getenv)
	if err != nil {
		return nil, err
	}
	edit, err := work(target)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Path: target.Path, Warnings: edit.Warnings, Loosens: edit.Loosens(), edit: edit}
	for _, change := range edit.Changes {
		plan.Changes = append(plan.Changes, Change(change))
	}
	return plan, nil
}
