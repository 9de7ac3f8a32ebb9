package main

import (
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/audit/history"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/setup/doctor"
	"agent-guard/internal/setup/skill"
)

func doctorCommand() *cobra.Command {
	const allHosts = "all"
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say whether you are protected in this folder right now, and how to mend what is wrong",
		Long: `It checks each coding agent's wiring and version, sends two calls through the installed command, and checks the policy,
the log and locks. It changes nothing. It exits with 1 if there is a problem or a warning.`,
		Example: "  agent-guard doctor\n  agent-guard doctor --host claude --format json",
		Args:    cobra.NoArgs,
	}
	host := choiceFlag(cmd, "host", "the coding agent to examine; all is each that is found",
		slices.Concat([]string{allHosts}, hosts.Names(), []string{skill.Cursor().Name})...)
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		patient := doctor.Patient{Environ: os.Environ(), Clients: hosts.Clients(), Asked: host.value != allHosts, Now: time.Now()}
		if patient.Asked {
			patient.Clients = slices.DeleteFunc(patient.Clients, func(c hookfile.Client) bool { return c.Name != host.value })
		}
		if patient.Policy, err = locatePolicy(); err != nil {
			return err
		}
		if patient.Setup, err = installSetup(setupFlags{scope: &choice{}}, false); err != nil {
			return err
		}
		diagnosis := doctor.Examine(cmd.Context(), patient)
		if format.value == formatText {
			diagnosis.WriteText(cmd.OutOrStdout())
		} else if err := history.PrintValue(cmd.OutOrStdout(), diagnosis); err != nil {
			return err
		}
		if !diagnosis.Protected || diagnosis.Count(doctor.Warning) > 0 {
			return exitFound
		}
		return nil
	}
	return cmd
}
