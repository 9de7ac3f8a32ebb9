package main

import (
	"os"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/host/settingsdigest"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
)

// acceptSettings tells running sessions that a change was a person's.
// A managed file is written as root, whose state is not the user's.
func acceptSettings(target hookfile.Target) {
	where, err := places.Find(os.Getenv)
	if err != nil || target.Scope == hookfile.Managed {
		return
	}
	for _, client := range hosts.Clients() {
		if client.Digest != nil && client.Owns(target.Path, hookfile.Env{Home: where.Home, Getenv: os.Getenv}) {
			settingsdigest.Keep(state.At(where.State), target.Path, client.Digest(hookfile.Read(target.Path)))
		}
	}
}
