package main

import (
	"github.com/spf13/cobra"

	agentguard "agent-guard"
	"agent-guard/tools/claude"
)

func hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer one event from a host, on standard input",
		Long: `The host starts this for each event; "agent-guard install" sets that up.

An allowed call prints nothing and exits 0. An ask prints JSON and exits 0. A deny prints JSON, repeats the reason on
standard error and exits 2. To see a verdict without recording it, use "agent-guard check".`,
		Example: "  agent-guard hook < payload.json",
		Args:    cobra.NoArgs,
		Run:     func(*cobra.Command, []string) { agentguard.Hook() },
	}
	choiceFlag(cmd, "host", "whose payloads and replies", claude.Name)
	return cmd
}
