package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/text/printable"
	"agent-guard/rules"
)

func exceptListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "Show your exceptions, the system's and this project's, each with its id",
		Example: "  agent-guard except list",
		Args:    cobra.NoArgs,
	}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		location, err := locatePolicy()
		if err != nil {
			return err
		}
		stored, err := location.Exceptions()
		if err != nil {
			return err
		}
		for _, x := range stored {
			if format.value == formatText {
				printException(cmd.OutOrStdout(), x)
			} else if err := printJSON(cmd.OutOrStdout(), x); err != nil {
				return err
			}
		}
		if format.value == formatText && len(stored) == 0 {
			fmt.Fprintln(cmd.OutOrStdout(), "There are no exceptions.")
		} else if format.value == formatText {
			fmt.Fprintln(cmd.OutOrStdout(), "Remove one of yours with: agent-guard except remove ID")
		}
		return nil
	}
	return cmd
}

func printException(w io.Writer, x policyfile.Stored) {
	row := func(name, value string) {
		if value != "" {
			fmt.Fprintf(w, "  %-11s %s\n", name, printable.Line(value))
		}
	}
	fmt.Fprintln(w, x.ID+"  "+printable.Line(x.Name))
	for _, key := range slices.Sorted(maps.Keys(x.Conditions)) {
		row(key, strings.Join(x.Conditions[key], "  |  "))
	}
	if x.Conditions["project"] == nil && x.Layer != rules.Project.String() {
		row("project", "every one")
	}
	if expires, err := time.Parse(time.RFC3339, x.Expires); err == nil {
		row("expires", expires.Local().Format("2006-01-02 15:04 MST"))
	} else {
		row("expires", "never")
	}
	row("reason", x.Reason)
	row("ignored", x.Ignored)
	row("from", x.Origin)
	fmt.Fprintln(w)
}

// exceptRemoveCommand needs no confirming, since it only tightens, and prints all that it takes out.
func exceptRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "remove ID|RULE…",
		Short:   "Take exceptions out of your own policy, by their ids or all of a rule's",
		Example: "  agent-guard except remove 3f2a1c\n  agent-guard except remove --expired",
	}
	expired := cmd.Flags().Bool("expired", false, "remove those that have expired")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if len(names) == 0 && !*expired {
			return errors.New("name the exceptions to remove, or give --expired; `agent-guard except list` shows their ids")
		}
		location, err := locatePolicy()
		if err = errors.Join(refuseAgents(cmd), err); err != nil {
			return err
		}
		if err := checkRemovable(location, names); err != nil {
			return err
		}
		change, err := location.PlanRemoval(func(x policyfile.Stored) bool {
			end, err := time.Parse(time.RFC3339, x.Expires)
			return slices.Contains(names, x.ID) || slices.Contains(names, x.Name) || *expired && err == nil && !end.After(time.Now())
		})
		if err != nil {
			return err
		}
		if change.Text == "" {
			fmt.Fprintln(cmd.OutOrStdout(), "None has expired.")
			return nil
		}
		if err := applyChange("except remove", location, change); err != nil {
			return err
		}
		fmt.Fprint(cmd.OutOrStdout(), "Removed from "+printable.Line(change.File)+":\n"+printable.Lines(change.Text))
		return nil
	}
	return cmd
}

func checkRemovable(location policyfile.Location, names []string) error {
	stored, err := location.Exceptions()
	if err != nil {
		return err
	}
	for _, name := range names {
		named := slices.DeleteFunc(slices.Clone(stored), func(x policyfile.Stored) bool { return x.ID != name && x.Name != name })
		switch {
		case len(named) == 0:
			return fmt.Errorf("no exception has the id or the rule %q; `agent-guard except list` shows them", name)
		case !slices.ContainsFunc(named, func(x policyfile.Stored) bool { return strings.HasPrefix(x.Origin, location.UserFile()+":") }):
			return fmt.Errorf("%s is not in your own policy file; remove it at %s", name, named[0].Origin)
		}
	}
	return nil
}
