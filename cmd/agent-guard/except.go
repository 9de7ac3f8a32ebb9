package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/amount"
	"agent-guard/internal/text/printable"
)

func exceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "except ID|HOST|RULE",
		Short: "Add an exception to your own policy",
		Long: `Given the id of a block in the log, or "last", it adds the narrowest exception that lifts that block.
Given a host, it lets agents fetch from there, and with --send also send to it. Given a rule, the flags narrow it.
The exception lasts a day unless you say otherwise.`,
		Example: `  agent-guard except last
  agent-guard except docs.acme.example --forever
  agent-guard except git.discard --command 'git restore' --for 7d`,
		Args: cobra.ExactArgs(1),
	}
	var x policyfile.Exception
	flags := cmd.Flags()
	flags.StringVar(&x.Command, "command", "", "only for this program and subcommands")
	flags.StringVar(&x.Read, "read", "", "only for reading this path")
	flags.StringVar(&x.Write, "write", "", "only for writing this path")
	flags.StringVar(&x.Delete, "delete", "", "only for deleting this path")
	flags.StringVar(&x.Variable, "variable", "", "only for this variable")
	flags.StringVar(&x.Host, "host", "", "only for this host")
	flags.StringVar(&x.Recipient, "recipient", "", "only for a tool's call to this address, account or handle")
	flags.StringVar(&x.Tool, "tool", "", "only for this tool")
	send := flags.Bool("send", false, "with a host: let data be sent there too")
	duration := flags.String("for", "1d", "how long it lasts, such as 30m, 8h or 7d")
	forever := flags.Bool("forever", false, "let it never expire")
	dryRun := flags.Bool("dry-run", false, "print the exception, and add nothing")
	cmd.MarkFlagsMutuallyExclusive("for", "forever")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		length, err := parseLength("--for", *duration)
		if err != nil {
			return err
		}
		x.Rule = args[0]
		if !*forever {
			x.Expires = time.Now().Add(length).UTC().Truncate(time.Second)
		}
		return addException(cmd, x, *send, *dryRun)
	}
	return cmd
}

func parseLength(name, text string) (time.Duration, error) {
	length, ok := amount.Duration(text)
	if !ok || length == 0 {
		return 0, fmt.Errorf("%s is %q, and must be a length of time such as 30m, 8h or 7d", name, text)
	}
	return length, nil
}

func addException(cmd *cobra.Command, x policyfile.Exception, send, dryRun bool) error {
	if err := refuseAgents(cmd); err != nil && !dryRun {
		return err
	}
	location, err := locatePolicy()
	if err != nil {
		return err
	}
	exceptions, err := location.Narrowest(x, send)
	if err != nil {
		return err
	}
	addition, err := location.PlanExceptions(exceptions)
	if err != nil {
		return err
	}
	fmt.Fprint(cmd.OutOrStdout(), printable.Lines(addition.Text))
	if dryRun {
		return nil
	}
	if err := confirm(cmd, "Add this to "+printable.Line(addition.File)+"?"); err != nil {
		return err
	}
	if err := addition.Apply(); err != nil {
		return err
	}
	mask := inspect.Open(world.Real{}, location.State(), nil).Mask
	return logDecision("except", inbox.Item{Summary: mask(strings.Join(strings.Fields(addition.Text), " "))})
}
