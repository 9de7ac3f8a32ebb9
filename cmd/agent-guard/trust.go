package main

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/disk"
	"agent-guard/internal/places"
	"agent-guard/internal/printable"
	"agent-guard/internal/textfile"
	"agent-guard/rules"
)

func trustCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Accept this project's policy file, so that its allow-lists and exceptions count",
		Long: `Until a person trusts it, a project's .agent-guard/denylist.toml can only tighten the policy.
Trust is for this repository and this exact content: a change to the file needs trust again.`,
		Example: "  agent-guard trust\n  agent-guard trust --sha256 \"$REVIEWED_HASH\"   # for provisioning, without a terminal",
		Args:    cobra.NoArgs,
	}
	expected := cmd.Flags().String("sha256", "", "trust the file without asking, if this is its SHA-256")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := refuseAgents(cmd); err != nil {
			return err
		}
		location, err := locatePolicy()
		if err != nil {
			return err
		}
		if location.File == "" {
			return fmt.Errorf("there is no %s/%s in %s", places.ProjectFolder, places.PolicyName, location.Project)
		}
		policy, err := location.LoadAfresh()
		if err != nil {
			return err
		}
		items := slices.DeleteFunc(policy.Items(time.Now()), func(item rules.Item) bool { return item.Layer != rules.Project.String() })
		digest := items[0].Value
		if !cmd.Flags().Changed("sha256") {
			err = reviewProjectPolicy(cmd, location.File, digest)
		} else if !strings.EqualFold(strings.TrimSpace(*expected), digest) {
			err = fmt.Errorf("%s has the SHA-256 %s, which is not the one given; nothing was trusted", location.File, digest)
		}
		if err == nil {
			err = location.Trust(digest)
		}
		if err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "Trusted %s (%s)\n", printable.Line(location.File), digest)
		}
		return err
	}
	return cmd
}

// reviewProjectPolicy shows the very bytes that would be trusted.
func reviewProjectPolicy(cmd *cobra.Command, file, digest string) error {
	data, err := disk.ReadFile(file, 64<<20)
	if err != nil {
		return err
	}
	if fmt.Sprintf("%x", sha256.Sum256(data)) != digest {
		return fmt.Errorf("%s changed while it was being read; nothing was trusted", file)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s\nSHA-256 %s\n\n%s\n", printable.Line(file), digest, printable.Lines(string(textfile.UTF8(data))))
	return confirm(cmd, "Let this file loosen the guard in this repository?")
}
