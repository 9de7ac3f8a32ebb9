package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/session/inbox"
	"agent-guard/internal/state"
)

func awayCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "away [LENGTH|off]",
		Short: "Queue questions in the inbox for a while, so that no agent waits for you",
		Long: `Say that nobody will answer questions for a while. A call that would ask is then denied and put in your inbox,
and the agent is told to carry on with its other work. Without an argument, this shows whether you are away.`,
		Example: "  agent-guard away 10h\n  agent-guard away off",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			store, err := stateFolder()
			if err == nil && len(args) == 1 {
				err = setAway(cmd, store, args[0])
			}
			if err != nil {
				return err
			}
			if until := inbox.AwayUntil(store); time.Now().Before(until) {
				fmt.Fprintln(cmd.OutOrStdout(), "You are away until",
					until.Local().Format("Mon 2 Jan 15:04 MST")+". Questions wait in: agent-guard inbox")
			} else {
				fmt.Fprintln(cmd.OutOrStdout(), "You are not away. Questions are put to you.")
			}
			return nil
		},
	}
}

// setAway needs no confirming either way: the same calls need a person's yes before and after.
func setAway(cmd *cobra.Command, store state.Folder, text string) error {
	if err := refuseAgents(cmd); err != nil {
		return err
	}
	if text == "off" || text == "0" {
		if err := inbox.SetBack(store); err != nil {
			return err
		}
		return logDecision("away", inbox.Item{Summary: "off"})
	}
	length, err := parseLength("the length", text)
	if err != nil {
		return err
	}
	if err := inbox.SetAway(store, time.Now().Add(length)); err != nil {
		return err
	}
	return logDecision("away", inbox.Item{Summary: "for " + text})
}
