package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/guard"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

func inboxCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "inbox",
		Short:   "Show the calls that wait for you, each with what is at stake",
		Example: "  agent-guard inbox\n  agent-guard inbox approve 3f2a",
		Args:    cobra.NoArgs,
	}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		store, err := stateFolder()
		if err != nil {
			return err
		}
		session, err := readersSession()
		if err != nil {
			return err
		}
		mask := inspect.Open(world.Real{}, store, nil).Mask
		if session == "" {
			_ = inbox.In(store).Gather(mask) // they are then shown apart
		}
		items, unreadable := inbox.In(store).List()
		// An agent sees nothing that another session has had a part in.
		items = slices.DeleteFunc(items, func(item inbox.Item) bool {
			return session != "" && (item.Session != session || item.Earlier != nil)
		})
		for _, item := range items {
			if view := guard.Reweigh(item).View(mask); format.value == formatText {
				fmt.Fprintln(cmd.OutOrStdout(), view.Describe())
			} else if err := printJSON(cmd.OutOrStdout(), view); err != nil {
				return err
			}
		}
		if format.value == formatText && len(items) > 0 {
			fmt.Fprintln(cmd.OutOrStdout(), "Go through them, with one key each: agent-guard inbox approve")
		} else if format.value == formatText && unreadable == nil {
			fmt.Fprintln(cmd.OutOrStdout(), "Nothing waits.")
		}
		return unreadable
	}
	cmd.AddCommand(inboxApproveCommand(), inboxRejectCommand())
	return cmd
}

func inboxRejectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "reject ID…", Short: "Drop items", Example: "  agent-guard inbox reject 3f2a\n  agent-guard inbox reject --all",
	}
	all := cmd.Flags().Bool("all", false, "drop every item")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *all == (len(args) > 0) {
			return errors.New("name the items to drop, or give --all")
		}
		box, err := personsInbox(cmd)
		if err != nil {
			return err
		}
		ids, err := namedItems(cmd, box, args)
		for _, id := range ids {
			item, _ := box.Get(id) // one that is damaged can still be dropped
			item.ID = id
			fault := box.Reject(id)
			if fault == nil {
				fmt.Fprintln(cmd.OutOrStdout(), "Dropped", id+".")
				fault = logDecision("inbox reject", item)
			}
			err = errors.Join(err, fault)
		}
		return err
	}
	return cmd
}

// personsInbox is for the verbs that decide on items.
func personsInbox(cmd *cobra.Command) (inbox.Inbox, error) {
	store, err := stateFolder()
	box := inbox.In(store)
	if err = errors.Join(refuseAgents(cmd), err); err == nil {
		box.Prune()
	}
	return box, err
}

// namedItems returns the ids that a person names, or else all, the writes and the oldest first. A wrong name does not stop the rest.
func namedItems(cmd *cobra.Command, box inbox.Inbox, prefixes []string) (ids []string, err error) {
	for _, prefix := range prefixes {
		id, fault := box.Complete(prefix)
		if err = errors.Join(err, fault); fault == nil && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	if len(prefixes) > 0 {
		return ids, err
	}
	items, _ := box.List()                        // those that are damaged come last
	for _, isWrite := range []bool{true, false} { // an approved write can change what a call puts at stake
		for _, item := range items {
			if isWrite == (item.Kind == inbox.Write) {
				ids = append(ids, item.ID)
			}
		}
	}
	ids = append(ids, slices.DeleteFunc(box.IDs(), func(id string) bool { return slices.Contains(ids, id) })...)
	if len(ids) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "Nothing waits.")
	}
	return ids, nil
}

// logDecision leaves a trace of what a person decided, beside the call that it was about.
func logDecision(verb string, item inbox.Item) error {
	where, err := places.Find(os.Getenv)
	if err != nil {
		return err
	}
	entry := audit.Entry{
		Time: time.Now(), Verdict: event.Allow, Summary: item.Summary, Context: audit.Context{Inbox: item.ID},
		Event: event.Event{Host: audit.Person, Name: verb, Session: item.Session, Project: item.Project, Tool: item.Tool},
	}
	if policy, err := (policyfile.Location{Places: where}).LoadAfresh(); err == nil {
		entry.Keep = audit.Keeping(policy.AuditLimits())
	}
	if err := audit.Append(state.At(where.State), entry); err != nil {
		return fmt.Errorf("that is done, but could not be logged: %w", err)
	}
	return nil
}
