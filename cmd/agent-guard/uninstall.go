package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/setup/skill"
	"agent-guard/internal/text/printable"
)

func uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the guard's hooks from a coding agent (for people only)",
		Long: `Remove the guard's hooks, status line and sandbox from a coding agent's settings, and its skill unless that was edited.
Every other setting stays as it is, and so do the binary, the policy and the audit log.
Without --host it removes them from every coding agent that has them.`,
		Example: `  agent-guard uninstall
  agent-guard uninstall --host gemini --scope project --yes`,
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
		var failures []error
		for _, client := range flags.wiredHosts(cmd, setup) {
			failures = append(failures, flags.uninstall(cmd, client, setup, *yes))
		}
		return errors.Join(failures...)
	}
	addGitUninstall(cmd, flags, yes)
	addMCPUninstall(cmd, flags, yes)
	addCursorUninstall(cmd, flags, yes)
	addSandboxFlag(cmd, flags, "instead, take out only what install --sandbox put in")
	cmd.Flags().Lookup("host").DefValue = "" // no one host is the default
	return cmd
}

// wiredHosts is the host that was named, or else every one that has the guard: one left behind would block its calls
// once the binary is gone.
func (f setupFlags) wiredHosts(cmd *cobra.Command, setup hookfile.Setup) []hookfile.Client {
	wired := slices.DeleteFunc(hosts.Clients(), func(c hookfile.Client) bool { return !c.Mentions(setup) && !hasSkill(c, setup) })
	if cmd.Flags().Changed("host") || len(wired) == 0 {
		return []hookfile.Client{hosts.Named(f.host.value).Client()}
	}
	return wired
}

func (f setupFlags) uninstall(cmd *cobra.Command, client hookfile.Client, setup hookfile.Setup, yes bool) error {
	if f.hardening.sandbox {
		return f.uninstallSandbox(cmd, client, setup, yes)
	}
	plan, err := client.Uninstall(setup)
	if err == nil {
		err = plan.Impose(nil)
	}
	if err != nil {
		return err
	}
	prose, err := skill.Uninstall(client, setup)
	if err != nil {
		return err
	}
	if (len(plan.Changes) > 0 || prose.Changes()) && !*f.dryRun && !yes {
		if err := confirm(cmd, "Remove the guard's hooks from "+printable.Line(plan.Target.Path)+", and its skill?"); err != nil {
			return err
		}
	}
	return f.carryOut(cmd, plan, prose, "Uninstalled from", "Not installed in")
}
