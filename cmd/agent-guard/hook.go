package main

import (
	"strings"

	"github.com/spf13/cobra"

	agentguard "agent-guard"
	"agent-guard/internal/host/hosts"
)

func hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Judge one event that a coding agent sends on standard input",
		Long: `Your coding agent starts this command for each event. "agent-guard install" sets that up.
agent-guard does the same when it is started with no arguments and an event on standard input.

For Claude Code, an allowed call prints nothing and exits with 0. A question prints JSON and exits with 0.
A denied call prints JSON, repeats the reason on standard error, and exits with 2.
Each other coding agent gets the reply in the format that it expects.

To see a verdict without logging it, use "agent-guard check".`,
		Example: "  agent-guard hook --host codex < payload.json",
		Args:    cobra.NoArgs,
	}
	host := choiceFlag(cmd, "host", "the coding agent that sends the event", hosts.Names()...)
	cmd.Run = func(*cobra.Command, []string) { agentguard.Hook(host.value) }
	return cmd
}

// hookArguments recognises the command lines with which hosts start the guard. A misspelt host is the hook's to answer.
func hookArguments(args []string) (host string, ok bool) {
	switch {
	case len(args) == 0: // Cursor is reported to drop the arguments of the hooks in Claude Code's settings
		return hosts.Default, startedAsHook()
	case args[0] != "hook":
		return "", false
	case len(args) == 1:
		return hosts.Default, true
	case len(args) == 2:
		host, ok = strings.CutPrefix(args[1], "--host=")
	case len(args) == 3:
		host, ok = args[2], args[1] == "--host"
	}
	return host, ok && host != ""
}
