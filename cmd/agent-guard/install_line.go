package main

import (
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/state"
)

// lineFlags say whether install sets the guard's status line.
type lineFlags struct{ add, drop *bool }

func addLineFlags(cmd *cobra.Command) lineFlags {
	flags := lineFlags{
		add:  cmd.Flags().Bool("status-line", false, "bring back the guard's status line after you have removed it"),
		drop: cmd.Flags().Bool("no-status-line", false, "set no status line in Claude Code, and remove the guard's"),
	}
	cmd.MarkFlagsMutuallyExclusive("status-line", "no-status-line")
	return flags
}

// choose does not bring back a line that the user has removed. An installation from before there was one gets it.
func (f lineFlags) choose(client hookfile.Client, setup hookfile.Setup) hookfile.LineChoice {
	store, _ := stateFolder() // without a home it is empty
	_, err := store.Read(state.StatusLineSet, 0)
	setBefore := err == nil && client.Mentions(setup)
	switch {
	case *f.drop:
		return hookfile.DropLine
	case *f.add || !setBefore:
		return hookfile.AddLine
	}
	return hookfile.KeepLine
}

func rememberLine(client hookfile.Client, setup hookfile.Setup, plan *hookfile.Plan) {
	if client.TakesStatusLine(setup.Scope) && (plan.ShowsStatus() || setup.StatusLine == hookfile.DropLine) {
		store, _ := stateFolder()
		_ = store.Touch(state.StatusLineSet, time.Now()) // without it, the next install only offers the line again
	}
}
