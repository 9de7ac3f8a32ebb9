package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/internal/guard"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/printable"
)

// The keys of a review.
const (
	keyApprove = 'y'
	keyReject  = 'r'
	keySkip    = 's'
	keyAlways  = 'a'
	keyQuit    = 'q'
)

func inboxApproveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "approve [ID…]",
		Short: "Go through what waits, with one key for each item",
		Long: `Review what waits. It shows each item, or those that you name, and waits for a key:

  y  yes: write the change that is shown, or let that call through once
  r  reject: drop the item
  s  skip: leave it waiting
  a  always: approve the call, and add the exception that is shown to your policy
  q  quit

An approved call holds for a day, in the session that made it, while what is at stake stays as it was shown.
At the end it prints the command that resumes each run.`,
		Example: "  agent-guard inbox approve\n  agent-guard inbox approve 3f2a",
		RunE:    reviewInbox,
	}
}

// A review is one pass through the inbox.
type review struct {
	out      io.Writer
	keys     *keyboard
	box      inbox.Inbox
	location policyfile.Location
	mask     func(string) string
	// decided counts the items that no longer wait, and runs are theirs.
	decided int
	runs    []inbox.Run
	quit    bool
}

func reviewInbox(cmd *cobra.Command, prefixes []string) error {
	box, err := personsInbox(cmd)
	if err != nil {
		return err
	}
	location, err := locatePolicy()
	if err != nil {
		return err
	}
	mask := inspect.Open(world.Real{}, location.State(), nil).Mask
	_ = box.Gather(mask) // they are then reviewed apart
	ids, faults := namedItems(cmd, box, prefixes)
	if len(ids) == 0 {
		return faults
	}
	keys, err := openKeyboard(cmd)
	if err != nil {
		return err
	}
	defer keys.close()
	r := &review{out: cmd.OutOrStdout(), keys: keys, box: box, location: location, mask: mask}
	for i := 0; i < len(ids) && !r.quit; i++ {
		place := fmt.Sprintf("%d of %d", i+1, len(ids))
		err := r.decide(ids[i], place)
		for errors.Is(err, inbox.ErrChanged) {
			fmt.Fprintf(r.out, "Nothing was done: %s. Here it is again.\n\n", err)
			err = r.decide(ids[i], place)
		}
		if err != nil {
			faults = errors.Join(faults, fmt.Errorf("%s: %w", ids[i], err))
		}
	}
	r.sumUp()
	if r.decided == 0 && faults == nil {
		return errors.New("not confirmed; nothing was changed")
	}
	return faults
}

func (r *review) decide(id, place string) error {
	item, err := r.box.Get(id)
	if err != nil {
		return err
	}
	view := guard.Reweigh(item).View(r.mask)
	fmt.Fprint(r.out, view.Describe())
	question, keys := "Let this call through once? y yes, r reject, s skip, ", "yrs"
	switch {
	case view.Blocked != "":
		question = "This cannot be approved. r reject, s skip, "
	case view.Kind == inbox.Write:
		question = "Write this? y yes, r reject, s skip, "
	case r.showException(view):
		question, keys = question+"a always, ", keys+"a"
	}
	defer fmt.Fprintln(r.out)
	switch r.keys.choose("("+place+") "+question+"q quit", keys+"q") {
	case keyAlways:
		if err := r.addException(view); err != nil {
			return err
		}
		return r.approve(view)
	case keyApprove:
		return r.approve(view)
	case keyReject:
		return r.note("inbox reject", view.Item, "Dropped.", r.box.Dismiss(view.Item))
	case keySkip:
		fmt.Fprintln(r.out, "Left waiting.")
	case keyQuit:
		r.quit = true
	}
	return nil
}

// showException reports whether the item has one that "always" could add.
func (r *review) showException(view inbox.View) bool {
	if !view.MayLast {
		return false
	}
	change, err := r.location.PlanAlways(view.Remedies, view.Project)
	if err != nil {
		return false
	}
	name := "always"
	for table := range strings.SplitSeq(strings.TrimPrefix(change.Text, "[[except]]\n"), "\n[[except]]\n") {
		fmt.Fprintf(r.out, "  %-9s %s\n", name, printable.Line(strings.ReplaceAll(strings.TrimSpace(table), "\n", ", ")))
		name = ""
	}
	return true
}

func (r *review) addException(view inbox.View) error {
	change, err := r.location.PlanAlways(view.Remedies, view.Project)
	if err == nil {
		err = applyChange("except", r.location, change)
	}
	if err == nil {
		fmt.Fprintln(r.out, "Added that exception to "+printable.Line(change.File)+".")
	}
	return err
}

func (r *review) approve(view inbox.View) error {
	done := "Approved. The call passes once when its run is resumed."
	if view.Landing.Conflicts > 0 {
		done = "Written, with both versions between <<<<<<< and >>>>>>>. Settle that in " + printable.Line(view.Path)
	} else if view.Kind == inbox.Write {
		done = "Written."
	}
	return r.note("inbox approve", view.Item, done, r.box.At(time.Now()).Approve(view.Item, view.Landing))
}

// note takes the result of a decision.
func (r *review) note(verb string, item inbox.Item, done string, err error) error {
	if err != nil {
		return err
	}
	fmt.Fprintln(r.out, done)
	r.decided++
	for _, run := range item.Runs() {
		if run.Session != "" && !slices.Contains(r.runs, run) {
			r.runs = append(r.runs, run)
		}
	}
	return logDecision(verb, item)
}

func (r *review) sumUp() {
	if waiting := r.box.Count(); waiting > 0 {
		fmt.Fprintln(r.out, printable.Count(waiting, "item still waits.", "items still wait."))
	}
	if len(r.runs) > 0 {
		fmt.Fprintln(r.out, "To go on, resume each run and tell the agent to carry on:")
	}
	for _, run := range r.runs {
		command := "cd " + printable.ShellWord(run.Project) + " &&"
		for _, word := range hosts.Named(run.Host).Resume(run.Session) {
			command += " " + printable.ShellWord(word)
		}
		fmt.Fprintln(r.out, "  "+printable.Line(command))
	}
}
