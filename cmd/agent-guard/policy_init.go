package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"agent-guard/internal/setup/starter"
	"agent-guard/internal/text/printable"
)

const afterInit = `Next:
  1. Read the file. To take a suggestion, remove the # before it.
  2. Check it with: agent-guard policy test
  3. If you have made it allow something, accept that with: agent-guard trust
  4. Commit it, so that your team has the same rules.
`

func policyInitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a first policy file for this project",
		Long: `Writes .agent-guard/denylist.toml from what this project's files name: databases, clusters and sites,
MCP servers, git remotes and package registries. A guess that would allow more is commented out.

It never replaces a file, and it writes no secret. Only a person may run it. An agent may use --dry-run.`,
		Example: "  agent-guard policy init\n  agent-guard policy init --dry-run",
		Args:    cobra.NoArgs,
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "print the file instead of writing it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := refuseAgents(cmd); err != nil && !*dryRun {
			return fmt.Errorf("%w. To only print the file, add --dry-run", err)
		}
		location, err := locatePolicy()
		if err != nil {
			return err
		}
		draft, err := starter.Survey(location)
		if err != nil {
			return err
		}
		for _, note := range draft.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), "Note:", printable.Line(note))
		}
		if *dryRun {
			_, err := fmt.Fprint(cmd.OutOrStdout(), draft.Text())
			return err
		}
		path, err := draft.Write(location)
		if errors.Is(err, starter.ErrExists) {
			return fmt.Errorf("%w, and was left as it is. To see what a new one would hold, add --dry-run", err)
		} else if err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s\n\n%s", printable.Line(path), afterInit)
		return nil
	}
	return cmd
}
