package main

import (
	"fmt"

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

func hasSkill(client hookfile.Client, setup hookfile.Setup) bool {
	plan, _ := skill.Uninstall(client, setup) // a place that cannot be found has none
	return plan != nil
}
