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
	"agent-guard/internal/undo"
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
	review.Changes = changesIn(store, filter)
	review.Log, err = audit.Verify(store)
	return review, err
}

// changesIn sums up the saves of the period, the project and the session that a filter names.
func changesIn(store state.Folder, filter audit.Filter) (changes []*report.Change) {
	const latest = 3
	copies := undo.Store{State: store}
	saves, _ := copies.Saves("") // doctor reports what cannot be read
	filter = audit.Filter{
		Since: filter.Since, Until: filter.Until, Project: filter.Project, Session: filter.Session, SessionPrefix: filter.SessionPrefix,
	}
	saves = slices.DeleteFunc(saves, func(save *undo.Save) bool {
		return save.Occasion == undo.BeforeRestore ||
			!filter.Match(&audit.Record{Time: save.Time, Project: string(save.Project), Session: save.Session})
	})
	type version struct {
		session, path string
		saved         bool
	}
	bySession, seen := map[string]*report.Change{}, map[version]bool{}
	isNew := func(v version) bool {
		defer func() { seen[v] = true }()
		return !seen[v]
	}
	for _, entry := range copies.List(saves) {
		c := bySession[entry.Session]
		if c == nil {
			c = &report.Change{Session: entry.Session, Project: entry.Project}
			bySession[entry.Session], changes = c, append(changes, c)
		}
		if entry.Occasion == undo.Checkpoint {
			c.Checkpoints++
		}
		for _, file := range entry.Files {
			if file.Keeping == undo.InStore && isNew(version{c.Session, file.Path, true}) {
				c.Saved, c.Bytes = c.Saved+1, c.Bytes+file.Size
			}
			if entry.Occasion != undo.Checkpoint && !entry.Unconfirmed && isNew(version{c.Session, file.Path, false}) {
				if c.Changed++; len(c.Latest) < latest {
					c.Latest = append(c.Latest, strings.TrimPrefix(file.Path, entry.Project+"/"))
				}
			}
		}
	}
	return changes
}
