package main

import (
	"errors"
	"os"
	"slices"

	"agent-guard/internal/audit"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
)

// readersSession returns the session to which an agent that reads the guard's records is held. A person is held to none.
func readersSession() (string, error) {
	isSet := func(name string) bool { return os.Getenv(name) != "" }
	session := places.AgentSession(os.Getenv)
	if session == "" && slices.ContainsFunc(places.AgentVariables(), isSet) {
		return "", errors.New("an agent started this shell and sees only its own session, but its host does not say " +
			"which that is; run this in a terminal of your own")
	}
	return session, nil
}

// findEntry looks for an entry among those that the reader may see.
func findEntry(store state.Folder, id string) (audit.Record, error) {
	session, err := readersSession()
	if err != nil {
		return audit.Record{}, err
	}
	return audit.FindInSession(store, session, id)
}
