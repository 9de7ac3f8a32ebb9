package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/session/notify"
	"agent-guard/internal/sys/world"
)

func notifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   notify.Verb,
		Short: "Send a test message through the command in your policy's [notify]",
		Long: `Send a test message through the command under [notify] in your policy, and wait for it to finish.

The guard runs that command when a call is queued or denied, when a decoy credential is sent, and when a run ends with
something in the inbox. The command gets one JSON object on standard input.`,
		Example: "  agent-guard notify",
		Args:    cobra.NoArgs,
	}
	fromHook := cmd.Flags().Bool(notify.DeliverFlag, false, "deliver the hook's message on standard input")
	cmd.Flags().Lookup(notify.DeliverFlag).Hidden = true
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		location, err := locatePolicy()
		if err = errors.Join(refuseAgents(cmd), err); err != nil {
			return err
		}
		location.File = "" // a project has no say
		request := notify.Request{Message: notify.Message{Occasion: notify.Test, Time: time.Now(), Project: location.Project}}
		load := location.LoadAfresh
		if *fromHook {
			load, err = location.LoadReadOnly, json.NewDecoder(io.LimitReader(cmd.InOrStdin(), 1<<20)).Decode(&request)
		}
		policy, fault := load()
		if err = errors.Join(err, fault); err != nil {
			return err
		}
		if policy.NotifyCommands() == nil {
			return fmt.Errorf("%s has no [notify]; add one, as in:\n\n[notify]\ncommand = [\"~/bin/tell-me\"]", location.UserFile())
		}
		courier := notify.Courier{
			Store: location.State(), Commands: policy.NotifyCommands(), Home: location.Places.Home, Patience: notify.Patience,
			Mask: inspect.Open(world.Real{}, location.State(), nil).Mask,
		}
		if err := courier.Deliver(cmd.Context(), request); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Your command took the test message.")
		return nil
	}
	return cmd
}
