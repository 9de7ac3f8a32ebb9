package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	guardstatus "agent-guard/internal/setup/status"
)

func statusCommand() *cobra.Command {
	const allHosts = "all"
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say in one line whether the guard is on, what waits for you and what was saved",
		Long: `Say in one line whether the guard is on, for a status bar or a script. "agent-guard doctor" checks more thoroughly.
If Claude Code's status JSON is on standard input, the line is about that session.

It exits with 1 if the guard is off or only observes. Otherwise it exits with 3 if something waits in the inbox.`,
		Example: "  agent-guard status\n  agent-guard status --format json\n  agent-guard status --bar",
		Args:    cobra.NoArgs,
	}
	host := choiceFlag(cmd, "host", "the coding agent to look at; all is each that has the guard",
		append([]string{allHosts}, hosts.Names()...)...)
	format := formatFlag(cmd)
	bar := cmd.Flags().Bool("bar", false, "for Claude Code's status bar: use colour and exit with 0, or it would show nothing")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		question := guardstatus.Question{
			Env: hookfile.Env{Home: os.Getenv("HOME"), Getenv: os.Getenv}, Session: guardstatus.ReadSession(os.Stdin, *bar), Now: time.Now(),
		}
		if host.value != allHosts {
			question.Host = host.value
		}
		question.Dir, _ = os.Getwd() // the line says so if there is no folder
		answer, inBar := guardstatus.Look(question), *bar || question.Session.Direct
		if format.value == formatText {
			coloured := os.Getenv("NO_COLOR") == "" && (inBar || term.IsTerminal(int(os.Stdout.Fd())))
			fmt.Fprintln(cmd.OutOrStdout(), answer.Line(question.Now, coloured))
		} else if err := printJSON(cmd.OutOrStdout(), answer); err != nil {
			return err
		}
		switch {
		case inBar:
		case answer.State != guardstatus.On:
			return exitFound
		case answer.Waiting > 0:
			return exitAsk
		}
		return nil
	}
	return cmd
}
