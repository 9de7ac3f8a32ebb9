package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/scan"
	"agent-guard/internal/scan/sarif"
)

const (
	formatSARIF = "sarif"
	stdinPath   = "-"
)

type scanOptions struct {
	staged, ranged bool
	commits        string
	only           []string
	baseline       string
}

func (o scanOptions) inGit() bool { return o.staged || o.ranged }

func scanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [PATH...]",
		Short: "Find secrets, canaries and prompt injection in files, standard input or git",
		Long: `Find secrets, canaries and prompt injection in files, folders, standard input (-), the index or commits.

With no PATH it reads standard input if that is piped, and else the current folder. With --staged or --range it reads
added lines only, and looks for injection only if --only says so. What was found is never printed, only where.

To accept a finding, put ` + scan.AllowComment + ` in a comment on its line, or add its line of JSON to the baseline.

Exit codes: 0 clean, 1 something was found, 2 an error or something could not be read.`,
		Example: `  agent-guard scan .
  agent-guard scan --staged
  agent-guard scan --range origin/main..HEAD --format sarif
  pbpaste | agent-guard scan --only injection
  mkdir -p .agent-guard && agent-guard scan . --format json > ` + scan.BaselinePath,
	}
	var o scanOptions
	cmd.Flags().BoolVar(&o.staged, "staged", false, "scan what the next commit would add")
	cmd.Flags().StringVar(&o.commits, "range", "", "scan each commit in `A..B`, or all that lead to one revision")
	cmd.Flags().StringSliceVar(&o.only, "only", nil, "look only for `secrets|canaries|injection`; join several with commas")
	cmd.Flags().StringVar(&o.baseline, "baseline", "",
		"leave out the findings in `FILE` (default "+scan.BaselinePath+" in the project)")
	format := formatFlag(cmd, formatSARIF)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		o.ranged = cmd.Flags().Changed("range")
		scanner, err := newScanner(o)
		if err != nil {
			return err
		}
		piped := len(paths) == 0 && !o.inGit() && stdinIsPiped()
		if piped {
			paths = []string{stdinPath}
		}
		stop := showProgress(scanner, slices.Contains(paths, stdinPath))
		err = runScan(scanner, o, paths)
		stop()
		if err != nil {
			return errors.New(scanner.Mask(err.Error()))
		}
		report := scanner.Report()
		if piped && report.Files == 1 && report.Bytes == 0 {
			report.Warnings = append(report.Warnings, "standard input was empty; to scan this folder, run: agent-guard scan .")
		}
		if format.value == formatSARIF && !o.inGit() { // git's paths are from the root already
			nameFromRoot(scanner, report.Findings)
		}
		return printScan(cmd, report, format.value, o.staged)
	}
	return cmd
}

func nameFromRoot(scanner *scan.Scanner, findings []scan.Finding) {
	roots := sarif.NewRoots()
	for i, f := range findings {
		if f.Path == stdinPath {
			continue
		}
		if path, ok := roots.Path(f.Path); ok && path != f.Path {
			findings[i].Path = scanner.Mask(path)
		}
	}
}

func newScanner(o scanOptions) (*scan.Scanner, error) {
	kinds, err := scanKinds(o)
	if err != nil {
		return nil, err
	}
	detectors, err := policyDetectors()
	if err != nil {
		return nil, err
	}
	scanner := &scan.Scanner{Kinds: kinds, Secrets: detect.NewSecrets(detectors...)}
	if scanner.Canaries, err = openCanaries(); err != nil {
		return nil, err
	}
	if o.baseline != "" {
		scanner.Baseline, err = scan.ReadBaseline(o.baseline)
	}
	return scanner, err
}

func scanKinds(o scanOptions) ([]event.FindingKind, error) {
	names, all := []string{"secrets", "canaries", "injection"}, []event.FindingKind{event.Secret, event.Canary, event.Injection}
	if len(o.only) == 0 && o.inGit() {
		return all[:2], nil // people write prompts and write about injection, and must be able to commit that
	} else if len(o.only) == 0 {
		return all, nil
	}
	var kinds []event.FindingKind
	for _, name := range o.only {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("--only %q: choose from: secrets, canaries, injection", name)
		}
		kinds = append(kinds, all[i])
	}
	return kinds, nil
}

func stdinIsPiped() bool {
	info, err := os.Stdin.Stat()
	return err == nil && info.Mode()&fs.ModeCharDevice == 0
}

func runScan(scanner *scan.Scanner, o scanOptions, paths []string) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	stdin := slices.Contains(paths, stdinPath)
	switch {
	case o.staged && o.ranged, stdin && o.inGit():
		return errors.New("choose one of --staged, --range and standard input")
	case o.staged:
		return scanner.Staged(dir, paths)
	case o.ranged:
		return scanner.Range(dir, o.commits, paths)
	case len(paths) == 0:
		return scanner.Paths([]string{"."})
	}
	if err := scanner.Paths(slices.DeleteFunc(slices.Clone(paths),
		func(path string) bool { return path == stdinPath })); err != nil || !stdin {
		return err
	}
	return scanner.Stream(stdinPath, dir, os.Stdin)
}
