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
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/startup"
	"agent-guard/internal/text/printable"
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
	startup.Finish()
	// The host waits for this on every call, so it does not wait for the other verbs to be built.
	if host, ok := hookArguments(os.Args[1:]); ok {
		agentguard.Hook(host)
	}
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	root := rootCommand()
	root.SetArgs(withHome(root, args))
	err := root.Execute()
	var code exitCode
	if err != nil && !errors.As(err, &code) {
		fmt.Fprintln(os.Stderr, "agent-guard:", printable.Lines(err.Error()))
		code = exitError
	}
	return int(code)
}

// withHome expands "~/" in paths, so that no folder named "~" is made. What check and except are given is the guard's to read.
func withHome(root *cobra.Command, args []string) []string {
	if verb, _, err := root.Find(args); err != nil || verb.Name() == "check" || verb.Name() == "except" {
		return args
	}
	expanded := make([]string, len(args))
	for i, arg := range args {
		value := 0
		if strings.HasPrefix(arg, "-") {
			value = strings.IndexByte(arg, '=') + 1
		}
		expanded[i] = arg[:value] + places.Expand(arg[value:], os.Getenv("HOME"))
	}
	return expanded
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "agent-guard",
		Short: "Stop a coding agent from destroying work, leaking secrets or obeying planted instructions",
		Long: `agent-guard works out what each tool call of a coding agent would do, and answers allow, ask or deny.

Every command but hook exits with 0 if all is well, 1 if something was denied or found, 2 on an error, and 3 if it would ask you.`,
		Example:       "  agent-guard check 'git push --force'\n  agent-guard install\n  agent-guard doctor",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addGroup(root, "Setting up:", installCommand(), uninstallCommand(), doctorCommand(), statusCommand(), policyCommand(),
		canaryCommand())
	addGroup(root, "Trying things:", checkCommand(), scanCommand(), vetCommand(), suiteCommand(), replayCommand())
	addGroup(root, "Looking back:", undoCommand(), logCommand(), reportCommand())
	addGroup(root, "A person's decisions:", inboxCommand(), awayCommand(), exceptCommand(), trustCommand(), lockCommand(),
		unlockCommand(), alwaysCommand(), notifyCommand())
	addGroup(root, "Started by a coding agent:", hookCommand(), mcpCommand())
	root.AddCommand(versionCommand(), gitExcludesCommand(), redactFailedCommand(), shellLimitsCommand())
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, verb := range root.Commands() {
		switch verb.Name() {
		case "help":
			verb.Example = "  agent-guard help log verify"
		case "completion":
			verb.Example = "  source <(agent-guard completion bash)"
			for _, shell := range verb.Commands() {
				shell.Example = "  agent-guard completion " + shell.Name() + " > agent-guard." + shell.Name()
			}
		}
	}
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
