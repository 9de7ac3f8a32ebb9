package main

import (
	"github.com/spf13/cobra"

	"agent-guard/internal/printable"
)

func uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the guard's hooks from a coding agent (for people only)",
		Long: `Remove the guard's hooks from a coding agent's settings. Every other setting stays as it is,
and so do the binary, the policy and the audit log.`,
		Example: `  agent-guard uninstall
  agent-guard uninstall --scope project --yes`,
		Args: cobra.NoArgs,
	}
	flags := addSetupFlags(cmd)
	yes := cmd.Flags().Bool("yes", false, "do not ask on the terminal")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*flags.dryRun {
			if err := refuseAgents(cmd); err != nil {
				return err
			}
		}
		setup, err := flags.setup()
		if err != nil {
			return err
		}
		plan, err := setup.Uninstall()
		if err != nil {
			return err
		}
		if len(plan.Changes) > 0 && !*flags.dryRun && !*yes {
			if err := confirm(cmd, "Remove the guard's hooks from "+printable.Line(plan.Path)+"?"); err != nil {
				return err
			}
		}
		return flags.carryOut(cmd, plan, "Uninstalled from", "Not installed in")
	}
	addGitUninstall(cmd, flags, yes)
	return cmd
}
