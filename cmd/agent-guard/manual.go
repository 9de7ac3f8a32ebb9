//go:build manual

package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// This file is built only for a release, so that the hook never links the libraries that write man pages.
func init() {
	if len(os.Args) != 3 || os.Args[1] != "manual" {
		return
	}
	if err := writeManual(rootCommand(), os.Args[2]); err != nil {
		_, _ = os.Stderr.WriteString(err.Error() + "\n")
		os.Exit(int(exitError))
	}
	os.Exit(0)
}

func writeManual(root *cobra.Command, folder string) error {
	completions, pages := filepath.Join(folder, "completions"), filepath.Join(folder, "man")
	earlier, err := filepath.Glob(filepath.Join(pages, "agent-guard*.1.gz"))
	for _, page := range earlier { // a verb may have gone
		err = errors.Join(err, os.Remove(page))
	}
	if err := errors.Join(err, os.MkdirAll(completions, 0o755), os.MkdirAll(pages, 0o755)); err != nil {
		return err
	}
	root.DisableAutoGenTag = true
	return errors.Join(
		root.GenBashCompletionFileV2(filepath.Join(completions, "agent-guard.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_agent-guard")),
		root.GenFishCompletionFile(filepath.Join(completions, "agent-guard.fish"), true),
		writePages(root, pages),
	)
}

func writePages(cmd *cobra.Command, folder string) error {
	var page bytes.Buffer
	packed := gzip.NewWriter(&page)
	err := errors.Join(doc.GenMan(cmd,
		&doc.GenManHeader{Section: "1", Source: "agent-guard", Manual: "agent-guard manual"}, packed), packed.Close())
	err = errors.Join(err, os.WriteFile(filepath.Join(folder, strings.ReplaceAll(cmd.CommandPath(), " ", "-")+".1.gz"),
		page.Bytes(), 0o644))
	for _, verb := range cmd.Commands() {
		if verb.IsAvailableCommand() {
			err = errors.Join(err, writePages(verb, folder))
		}
	}
	return err
}
