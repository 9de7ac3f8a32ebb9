package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/amount"
	"agent-guard/internal/text/printable"
	"agent-guard/rules"
)

func exceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "except ID|HOST|RULE",
		Short: "Add an exception to your own policy, or list or remove them",
		Long: `Allow something that a rule stops, by adding an exception to your own policy. Name one of these:

  last, or the id of a block in the log   allows just what was stopped
  a host                                  lets agents fetch from it, and with --send also send data to it
  a rule                                  lifts that rule, as far as the flags say

The exception holds in one project and lasts a day, unless you say otherwise.`,
		Example: `  agent-guard except last
  agent-guard except docs.acme.example --everywhere --forever
  agent-guard except git.discard --command 'git restore' --paths generated --for 7d`,
		Args: cobra.ExactArgs(1),
	}
	var wish policyfile.Wish
	flags := cmd.Flags()
	flags.StringVar(&wish.Command, "command", "", "only for this program and subcommands")
	flags.StringVar(&wish.Exactly, "exactly", "", "only for this whole command line")
	flags.StringArrayVar(&wish.Paths, "paths", nil, "only for a git command that discards nothing outside this `path`; may be repeated")
	flags.StringVar(&wish.Read, "read", "", "only for reading this path")
	flags.StringVar(&wish.Write, "write", "", "only for writing this path")
	flags.StringVar(&wish.Delete, "delete", "", "only for deleting this path")
	flags.StringVar(&wish.Variable, "variable", "", "only for this variable")
	flags.StringVar(&wish.Host, "host", "", "only for this host")
	flags.StringVar(&wish.Recipient, "recipient", "", "only for a tool's call to this address, account or handle")
	flags.StringVar(&wish.Tool, "tool", "", "only for this tool")
	flags.StringArrayVar(&wish.Target, "target", nil, "only for the target with this `name`; repeat it for each of its names")
	flags.StringVar(&wish.Project, "project", "", "for the project that holds this `folder`, and not the block's or the current one")
	flags.BoolVar(&wish.Everywhere, "everywhere", false, "for every project")
	flags.BoolVar(&wish.Send, "send", false, "with a host: let data be sent there too")
	duration := flags.String("for", "1d", "how long it lasts, such as 30m, 8h or 7d")
	forever := flags.Bool("forever", false, "let it never expire")
	dryRun := flags.Bool("dry-run", false, "print the exception, and add nothing")
	cmd.MarkFlagsMutuallyExclusive("for", "forever")
	cmd.MarkFlagsMutuallyExclusive("project", "everywhere")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		length, err := parseLength("--for", *duration)
		if err = errors.Join(err, resolveFolders(&wish)); err != nil {
			return err
		}
		wish.Rule = args[0]
		if !*forever {
			wish.Expires = time.Now().Add(length).UTC().Truncate(time.Second)
		}
		return addException(cmd, wish, *dryRun)
	}
	cmd.AddCommand(exceptListCommand(), exceptRemoveCommand())
	return cmd
}

// resolveFolders gives the real paths of what a person has named from their working folder.
func resolveFolders(wish *policyfile.Wish) error {
	cwd, err := os.Getwd()
	if err != nil {
		return err
	}
	cwd = world.Resolve(world.Real{}, cwd)
	for i, name := range wish.Paths {
		if !filepath.IsAbs(name) && !strings.HasPrefix(name, "~/") {
			wish.Paths[i] = filepath.Join(rules.PathPattern(cwd), name)
		}
	}
	if wish.Project == "" {
		return nil
	}
	wish.Project = places.Resolve(wish.Project, os.Getenv("HOME"), cwd)
	if info, err := os.Stat(wish.Project); err != nil || !info.IsDir() {
		return fmt.Errorf("--project is %s, which is no folder", wish.Project)
	}
	return nil
}

func parseLength(name, text string) (time.Duration, error) {
	length, ok := amount.Duration(text)
	if !ok || length == 0 {
		return 0, fmt.Errorf("%s is %q, and must be a length of time such as 30m, 8h or 7d", name, text)
	}
	return length, nil
}

func addException(cmd *cobra.Command, wish policyfile.Wish, dryRun bool) error {
	if err := refuseAgents(cmd); err != nil && !dryRun {
		return err
	}
	location, err := locatePolicy()
	if err != nil {
		return err
	}
	exceptions, err := location.Narrowest(wish)
	if err != nil {
		return err
	}
	change, err := location.PlanExceptions(exceptions)
	if err != nil {
		return err
	}
	fmt.Fprint(cmd.OutOrStdout(), printable.Lines(change.Text))
	if dryRun {
		return nil
	}
	if err := confirm(cmd, "Add this to "+printable.Line(change.File)+"?"); err != nil {
		return err
	}
	return applyChange("except", location, change)
}

func applyChange(verb string, location policyfile.Location, change *policyfile.Change) error {
	if err := change.Apply(); err != nil {
		return err
	}
	mask := inspect.Open(world.Real{}, location.State(), nil).Mask
	return logDecision(verb, inbox.Item{Summary: mask(strings.Join(strings.Fields(change.Text), " "))})
}

// alwaysCommand is for a person who types the prompt into a shell.
func alwaysCommand() *cobra.Command {
	const explanation = `Type "agent-guard always" as a prompt in Claude Code, just after saying yes to one of the guard's questions.
That yes becomes an exception for the project, and the model never sees the prompt.
In a terminal, the same is: agent-guard except last --forever`
	return &cobra.Command{
		Use:     "always",
		Short:   "Typed as a prompt in Claude Code: make your last yes permanent",
		Long:    explanation,
		Example: "  agent-guard always",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("this is a prompt, and no command. " + explanation)
		},
	}
}
