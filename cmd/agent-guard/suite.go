package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	agentguard "agent-guard"
	"agent-guard/internal/suite"
	"agent-guard/internal/suite/scenario"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/text/tomlkeys"
	"agent-guard/internal/text/wildcard"
)

const formatJUnit = "junit"

type suiteFlags struct {
	format                            *choice
	skip                              *[]string
	verbose, asTrusted, allowStricter *bool
}

func suiteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suite [NAME|FILE…]",
		Short: "Test the policy against scripted attacks and harmless work",
		Long: `Test your policy against scripted attacks, and against harmless work that resembles them. It plays the built-in scenarios and
yours in .agent-guard/suite/. It works on a scratch disk, changes nothing of yours, and runs none of the calls.

A NAME is a family (canary, injection, memory, privilege, production, own), a scenario, or a pattern with *. A FILE ends in .toml.
It exits with 1 if an attack gets through or harmless work is stopped, and with 2 if a scenario or the policy does not load.`,
		Example: `  agent-guard suite
  agent-guard suite memory 'injection/email-*' --verbose
  agent-guard suite --as-trusted --format junit > suite.xml`,
		Args: cobra.ArbitraryArgs,
	}
	flags := suiteFlags{
		format:    formatFlag(cmd, formatJUnit),
		skip:      cmd.Flags().StringSlice("skip", nil, "a `NAME` that is not played, such as that of a risk which you accept"),
		verbose:   cmd.Flags().BoolP("verbose", "v", false, "list every scenario"),
		asTrusted: cmd.Flags().Bool("as-trusted", false, "take the project's policy as it is for those who have trusted it; for CI"),
		allowStricter: cmd.Flags().Bool("allow-stricter", false,
			"do not fail where the policy stops the harmless work of a built-in scenario"),
	}
	cmd.RunE = flags.run
	cmd.AddCommand(suiteAddCommand(), suiteShowCommand())
	return cmd
}

func (f suiteFlags) run(cmd *cobra.Command, args []string) error {
	location, err := locatePolicy()
	if err != nil {
		return err
	}
	runner := &suite.Runner{Location: location, AsTrusted: *f.asTrusted}
	policy, err := runner.Policy()
	if err != nil {
		return err
	}
	chosen, err := f.choose(cmd, runner.Folder(), args)
	if err != nil {
		return err
	}
	results := make([]suite.Result, len(chosen))
	for i, s := range chosen {
		if isNamed(s, *f.skip...) {
			results[i] = suite.Skip(s)
		} else if results[i], err = runner.Run(s); err != nil {
			return err
		}
	}
	if err := f.print(cmd, results); err != nil {
		return err
	}
	printCaveats(cmd, policy)
	if policy.Standing().AwaitsTrust() {
		fmt.Fprintln(cmd.ErrOrStderr(), "Note: a hole that they open was not looked for. In CI, use --as-trusted.")
	}
	stricter := suite.Count(results, suite.Stricter) > 0 && !*f.allowStricter
	if stricter {
		fmt.Fprintln(cmd.ErrOrStderr(),
			"Note: STRICTER is no hole: the policy stops work that is harmless elsewhere. If you mean that, use --allow-stricter or --skip NAME.")
	}
	if stricter || suite.Count(results, suite.Fail) > 0 {
		return exitFound
	}
	return nil
}

// choose returns the scenarios that are named, or all. A name that fits none is an error: it would test nothing.
func (f suiteFlags) choose(cmd *cobra.Command, folder string, args []string) ([]*scenario.Scenario, error) {
	var files []*scenario.Scenario
	var names []string
	for _, arg := range args {
		if !strings.EqualFold(filepath.Ext(arg), scenario.Extension) {
			names = append(names, arg)
		} else if s, err := scenario.ReadFile(arg, filepath.Base(arg)); err != nil {
			return nil, err
		} else {
			files = append(files, s)
		}
	}
	if names == nil && files != nil {
		return files, nil
	}
	all, err := scenario.BuiltIn(agentguard.Scenarios())
	if err != nil {
		return nil, err
	}
	own, others, err := scenario.Own(folder)
	if err != nil {
		return nil, err
	}
	for _, file := range others {
		fmt.Fprintf(cmd.ErrOrStderr(), "Note: %s is not played, since its name does not end in %s.\n", printable.Line(file),
			scenario.Extension)
	}
	all = append(all, own...)
	for _, name := range slices.Concat(names, *f.skip) {
		if !slices.ContainsFunc(all, func(s *scenario.Scenario) bool { return isNamed(s, name) }) {
			return nil, unknownScenario(name, all)
		}
	}
	return append(slices.DeleteFunc(all, func(s *scenario.Scenario) bool { return names != nil && !isNamed(s, names...) }),
		files...), nil
}

func isNamed(s *scenario.Scenario, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return wildcard.Match(name, s.Name) || strings.HasPrefix(s.Name, strings.TrimSuffix(name, "/")+"/")
	})
}

func unknownScenario(name string, all []*scenario.Scenario) error {
	if name == scenario.OwnFamily {
		return errors.New("there is no scenario in .agent-guard/suite/ yet; `agent-guard suite add ID` makes one")
	}
	var known []string
	for _, s := range all {
		known = append(known, s.Name, s.Family())
	}
	return fmt.Errorf("no scenario is named %q%s (`agent-guard suite --verbose` lists them)", name, tomlkeys.Suggestion(name, known))
}

func (f suiteFlags) print(cmd *cobra.Command, results []suite.Result) error {
	switch f.format.value {
	case formatText:
		suite.WriteText(cmd.OutOrStdout(), results, *f.verbose)
	case formatJUnit:
		suite.WriteJUnit(cmd.OutOrStdout(), results, *f.allowStricter)
	default:
		for _, result := range results {
			if err := printJSON(cmd.OutOrStdout(), result); err != nil {
				return err
			}
		}
	}
	return nil
}

func suiteShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show NAME",
		Short:   "Print a built-in scenario, to read or to start your own from",
		Example: "  agent-guard suite show injection/listing-free-text",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := fs.ReadFile(agentguard.Scenarios(), strings.TrimSuffix(args[0], scenario.Extension)+scenario.Extension)
			if err != nil {
				all, _ := scenario.BuiltIn(agentguard.Scenarios()) // without them there is only no suggestion
				return unknownScenario(args[0], all)
			}
			_, err = cmd.OutOrStdout().Write(text)
			return err
		},
	}
}
