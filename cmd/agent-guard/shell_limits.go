package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/host/failedoutput"
	"agent-guard/internal/host/shelllimits"
	"agent-guard/internal/sys/process"
)

func shellLimitsCommand() *cobra.Command {
	take := &cobra.Command{
		Use: "take FOLDER LINE", Args: cobra.ExactArgs(2),
		Short:   "Print the code that gives the shell with a command line its limits",
		Example: "  agent-guard " + shelllimits.Verb + ` take "$notes" "$BASH_EXECUTION_STRING"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			limits, err := shelllimits.Box(args[0]).Take(args[1], time.Now())
			fmt.Fprint(cmd.OutOrStdout(), limits.Plan())
			return err
		},
	}
	explain := &cobra.Command{
		Use: "explain STATUS MEGABYTES SECONDS", Args: cobra.ExactArgs(3),
		Short:   "Add to the output of a command which limit it hit, if any",
		Example: "  agent-guard " + shelllimits.Verb + " explain 152 0 60 >> command.output",
		RunE:    explainLimit,
	}
	cmd := groupCommand(shelllimits.Verb, "Limit memory and CPU time, as a session's shell has it done for each command", take, explain)
	cmd.Hidden = true
	return cmd
}

func explainLimit(cmd *cobra.Command, args []string) error {
	status, badStatus := strconv.Atoi(args[0])
	memory, badMemory := strconv.Atoi(args[1])
	cpu, badCPU := strconv.Atoi(args[2])
	if err := errors.Join(badStatus, badMemory, badCPU); err != nil {
		return err
	}
	end := shelllimits.Ending{Status: status, CPU: process.ChildrenCPU(os.Getppid())}
	if status != 0 { // what a command that succeeds prints may be any log
		end.Output = failedoutput.Tail(os.Stdout, shelllimits.MaxOutput)
	}
	if hit := (shelllimits.Limits{MemoryMB: memory, CPUSeconds: cpu}).Explain(end); hit != "" {
		fmt.Fprintln(cmd.OutOrStdout(), "\n"+hit)
	}
	return nil
}
