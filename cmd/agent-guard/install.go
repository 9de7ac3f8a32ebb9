package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"agent-guard/internal/printable"
	"agent-guard/tools/claude"
)

// setupFlags are those that install and uninstall share.
type setupFlags struct {
	scope, format *choice
	dryRun        *bool
}

func addSetupFlags(cmd *cobra.Command) setupFlags {
	choiceFlag(cmd, "host", "the coding agent whose settings are edited", "claude")
	return setupFlags{
		scope:  choiceFlag(cmd, "scope", "whose settings: yours, this project's, or every user's", "user", "project", "managed"),
		format: formatFlag(cmd),
		dryRun: cmd.Flags().Bool("dry-run", false, "show what would change, and change nothing"),
	}
}

func (f setupFlags) setup() (claude.Setup, error) {
	dir, err := os.Getwd()
	if err != nil {
		return claude.Setup{}, fmt.Errorf("cannot tell the current folder: %w", err)
	}
	return claude.Setup{Scope: f.scope.value, Dir: dir}, nil
}

func installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Register the guard's hooks with a coding agent",
		Long: `Register the guard's hooks in a coding agent's settings. Every other setting stays as it is.
Running it again changes nothing, or repairs entries that are stale.`,
		Example: `  agent-guard install
  agent-guard install --scope project --require
  sudo /usr/local/bin/agent-guard install --scope managed`,
		Args: cobra.NoArgs,
	}
	flags := addSetupFlags(cmd)
	require := cmd.Flags().Bool("require", false, "with --scope project: block the tool calls of a teammate who lacks the binary")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		plan, err := planInstall(flags, *require)
		if err != nil {
			return err
		}
		// Pointing the entries at another binary, or dropping --require, is as good as uninstalling.
		if plan.Loosens && !*flags.dryRun {
			if err := refuseAgents(cmd); err != nil {
				return fmt.Errorf("this would alter the guard's entries in %s, and then %w", plan.Path, err)
			}
		}
		if plan.Loosens {
			plan.Warnings = append(plan.Warnings, "the guard's earlier entries are replaced; if they were made with --require, give it again to keep it")
		}
		return flags.carryOut(cmd, plan, "Installed in", "Already installed in")
	}
	addGitInstall(cmd, flags)
	return cmd
}

func planInstall(flags setupFlags, require bool) (*claude.Plan, error) {
	setup, err := flags.setup()
	if err != nil {
		return nil, err
	}
	if setup.Require = require; require && setup.Scope != "project" {
		return nil, errors.New("--require goes with --scope project; in the other scopes a missing binary always blocks tool calls")
	}
	// Links are resolved because the guard protects its own file, not every link to it.
	if setup.Binary, err = os.Executable(); err == nil {
		setup.Binary, err = filepath.EvalSymlinks(setup.Binary)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot tell where this binary is: %w", err)
	}
	return setup.Install()
}

// carryOut applies a plan and reports it. done and unchanged each start a sentence that the file's path ends.
func (f setupFlags) carryOut(cmd *cobra.Command, plan *claude.Plan, done, unchanged string) error {
	if !*f.dryRun {
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	if f.format.value == formatJSON {
		return printJSON(cmd.OutOrStdout(), newSetupReport(plan, *f.dryRun))
	}
	headline := done
	if len(plan.Changes) == 0 {
		headline = unchanged
	} else if *f.dryRun {
		headline = "Would change"
	}
	fmt.Fprintln(cmd.OutOrStdout(), headline, printable.Line(plan.Path))
	for _, change := range plan.Changes {
		line := fmt.Sprintf("  %-6s %s", change.Action, change.Event)
		if *f.dryRun && change.Entry != "" {
			line = fmt.Sprintf("%-27s %s", line, change.Entry)
		}
		fmt.Fprintln(cmd.OutOrStdout(), printable.Line(line))
	}
	for _, warning := range plan.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "agent-guard: warning:", printable.Line(warning))
	}
	return nil
}

type setupReport struct {
	Path     string        `json:"path"`
	DryRun   bool          `json:"dry_run"`
	Changes  []setupChange `json:"changes"`
	Warnings []string      `json:"warnings"`
}

type setupChange struct {
	Action string          `json:"action"`
	Event  string          `json:"event"`
	Entry  json.RawMessage `json:"entry,omitempty"`
}

func newSetupReport(plan *claude.Plan, dryRun bool) setupReport {
	report := setupReport{Path: plan.Path, DryRun: dryRun, Changes: []setupChange{}, Warnings: append([]string{}, plan.Warnings...)}
	for _, change := range plan.Changes {
		report.Changes = append(report.Changes, setupChange{change.Action, change.Event, json.RawMessage(change.Entry)})
	}
	return report
}
