package main

import (
	"os"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/settingsdigest"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/tools/claude"
)

// acceptSettings tells running sessions that a change was a person's. A managed file is written as root, whose state is not the user's.
func acceptSettings(target hookfile.Target) {
	where, err := places.Find(os.Getenv)
	if client := claude.Client(); err == nil && target.Scope != hookfile.Managed && client.Owns(target.Path, hookfile.Env{Home: where.Home, Getenv: os.Getenv}) {
		settingsdigest.Keep(state.At(where.State), target.Path, client.Stance(hookfile.Read(target.Path)))
	}
}
