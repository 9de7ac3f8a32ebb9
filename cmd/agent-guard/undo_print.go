package main

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"agent-guard/internal/audit/history"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/amount"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/text/textfile"
	"agent-guard/internal/undo"
)

// How much the text shows. JSON has all.
const (
	usualSaves   = 20
	filesOfASave = 5
	usualSteps   = 40
	maxDiffed    = 1 << 20
)

func (u *undoing) list(limit int) error {
	all, unread := u.Saves(u.request.Reader)
	saves := undo.Here(all, u.request.Folder)
	if len(saves) == 0 || u.request.Reader != "" {
		saves = all
	}
	entries := slices.DeleteFunc(u.List(saves), func(e undo.Entry) bool { return !e.CanRestore() })
	if limit <= 0 && !u.json {
		limit = usualSaves
	}
	shown, out := entries, u.cmd.OutOrStdout()
	if limit > 0 {
		shown = entries[:min(len(entries), limit)]
	}
	for _, entry := range shown {
		if !u.json {
			u.printEntry(out, entry)
		} else if err := printJSON(out, entry); err != nil {
			return err
		}
	}
	switch {
	case u.json:
	case len(entries) == 0 && unread == nil:
		fmt.Fprintln(out, "Nothing is saved.")
	case len(entries) > 0:
		if len(shown) < len(entries) {
			fmt.Fprintf(out, "These are the newest %d of %s. See more with --limit.\n", len(shown), printable.Number(len(entries)))
		}
		if len(saves) < len(all) {
			fmt.Fprintln(out, "Other projects have saves too. They are listed there, or outside any project.")
		}
		fmt.Fprintln(out, "Bring files back with: agent-guard undo ID, undo PATH, or undo --session ID")
	}
	return unread
}

func (u *undoing) printEntry(out io.Writer, e undo.Entry) {
	what := strings.TrimPrefix(e.Tool+": "+e.Summary, ": ")
	switch e.Occasion {
	case undo.Checkpoint:
		what = "checkpoint before " + what
	case undo.BeforeRestore:
		what = "replaced by " + what
	default:
	}
	if e.Unconfirmed {
		what = "(asked, and not known to have run) " + what
	}
	fmt.Fprintf(out, "%s  %s  %s  %s\n", u.plain(e.ID), e.Time.Local().Format("Jan 02 15:04"), u.plain(history.Short(e.Session)),
		u.plain(printable.Clip(what, 100)))
	for _, file := range e.Files[:min(len(e.Files), filesOfASave)] {
		size := amount.Size(file.Size)
		note := map[undo.Keeping]string{undo.InGit: "  (git has it)", undo.NotKept: "  (not saved)"}[file.Keeping]
		if file.Keeping == undo.New {
			size = "new"
		}
		fmt.Fprintf(out, "  %9s  %s%s\n", size, u.short(undo.Path(file.Path)), note)
	}
	if more := len(e.Files) - filesOfASave; more > 0 {
		fmt.Fprintf(out, "  %9s  in all, with %s\n", amount.Size(e.Bytes), printable.Count(more, "more file", "more files"))
	}
	if e.Commit != "" {
		fmt.Fprintf(out, "  %9s  every other tracked file, as in commit %s\n", "", u.plain(history.Short(e.Commit)))
	}
	if e.Partial {
		fmt.Fprintf(out, "  %9s  there were too many other files to take them all\n", "")
	}
}

func (u *undoing) plain(text string) string { return printable.Line(u.Mask(text)) }

func (u *undoing) short(path undo.Path) string {
	if u.request.Folder == "/" {
		return u.plain(string(path))
	}
	return u.plain(strings.TrimPrefix(string(path), u.request.Folder+"/"))
}

// A restoredFile is one line of a restore's JSON.
type restoredFile struct {
	Version int         `json:"v"`
	Path    string      `json:"path"`
	Kind    undo.Kind   `json:"kind"`
	Action  undo.Action `json:"action"`
	// Result is "restored", "planned", "failed" or "left-alone".
	Result string `json:"result"`
	Save   string `json:"save"`
	// Replaced is the save that holds what stood there, and Aside the name that it got instead.
	Replaced string `json:"replaced,omitempty"`
	Aside    string `json:"aside,omitempty"`
	// Later means that the session's first version is not kept.
	Later bool   `json:"later,omitempty"`
	Error string `json:"error,omitempty"`
	Diff  string `json:"diff,omitempty"`
}

func (u *undoing) printPlan(plan undo.Plan, replaced string, done, diff bool) error {
	failed := slices.ContainsFunc(plan.Steps, func(step *undo.Step) bool { return step.Fault != nil })
	if !u.json {
		u.printSteps(plan, done, diff)
		u.printAfterwards(plan, replaced)
	} else if err := u.printStepsAsJSON(plan, replaced, done, diff); err != nil {
		return err
	}
	if failed {
		return exitFound
	}
	return nil
}

func (u *undoing) printStepsAsJSON(plan undo.Plan, replaced string, done, diff bool) error {
	for i, step := range slices.Concat(plan.Steps, plan.LeftAlone) {
		line := restoredFile{
			Version: 1, Path: string(step.Path), Kind: step.Kind, Action: step.Action, Result: "planned", Save: step.Save.ID,
			Aside: string(step.Aside), Later: step.Later,
		}
		switch {
		case i >= len(plan.Steps):
			line.Result = "left-alone"
		case step.Fault != nil:
			line.Result, line.Error = "failed", step.Fault.Error()
		case diff:
			line.Diff = u.diffOf(step)
		case done:
			if line.Result = "restored"; step.Action != undo.Recreate && step.Aside == "" {
				line.Replaced = replaced
			}
		}
		if err := printJSON(u.cmd.OutOrStdout(), line); err != nil {
			return err
		}
	}
	return nil
}

func (u *undoing) printSteps(plan undo.Plan, done, diff bool) {
	out, files, unlisted := u.cmd.OutOrStdout(), 0, 0
	words := map[undo.Action]string{undo.Recreate: "missing", undo.Replace: "changed", undo.SetMode: "mode", undo.SetAside: "stale"}
	for _, step := range plan.Steps {
		word := words[step.Action]
		if step.Fault != nil {
			fmt.Fprintf(out, "FAILED   %s: %s\n", u.short(step.Path), u.plain(step.Fault.Error()))
			continue
		}
		if step.Kind != undo.Folder {
			files++
		}
		switch {
		case step.Later:
			fmt.Fprintf(out, "%-8s %s, in a later version: the session's first is not kept\n", word, u.short(step.Path))
		case step.Aside != "":
			fmt.Fprintf(out, "%-8s %s; what stood there is now %s\n", word, u.short(step.Path), u.short(step.Aside))
		case step.Kind == undo.Folder && step.Action == undo.Recreate && len(plan.Steps) > 1:
		case done && files > usualSteps:
			unlisted++
		default:
			fmt.Fprintf(out, "%-8s %s\n", word, u.short(step.Path))
		}
		if diff {
			fmt.Fprint(out, printable.Lines(u.diffOf(step)))
		}
	}
	if unlisted > 0 {
		fmt.Fprintf(out, "and %s more\n", printable.Number(unlisted))
	}
	switch count := printable.Count(files, "file", "files"); {
	case len(plan.Steps) == 0:
		fmt.Fprintln(out, "Nothing to put back: the files are as they were saved.")
	case done:
		fmt.Fprintf(out, "Put back %s.\n", count)
	default:
		fmt.Fprintf(out, "It would put back %s. Nothing was changed.\n", count)
	}
}

func (u *undoing) printAfterwards(plan undo.Plan, replaced string) {
	out := u.cmd.OutOrStdout()
	if replaced != "" {
		fmt.Fprintln(out, "What this replaced is saved. To have that again: agent-guard undo", replaced)
	}
	if len(plan.LeftAlone) > 0 {
		fmt.Fprintln(out, "Left alone, because no call of the session was running when they changed:")
		for _, step := range plan.LeftAlone[:min(len(plan.LeftAlone), filesOfASave)] {
			fmt.Fprintf(out, "         %s\n", u.short(step.Path))
		}
		fmt.Fprintf(out, "That is %s. Put one back with agent-guard undo PATH, or all with: agent-guard undo %s\n",
			printable.Count(len(plan.LeftAlone), "file", "files"), plan.LeftAlone[0].Save.ID)
	}
	for _, shelf := range plan.Shelves {
		fmt.Fprintf(out, "The session also dropped work from git, with %s. To have its files: agent-guard undo %s\n",
			u.plain(shelf.Summary), u.plain(shelf.ID))
	}
}

// diffOf goes from a file as it is to the saved one. Both are redacted whole, since a secret may span lines.
func (u *undoing) diffOf(step *undo.Step) string {
	if step.Kind != undo.Regular || step.Action == undo.SetMode {
		return ""
	}
	if u.Lists.IsCredential(string(step.Path), []string{string(step.Save.Project)}) {
		return "  (a credential file, which is not shown)\n"
	}
	saved, err := u.Content(step, maxDiffed)
	var current []byte
	if err == nil && !disk.IsLink(string(step.Path)) {
		if current, err = disk.ReadFile(string(step.Path), maxDiffed); disk.IsAbsent(err) {
			err = nil
		}
	}
	saved, current = textfile.UTF8(saved), textfile.UTF8(current)
	if err != nil || bytes.IndexByte(saved, 0) >= 0 || bytes.IndexByte(current, 0) >= 0 {
		return "  (not text, or too large to show)\n"
	}
	return inbox.DiffOf(u.Mask(string(current)), u.Mask(string(saved)))
}
