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
)

func doctorCommand() *cobra.Command {
	const allHosts = "all"
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the guard protects you in this folder, and say how to fix what is wrong",
		Long: `For each coding agent, doctor checks its hooks and its version, and sends two harmless test calls to the installed hook.
It also checks the policy, the audit log and locked sessions.

It changes nothing. It exits with 1 if it finds a problem or a warning.`,
		Example: "  agent-guard doctor\n  agent-guard doctor --host claude --format json",
		Args:    cobra.NoArgs,
	}
	host := choiceFlag(cmd, "host", "the coding agent to check; all checks every one that is found",
		append([]string{allHosts}, hosts.Names()...)...)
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
