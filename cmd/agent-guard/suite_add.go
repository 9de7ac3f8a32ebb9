package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"agent-guard/internal/audit"
	"agent-guard/internal/audit/history"
	"agent-guard/internal/suite"
	"agent-guard/internal/suite/scenario"
	"agent-guard/internal/text/printable"
)

func suiteAddCommand() *cobra.Command {
	const asLogged = "logged"
	cmd := &cobra.Command{
		Use:   "add ID",
		Short: "Turn an entry of the audit log, with the events that led to it, into a scenario",
		Long: `Write a scenario to .agent-guard/suite/ from an entry of the log, without secrets or your paths, and play it.
Give the id that "agent-guard log" shows, or "last" for the newest ask or deny.

The scenario expects the verdict that was logged. If that verdict was wrong, give the right one with --expect.
It exits with 1 if the new scenario does not pass yet.`,
		Example: "  agent-guard suite add last\n  agent-guard suite add 3fa9c2 --expect deny --name prod-deploy",
		Args:    cobra.ExactArgs(1),
	}
	expect := choiceFlag(cmd, "expect", "what must become of the call", asLogged, "allow", "ask", "deny", "stop")
	name := cmd.Flags().String("name", "", "the scenario's name, in the place of the rule and the id")
	dryRun := cmd.Flags().Bool("dry-run", false, "print the scenario, and write nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *name != "" && (!filepath.IsLocal(*name) || strings.HasPrefix(filepath.Base(*name), ".")) {
			return fmt.Errorf("--name %q must be a name such as prod-deploy, or incidents/prod-deploy", *name)
		}
		location, err := locatePolicy()
		if err != nil {
			return err
		}
		entry, err := findEntry(location.State(), args[0])
		if err != nil {
			return err
		}
		if strings.EqualFold(args[0], audit.Last) {
			fmt.Fprintln(cmd.ErrOrStderr(), "The newest ask or deny is", entry.ID()+":", printable.Line(history.What(&entry)))
		}
		runner := &suite.Runner{Location: location}
		draft, err := runner.Draft(cmd.Context(), entry, scenario.Answer(strings.TrimPrefix(expect.value, asLogged)))
		if err != nil {
			return err
		}
		if *dryRun {
			fmt.Fprint(cmd.OutOrStdout(), printable.Lines(draft.Text))
			return nil
		}
		if *name != "" {
			draft.Name = strings.TrimSuffix(*name, scenario.Extension)
		}
		return addScenario(cmd, runner, draft)
	}
	return cmd
}

func addScenario(cmd *cobra.Command, runner *suite.Runner, draft suite.Draft) error {
	file := filepath.Join(runner.Folder(), draft.Name+scenario.Extension)
	if err := createFile(file, draft.Text); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and was left alone; choose another --name", file)
	} else if err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. Read it before you commit it.\n", printable.Line(file))
	s, err := scenario.ReadFile(file, draft.Name+scenario.Extension)
	if err != nil {
		return err
	}
	result, err := runner.Run(s)
	if err != nil {
		return err
	}
	suite.WriteResult(cmd.OutOrStdout(), result)
	if result.Status == suite.Pass {
		return nil
	}
	fmt.Fprintln(cmd.OutOrStdout(),
		"It does not pass yet. Change the policy, or give it what the log does not hold: files, results and prompts.")
	return exitFound
}

func createFile(file, text string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Close())
}
