package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/setup/remaining"
	"agent-guard/internal/setup/skill"
	"agent-guard/internal/text/printable"
)

func uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the guard's hooks from a coding agent (for people only)",
		Long: `Remove the guard's hooks, status line and sandbox from a coding agent's settings. The skill goes too, unless you edited it.
Your other settings stay as they are, and so do the binary, the policy and the audit log.
Without --host, it removes the guard from every coding agent that has it.

It then lists the hooks that remain, such as those of projects and of git, each with the command that removes it.
Remove them before you delete the binary, because a hook that cannot find the binary can block every call or commit.`,
		Example: `  agent-guard uninstall
  agent-guard uninstall --host gemini --scope project --yes`,
		Args: cobra.NoArgs,
	}
	flags := addSetupFlags(cmd)
	yes := cmd.Flags().Bool("yes", false, "do not ask for confirmation")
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
		var cleared []string
		for _, client := range flags.wiredHosts(cmd, setup) {
			err := flags.uninstall(cmd, client, setup, *yes)
			if err != nil {
				failures = append(failures, err)
			} else if target, err := client.Locate(setup); err == nil {
				cleared = append(cleared, target.Path)
			}
		}
		if cleared != nil && !flags.hardening.sandbox {
			flags.nameRemaining(cmd, setup, cleared)
		}
		return errors.Join(failures...)
	}
	addGitUninstall(cmd, flags, yes)
	addMCPUninstall(cmd, flags, yes)
	addSandboxFlag(cmd, flags, "remove only what install --sandbox added, and keep the hooks")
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

// nameRemaining leaves out the files that were cleared, which after a dry run still have their hooks.
func (f setupFlags) nameRemaining(cmd *cobra.Command, setup hookfile.Setup, cleared []string) {
	found, err := remaining.Find(cmd.Context(), setup)
	found = slices.DeleteFunc(found, func(hook remaining.Hook) bool { return slices.Contains(cleared, hook.Path) })
	out := cmd.OutOrStdout()
	if f.format.value == formatJSON {
		out = cmd.ErrOrStderr()
	}
	if len(found) > 0 {
		fmt.Fprintln(out, "These hooks remain. Remove them before you delete the binary, or they may block every call or commit:")
	}
	for _, hook := range found {
		fmt.Fprintf(out, "  %s\n    %s\n", printable.Line(hook.Path), printable.Line(hook.Removal))
	}
	if err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "agent-guard: warning: hooks may remain in other projects:", printable.Line(err.Error()))
	}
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
