package main

import (
	"os"

	"github.com/spf13/cobra"

	"agent-guard/internal/guard"
	"agent-guard/internal/host/failedoutput"
)

func redactFailedCommand() *cobra.Command {
	return &cobra.Command{
		Use: failedoutput.Verb + " PROJECT", Hidden: true, Args: cobra.ExactArgs(1),
		Short:   "Take the secrets out of the file that is standard output, as a session's shell has it done when a command fails",
		Example: "  agent-guard " + failedoutput.Verb + " ~/project >> command.output",
		RunE:    func(_ *cobra.Command, args []string) error { return guard.RedactFailed(os.Stdout, args[0]) },
	}
}
