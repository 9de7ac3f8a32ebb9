package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agent-guard/internal/audit"
	"agent-guard/internal/audit/history"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
)

// What `log` shows of a long log, unless --limit says otherwise.
const (
	entriesOnTerminal = 50
	runsOnTerminal    = 5
	entriesToFollow   = 10
)

func logCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log [ID]",
		Short: "Show what the guard saw and decided",
		Long: `List what the guard saw and decided. Each line has an entry's id, time, session, verdict, agent, rules and subject.
A terminal gets the newest 50 entries, and a pipe gets all. Give an id to see one entry with the events that led to it.`,
		Example: `  agent-guard log --since 8h --verdict ask,deny
  agent-guard log --project . --rule 'secret.*' --follow
  agent-guard log --tree --session 10f25a94
  agent-guard log last`,
		Args: cobra.MaximumNArgs(1),
	}
	chosen, format := addFilterFlags(cmd, ""), formatFlag(cmd)
	follow := cmd.Flags().BoolP("follow", "f", false, "show the newest 10 entries, and then each as it is written")
	tree := cmd.Flags().Bool("tree", false, "show the agents of each session that has such an entry, with their labels and limits")
	limit := cmd.Flags().UintP("limit", "n", 0, "only the newest `N` entries, or sessions with --tree; 0 is all")
	cmd.MarkFlagsMutuallyExclusive("follow", "tree")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 {
			if len(chosen.given()) > 0 || *follow || *tree || *limit > 0 {
				return errors.New("an id chooses one entry, so only --format goes with it")
			}
			return showEntry(cmd, args[0], format.value)
		}
		store, filter, err := chosen.resolve(time.Now())
		if err != nil {
			return err
		}
		view := logView{cmd: cmd, store: store, filter: filter, json: format.value == formatJSON, limit: int(min(*limit, 1<<30))}
		switch {
		case *tree:
			return view.printRuns()
		case *follow:
			return view.follow()
		}
		return view.printEntries()
	}
	cmd.AddCommand(logShowCommand(), logVerifyCommand(), logExportCommand())
	return cmd
}

func stateFolder() (state.Folder, error) {
	where, err := places.Find(os.Getenv)
	return state.At(where.State), err
}

type logView struct {
	cmd    *cobra.Command
	store  state.Folder
	filter audit.Filter
	json   bool
	limit  int
}

// limitOnTerminal sets a limit that the user did not give, and reports whether it did.
func (v *logView) limitOnTerminal(limit int) bool {
	if v.cmd.Flags().Changed("limit") || v.json || !term.IsTerminal(int(os.Stdout.Fd())) {
		return false
	}
	v.limit = limit
	return true
}

// skipOlder moves the filter's beginning so that the limit holds, and reports whether that leaves anything out.
func (v *logView) skipOlder() (bool, error) {
	if v.limit == 0 {
		return false, nil
	}
	count := 0
	for r, err := range audit.ReadBackward(v.cmd.Context(), v.store, v.filter) {
		count++
		if err != nil || count > v.limit {
			v.filter.From = r.Next
			return true, err
		}
	}
	return false, nil
}

func (v *logView) print(w io.Writer, r *audit.Record) error {
	format := history.Line
	if v.json {
		format = history.JSON
	}
	_, err := io.WriteString(w, format(r)+"\n")
	return err
}

func (v *logView) printEntries() error {
	unasked := v.limitOnTerminal(entriesOnTerminal)
	skipped, err := v.skipOlder()
	if err != nil {
		return err
	}
	out, count := bufio.NewWriterSize(v.cmd.OutOrStdout(), 64<<10), 0
	for r, err := range audit.Read(v.cmd.Context(), v.store, v.filter) {
		count++
		if err == nil {
			err = v.print(out, &r)
		}
		if err != nil {
			return errors.Join(err, out.Flush())
		}
	}
	err = out.Flush()
	v.noteExtent(count, unasked && skipped)
	return err
}

func (v *logView) noteExtent(shown int, more bool) {
	if reader, _ := readersSession(); reader != "" { // an error has ended the verb before this
		fmt.Fprintln(v.cmd.ErrOrStderr(), "An agent started this shell, so only this session's entries are shown.")
	}
	switch {
	case more:
		fmt.Fprintf(v.cmd.ErrOrStderr(), "These are the newest %d. --limit 0 shows all.\n", shown)
	case shown == 0 && !v.json:
		fmt.Fprintln(v.cmd.ErrOrStderr(), "The log has no such entries.")
	}
}

func (v *logView) follow() error {
	if flags := v.cmd.Flags(); !flags.Changed("limit") && !flags.Changed("since") && !flags.Changed("after") {
		v.limit = entriesToFollow
	}
	if _, err := v.skipOlder(); err != nil {
		return err
	}
	for r, err := range audit.Follow(v.cmd.Context(), v.store, v.filter, 200*time.Millisecond) {
		if err == nil {
			err = v.print(v.cmd.OutOrStdout(), &r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *logView) printRuns() error {
	unasked := v.limitOnTerminal(runsOnTerminal)
	runs, more, err := history.Runs(v.cmd.Context(), v.store, v.filter, v.limit)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(v.cmd.OutOrStdout())
	if !v.json {
		history.PrintRuns(out, runs)
	}
	for i := 0; v.json && i < len(runs) && err == nil; i++ {
		err = history.PrintValue(out, runs[i])
	}
	err = errors.Join(err, out.Flush())
	v.noteExtent(len(runs), unasked && more)
	return err
}

func logShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show one entry with the chain of events that led to it",
		Long: `Show one entry of the log, and the events that led to it.
The first four digits of an id are enough, unless another id starts with them too. "last" is the newest ask or deny.`,
		Example: "  agent-guard log show 5c1e07b2d9aa\n  agent-guard log show last",
		Args:    cobra.ExactArgs(1),
	}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return showEntry(cmd, args[0], format.value) }
	return cmd
}

func showEntry(cmd *cobra.Command, id, format string) error {
	store, err := stateFolder()
	if err != nil {
		return err
	}
	record, err := findEntry(store, id)
	if err != nil {
		return err
	}
	story, err := history.Tell(cmd.Context(), store, record)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	if format == formatJSON {
		story.PrintJSON(out)
	} else {
		story.Print(out)
	}
	return out.Flush()
}
