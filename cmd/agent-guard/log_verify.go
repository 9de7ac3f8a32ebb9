package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"agent-guard/internal/audit"
	"agent-guard/internal/audit/history"
	"agent-guard/internal/state"
	"agent-guard/internal/text/printable"
)

func logVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check that the log is as it was written",
		Long: `Check that no entry of the log was edited, removed or moved, and that no file of it is missing or cut short.
It exits with 1 if one was.

A program that runs as you could rewrite the whole log. To catch that, keep the last hash elsewhere and give it to --contains.`,
		Example: "  agent-guard log verify\n  agent-guard log verify --contains 5c1e07b2d9aa41f08e37",
		Args:    cobra.NoArgs,
	}
	format := formatFlag(cmd)
	contains := cmd.Flags().String("contains", "", "also require the entry with this `HASH`, which an earlier run printed")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		result, err := verifyLog(*contains)
		switch {
		case err != nil:
		case format.value == formatJSON:
			err = history.PrintValue(cmd.OutOrStdout(), result)
		default:
			printVerification(cmd.OutOrStdout(), result)
		}
		if err == nil && !result.Intact {
			return exitFound
		}
		return err
	}
	return cmd
}

func verifyLog(contains string) (audit.Verification, error) {
	if strings.EqualFold(strings.TrimSpace(contains), audit.Last) {
		return audit.Verification{}, errors.New("--contains needs a hash that you have kept elsewhere; the log's own last entry proves nothing")
	}
	store, err := stateFolder()
	if err != nil {
		return audit.Verification{}, err
	}
	result, err := audit.Verify(store)
	if err != nil || contains == "" {
		return result, err
	}
	if _, err = audit.Find(store, contains); errors.Is(err, audit.ErrUnknownID) {
		result.Add(audit.Problem{
			Path: store.Path(state.Log), Rule: audit.Removed,
			Message: "the entry " + contains + " is missing: the log was rewritten, unless retention has deleted it",
		})
		return result, nil
	}
	return result, err
}

func printVerification(w io.Writer, v audit.Verification) {
	for _, problem := range v.Problems {
		fmt.Fprintln(w, printable.Line(problem.String()))
	}
	if v.Unlisted > 0 {
		fmt.Fprintf(w, "And %s more.\n", printable.Number(v.Unlisted))
	}
	fmt.Fprintln(w, v.Summary())
	if v.Torn > 0 && v.Intact {
		fmt.Fprintf(w, "It has %s, as a crash leaves one. No entry is missing there, and no verb reads such a line.\n",
			printable.Count(v.Torn, "torn line", "torn lines"))
	}
	if v.Unanchored > 0 {
		fmt.Fprintf(w, "The head is %s behind, as after a crash. The next entry mends that.\n",
			printable.Count(v.Unanchored, "entry", "entries"))
	}
	if v.Expired > 0 {
		fmt.Fprintf(w, "Retention has deleted %s.\n", printable.Count(v.Expired, "older file", "older files"))
	}
	if v.Intact && v.Last != "" {
		fmt.Fprintln(w, "Last hash:", v.Last)
	}
}
