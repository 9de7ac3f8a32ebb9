// Command agent-guard judges what a coding agent is about to do.
//
// A hook ends long before the number of processors could change, so the runtime need not watch it.
//
//go:debug updatemaxprocs=0
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	agentguard "agent-guard"
	"agent-guard/internal/printable"
)

// An exitCode is returned as an error by a verb that has already said all there is to say.
type exitCode int

// The exit codes of every verb but hook. Success is 0.
const (
	exitFound exitCode = 1 // denied, or something was found
	exitError exitCode = 2
	exitAsk   exitCode = 3
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

func main() {
	// The host waits for this on every call, so it does not wait for the other verbs to be built.
	if host, ok := hookArguments(os.Args[1:]); ok {
		growStack(false)
		agentguard.Hook(host)
	}
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	root := rootCommand()
	root.SetArgs(args)
	err := root.Execute()
	var code exitCode
	if err != nil && !errors.As(err, &code) {
		fmt.Fprintln(os.Stderr, "agent-guard:", printable.Lines(err.Error()))
		code = exitError
	}
	return int(code)
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "agent-guard",
		Short: "A guard for coding agents: a fooled agent finds little to steal, nowhere to send it and no way to persist",
		Long: `agent-guard judges each call of a coding agent by what it would do, and answers allow, ask or deny.

Exit codes, outside hook: 0 clean, 1 denied or found, 2 an error, 3 ask.`,
		Example:       "  agent-guard check 'git push --force'\n  agent-guard install\n  agent-guard doctor",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addGroup(root, "Setting up:", installCommand(), uninstallCommand(), doctorCommand(), policyCommand(), canaryCommand())
	addGroup(root, "Trying things:", checkCommand(), scanCommand(), vetCommand(), suiteCommand(), replayCommand())
	addGroup(root, "Looking back:", logCommand(), reportCommand())
	addGroup(root, "A person's decisions:", inboxCommand(), awayCommand(), exceptCommand(), trustCommand(), lockCommand(), unlockCommand())
	addGroup(root, "Started by a coding agent:", hookCommand(), mcpCommand())
	root.AddCommand(versionCommand(), gitExcludesCommand())
	return root
}

// addGroup lists verbs under a heading of the help page.
func addGroup(root *cobra.Command, heading string, verbs ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: heading, Title: heading})
	for _, verb := range verbs {
		verb.GroupID = heading
	}
	root.AddCommand(verbs...)
}

// groupCommand makes a verb that only holds others. A misspelt one is an error, not a help page with exit 0.
func groupCommand(use, short string, verbs ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, verb := range verbs {
		first, _, _ := strings.Cut(verb.Example, "\n")
		group.Example = strings.TrimPrefix(group.Example+"\n"+first, "\n")
	}
	group.AddCommand(verbs...)
	return group
}
