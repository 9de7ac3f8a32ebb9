// Package query is what the hook and the introspection server share: the tools' names, and the notes
// that the two leave for each other. It is small, since the hook links it. docs/agents.md describes the whole.
package query

import (
	"os"
	"slices"
	"time"

	"agent-guard/internal/state"
)

// Server is the name under which install registers the server, and Program that of its binary.
const (
	Server  = "agent-guard"
	Program = "agent-guard-mcp"
)

// The tools.
const (
	Hierarchy = "workflow_inspect_hierarchy"
	Outputs   = "workflow_read_ancestor_outputs"
	Events    = "workflow_read_event_history"
	State     = "workflow_inspect_state_snapshot"
	Cache     = "workflow_inspect_cache"
	Spawn     = "workflow_spawn_child"
	Prompt    = "workflow_generate_dynamic_prompt"
)

// IsTool reports whether a name is one of the seven. Any server may have a tool of such a name.
func IsTool(name string) bool {
	return slices.Contains([]string{Hierarchy, Outputs, Events, State, Cache, Spawn, Prompt}, name)
}

// Want tells the hook to keep the replies that are delivered, for as long as a ledger is kept.
func Want(store state.Folder, now time.Time) error { return store.Touch(state.ServerWanted, now) }

// Wanted reports whether the server has lately been installed, started or asked.
func Wanted(store state.Folder, now time.Time) bool {
	info, err := os.Stat(store.Path(state.ServerWanted))
	return err == nil && now.Sub(info.ModTime()) < state.KeepFor
}

// Unwant undoes Want.
func Unwant(store state.Folder) error { return store.Forget(state.ServerWanted) }
