package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/setup/sandbox"
	"agent-guard/internal/text/printable"
)

// addPresetFlag makes install choose a preset in the policy of its scope, before it edits any host's settings.
func addPresetFlag(cmd *cobra.Command, flags setupFlags) {
	cmd.Flags().StringVar(&flags.hardening.preset, "preset", "",
		"also choose a preset in the scope's policy: `strict` is for unattended runs")
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("preset") {
			if err := flags.choosePreset(cmd); err != nil {
				return err
			}
		}
		return run(cmd, args)
	}
}

func (f setupFlags) choosePreset(cmd *cobra.Command) error {
	if err := refuseInstead(cmd, "preset"); err != nil {
		return err
	}
	location, err := locatePolicy()
	if err != nil {
		return err
	}
	scope := hookfile.Scope(f.scope.value)
	choice, err := location.PlanPreset(f.hardening.preset, sandbox.Layer(scope))
	if err != nil {
		return err
	}
	f.hardening.policy = choice.Policy
	report := setupReport{Path: choice.File, DryRun: *f.dryRun, Changes: []setupChange{}, Warnings: choice.Caveats()}
	headline := "Already chosen in"
	if choice.Line != "" {
		headline, report.Changes = "Would change", []setupChange{{"add", "preset", []byte(strconv.Quote(f.hardening.preset))}}
	}
	if choice.Line != "" && !*f.dryRun {
		if err := choice.Apply(); err != nil {
			return fmt.Errorf("cannot choose the preset: %w", err)
		}
		headline = "Preset chosen in"
	}
	if f.format.value == formatJSON {
		return printJSON(cmd.OutOrStdout(), report)
	}
	fmt.Fprintln(cmd.OutOrStdout(), headline, printable.Line(choice.File))
	if choice.Line != "" {
		fmt.Fprintf(cmd.OutOrStdout(), "  %-6s %s\n", "add", choice.Line)
	}
	for _, warning := range report.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "agent-guard: warning:", printable.Line(warning))
	}
	return nil
}
