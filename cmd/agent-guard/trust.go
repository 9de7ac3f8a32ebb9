package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/text/printable"
)

func trustCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trust [PATH]",
		Short: "Accept this project's policy, or a skill or plugin that you have read",
		Long: `Without a PATH, accept the policy in the project's .agent-guard folder. Until you do, it can only make the guard stricter.
Your trust holds while later changes allow nothing new. If one does, what you trusted still holds, and trust shows you just what is new.

With a PATH, show what vet finds in that skill or plugin, and remember it by its hash, with the skills and commands in it.
An agent can then use it without a question, whatever its findings, until it changes.`,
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
		return trustProject(cmd, *expected)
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
