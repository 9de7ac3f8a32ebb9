package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/setup/skill"
	"agent-guard/internal/text/printable"
)

// printSkill says what has become of the skill, if there was a plan for it.
func (f setupFlags) printSkill(cmd *cobra.Command, plan *skill.Plan) {
	if plan == nil {
		return
	}
	if plan.Changes() {
		verb := map[skill.Action]string{skill.Add: "Added", skill.Update: "Updated", skill.Remove: "Removed"}[plan.Action]
		if *f.dryRun {
			verb = "Would " + string(plan.Action)
		}
		fmt.Fprintln(cmd.OutOrStdout(), verb, "the skill", printable.Line(plan.Path))
	}
	for _, warning := range plan.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "agent-guard: warning:", printable.Line(warning))
	}
}

func (r setupReport) withSkill(plan *skill.Plan) setupReport {
	r.Skill = plan
	if plan != nil {
		r.Warnings = append(r.Warnings, plan.Warnings...)
	}
	return r
}

// addCursor lets --host name Cursor, for which run takes the verb's place. It comes after all other flags are added.
func addCursor(cmd *cobra.Command, flags setupFlags, run func(setup hookfile.Setup) error) {
	cursor, forOthers := skill.Cursor(), cmd.RunE
	flags.host.allowed = append(flags.host.allowed, cursor.Name)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if flags.host.value != cursor.Name {
			return forOthers(cmd, args)
		}
		for _, name := range []string{"git", "mcp", "require"} {
			if cmd.Flags().Changed(name) {
				return fmt.Errorf("--%s does not go with --host cursor, which gets only the skill", name)
			}
		}
		setup, err := flags.setup()
		if err != nil {
			return err
		} else if setup.Scope == hookfile.Managed {
			return errors.New("there is no folder from which Cursor loads skills for every user; use --scope user or --scope project")
		}
		return run(setup)
	}
}

// addCursorInstall also names Cursor, if it is here, when no host is named.
func addCursorInstall(cmd *cobra.Command, flags setupFlags) {
	forOthers := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		named := slices.ContainsFunc([]string{"host", "git"}, cmd.Flags().Changed)
		if err := forOthers(cmd, args); err != nil || named {
			return err
		}
		setup, err := flags.setup()
		if cursor := skill.Cursor(); err == nil && setup.Scope == hookfile.User && cursor.Found(setup.Env) && !hasSkill(cursor, setup) {
			fmt.Fprintln(cmd.ErrOrStderr(),
				"Also found Cursor, which can have only the skill. For that, run: agent-guard install --host cursor")
		}
		return err
	}
	addCursor(cmd, flags, func(setup hookfile.Setup) error {
		plan, err := skill.Install(skill.Cursor(), setup, time.Now())
		if err != nil {
			return err
		}
		plan.Warnings = append(plan.Warnings, "Cursor gets only the skill: the rules are stated there, and no hook enforces them")
		return flags.carryOutSkill(cmd, plan, "Already installed in")
	})
}

// addCursorUninstall also takes Cursor's copy out when no host is named.
func addCursorUninstall(cmd *cobra.Command, flags setupFlags, yes *bool) {
	uninstall := func(setup hookfile.Setup) error {
		plan, err := skill.Uninstall(skill.Cursor(), setup)
		if err == nil && plan.Changes() && !*flags.dryRun {
			if err = refuseAgents(cmd); err == nil && !*yes {
				err = confirm(cmd, "Remove the skill "+printable.Line(plan.Path)+"?")
			}
		}
		if err != nil || plan == nil && !cmd.Flags().Changed("host") {
			return err
		}
		if plan == nil {
			path, _ := skill.Path(skill.Cursor(), setup) // it has just been found
			plan = &skill.Plan{Path: path, Action: skill.None}
		}
		return flags.carryOutSkill(cmd, plan, "Not installed in")
	}
	forOthers := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := forOthers(cmd, args); err != nil || slices.ContainsFunc([]string{"host", "git", "mcp"}, cmd.Flags().Changed) {
			return err
		}
		setup, err := flags.setup()
		if err != nil {
			return err
		}
		return uninstall(setup)
	}
	addCursor(cmd, flags, uninstall)
}

func (f setupFlags) carryOutSkill(cmd *cobra.Command, plan *skill.Plan, unchanged string) error {
	if !*f.dryRun {
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	if f.format.value == formatJSON {
		return printJSON(cmd.OutOrStdout(),
			newSetupReport(&hookfile.Plan{Target: hookfile.Target{Path: plan.Path}}, *f.dryRun).withSkill(plan))
	}
	if plan.Action == skill.None {
		fmt.Fprintln(cmd.OutOrStdout(), unchanged, printable.Line(plan.Path))
	}
	f.printSkill(cmd, plan)
	return nil
}

func hasSkill(client hookfile.Client, setup hookfile.Setup) bool {
	plan, _ := skill.Uninstall(client, setup) // a place that cannot be found has none
	return plan != nil
}
