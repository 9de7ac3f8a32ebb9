// Package query is what the hook and the introspection server share: the tools' names, and the notes
// that the two leave for each other. It is small, since the hook links it. docs/introspection.md describes the whole.
package query

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"agent-guard/internal/session/ledger"
	"agent-guard/internal/sys/disk"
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

func folder(state string) string { return filepath.Join(state, "queries") }

func wantedPath(state string) string { return filepath.Join(state, "introspection") }

// Want tells the hook to keep the replies that are delivered, for as long as a ledger is kept.
func Want(state string, now time.Time) error {
	if err := writeNote(wantedPath(state), nil); err != nil {
		return err
	}
	return os.Chtimes(wantedPath(state), now, now)
}

// Wanted reports whether the server has lately been installed, started or asked.
func Wanted(state string, now time.Time) bool {
	info, err := os.Stat(wantedPath(state))
	return err == nil && now.Sub(info.ModTime()) < ledger.KeepFor
}

// Unwant undoes Want.
func Unwant(state string) error { return os.RemoveAll(wantedPath(state)) }

func writeNote(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.WriteFile(path, data)
}
