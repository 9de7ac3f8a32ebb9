package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/audit"
	"agent-guard/internal/audit/history"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/printable"
)

const formatOTLP = "otlp"

func logExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write an incident bundle, or the log as OTLP JSON",
		Long: `Write the log in a form that you can keep or hand on. Nothing is sent anywhere.

A bundle is a new folder with the entries, the result of verifying the log, the agents, a report, the policy and checksums.
The format otlp prints one request a line, for an OpenTelemetry Collector.`,
		Example: `  agent-guard log export --session 10f25a94 --output incident
  agent-guard log export --format otlp --since 1d > guard.otlp.jsonl`,
		Args: cobra.NoArgs,
	}
	chosen, format := addFilterFlags(cmd, ""), choiceFlag(cmd, "format", "what to write", "bundle", formatOTLP)
	output := addOutputFlags(cmd,
		"the `PATH` of the bundle's folder (default agent-guard-incident-TIME), or of the OTLP file (default standard output)", beginsOTLP)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		now := time.Now()
		store, filter, err := chosen.resolve(now)
		if err != nil {
			return err
		}
		machine, _ := os.Hostname() // an export can do without
		source := history.Source{Version: buildVersion(), Machine: machine}
		if format.value == formatOTLP {
			return output.write(cmd, store, func(w io.Writer) error {
				_, err := history.WriteOTLP(w, audit.Read(cmd.Context(), store, filter), source)
				return err
			})
		}
		if output.force {
			return errors.New("--force goes with --format otlp; a bundle is always a new folder")
		}
		folder := cmp.Or(output.path, "agent-guard-incident-"+now.UTC().Format("20060102T150405Z"))
		return exportBundle(cmd, store, filter, folder, manifest{Format: 1, Source: source, Made: now.UTC(), Filter: chosen.given()})
	}
	return cmd
}

// beginsOTLP reports whether a text is the start of the guard's own export, and not of another service's.
func beginsOTLP(text string) bool {
	return strings.HasPrefix(text,
		`{"resourceLogs":[{"resource":{"attributes":[{"key":"service.name","value":{"stringValue":"agent-guard"}}`)
}

// A manifest says what a bundle is.
type manifest struct {
	Format int `json:"v"`
	history.Source
	Made    time.Time `json:"made"`
	Filter  []string  `json:"filter,omitempty"`
	Entries int       `json:"entries"`
}

func exportBundle(cmd *cobra.Command, store state.Folder, filter audit.Filter, folder string, about manifest) error {
	ctx := cmd.Context()
	for newest, err := range audit.ReadBackward(ctx, store, filter) { // the parts agree, though hooks go on writing
		if err != nil {
			return err
		}
		filter.Before = newest.Next
		break
	}
	review, err := buildReport(ctx, store, filter, about.Filter, about.Made.Local())
	if err != nil {
		return err
	}
	err = history.WriteBundle(folder, []history.Part{
		{Name: "entries.jsonl", Write: func(w io.Writer) (err error) {
			about.Entries, err = history.WriteLines(w, audit.Read(ctx, store, filter))
			return err
		}},
		{Name: "verify.json", Write: func(w io.Writer) error { return history.PrintValue(w, review.Log) }},
		{Name: "agents.txt", Write: func(w io.Writer) error {
			runs, _, err := history.Runs(ctx, store, filter, 0)
			history.PrintRuns(w, runs)
			return err
		}},
		{Name: "report.html", Write: func(w io.Writer) error { review.WriteHTML(w); return nil }},
		{Name: "policy.txt", Write: func(w io.Writer) error { return writePolicy(w, store) }},
		{Name: "manifest.json", Write: func(w io.Writer) error { return history.PrintValue(w, about) }},
	})
	if err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s to %s. They name commands, paths and hosts: read them before you share them.\n%s\n",
			printable.Count(about.Entries, "entry", "entries"), printable.Line(folder), review.Log.Summary())
	}
	return err
}

// writePolicy writes why a policy does not load in its place: that may be the incident.
func writePolicy(w io.Writer, store state.Folder) error {
	var text strings.Builder
	show := policyShowCommand()
	show.SetOut(&text)
	show.SetErr(&text)
	if err := show.RunE(show, nil); err != nil {
		fmt.Fprintln(&text, "The policy does not load:", printable.Lines(err.Error()))
	}
	_, err := io.WriteString(w, inspect.Open(world.Real{}, store, nil).Mask(text.String()))
	return err
}
