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
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
)

func inboxCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "inbox",
		Short:   "Show the calls that wait for you, each with its diff and origin",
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
		items, unreadable := inbox.In(store).List()
		items = slices.DeleteFunc(items, func(item inbox.Item) bool { return session != "" && item.Session != session })
		for _, item := range items {
			if format.value == formatText {
				fmt.Fprintln(cmd.OutOrStdout(), item.Describe())
			} else if err := printJSON(cmd.OutOrStdout(), item.WithDiff()); err != nil {
				return err
			}
		}
		if format.value == formatText && len(items) > 0 {
			fmt.Fprintln(cmd.OutOrStdout(), "Answer with: agent-guard inbox approve ID, or agent-guard inbox reject ID")
		} else if format.value == formatText && unreadable == nil {
			fmt.Fprintln(cmd.OutOrStdout(), "Nothing waits.")
		}
		return unreadable
	}
	cmd.AddCommand(inboxApproveCommand(), inboxRejectCommand())
	return cmd
}

// eachItem runs a person's decision on the items that they name, or on all. One that fails does not stop the rest.
func eachItem(cmd *cobra.Command, prefixes []string, decide func(box inbox.Inbox, id string) error) error {
	store, err := stateFolder()
	if err = errors.Join(refuseAgents(cmd), err); err != nil {
		return err
	}
	box := inbox.In(store)
	if len(prefixes) == 0 {
		if prefixes = box.IDs(); len(prefixes) == 0 {
			fmt.Fprintln(cmd.OutOrStdout(), "Nothing waits.")
		}
	}
	for _, prefix := range prefixes {
		id, fault := box.Complete(prefix)
		if fault == nil {
			if fault = decide(box, id); fault != nil {
				fault = fmt.Errorf("%s: %w", id, fault)
			}
		}
		err = errors.Join(err, fault)
	}
	return err
}

func inboxApproveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "approve [ID…]",
		Short: "Write exactly the bytes shown, or let exactly that call through once",
		Long: `It shows each item and asks. Without an id it goes through all of them.
A write is refused if the file has changed since it was proposed. An approved call waits a week for an agent to make it again.`,
		Example: "  agent-guard inbox approve 3f2a",
		RunE: func(cmd *cobra.Command, args []string) error {
			return eachItem(cmd, args, func(box inbox.Inbox, id string) error { return approve(cmd, box, id) })
		},
	}
}

func approve(cmd *cobra.Command, box inbox.Inbox, id string) error {
	item, err := box.Get(id)
	if err == nil {
		err = item.Approvable()
	}
	if err != nil {
		return err
	}
	question, done := "Let this call through once?", "Approved. Ask the agent to make that call again."
	if item.Kind == inbox.Write {
		question, done = "Write this?", "Written."
	}
	fmt.Fprintln(cmd.OutOrStdout(), item.Describe())
	if err := confirm(cmd, question); err != nil {
		return err
	}
	if err := box.Approve(item, time.Now()); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), done)
	return logDecision("inbox approve", item)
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
		return eachItem(cmd, args, func(box inbox.Inbox, id string) error {
			item, _ := box.Get(id) // one that is damaged can still be dropped
			if err := box.Reject(id); err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), "Dropped", id+".")
			item.ID = id
			return logDecision("inbox reject", item)
		})
	}
	return cmd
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
