package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"agent-guard/internal/session/inbox"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/text/textfile"
	"agent-guard/rules"
)

func trustProject(cmd *cobra.Command, expected string) error {
	location, err := locatePolicy()
	if err != nil {
		return err
	}
	policy, err := location.LoadAfresh()
	if err != nil {
		return err
	}
	digest, files := policy.ProjectFiles()
	if len(files) == 0 && policy.Changes() == nil {
		return fmt.Errorf("there is no %s/%s in %s", places.ProjectFolder, places.PolicyName, location.Project)
	}
	out, place := cmd.OutOrStdout(), policy.ProjectPlace()
	switch {
	case cmd.Flags().Changed("sha256"):
		err = checkDigest(place, digest, expected)
	case len(files) == 0:
		fmt.Fprintf(out, "The policy that you trusted in %s has gone.\n", printable.Line(place))
		printChanges(out, policy.Changes())
		err = confirm(cmd, "Go on without it?")
	case policy.Changes() != nil:
		fmt.Fprintf(out, "%s has changed since you trusted it.\nSHA-256 %s\n", printable.Line(place), digest)
		printChanges(out, policy.Changes())
		err = confirm(cmd, "Accept these changes?")
	case policy.Standing() == rules.Trusted:
		fmt.Fprintln(out, "It allows nothing that you have not trusted already.")
	default:
		if err = printPolicyFiles(out, digest, files); err == nil {
			err = confirm(cmd, "Trust this policy, so that all of it counts in this repository?")
		}
	}
	if err == nil {
		err = location.Trust(policy)
	}
	if err != nil {
		return err
	}
	if len(files) == 0 {
		fmt.Fprintln(out, "The project has no policy now.")
	} else {
		fmt.Fprintf(out, "Trusted %s (%s)\n", printable.Line(place), digest)
	}
	return logDecision("trust", inbox.Item{Run: inbox.Run{Project: location.Project}, Summary: place})
}

// printPolicyFiles shows the very bytes that would be trusted.
func printPolicyFiles(out io.Writer, digest string, files map[string]string) error {
	for _, file := range slices.Sorted(maps.Keys(files)) {
		data, err := disk.ReadFile(file, 64<<20)
		if err != nil {
			return err
		}
		if fmt.Sprintf("%x", sha256.Sum256(data)) != files[file] {
			return fmt.Errorf("%s changed while it was being read; nothing was trusted", file)
		}
		fmt.Fprintf(out, "%s\n\n%s\n", printable.Line(file), printable.Lines(string(textfile.UTF8(data))))
	}
	fmt.Fprintln(out, "SHA-256", digest)
	return nil
}

func printChanges(out io.Writer, changes []rules.Change) {
	for _, group := range []struct {
		heading          string
		loosens, removed bool
	}{
		{"New, and waiting for your trust:", true, false},
		{"Removed or changed, and still in force until you accept:", true, true},
		{"Stricter or reworded. The agent is shown a new reason only once you accept:", false, false},
	} {
		heading := "\n" + group.heading + "\n"
		for _, change := range changes {
			if change.Loosens == group.loosens && change.Removed == group.removed {
				fmt.Fprint(out, heading)
				printItem(out, change.Item, true)
				heading = ""
			}
		}
	}
	fmt.Fprintln(out)
}
