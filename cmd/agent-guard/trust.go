package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/session/inbox"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/text/textfile"
	"agent-guard/rules"
)

func trustCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trust [PATH]",
		Short: "Accept a skill or plugin that you have vetted, or this project's policy file",
		Long: `With a PATH, show what vet finds there and pin it by hash, with the skills and commands in it.
A pinned skill is used without a question, whatever its findings, until it changes.

With none, accept the project's .agent-guard/denylist.toml, which until then can only tighten the policy.
Trust is for this repository and this exact content: a change to the file needs trust again.`,
		Example: `  agent-guard trust
  agent-guard trust ~/.claude/skills/deploy
  agent-guard trust ~/.claude/skills/deploy --sha256 "$REVIEWED_HASH"   # for provisioning, without a terminal`,
		Args: cobra.MaximumNArgs(1),
	}
	expected := cmd.Flags().String("sha256", "", "trust it without asking, if this is its SHA-256; vet prints that of a PATH")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := refuseAgents(cmd); err != nil {
			return err
		}
		if len(paths) == 1 {
			return pinPath(cmd, paths[0], *expected)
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
		} else {
			err = checkDigest(location.File, digest, *expected)
		}
		if err == nil {
			err = location.Trust(digest)
		}
		if err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "Trusted %s (%s)\n", printable.Line(location.File), digest)
			err = logDecision("trust", inbox.Item{Run: inbox.Run{Project: location.Project}, Summary: location.File})
		}
		return err
	}
	return cmd
}

func checkDigest(path, digest, expected string) error {
	if !strings.EqualFold(strings.TrimSpace(expected), digest) {
		return fmt.Errorf("%s has the SHA-256 %s, which is not the one given; nothing was trusted", path, digest)
	}
	return nil
}

// pinPath pins the very bytes that were examined, so that a change during the question is not accepted with them.
func pinPath(cmd *cobra.Command, path, expected string) error {
	if path == "" {
		return errors.New("PATH is empty; nothing was trusted")
	}
	if strings.EqualFold(filepath.Base(path), "SKILL.md") {
		return fmt.Errorf("a skill is pinned with all its files, so give its folder, %s; nothing was trusted", filepath.Dir(path))
	}
	examine, err := newExaminer(cmd)
	if err != nil {
		return err
	}
	result, err := examine(path)
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("sha256") {
		err = checkDigest(path, result.SHA256, expected)
	} else {
		printVetText(cmd.OutOrStdout(), result)
		err = confirm(cmd, "Let agents use this as it is now, with "+scanCount(len(result.Findings), "finding")+"?")
	}
	if err == nil {
		err = result.Pin(result.store, time.Now())
	}
	if err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "Pinned %s (%s)\n", printable.Line(result.Root), result.SHA256)
	}
	return err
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
	fmt.Fprintf(cmd.OutOrStdout(), "%s\nSHA-256 %s\n\n%s\n", printable.Line(file), digest,
		printable.Lines(string(textfile.UTF8(data))))
	return confirm(cmd, "Let this file loosen the guard in this repository?")
}
