package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	agentguard "agent-guard"
	"agent-guard/event"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/guard"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/text/printable"
)

type checkReport struct {
	Verdict event.Verdict `json:"verdict"`
	// WouldBe is set when observe mode changed the verdict.
	WouldBe  event.Verdict   `json:"would_be,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	Effects  []checkedEffect `json:"effects"`
	Rules    []checkedRule   `json:"rules"`
	Findings []string        `json:"findings,omitempty"`
	Redacts  bool            `json:"redacts,omitempty"`
	Notice   string          `json:"notice,omitempty"`
	Warnings []string        `json:"warnings,omitempty"`
}

type checkedEffect struct {
	Kind     string         `json:"kind"`
	Program  string         `json:"program,omitempty"`
	Args     []string       `json:"args,omitempty"`
	Path     string         `json:"path,omitempty"`
	Variable string         `json:"variable,omitempty"`
	Host     string         `json:"host,omitempty"`
	Resource string         `json:"resource,omitempty"`
	Note     string         `json:"note,omitempty"`
	Facts    []string       `json:"facts,omitempty"`
	File     string         `json:"file,omitempty"`
	Line     int            `json:"line,omitempty"`
	Target   *checkedTarget `json:"target,omitempty"`
}

type checkedTarget struct {
	Names        []checkedName `json:"names"`
	Environments []string      `json:"environments,omitempty"`
	Summary      string        `json:"summary"`
}

type checkedName struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Origin string `json:"origin,omitempty"`
}

// targetOf is nil where it would only repeat a connection's host. The effect's texts have been masked.
func targetOf(e *event.Effect) *checkedTarget {
	summary := explain.New(func(text string) string { return text }, nil).Target(e.Target)
	if summary == "" || e.Host != "" && len(e.Target.Environments) == 0 {
		return nil
	}
	target := &checkedTarget{Names: []checkedName{}, Environments: e.Target.Environments, Summary: summary}
	for _, name := range e.Target.Names {
		target.Names = append(target.Names, checkedName{name.Kind, name.Text, name.Origin})
	}
	return target
}

type checkedRule struct {
	ID       string        `json:"id"`
	Verdict  event.Verdict `json:"verdict"`
	Excepted bool          `json:"excepted,omitempty"`
	Observed bool          `json:"observed,omitempty"`
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check ['COMMAND']",
		Short: "Show what the hook would do with a command, or with a payload on standard input",
		Long: `Show what the guard would decide about a command: the verdict, what the command would do, and the rules that apply.
It runs nothing and changes nothing. It exits with 0 for allow, 1 for deny and 3 for ask.`,
		Example: `  agent-guard check 'cd ~ && rm -rf Documents'
  agent-guard check --host codex --format json < payload.json`,
	}
	format := formatFlag(cmd)
	host := choiceFlag(cmd, "host", "whose payload it is, or who would run the command", hosts.Names()...)
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if invalid := (*pflag.InvalidValueError)(nil); errors.As(err, &invalid) {
			return err
		}
		return fmt.Errorf("%w; give the command in quotes, as in: agent-guard check 'git status -s'", err)
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ev, err := eventToCheck(host.value, args)
		if err != nil {
			return err
		}
		outcome, err := agentguard.Check(ev)
		if err != nil {
			return fmt.Errorf("%w\nThe hook denies every call until that is mended", err)
		}
		report := reportOf(outcome)
		if format.value == formatJSON {
			err = printJSON(cmd.OutOrStdout(), report)
		} else {
			report.print(cmd.OutOrStdout())
		}
		return errors.Join(err, map[event.Verdict]error{event.Deny: exitFound, event.Ask: exitAsk}[outcome.Verdict])
	}
	return cmd
}

func eventToCheck(host string, args []string) (event.Event, error) {
	switch {
	case len(args) > 1:
		return event.Event{}, errors.New("give the command as one argument, in quotes, as in: agent-guard check 'git status'")
	case len(args) == 1 && args[0] != "-":
		return hosts.Command(host, args[0], os.Getenv), nil
	case term.IsTerminal(int(os.Stdin.Fd())):
		return event.Event{}, errors.New("give a command in quotes, or a payload on standard input")
	}
	ev, err := guard.ReadPayload(host, os.Stdin)
	if err != nil && ev.Kind == event.PreTool {
		err = fmt.Errorf("%w\nThe hook would deny this call", err)
	}
	return ev, err
}

func reportOf(outcome event.Outcome) checkReport {
	report := checkReport{
		Verdict: outcome.Verdict, Reason: outcome.Reason, Effects: []checkedEffect{}, Rules: []checkedRule{},
		Redacts: outcome.Result != nil, Notice: outcome.Notice, Warnings: outcome.Warnings,
	}
	if outcome.WouldBe > outcome.Verdict {
		report.WouldBe = outcome.WouldBe
	}
	for _, e := range outcome.Effects {
		report.Effects = append(report.Effects, checkedEffect{
			Kind: e.Kind.String(), Program: e.Program, Args: e.Args, Path: e.Path, Variable: e.Variable, Host: e.Host,
			Resource: e.Resource, Note: e.Note, Facts: e.Facts.Names(), File: e.File, Line: e.Line, Target: targetOf(e),
		})
	}
	for _, m := range outcome.Matches {
		report.Rules = append(report.Rules, checkedRule{ID: m.Rule, Verdict: m.Verdict, Excepted: m.Excepted, Observed: m.Observed})
	}
	for _, f := range outcome.Findings {
		report.Findings = append(report.Findings, f.Kind.String()+" "+f.Rule)
	}
	return report
}

func (r checkReport) print(w io.Writer) {
	fmt.Fprintln(w, r.Verdict)
	var effects, targets, rules []string
	for _, e := range r.Effects {
		effects = append(effects, e.String())
		if e.Target != nil && !slices.Contains(targets, e.Target.Summary) {
			targets = append(targets, e.Target.Summary)
		}
	}
	for _, rule := range r.Rules {
		line := fmt.Sprintf("%-6s %s", rule.Verdict, rule.ID)
		if rule.Excepted {
			line += " (lifted by an exception)"
		} else if rule.Observed {
			line += " (only logged, in observe mode)"
		}
		rules = append(rules, line)
	}
	printSection(w, "Effects", effects)
	printSection(w, "Targets", targets)
	printSection(w, "Rules", rules)
	printSection(w, "Found in the result", r.Findings)
	printSection(w, "The model is told", strings.FieldsFunc(r.Reason+r.Notice, func(c rune) bool { return c == '\n' }))
	printSection(w, "The user is told", r.Warnings)
}

func printSection(w io.Writer, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(w, "\n%s\n", title)
	}
	for _, line := range lines {
		fmt.Fprintf(w, "  %s\n", printable.Line(line))
	}
}

func (e checkedEffect) String() string {
	subject := e.Program + e.Path + e.Host + e.Resource + e.Note
	if e.Variable != "" {
		subject = "$" + e.Variable
	}
	if e.Program != "" {
		for _, arg := range e.Args {
			subject += " " + printable.ShellWord(arg)
		}
	}
	line := fmt.Sprintf("%-6s %s", e.Kind, printable.Clip(subject, 120))
	if e.Facts != nil {
		line += "  [" + strings.Join(e.Facts, ", ") + "]"
	}
	if e.File != "" {
		line += fmt.Sprintf("  at %s:%d", e.File, e.Line)
	}
	return line
}
