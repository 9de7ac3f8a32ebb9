package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"agent-guard/internal/audit"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/state"
	"agent-guard/internal/text/tomlkeys"
)

// decisionNames are the verbs under which logDecision records what a person decided.
func decisionNames() []string {
	return []string{"away", "except", "inbox approve", "inbox reject", "lock", "trust", "unlock"}
}

// hostEventNames are the hosts' own names for the events that the guard is registered for.
func hostEventNames() []string {
	var names []string
	setup := hookfile.Setup{Env: hookfile.Env{Home: os.Getenv("HOME"), Getenv: os.Getenv}, Scope: hookfile.User}
	for _, client := range hosts.Clients() {
		for _, hook := range client.Hooks(hookfile.Launch{Host: client.Name}, setup) {
			if !hookfile.EqualsAny(hook.Event, names...) {
				names = append(names, hook.Event)
			}
		}
	}
	return names
}

// checkEventName also takes any name that is in the log: the hook logs an event that it does not know.
func checkEventName(store state.Folder, name string) error {
	kinds, ofHosts := audit.KindNames(), hostEventNames()
	known := slices.Concat(kinds, ofHosts, decisionNames())
	if hookfile.EqualsAny(name, known...) {
		return nil
	}
	if name != "" {
		for _, err := range audit.ReadBackward(context.Background(), store, audit.Filter{Events: []string{name}}) {
			return err
		}
	}
	return fmt.Errorf("--event: no event is named %q%s\nThe kinds: %s\nThe hosts' names: %s\nA person's decisions: %s",
		name, tomlkeys.Suggestion(name, known), strings.Join(kinds, ", "), strings.Join(ofHosts, ", "),
		strings.Join(decisionNames(), ", "))
}
