package main

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/audit"
	"agent-guard/internal/audit/history"
	"agent-guard/internal/audit/report"
	"agent-guard/internal/state"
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
	output := addOutputFlags(cmd, "write to this `FILE`; a name that ends in .html or .json sets the format", report.Begins)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		now := time.Now()
		store, filter, err := chosen.resolve(now)
		if err != nil {
			return err
		}
		review, err := buildReport(cmd.Context(), store, filter, chosen.given(), now)
		if err != nil {
			return err
		}
		if !cmd.Flags().Changed("format") {
			format.value = strings.ToLower(strings.TrimPrefix(filepath.Ext(output.path), "."))
		}
		return output.write(cmd, store, func(w io.Writer) error {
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

func buildReport(
	ctx context.Context, store state.Folder, filter audit.Filter, given []string, now time.Time,
) (*report.Report, error) {
	until := cmp.Or(filter.Until, now).Local()
	review, err := report.Build(audit.Read(ctx, store, filter), filter.Since.Local(), until)
	if err != nil {
		return nil, err
	}
	review.Scope = strings.Join(slices.DeleteFunc(slices.Clone(given), func(flag string) bool {
		return strings.HasPrefix(flag, "since ") || strings.HasPrefix(flag, "until ")
	}), ", ")
	review.Log, err = audit.Verify(store)
	return review, err
}
