package main

import (
	"context"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/audit"
	"agent-guard/internal/audit/history"
	"agent-guard/internal/audit/report"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/state"
)

const formatHTML = "html"

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Give an account of one run, or review the week",
		Long: `Sum up the log: what waits for you, which files were changed, which hosts and environments were reached, and what was stopped.
With --session it covers that whole run, however long ago it was. Otherwise it covers the last seven days.`,
		Example: `  agent-guard report --session last
  agent-guard report --session last --output night.html
  agent-guard report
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
		if filter, err = withWholeID(cmd.Context(), store, filter); err != nil {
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

// withWholeID takes a session's whole id for that session alone, even if others begin with it.
func withWholeID(ctx context.Context, store state.Folder, filter audit.Filter) (audit.Filter, error) {
	if filter.SessionPrefix == "" || filter.Session != "" {
		return filter, nil
	}
	for r, err := range audit.ReadBackward(ctx, store, audit.Filter{Session: filter.SessionPrefix}) {
		filter.Session = r.Session
		return filter, err
	}
	return filter, nil
}

func buildReport(
	ctx context.Context, store state.Folder, filter audit.Filter, given []string, now time.Time,
) (*report.Report, error) {
	reader, err := readersSession()
	if err != nil {
		return nil, err
	}
	waiting, unreadable := waitingFor(store, reader)
	review, err := report.Build(entriesFrom(ctx, store, filter, reader), report.Request{Filter: filter, Now: now.Local(), Inbox: waiting})
	if err != nil {
		return nil, err
	}
	review.Scope = strings.Join(slices.DeleteFunc(slices.Clone(given), func(flag string) bool {
		return review.Run == nil && (strings.HasPrefix(flag, "since ") || strings.HasPrefix(flag, "until "))
	}), ", ")
	if unreadable != nil {
		review.Gaps = append(review.Gaps, "Some of the inbox cannot be read, so more may wait. Run `agent-guard inbox`.")
	}
	if review.Run != nil {
		var gap string
		if review.Files, gap = filesOf(review.Run); gap != "" {
			review.Gaps = append(review.Gaps, gap)
		}
	}
	review.Changes = changesIn(store, filter)
	review.Log, err = audit.Verify(store)
	return review, err
}

// entriesFrom yields the first entry that a filter chooses, and all after it that the reader may see.
func entriesFrom(ctx context.Context, store state.Folder, filter audit.Filter, reader string) iter.Seq2[audit.Record, error] {
	for first, err := range audit.Read(ctx, store, filter) {
		if err == nil {
			return audit.Read(ctx, store, audit.Filter{From: first.At, Before: filter.Before, Session: reader})
		}
	}
	return audit.Read(ctx, store, filter) // nothing, or the error
}

func waitingFor(store state.Folder, reader string) (waiting []report.InboxItem, unreadable error) {
	items, unreadable := inbox.In(store).List()
	for _, item := range items {
		if reader == "" || item.Session == reader {
			waiting = append(waiting, report.InboxItem{
				ID: item.ID, Kind: string(item.Kind), Time: item.Time, Session: item.Session, Project: item.Project,
				Tool: item.Tool, Summary: item.Summary, Path: item.Path, Rules: item.Rules, Count: item.Count,
			})
		}
	}
	return waiting, unreadable
}
