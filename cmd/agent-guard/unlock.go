package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"agent-guard/internal/ledger"
	"agent-guard/internal/places"
	"agent-guard/internal/printable"
)

func unlockCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "unlock [SESSION]",
		Short:   "Let a session go on after a canary locked it",
		Long:    "Without a session, it asks about each one that is locked.",
		Example: "  agent-guard unlock",
		Args:    cobra.MaximumNArgs(1),
		RunE:    unlock,
	}
}

func unlock(cmd *cobra.Command, args []string) error {
	if err := refuseAgents(cmd); err != nil {
		return err
	}
	where, err := places.Find(os.Getenv)
	if err != nil {
		return err
	}
	locks, err := ledger.Locks(where.State)
	if err != nil {
		return err
	}
	if len(args) == 1 {
		locks = slices.DeleteFunc(locks, func(lock ledger.Lock) bool { return lock.Session != args[0] && lock.Session != ledger.Digest(args[0]) })
		if len(locks) == 0 {
			return fmt.Errorf("the session %q is not locked", args[0])
		}
	}
	if len(locks) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "No session is locked.")
	}
	for _, lock := range locks {
		fmt.Fprintln(cmd.OutOrStdout(), printable.Line(fmt.Sprintf("Session %s was locked at %s: the decoy in %s was on its way out.", lock.Session, lock.Time, lock.Decoy)))
		if err := confirm(cmd, "Let it go on?"); err != nil {
			return err
		}
		if err := lock.Lift(where.State); err != nil {
			return err
		}
	}
	return nil
}
