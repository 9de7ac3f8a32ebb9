package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"agent-guard/internal/setup/githook"
	"agent-guard/internal/text/printable"
)

// addGitFlag gives install or uninstall a --git flag, with which run takes the verb's place.
func addGitFlag(cmd *cobra.Command, usage string, run func(dir string) error) {
	git, forHost := cmd.Flags().Bool("git", false, usage), cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*git {
			return forHost(cmd, args)
		}
		for _, name := range []string{"host", "scope", "require"} {
			if cmd.Flags().Changed(name) {
				return fmt.Errorf("--%s is about a coding agent's settings, and does not go with --git", name)
			}
		}
		dir, err := os.Getwd()
		if err != nil {
			return fmt.Errorf("cannot tell the current folder: %w", err)
		}
		return run(dir)
	}
}

func addGitInstall(cmd *cobra.Command, flags setupFlags) {
	addGitFlag(cmd, "instead, make this repository's pre-commit hook scan what is staged", func(dir string) error {
		setup, err := installSetup(flags, false)
		if err != nil {
			return err
		}
		plan, err := githook.Install(dir, setup.Binary)
		if err != nil {
			return err
		}
		if plan.Loosens && !*flags.dryRun {
			if err := refuseAgents(cmd); err != nil {
				return fmt.Errorf("this would alter the scan in %s, and then %w", plan.Path, err)
			}
		}
		return carryOutGitHook(cmd, flags, plan, "Installed in", "Already installed in")
	})
}

func addGitUninstall(cmd *cobra.Command, flags setupFlags, yes *bool) {
	addGitFlag(cmd, "instead, take the scan out of this repository's pre-commit hook", func(dir string) error {
		if !*flags.dryRun {
			if err := refuseAgents(cmd); err != nil {
				return err
			}
		}
		plan, err := githook.Uninstall(dir)
		if err != nil {
			return err
		}
		if len(plan.Changes) > 0 && !*flags.dryRun && !*yes {
			if err := confirm(cmd, "Take the scan out of "+printable.Line(plan.Path)+"?"); err != nil {
				return err
			}
		}
		return carryOutGitHook(cmd, flags, plan, "Uninstalled from", "Not installed in")
	})
}

func carryOutGitHook(cmd *cobra.Command, flags setupFlags, plan *githook.Plan, done, unchanged string) error {
	headline := done
	if len(plan.Changes) == 0 {
		headline = unchanged
	} else if *flags.dryRun {
		headline = "Would change"
	} else if err := plan.Apply(); err != nil {
		return err
	}
	if flags.format.value == formatJSON {
		return printJSON(cmd.OutOrStdout(), struct {
			*githook.Plan
			DryRun bool `json:"dry_run"`
		}{plan, *flags.dryRun})
	}
	fmt.Fprintln(cmd.OutOrStdout(), headline, printable.Line(plan.Path))
	for _, change := range plan.Changes {
		fmt.Fprintln(cmd.OutOrStdout(), " ", printable.Line(change))
	}
	for _, warning := range plan.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "agent-guard: warning:", printable.Line(warning))
	}
	return nil
}
