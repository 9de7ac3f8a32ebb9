package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/vet"
	"agent-guard/internal/vet/pins"
)

func vetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "vet PATH...",
		Short: "Examine a skill, plugin, MCP configuration or repository before it is used",
		Long: `Examine a skill, a plugin, an MCP configuration or a cloned repository before you use it. It works offline and runs nothing.

It lists what the files can do, and then its findings, which are signs of harm. Links that leave the folder, huge files and
binaries are reported but not examined. To accept what you have read, run: agent-guard trust PATH

It exits with 0 if there are no findings, with 1 if there are, and with 2 if something could not be read.`,
		Example: `  agent-guard vet ~/Downloads/pdf-tools
  agent-guard vet ~/.claude/skills/* --format json
  agent-guard vet . --format sarif > vet.sarif`,
		Args: cobra.MinimumNArgs(1),
	}
	format := formatFlag(cmd, formatSARIF)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		examine, err := newExaminer(cmd)
		if err != nil {
			return err
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		printer := &vetPrinter{out: out, format: format.value}
		var code exitCode
		for _, path := range paths {
			result, err := examine(path)
			if err != nil {
				fmt.Fprintln(cmd.ErrOrStderr(), "agent-guard:", printable.Line(err.Error()))
				printer.run.Failures, code = append(printer.run.Failures, err.Error()), exitError
				continue
			}
			if err := errors.Join(printer.print(result), out.Flush()); err != nil {
				return err
			}
			if len(result.Findings) > 0 {
				code = max(code, exitFound)
			}
		}
		if err := errors.Join(printer.finish(), out.Flush()); err != nil || code == 0 {
			return err
		}
		return code
	}
	return cmd
}

// A vetResult is a report whose paths start as the user spelt them.
type vetResult struct {
	vet.Report
	path  string
	pin   pins.Status
	store state.Folder
}

func newExaminer(cmd *cobra.Command) (func(path string) (vetResult, error), error) {
	where, err := places.Find(os.Getenv)
	if err != nil {
		return nil, err
	}
	policy, err := loadPolicy()
	if err != nil {
		return nil, err
	}
	pinned, err := pins.Read(state.At(where.State))
	return func(path string) (vetResult, error) {
		report, err := vet.Examine(cmd.Context(), path, policy)
		if errors.Is(err, os.ErrNotExist) {
			err = fmt.Errorf("%s: there is no such file or folder; vet reads only what is on this machine", path)
		}
		return vetResult{
			report, filepath.Clean(path), pinned.Status(report.SHA256, report.Root, report.Given), state.At(where.State),
		}, err
	}, err
}

func (r vetResult) spell(at vet.Place) vet.Place {
	if r.Root != r.Dir {
		return vet.Place{Path: r.path, Line: at.Line}
	}
	return vet.Place{Path: filepath.Join(r.path, at.Path), Line: at.Line}
}
