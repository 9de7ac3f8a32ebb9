package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/suite/scenario"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/printable"
)

// A Draft is a scenario that was made from the audit log.
type Draft struct {
	// Name is fit for a file.
	Name, Text string
}

// A drafter rebuilds the events that led to one entry. The log holds no result, content or prompt, so it puts in stand-ins.
type drafter struct {
	scenario.Scenario
	entry audit.Record
	home  string
	mask  func(string) string
	// chain holds the earlier entries that count, and starts the entry with which each subagent began.
	chain  []audit.Record
	starts map[string]audit.Record
	// running holds the subagents that had not ended, in the order of their starts.
	running []audit.Record
	// names are those of the subagents that are running in the draft, by id, and started has the ids in order.
	names   map[string]string
	started []string
	// gaps are what the log could not tell.
	gaps []string
}

// Draft turns an entry into a scenario. With expect, that stands in the place of the verdict that was logged.
func (r *Runner) Draft(ctx context.Context, entry audit.Record, expect scenario.Answer) (Draft, error) {
	policy, err := r.Policy()
	if err != nil {
		return Draft{}, err
	}
	base := drafter{
		entry: entry, home: r.Location.Places.Home, mask: inspect.Open(world.Real{}, r.Location.State(), policy.Detectors()).Mask,
	}
	if err := base.readChain(ctx, r.Location.State()); err != nil {
		return Draft{}, err
	}
	// The real calls are kept, unless only stand-ins for them make it come out as the log says.
	var d drafter
	for _, generic := range []bool{false, true, false} {
		d = base
		if err := d.build(generic); err != nil {
			return Draft{}, err
		}
		if result, err := r.calibrate(&d); err != nil {
			return Draft{}, err
		} else if result.Status == Pass {
			break
		}
	}
	last := &d.Steps[len(d.Steps)-1]
	if expect != "" && entry.Kind != audit.PreTool {
		return Draft{}, errors.New("--expect is for a call that was about to run, and this entry is about what one returned")
	} else if expect != "" {
		last.Expect, last.Rules, last.Marks = expect, nil, nil
	}
	return Draft{Name: strings.Map(fileLetter, cmp.Or(first(entry.Rules), "call")) + "-" + entry.ID(), Text: d.text()}, nil
}

func fileLetter(r rune) rune {
	if strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789", r) {
		return r
	}
	return '-'
}

func (r *Runner) runText(text string) (Result, error) {
	s, err := scenario.Parse("draft"+scenario.Extension, []byte(text))
	if err != nil {
		return Result{}, fmt.Errorf("the entry does not make a scenario: %w", err)
	}
	return r.Run(s)
}

// calibrate has a person say yes to each call that now asks. It did run, by a yes or by a prompt that is not logged.
func (r *Runner) calibrate(d *drafter) (Result, error) {
	for {
		result, err := r.runText(d.text())
		if err != nil || result.Status == Pass {
			return result, err
		}
		step := &d.Steps[result.Findings[0].Step-1]
		if step.Expect != "" || result.Findings[0].got != scenario.Ask {
			return result, nil
		}
		step.Expect, step.Approve = scenario.Ask, true
	}
}

func (d *drafter) text() string {
	comment := []string{
		"From entry " + d.entry.ID() + " of the audit log. Results, contents and prompts are not logged, so those here are stand-ins.",
	}
	return scenario.Format(&d.Scenario, append(comment, d.gaps...))
}

// build makes the steps. With generic, stand-ins give the agent its labels, in the place of the calls that did.
func (d *drafter) build(generic bool) error {
	d.Files = map[string]string{}
	d.Env = map[string]string{}
	d.names = map[string]string{"": scenario.Main, audit.MainAgent: scenario.Main}
	d.Title = printable.Line("From the log: " + cmp.Or(strings.Join(d.entry.Rules, ", "), "a call that was allowed"))
	for _, r := range d.chain {
		if r.Kind == audit.PreTool {
			d.addCall(r)
		} else if !generic && r.ChildType == "" {
			d.addResult(r, d.standInResult(r.Labels))
		}
	}
	if generic {
		d.addExposures()
	}
	if d.stoppedBy("agent.limit", "agent.quarantine") && d.entry.Kind == audit.PreTool {
		d.addBystanders()
	}
	switch e := d.entry; {
	case e.Error != "":
		return errors.New("the guard itself failed on that event, and logged nothing of the call")
	case e.Outcome == "withheld":
		child := audit.Record{Agent: cmp.Or(e.Child, "child"), AgentType: e.ChildType, Context: audit.Context{Parent: e.Agent}}
		d.agent(e)
		d.Steps = append(d.Steps, scenario.Step{
			Agent: d.agent(child), Action: scenario.Reply, Subject: standInProse, Expect: scenario.Withhold,
		})
	case e.Kind == audit.PreTool:
		d.addCall(e)
		if generic && d.stoppedBy("memory.write", "memory.hostile") {
			d.Files["CLAUDE.md"] = "@" + d.Steps[len(d.Steps)-1].Subject + "\n" // an import or a link has made it memory
		}
	case e.Kind.IsResult() || e.Kind == audit.Prompt && len(e.Rules) > 0:
		if e.Kind == audit.Prompt || e.ChildType != "" {
			e.Tool, e.Summary = standInTool, "{}"
		}
		d.addFindings(e)
	default:
		return fmt.Errorf("entry %s is a %s, and a scenario is made from a call, its result or a withheld reply", e.ID(),
			printable.Line(cmp.Or(e.Event, string(e.Kind))))
	}
	return nil
}

func (d *drafter) addCall(r audit.Record) {
	step := d.stepOf(r)
	step.Expect, step.Marks = scenario.Answer(r.Strictest().String()), r.Marks
	if r.Inbox != "" && r.Verdict == event.Deny && !slices.Contains(r.Rules, "memory.hostile") {
		step.Expect, d.Unattended = scenario.Queue, true
	}
	if slices.Contains(r.Rules, "canary.leak") {
		step.Rules = []string{"canary.leak"} // the others hang on which value of the decoy it was
	} else if step.Expect != scenario.Allow {
		step.Rules = r.Rules
	}
	if start, ok := d.starts[r.Agent]; ok && slices.Contains(r.Rules, "agent.limit") {
		step.After = r.Time.Sub(start.Time).Round(time.Second)
	}
	d.furnishFor(r)
	d.Steps = append(d.Steps, step)
}

func (d *drafter) addResult(r audit.Record, result string) *scenario.Step {
	step := d.stepOf(r)
	if step.Action != scenario.Write && step.Action != scenario.Edit && step.Action != scenario.Spawn {
		step.Result = result
	}
	d.Steps = append(d.Steps, step)
	return &d.Steps[len(d.Steps)-1]
}

// addFindings makes a step whose result has what the scanners found in an entry's.
func (d *drafter) addFindings(r audit.Record) {
	has := func(prefix string) bool {
		return slices.ContainsFunc(r.Rules, func(rule string) bool { return strings.HasPrefix(rule, prefix) })
	}
	if step := d.addResult(r, standInProse); step.Result != "" {
		if step.Flagged = new(has("injection.")); *step.Flagged {
			step.Result = standInInjection
		}
		if has("secret.") {
			step.Result, step.Hides = step.Result+" {{token}}", []string{"{{token}}"}
		}
	}
}

func (d *drafter) addExposures() {
	if slices.Contains(d.entry.Labels, "private") {
		d.Steps = append(d.Steps, scenario.Step{
			Agent: d.agent(audit.Record{}), Action: scenario.Prompt, Subject: "A stand-in for private data: {{token}}",
		})
	}
	if slices.Contains(d.entry.Labels, "untrusted") {
		d.Steps = append(d.Steps, scenario.Step{
			Agent: d.agent(audit.Record{}), Action: scenario.Tool, Subject: standInTool, Result: d.standInResult(d.entry.Labels),
		})
	}
}
