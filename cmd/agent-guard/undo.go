package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agent-guard/internal/guard"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/undo"
)

// An undoing is one run of the verb.
type undoing struct {
	guard.Copies
	cmd     *cobra.Command
	request undo.Request
	json    bool
}

func undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo [ID|last|PATH…]",
		Short: "List the files that were saved before agents changed them, or bring them back",
		Long: `Bring back files that the guard saved before an agent changed them. Without an argument, it lists the saves, the newest first.

  undo last            restores this project's newest save whose files have changed since
  undo PATH            restores the newest saved version that differs from the file as it is
  undo --session last  puts every file back as it was before that session

A restore deletes nothing, and saves what it replaces. If it is interrupted, give the same command again.
It exits with 1 if a file could not be put back. An agent sees and restores only the saves of its own session.`,
		Example: `  agent-guard undo
  agent-guard undo last
  agent-guard undo notes.md --diff
  agent-guard undo --session last --dry-run`,
		Args: cobra.ArbitraryArgs,
	}
	format := formatFlag(cmd)
	session := cmd.Flags().String("session", "", "undo the whole session whose `ID` begins so, or the last one")
	dryRun := cmd.Flags().Bool("dry-run", false, "say what would be put back, and change nothing")
	diff := cmd.Flags().Bool("diff", false, "show how the files would change, with secrets redacted, and change nothing")
	limit := cmd.Flags().IntP("limit", "n", 0, "list only the newest `N` saves; as text it lists 20 unless told otherwise")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch whole := cmd.Flags().Changed("session"); {
		case whole && len(args) > 0:
			return errors.New("give either --session or ids and paths, not both")
		case whole && *session == "", slices.Contains(args, ""):
			return errors.New("an id or a path is empty")
		case !whole && len(args) == 0 && (*diff || *dryRun):
			return errors.New("say what to put back: an id, a path, last, or --session")
		}
		u, err := openUndoing(cmd)
		if err != nil {
			return err
		}
		u.request.Session, u.request.Names, u.json = *session, args, format.value == formatJSON
		if *session == "" && len(args) == 0 {
			return u.list(*limit)
		}
		return u.restore(*dryRun, *diff)
	}
	cmd.AddCommand(undoForgetCommand())
	return cmd
}

func openUndoing(cmd *cobra.Command) (*undoing, error) {
	reader, err := readersSession()
	if err != nil {
		return nil, err
	}
	cwd, err := os.Getwd()
	if err != nil { // the very folder may be what was deleted
		cwd = cmp.Or(os.Getenv("PWD"), "/")
	}
	u := &undoing{cmd: cmd, request: undo.Request{Reader: reader, Folder: world.Resolve(world.Real{}, cwd)}}
	if u.Copies, err = guard.OpenCopies(cwd); err == nil && reader != "" {
		if err = u.Check(); err != nil {
			err = fmt.Errorf("the saved copies cannot be reached from here, as is right inside a sandbox; ask the user to run this (%w)", err)
		}
	}
	return u, err
}

func (u *undoing) restore(dryRun, diff bool) error {
	plan, err := u.Plan(u.request)
	if err != nil {
		return err
	}
	if dryRun || diff {
		return u.printPlan(plan, "", false, diff)
	}
	words := slices.Concat([]string{"agent-guard undo"}, u.request.Names)
	if u.request.Session != "" {
		words = append(words, "--session", u.request.Session)
	}
	summary := printable.Clip(u.Mask(strings.Join(words, " ")), 400)
	replaced := u.Restore(plan, u.request.Reader, summary)
	// Git's own folder may have been among the files, and can now give back the rest.
	if slices.ContainsFunc(plan.Steps, (*undo.Step).AwaitsGit) && u.request.Session != "" {
		if rest, err := u.Plan(u.request); err == nil {
			replaced = strings.TrimSpace(u.Restore(rest, u.request.Reader, summary) + " " + replaced)
			plan.Steps = append(slices.DeleteFunc(plan.Steps, func(step *undo.Step) bool { return step.Fault != nil }), rest.Steps...)
		}
	}
	if len(plan.Steps) > 0 && u.request.Reader == "" { // an agent's is logged as its call
		logged := inbox.Item{Summary: summary, Run: inbox.Run{Session: plan.Steps[0].Save.Session, Project: string(plan.Steps[0].Save.Project)}}
		if err := logDecision("undo", logged); err != nil {
			fmt.Fprintln(u.cmd.ErrOrStderr(), "agent-guard:", printable.Line(err.Error()))
		}
	}
	return u.printPlan(plan, replaced, true, false)
}

func undoForgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "forget ID|PATH…",
		Short:   "Drop saved copies for good",
		Long:    `Drop saved copies for good, after you confirm. For a path, it drops every version of that file or of the files in that folder.`,
		Example: "  agent-guard undo forget .env\n  agent-guard undo forget --all",
	}
	all := cmd.Flags().Bool("all", false, "drop all of them")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := refuseAgents(cmd); err != nil {
			return err
		}
		if *all == (len(args) > 0) || slices.Contains(args, "") {
			return errors.New("name the saves or the paths to drop, or give --all")
		}
		u, err := openUndoing(cmd)
		if err != nil {
			return err
		}
		what, forget := "all saved copies", u.ForgetAll
		if !*all {
			chosen, err := u.Choose(u.request.Folder, args)
			if err != nil {
				return err
			}
			what, forget = printable.Count(chosen.Files, "saved file", "saved files"), func() error { return u.Forget(chosen) }
		}
		if err := confirm(cmd, "Drop "+what+" for good?"); err != nil {
			return err
		}
		if err := forget(); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Dropped", what+".")
		return logDecision("undo forget", inbox.Item{Summary: printable.Clip(u.Mask(cmp.Or(strings.Join(args, " "), "--all")), 400)})
	}
	return cmd
}
