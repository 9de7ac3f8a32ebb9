package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agent-guard/internal/scan"
	"agent-guard/internal/text/printable"
)

// printScan puts findings on standard output and all else on standard error, and returns the exit code.
// A commit with nothing to remark on passes in silence.
func printScan(cmd *cobra.Command, report scan.Report, format string, staged bool) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	if err := errors.Join(printFindings(out, report, format), out.Flush()); err != nil {
		return err
	}
	notes := cmd.ErrOrStderr()
	for _, message := range slices.Concat(report.Warnings, report.Failures) {
		fmt.Fprintln(notes, "agent-guard:", printable.Line(message))
	}
	if !staged || len(report.Findings)+len(report.Skipped)+report.Allowed+report.Baselined > 0 {
		fmt.Fprintln(notes, scanSummary(report))
	}
	if format == formatText && slices.ContainsFunc(report.Findings, func(f scan.Finding) bool { return f.Fingerprint != "" }) {
		fmt.Fprintf(notes, "If a finding is harmless, put %s in a comment on its line, or add it to %s.\n", scan.AllowComment,
			scan.BaselinePath)
	}
	switch {
	case len(report.Failures) > 0:
		return exitError
	case len(report.Findings) > 0:
		return exitFound
	}
	return nil
}

func printFindings(out io.Writer, report scan.Report, format string) error {
	if format == formatSARIF {
		return report.WriteSARIF(out, buildVersion())
	}
	for _, f := range report.Findings {
		if format == formatText {
			fmt.Fprintf(out, "%s:%d:%d: %s\n", printable.Line(f.Path), f.Line, f.Column, printable.Line(f.Describe()))
		} else if err := printJSON(out, f); err != nil {
			return err
		}
	}
	return nil
}

func scanSummary(report scan.Report) string {
	summary := fmt.Sprintf("%s in %s (%s).", scanCount(len(report.Findings), "finding"), scanCount(report.Files, "file"),
		scanSize(report.Bytes))
	if report.Allowed+report.Baselined > 0 {
		summary += fmt.Sprintf(" Accepted: %d by comment, %d by the baseline.", report.Allowed, report.Baselined)
	}
	var skipped []string
	for _, why := range slices.Sorted(maps.Keys(report.Skipped)) {
		skipped = append(skipped, fmt.Sprintf("%d %s", report.Skipped[why], why))
	}
	if len(report.Failures) > 0 {
		skipped = append(skipped, fmt.Sprintf("%d unreadable", len(report.Failures)))
	}
	if len(skipped) > 0 {
		summary += " Skipped: " + strings.Join(skipped, ", ") + "."
	}
	return summary
}

func scanCount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func scanSize(bytes int64) string {
	switch {
	case bytes < 1e3:
		return scanCount(int(bytes), "byte")
	case bytes < 1e6:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

// showProgress keeps a line on the terminal up to date until stop is called. It stays away while a person may be typing.
func showProgress(scanner *scan.Scanner, readsStdin bool) (stop func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" || readsStdin && !stdinIsPiped() {
		return func() {}
	}
	const clearLine = "\r\x1b[K"
	done := make(chan struct{})
	go func() {
		ticker := time.NewTicker(200 * time.Millisecond)
		defer ticker.Stop()
		for erase := ""; ; erase = clearLine {
			select {
			case <-ticker.C:
				files, bytes := scanner.Progress()
				fmt.Fprintf(os.Stderr, "%sScanning: %s, %s", clearLine, scanCount(files, "file"), scanSize(bytes))
			case <-done:
				fmt.Fprint(os.Stderr, erase)
				done <- struct{}{}
				return
			}
		}
	}()
	return func() {
		done <- struct{}{}
		<-done
	}
}
