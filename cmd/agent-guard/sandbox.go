package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/host/sandboxmounts"
	"agent-guard/internal/setup/sandbox"
	"agent-guard/internal/text/printable"
	"agent-guard/rules"
)

// A hardening is what install adds to the hooks, or what uninstall takes out in their place.
type hardening struct {
	sandbox bool
	preset  string
	// policy is set once a preset is planned, so that a dry run shows the sandbox that would follow from it.
	policy *rules.Policy
}

// addSandboxFlag makes --sandbox stand for the one host whose sandbox is known.
func addSandboxFlag(cmd *cobra.Command, flags setupFlags, usage string) {
	cmd.Flags().BoolVar(&flags.hardening.sandbox, "sandbox", false, usage)
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !flags.hardening.sandbox {
			return run(cmd, args)
		}
		if err := refuseInstead(cmd, "sandbox"); err != nil {
			return err
		}
		client := hosts.WithSandbox().Client()
		if flags.host.value != client.Name {
			return fmt.Errorf("--sandbox sets up %s's sandbox, and does not go with --host %s", client.Title, flags.host.value)
		}
		if err := cmd.Flags().Set("host", client.Name); err != nil {
			return err
		}
		return run(cmd, args)
	}
}

// refuseInstead fails if a flag would be ignored, because another takes the verb's place.
func refuseInstead(cmd *cobra.Command, flag string) error {
	for _, other := range []string{"git", "mcp"} {
		if cmd.Flags().Changed(other) {
			return fmt.Errorf("--%s does not go with --%s; run the two one after the other", flag, other)
		}
	}
	return nil
}

// planSandbox adds the sandbox to a plan for the hooks, if it was asked for.
func (f setupFlags) planSandbox(cmd *cobra.Command, plan *hookfile.Plan, setup hookfile.Setup) error {
	if !f.hardening.sandbox {
		return nil
	}
	location, err := locatePolicy()
	policy := f.hardening.policy
	if err == nil && policy == nil {
		policy, err = location.LoadUpTo(sandbox.Layer(setup.Scope))
	}
	if err != nil {
		return fmt.Errorf("the sandbox follows from the policy, which does not load: %w", err)
	}
	config := sandbox.Configure(policy, location.Places, setup, time.Now())
	if err := plan.Impose(config.Settings); err != nil {
		return err
	}
	if plan.Loosens() && !*f.dryRun {
		if err := refuseAgents(cmd); err != nil {
			return fmt.Errorf("this would open the sandbox in %s further, and then %w", plan.Target.Path, err)
		}
	}
	problems := sandbox.Host().Obstacles(plan.Survey(setup), config.Settings)
	if setup.Scope == hookfile.User {
		problems = append(problems, sandbox.Unheld(location, []sandbox.Configuration{config}, time.Now())...)
	}
	for _, p := range problems {
		// The hooks' plan has named an invalid file, and what people have opened themselves is no news to them.
		if p.Kind != hookfile.Invalid && (p.Kind != hookfile.Weak || p.Scope == hookfile.Project) {
			plan.Warnings = append(plan.Warnings, p.Text+"; "+p.Fix)
		}
	}
	return nil
}

// uninstallSandbox leaves the hooks and the skill.
func (f setupFlags) uninstallSandbox(cmd *cobra.Command, client hookfile.Client, setup hookfile.Setup, yes bool) error {
	plan, err := client.Unchanged(setup)
	if err == nil {
		err = plan.Impose(nil)
	}
	if err == nil && len(plan.Changes) > 0 && !*f.dryRun && !yes {
		err = confirm(cmd, "Take the guard's sandbox out of "+printable.Line(plan.Target.Path)+"?")
	}
	if err != nil {
		return err
	}
	return f.carryOut(cmd, plan, nil, "Took the sandbox out of", "No sandbox of the guard's in")
}

func gitExcludesCommand() *cobra.Command {
	return &cobra.Command{
		Use: sandboxmounts.Verb, Hidden: true, Args: cobra.NoArgs,
		Short:   "Print what a sandboxed shell evaluates so that git ignores the sandbox's placeholders",
		Example: `  eval "$(agent-guard ` + sandboxmounts.Verb + `)"`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			mounts, readErr := os.ReadFile("/proc/self/mountinfo")
			script, err := sandboxmounts.Exports(string(mounts), os.TempDir(), os.Getenv)
			if err = errors.Join(readErr, err); err != nil {
				return fmt.Errorf("git add -A may fail in this sandbox: %w", err)
			}
			fmt.Fprint(cmd.OutOrStdout(), script)
			return nil
		},
	}
}
