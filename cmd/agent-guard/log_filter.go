package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/audit/history"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/state"
	"agent-guard/internal/text/wildcard"
)

// filterFlags choose entries for log, log export and report.
type filterFlags struct {
	set                 *pflag.FlagSet
	filter              audit.Filter
	since, until, after string
	verdicts            []string
}

// addSessionFlags adds those that replay has too.
func addSessionFlags(cmd *cobra.Command, since string) *filterFlags {
	f := &filterFlags{set: pflag.NewFlagSet("filter", pflag.ContinueOnError)}
	f.set.StringVar(&f.since, "since", since, "from this `TIME`: 90m, 8h, 7d, 2w, today, 2026-03-02, '2026-03-02 14:30', or all")
	f.set.StringVar(&f.until, "until", "", "before this `TIME`, or through this day")
	f.set.StringVar(&f.filter.Project, "project", "", "in this `FOLDER`, or beneath it")
	f.set.StringVar(&f.filter.SessionPrefix, "session", "", "in the session whose `ID` begins so, or with \"last\" in the one that made the newest call")
	cmd.Flags().AddFlagSet(f.set)
	return f
}

func addFilterFlags(cmd *cobra.Command, since string) *filterFlags {
	f := addSessionFlags(cmd, since)
	f.set.StringVar(&f.after, "after", "", "after the entry with this `ID`")
	f.set.StringVar(&f.filter.Host, "host", "", "from this `HOST`: "+strings.Join(loggedHosts(), ", "))
	f.set.StringVar(&f.filter.Agent, "agent", "", "by this `AGENT`: a type, the beginning of an id, or main")
	f.set.StringSliceVar(&f.filter.Rules, "rule", nil, "with one of these `RULES`: an id, a family such as git, or a pattern with *")
	f.set.StringSliceVar(&f.verdicts, "verdict", nil,
		"with one of these `VERDICTS`, given or held back by observe mode: allow, ask, deny")
	f.set.StringSliceVar(&f.filter.Events, "event", nil, "of one of these `KINDS`, such as pre_tool, or with a host's name for it")
	cmd.Flags().AddFlagSet(f.set)
	return f
}

func loggedHosts() []string { return append(hosts.Names(), audit.Person) }

// given returns the flags that the user set, each as "name value".
func (f *filterFlags) given() (words []string) {
	f.set.VisitAll(func(flag *pflag.Flag) {
		value := flag.Value.String()
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			value = strings.Join(list.GetSlice(), ",")
		}
		if flag.Changed {
			words = append(words, flag.Name+" "+value)
		}
	})
	return words
}

// resolve returns the state folder and the filter.
func (f *filterFlags) resolve(now time.Time) (store state.Folder, filter audit.Filter, err error) {
	filter = f.filter
	if store, err = stateFolder(); err != nil {
		return store, filter, err
	}
	if filter.Session, err = readersSession(); err != nil {
		return store, filter, err
	}
	if err = errors.Join(f.resolvePeriod(&filter, now), f.resolveNames(store, &filter)); err == nil && f.after != "" {
		var record audit.Record
		record, err = findEntry(store, f.after)
		filter.From = record.Next
	}
	if err == nil && filter.SessionPrefix == audit.Last {
		filter.SessionPrefix = ""
		filter.Session, err = lastRun(store, filter)
	}
	return store, filter, err
}

// lastRun goes by calls, so that neither a person's decision nor a client that was only opened is taken for a run.
func lastRun(store state.Folder, within audit.Filter) (session string, err error) {
	calls := audit.Filter{
		Since: within.Since, Until: within.Until, Project: within.Project, Host: within.Host, Session: within.Session,
		Events: []string{string(audit.PreTool)},
	}
	for r, err := range audit.ReadBackward(context.Background(), store, calls) {
		if err != nil || r.Session != "" {
			return r.Session, err
		}
	}
	return "", errors.New("--session last: the log has no such run; if an agent ran, `agent-guard doctor` says why the guard did not")
}

func (f *filterFlags) resolvePeriod(filter *audit.Filter, now time.Time) (err error) {
	if f.until != "" {
		if filter.Until, err = history.ParseMoment(f.until, now, true); err != nil {
			return fmt.Errorf("--until: %w", err)
		}
		if !f.set.Changed("since") { // a default length of time ends there
			now = filter.Until
		}
	}
	wholeSession := (filter.Session != "" || filter.SessionPrefix != "") && !f.set.Changed("since")
	if f.since != "" && f.since != "all" && !wholeSession {
		if filter.Since, err = history.ParseMoment(f.since, now, false); err != nil {
			return fmt.Errorf("--since: %w", err)
		}
	}
	if f.until != "" && !filter.Since.Before(filter.Until) {
		return errors.New("--since must be earlier than --until")
	}
	return nil
}

func (f *filterFlags) resolveNames(store state.Folder, filter *audit.Filter) (err error) {
	if filter.Host != "" && !slices.Contains(loggedHosts(), filter.Host) {
		return fmt.Errorf("--host: choose one of: %s", strings.Join(loggedHosts(), ", "))
	}
	for _, name := range f.verdicts {
		var verdict event.Verdict
		if err := verdict.UnmarshalText([]byte(strings.ToLower(strings.TrimSpace(name)))); err != nil {
			return fmt.Errorf("--verdict: %w", err)
		}
		filter.Verdicts = append(filter.Verdicts, verdict)
	}
	for i, name := range filter.Events {
		filter.Events[i] = strings.TrimSpace(name)
		if err := checkEventName(store, filter.Events[i]); err != nil {
			return err
		}
	}
	for _, pattern := range filter.Rules {
		if !wildcard.Valid(pattern) {
			return fmt.Errorf("--rule: %q is not a valid pattern", pattern)
		}
	}
	if i := strings.LastIndexByte(filter.Agent, '/'); i >= 0 && i < len(filter.Agent)-1 { // TYPE/ID, as the log shows it
		filter.Agent = filter.Agent[i+1:]
	}
	if filter.Project != "" {
		filter.Project, err = filepath.Abs(filter.Project)
	}
	return err
}
