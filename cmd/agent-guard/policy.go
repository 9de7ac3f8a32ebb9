package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/guard"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/setup/agentcheck"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/text/wildcard"
	"agent-guard/rules"
)

func policyCommand() *cobra.Command {
	return groupCommand("policy", "Start, show and test the policy that applies here",
		policyShowCommand(), policyTestCommand(), policyInitCommand(), policySchemaCommand())
}

// locatePolicy finds the policy of the project that holds the working folder.
func locatePolicy() (policyfile.Location, error) {
	where, err := places.Find(os.Getenv)
	if err != nil {
		return policyfile.Location{}, err
	}
	cwd, err := os.Getwd()
	return policyfile.Locate(world.Real{}, where, hosts.Project(os.Getenv), cwd), err
}

func loadPolicy() (*rules.Policy, error) {
	location, err := locatePolicy()
	if err != nil {
		return nil, err
	}
	return location.LoadAfresh()
}

func printCaveats(cmd *cobra.Command, policy *rules.Policy) {
	for _, caveat := range policy.Caveats() {
		fmt.Fprintln(cmd.ErrOrStderr(), "Note:", printable.Line(caveat))
	}
}

func policyShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show [RULE]",
		Short: "List the rules and settings that apply here, and the file that each comes from",
		Long: `Lists the rules and settings that apply here, from the built-in policy and from the system's, your own and the project's files.
Give a rule's id, or a pattern such as 'git.*', to see those rules in full.`,
		Example: "  agent-guard policy show\n  agent-guard policy show 'git.*'",
		Args:    cobra.MaximumNArgs(1),
	}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		policy, err := loadPolicy()
		if err != nil {
			return err
		}
		items := slices.DeleteFunc(policy.Items(time.Now()), func(item rules.Item) bool {
			return len(args) == 1 && !wildcard.Match(args[0], item.Name)
		})
		if len(items) == 0 {
			return fmt.Errorf("the policy has nothing named %q", args[0])
		}
		for _, item := range items {
			if format.value == formatText {
				printItem(cmd.OutOrStdout(), item, len(args) == 1 || item.Layer != rules.Builtin.String())
			} else if err := printJSON(cmd.OutOrStdout(), item); err != nil {
				return err
			}
		}
		printCaveats(cmd, policy)
		return nil
	}
	return cmd
}

func printItem(w io.Writer, item rules.Item, inFull bool) {
	value := item.Value
	if item.Kind == "layer" {
		value = ""
	}
	line := fmt.Sprintf("%-8s %-32s %-8s %s", item.Kind, item.Name, value, item.Origin)
	if item.Locked {
		line += "  (locked)"
	}
	if item.Ignored != "" {
		line += "  (" + item.Ignored + ")"
	}
	fmt.Fprintln(w, printable.Line(line))
	if !inFull {
		return
	}
	detail := func(key, text string) {
		if text != "" {
			fmt.Fprintf(w, "         %-9s %s\n", key, printable.Line(text))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(item.Conditions)) {
		detail(key, strings.Join(item.Conditions[key], "  |  "))
	}
	detail("reason", item.Reason)
	detail("instead", item.Instead)
	detail("expires", item.Expires)
}

func policyTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test",
		Short: "Check the policy files for mistakes, and try each rule on its examples",
		Long: `Loads every policy file that applies here, and tries each rule on its examples. The rule must catch each command
under "match", and must leave each one under "pass" alone. The examples are only judged. None is run.

The exit code is 2 if a file does not load. It is 1 if an example fails, if the schema for a subagent's reply cannot be used,
or if one agent is allowed to read private data, read a stranger's text and send data out.`,
		Example: "  agent-guard policy test",
		Args:    cobra.NoArgs,
	}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		location, err := locatePolicy()
		if err != nil {
			return err
		}
		policy, err := location.LoadAfresh()
		if err != nil {
			return err
		}
		examples, err := guard.RunExamples(location.Project)
		if err != nil {
			return err
		}
		printCaveats(cmd, policy)
		for _, item := range policy.Items(time.Now()) {
			if item.Kind == "except" && item.Ignored != "" {
				fmt.Fprintln(cmd.ErrOrStderr(),
					printable.Line(fmt.Sprintf("Note: %s: the exception to %s does not count: %s.", item.Origin, item.Name, item.Ignored)))
			}
		}
		setting := effects.Setting{
			World: world.Real{}, Places: location.Places, Project: location.Project,
			Settings: hosts.NewSettings(location.Places.Home, os.Getenv),
		}
		faults, err := printRemarks(cmd, agentcheck.Review(setting, policy), format.value)
		if err != nil {
			return err
		}
		return printExamples(cmd.OutOrStdout(), examples, faults, format.value)
	}
	return cmd
}

func printRemarks(cmd *cobra.Command, remarks []agentcheck.Remark, format string) (faults int, err error) {
	for _, r := range remarks {
		line := printable.Line(r.Origin+": "+r.Problem+".") + "\n  To fix: " + printable.Line(r.Fix+".")
		switch {
		case format == formatJSON:
			err = errors.Join(err, printJSON(cmd.OutOrStdout(), r))
		case r.OK:
			fmt.Fprintln(cmd.ErrOrStderr(), "Warning:", line)
		default:
			fmt.Fprintln(cmd.OutOrStdout(), line)
		}
		if !r.OK {
			faults++
		}
	}
	return faults, err
}

func printExamples(w io.Writer, examples []guard.Example, faults int, format string) error {
	failed := 0
	for _, example := range examples {
		if !example.OK {
			failed++
		}
		if format == formatJSON {
			if err := printJSON(w, example); err != nil {
				return err
			}
		} else if !example.OK {
			should := map[string]string{"match": "should match, but does not", "pass": "should let this pass, but matches"}[example.Expect]
			fmt.Fprintln(w, printable.Line(fmt.Sprintf("%s: rule %s %s: %s", example.Origin, example.Rule, should, example.Text)))
		}
	}
	if format == formatText {
		fmt.Fprintf(w, "%d passed, %d failed\n", len(examples)-failed, failed+faults)
	}
	if failed+faults > 0 {
		return exitFound
	}
	return nil
}
