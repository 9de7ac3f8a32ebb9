// Package remaining finds the hooks that still start the guard, so that uninstall can name them.
package remaining

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"agent-guard/internal/audit"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/setup/githook"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/printable"
)

// A Hook is a file that starts the guard.
type Hook struct {
	Path string
	// Removal is the command that takes the guard out of it, or else says what to do.
	Removal string
}

// Find looks at the settings of the user and the machine, at the current project, and at each project in the audit log.
// With an error it still returns what it has found.
func Find(ctx context.Context, setup hookfile.Setup) ([]Hook, error) {
	projects, err := loggedProjects(ctx, setup.Env)
	setup.Hurried = true
	var found []Hook
	for _, setup.Dir = range append([]string{setup.Dir}, projects...) {
		for _, hook := range hooksFor(setup) {
			if !slices.ContainsFunc(found, func(other Hook) bool { return other.Path == hook.Path }) {
				found = append(found, hook)
			}
		}
	}
	return found, err
}

func loggedProjects(ctx context.Context, env hookfile.Env) ([]string, error) {
	where, err := places.Find(env.Getenv)
	if err != nil {
		return nil, err
	}
	projects := map[string]bool{}
	var fault error
	for record, err := range audit.Read(ctx, state.At(where.State), audit.Filter{}) {
		if err != nil {
			fault = err
		} else if filepath.IsAbs(record.Project) {
			projects[record.Project] = true
		}
	}
	return slices.Sorted(maps.Keys(projects)), fault
}

// hooksFor lists those that run for someone who works in the setup's folder.
func hooksFor(setup hookfile.Setup) []Hook {
	var found []Hook
	for _, client := range hosts.Clients() {
		for _, route := range client.Routes(setup) {
			if route.Wiring != nil {
				found = append(found, Hook{route.Path, removal(client, route.Scope, setup)})
			}
		}
	}
	if plan, err := githook.Uninstall(setup.Dir); err == nil && len(plan.Changes) > 0 { // most errors mean that it is no repository
		found = append(found, Hook{plan.Path, in(setup.Dir, "agent-guard uninstall --git")})
	}
	return found
}

func removal(client hookfile.Client, scope hookfile.Scope, setup hookfile.Setup) string {
	command := "agent-guard uninstall --host " + client.Name
	switch scope {
	case hookfile.User:
		return command
	case hookfile.Project:
		return in(client.ProjectRoot(setup), command+" --scope project")
	case hookfile.Managed:
		return "sudo " + command + " --scope managed"
	case hookfile.Plugin:
		return client.Name + " plugin uninstall agent-guard"
	default:
		return "edit this file, and delete the entries that name agent-guard"
	}
}

func in(folder, command string) string {
	return "(cd " + printable.ShellWord(folder) + " && " + command + ")"
}
