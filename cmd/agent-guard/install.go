package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/setup/skill"
	"agent-guard/internal/text/printable"
)

// setupFlags are those that install and uninstall share.
type setupFlags struct {
	host, scope, format *choice
	dryRun              *bool
	hardening           *hardening
}

func addSetupFlags(cmd *cobra.Command) setupFlags {
	return setupFlags{
		host:      choiceFlag(cmd, "host", "the coding agent whose settings to change", hosts.Names()...),
		scope:     choiceFlag(cmd, "scope", "which settings to change: yours, this project's, or those of every user", "user", "project", "managed"),
		format:    formatFlag(cmd),
		hardening: &hardening{},
		dryRun:    cmd.Flags().Bool("dry-run", false, "show what would change, and change nothing"),
	}
}

func (f setupFlags) setup() (hookfile.Setup, error) {
	dir, err := os.Getwd()
	if err != nil {
		return hookfile.Setup{}, fmt.Errorf("cannot tell the current folder: %w", err)
	}
	return hookfile.Setup{
		Env: hookfile.Env{Home: os.Getenv("HOME"), Getenv: os.Getenv}, Scope: hookfile.Scope(f.scope.value), Dir: dir,
	}, nil
}

func installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Add the guard's hooks to a coding agent",
		Long: `Add the guard's hooks to a coding agent's settings. Your other settings stay as they are.
It also installs the agent-security skill, which tells the agent your rules.
Claude Code gets "agent-guard status" as its status line too, unless you already have one.
You can run it again at any time. It then updates hooks and a skill that are out of date.

Without --host, it asks you about each coding agent that it finds.
If there is no terminal to ask on, it installs into Claude Code and lists the others.`,
		Example: `  agent-guard install
  agent-guard install --host codex
  agent-guard install --sandbox --preset strict
  agent-guard install --scope project --require
  sudo /usr/local/bin/agent-guard install --scope managed`,
		Args: cobra.NoArgs,
	}
	flags := addSetupFlags(cmd)
	require := cmd.Flags().Bool("require", false, "with --scope project: block the tool calls of a teammate who has not installed agent-guard")
	line := addLineFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		setup, err := installSetup(flags, *require)
		if err != nil {
			return err
		}
		if *line.add && !hosts.Named(flags.host.value).Client().TakesStatusLine(setup.Scope) {
			return errors.New("--status-line is for Claude Code and --scope user; in another scope it would override people's own")
		}
		chosen, others := flags.offerHosts(cmd, setup)
		var failures []error
		for _, client := range chosen {
			setup.StatusLine = line.choose(client, setup)
			failures = append(failures, flags.install(cmd, client, setup))
		}
		flags.nameOthers(cmd, others)
		return errors.Join(failures...)
	}
	addGitInstall(cmd, flags)
	addMCPInstall(cmd, flags)
	addPresetFlag(cmd, flags)
	addSandboxFlag(cmd, flags, "also set up Claude Code's own sandbox from the policy; repeat this when the policy changes")
	return cmd
}

func (f setupFlags) install(cmd *cobra.Command, client hookfile.Client, setup hookfile.Setup) error {
	plan, err := client.Install(setup)
	if err != nil {
		return err
	}
	// Pointing the entries at another binary, or dropping --require, is as good as uninstalling.
	if plan.Loosens() {
		if err := refuseAgents(cmd); err != nil && !*f.dryRun {
			return fmt.Errorf("this would alter the guard's entries in %s, and then %w", plan.Target.Path, err)
		}
		warning := "the guard's earlier entries are replaced"
		if setup.Scope == hookfile.Project {
			warning += "; if they were made with --require, give it again to keep it"
		}
		plan.Warnings = append(plan.Warnings, warning)
	}
	if err := f.planSandbox(cmd, plan, setup); err != nil {
		return err
	}
	prose, err := skill.Install(client, setup, time.Now())
	if err != nil {
		return err
	}
	if err := f.carryOut(cmd, plan, prose, "Installed in", "Already installed in"); err != nil || *f.dryRun {
		return err
	}
	rememberLine(client, setup, plan)
	return nil
}

func installSetup(flags setupFlags, require bool) (hookfile.Setup, error) {
	setup, err := flags.setup()
	if err != nil {
		return setup, err
	}
	setup.Require = require
	if require && setup.Scope != hookfile.Project {
		return setup, errors.New("--require goes with --scope project; in the other scopes a missing binary always blocks tool calls")
	}
	setup.Binary, err = hookfile.RunningBinary(setup)
	return setup, err
}

// carryOut applies a plan and reports it. done and unchanged each start a sentence that the file's path ends.
func (f setupFlags) carryOut(cmd *cobra.Command, plan *hookfile.Plan, prose *skill.Plan, done, unchanged string) error {
	if !*f.dryRun {
		if err := plan.Apply(); err != nil {
			return err
		}
		acceptSettings(plan.Target)
		if err := prose.Apply(); err != nil {
			return fmt.Errorf("%s is as it should be, but the skill is not: %w", plan.Target.Path, err)
		}
	}
	if f.format.value == formatJSON {
		return printJSON(cmd.OutOrStdout(), newSetupReport(plan, *f.dryRun).withSkill(prose))
	}
	defer f.printSkill(cmd, prose)
	headline := done
	if len(plan.Changes) == 0 {
		headline = unchanged
	} else if *f.dryRun {
		headline = "Would change"
	}
	fmt.Fprintln(cmd.OutOrStdout(), headline, printable.Line(plan.Target.Path))
	for _, change := range plan.Changes {
		line := fmt.Sprintf("  %-6s %s", change.Action, change.Event)
		if *f.dryRun && change.Entry != "" {
			line = fmt.Sprintf("%-27s %s", line, change.Entry)
		}
		fmt.Fprintln(cmd.OutOrStdout(), printable.Line(line))
	}
	for _, note := range plan.Notes {
		fmt.Fprintln(cmd.OutOrStdout(), printable.Line(note))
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
	Notes    []string      `json:"notes,omitempty"`
	Skill    *skill.Plan   `json:"skill,omitempty"`
}

type setupChange struct {
	Action string          `json:"action"`
	Event  string          `json:"event"`
	Entry  json.RawMessage `json:"entry,omitempty"`
}

func newSetupReport(plan *hookfile.Plan, dryRun bool) setupReport {
	report := setupReport{
		Path: plan.Target.Path, DryRun: dryRun, Changes: []setupChange{}, Warnings: append([]string{}, plan.Warnings...),
		Notes: plan.Notes,
	}
	for _, change := range plan.Changes {
		report.Changes = append(report.Changes, setupChange{change.Action, change.Event, json.RawMessage(change.Entry)})
	}
	return report
}
