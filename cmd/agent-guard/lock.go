package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/session/inbox"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/state"
	"agent-guard/internal/text/printable"
)

// lockFlags say what a lock is on.
type lockFlags struct {
	agent *string
	all   *bool
}

func addLockFlags(cmd *cobra.Command) lockFlags {
	f := lockFlags{
		cmd.Flags().String("agent", "", "one subagent by its id, or every agent of a type"),
		cmd.Flags().Bool("all", false, "every session"),
	}
	cmd.MarkFlagsMutuallyExclusive("agent", "all")
	return f
}

// target is empty if nothing was named.
func (f lockFlags) target(args []string) (ledger.Lock, error) {
	switch {
	case len(args) == 1 && (*f.all || *f.agent != ""):
		return ledger.Lock{}, errors.New("name a session, or give --agent or --all, but only one of them")
	case len(args) == 1:
		return ledger.Lock{Session: args[0]}, nil
	case *f.all:
		return ledger.Lock{Session: ledger.AllSessions}, nil
	case strings.EqualFold(*f.agent, ledger.Main):
		return ledger.Lock{}, errors.New("the main thread is locked by its session's id, or with --all")
	}
	return ledger.Lock{Agent: *f.agent}, nil
}

func describeLock(lock ledger.Lock) string {
	switch {
	case lock.Agent != "":
		return printable.Line("The agent " + lock.Agent)
	case lock.Session == ledger.AllSessions:
		return "Every session"
	}
	return printable.Line("Session " + lock.Session)
}

func unlockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "unlock [SESSION]",
		Short:   "Lift a lock that you or a canary set",
		Long:    `Lift a lock, so that agents can make calls again. If you name none, it asks you about each lock in turn.`,
		Example: "  agent-guard unlock\n  agent-guard unlock --agent scraper",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := addLockFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target, err := flags.target(args)
		if err = errors.Join(refuseAgents(cmd), err); err != nil {
			return err
		}
		store, err := stateFolder()
		if err != nil {
			return err
		}
		return unlock(cmd, store, target)
	}
	return cmd
}

func unlock(cmd *cobra.Command, store state.Folder, target ledger.Lock) error {
	locks, err := ledger.Locks(store)
	if err != nil {
		return err
	}
	if target != (ledger.Lock{}) {
		if locks = slices.DeleteFunc(locks, func(lock ledger.Lock) bool { return !lock.IsOn(target) }); len(locks) == 0 {
			return errors.New("there is no such lock; agent-guard unlock goes through all that there are")
		}
	}
	if len(locks) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "Nothing is locked.")
	}
	var declined error
	for _, lock := range locks {
		cause := " by a person."
		if lock.Decoy != "" {
			cause = ": the decoy in " + lock.Decoy + " was on its way out."
		}
		fmt.Fprintln(cmd.OutOrStdout(), describeLock(lock), printable.Line("was locked at "+cmp.Or(lock.Time, "an unknown time")+cause))
		if err := confirm(cmd, "Let it go on?"); err != nil {
			declined = err
		} else if err := lock.Lift(store); err != nil {
			return err
		} else {
			fmt.Fprintln(cmd.OutOrStdout(), "Unlocked.")
			declined = errors.Join(declined, logLock("unlock", lock))
		}
	}
	return declined
}

func lockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lock [SESSION]",
		Short: "Deny every call of one agent, one session or all, at once",
		Long: `Deny every further call until you run "agent-guard unlock". A command that is already running is not stopped.

If you name nothing, every session is locked. The start of a session's id is enough, and "agent-guard log --tree" shows the ids.
A lock on a subagent also holds for the agents that it started.`,
		Example: "  agent-guard lock\n  agent-guard lock 3f2a\n  agent-guard lock --agent scraper",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := addLockFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		lock, err := flags.target(args)
		if err != nil {
			return err
		}
		store, err := stateFolder()
		if err != nil {
			return err
		}
		if len(args) == 1 {
			if lock.Session, err = completeSession(store, args[0]); err != nil {
				return err
			}
		} else if lock.Agent == "" {
			lock.Session = ledger.AllSessions
		}
		if err := lock.Set(store, time.Now()); err != nil {
			return fmt.Errorf("nothing was locked: %w", err)
		}
		fmt.Fprintln(cmd.OutOrStdout(), describeLock(lock), "is locked. Lift that with: agent-guard unlock")
		return logLock("lock", lock)
	}
	return cmd
}

func logLock(verb string, lock ledger.Lock) error {
	item := inbox.Item{Summary: describeLock(lock)}
	if lock.Session != ledger.AllSessions {
		item.Session = lock.Session
	}
	return logDecision(verb, item)
}

// completeSession refuses an id that it does not know: a slip of the finger must not look like a lock.
func completeSession(store state.Folder, prefix string) (string, error) {
	known := ledger.Sessions(store)
	if slices.Contains(known, prefix) || slices.Contains(known, ledger.Digest(prefix)) {
		return prefix, nil
	}
	known = slices.DeleteFunc(known, func(id string) bool { return prefix == "" || !strings.HasPrefix(id, prefix) })
	if len(known) != 1 {
		return "", fmt.Errorf("%d sessions have an id that starts with %q, so nothing was locked; agent-guard lock --all needs no id", len(known), prefix)
	}
	return known[0], nil
}
