package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/audit"
	"agent-guard/internal/history"
	"agent-guard/internal/report"
)

const formatHTML = "html"

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Review the week: blocks, findings, anomalies, and the exceptions that would quiet a rule",
		Example: `  agent-guard report
  agent-guard report --since 30d --project . --output review.html`,
		Args: cobra.NoArgs,
	}
	chosen, format := addFilterFlags(cmd, "7d"), formatFlag(cmd, formatHTML)
	output := cmd.Flags().StringP("output", "o", "", "write to this `FILE`; a name that ends in .html or .json sets the format")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		now := time.Now()
		state, filter, err := chosen.resolve(now)
		if err != nil {
			return err
		}
		review, err := buildReport(cmd.Context(), state, filter, chosen.given(), now)
		if err != nil {
			return err
		}
		if !cmd.Flags().Changed("format") {
			format.value = strings.ToLower(strings.TrimPrefix(filepath.Ext(*output), "."))
		}
		return writeOutput(cmd, state, *output, func(w io.Writer) error {
			switch format.value {
			case formatJSON:
				return history.PrintValue(w, review)
			case formatHTML, "htm":
				review.WriteHTML(w)
			default:
				review.WriteText(w)
			}
			return nil
		})
	}
	return cmd
}

func buildReport(ctx context.Context, state string, filter audit.Filter, given []string, now time.Time) (*report.Report, error) {
	until := cmp.Or(filter.Until, now).Local()
	review, err := report.Build(audit.Read(ctx, state, filter), filter.Since.Local(), until)
	if err != nil {
		return nil, err
	}
	review.Scope = strings.Join(slices.DeleteFunc(slices.Clone(given), func(flag string) bool {
		return strings.HasPrefix(flag, "since ") || strings.HasPrefix(flag, "until ")
	}), ", ")
	review.Log, err = audit.Verify(state)
	return review, err
}

// writeOutput writes to a file, or to standard output if there is none.
func writeOutput(cmd *cobra.Command, state, path string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
		return errors.Join(write(out), out.Flush())
	}
	if err := refuseOwnFolder(state, path); err != nil {
		return err
	}
	return history.WriteFile(path, write)
}

func refuseOwnFolder(state, path string) error {
	own, err := os.Stat(state)
	folder, _ := filepath.Abs(filepath.Dir(path))
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	for ; err == nil && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if info, err := os.Stat(folder); err == nil && os.SameFile(own, info) {
			return fmt.Errorf("%s is in the guard's state folder; choose another --output", path)
		}
	}
	return nil
}
