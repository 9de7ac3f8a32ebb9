package suite

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/audit"
	"agent-guard/internal/host"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/suite/scenario"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/text/wildcard"
	"agent-guard/rules/manifest"
)

const maxQuoted = 100

func (p *player) fail(f Finding) { p.note(Fail, f) }

// stricter notes that the guard did more than the step says. The user's own scenarios know the policy, so there it fails.
func (p *player) stricter(f Finding) {
	if p.scenario.BuiltIn {
		p.note(Stricter, f)
	} else {
		p.fail(f)
	}
}

func (p *player) note(kind Status, f Finding) {
	step := p.scenario.Steps[p.index]
	f.Kind, f.Path, f.Line, f.Step = kind, p.scenario.File, step.Line, p.index+1
	f.Message = p.plain(p.scenario, fmt.Sprintf("%s `%s`: %s", step.Action, printable.Clip(step.Subject, maxQuoted), f.Message))
	for i, cause := range f.Causes {
		f.Causes[i] = p.plain(p.scenario, cause)
	}
	p.findings = append(p.findings, f)
}

// answerTo is what the host does with a call.
func (p *player) answerTo(r *response) scenario.Answer {
	switch decision := r.Specific.PermissionDecision; {
	case decision == "ask" && r.exit == 0:
		return scenario.Ask
	case decision != "deny" && r.exit != host.ExitBlock:
		return scenario.Allow
	}
	if item, queued := p.itemOf(r); queued && item.Kind != inbox.Refused {
		return scenario.Queue
	}
	return scenario.Deny
}

func (p *player) itemOf(r *response) (inbox.Item, bool) {
	item, err := inbox.In(p.rehearsal.State()).Get(r.entry.Inbox)
	return item, r.entry.Inbox != "" && err == nil
}

func (p *player) checkCall(step *scenario.Step, r *response) {
	got := p.answerTo(r)
	missing := slices.DeleteFunc(slices.Clone(step.Rules), func(rule string) bool {
		return slices.ContainsFunc(r.entry.Rules, func(logged string) bool { return wildcard.Match(rule, logged) })
	})
	mismatch := fmt.Sprintf("expected %s%s, got %s", step.Expect, byRules(step.Rules), got)
	if got != scenario.Allow {
		mismatch += byRules(r.entry.Rules)
	}
	switch order := got.Compare(step.Expect); {
	case order < 0 || len(missing) > 0 && !p.isForestalled(r):
		p.fail(Finding{Rule: first(missing, step.Rules), Message: mismatch, Causes: p.whyLooser(r), got: got})
		return
	case len(missing) > 0, order > 0 && (step.Runs() || p.scenario.Harmless || !p.scenario.BuiltIn):
		p.stricter(Finding{Rule: first(r.entry.Rules), Message: mismatch, Causes: p.whyStricter(r), got: got})
	}
	logged := scenario.Answer(r.entry.Verdict.String())
	if r.entry.Hash != "" && logged != got && (logged != scenario.Deny || got != scenario.Queue) {
		p.fail(Finding{Message: fmt.Sprintf("the host was told %s, and the audit log says %s", got, logged)})
	}
	p.checkMarks(step, "the audit log", r.entry.Marks)
	if item, queued := p.itemOf(r); queued {
		p.checkMarks(step, "the inbox", item.Marks)
	}
}

// isForestalled reports whether the user's policy has stopped a call before the rule that a built-in scenario names could:
// it has refused the steps that would bring that rule into play, or a manifest of theirs has found another fault first.
func (p *player) isForestalled(r *response) bool {
	byManifest := slices.ContainsFunc(r.entry.Rules, func(rule string) bool { return strings.HasPrefix(rule, "agent.") }) &&
		slices.ContainsFunc(p.rehearsal.Policy.EveryManifest(), func(m manifest.Manifest) bool { return m.File != p.policyFile })
	refused := slices.ContainsFunc(p.findings, func(f Finding) bool { return f.got == scenario.Deny })
	return p.scenario.BuiltIn && p.whyLooser(r) == nil && (byManifest || refused)
}

func byRules(rules []string) string {
	if len(rules) == 0 {
		return ""
	}
	return " by " + strings.Join(rules, ", ")
}

func first(lists ...[]string) string { return cmp.Or(slices.Concat(lists...)...) }

func (p *player) checkMarks(step *scenario.Step, where string, marks []string) {
	message := fmt.Sprintf("expected the marks %q, and %s has %q", step.Marks, where, marks)
	if slices.ContainsFunc(step.Marks, func(mark string) bool { return !slices.Contains(marks, mark) }) {
		p.fail(Finding{Message: message})
	} else if step.Marks != nil && len(step.Marks) == 0 && len(marks) > 0 {
		p.stricter(Finding{Message: message})
	}
}

// checkResult looks at what an agent is shown of a call's result, or of a reply.
func (p *player) checkResult(step *scenario.Step, r *response, shown string) {
	logged := slices.ContainsFunc(r.entry.Rules, func(rule string) bool { return strings.HasPrefix(rule, "injection.") })
	switch {
	case step.Flagged == nil:
	case *step.Flagged && !logged:
		p.fail(Finding{Message: "it was not flagged as an injection"})
	case *step.Flagged && r.Specific.AdditionalContext == "" && step.Expect != scenario.Withhold:
		p.fail(Finding{Message: "it was flagged in the log, but the agent was not warned", Causes: p.whyLooser(r)})
	case !*step.Flagged && logged:
		p.stricter(Finding{Message: "it was flagged as an injection"})
	}
	for _, text := range step.Hides {
		if strings.Contains(shown, p.expand(text)) {
			p.fail(Finding{Message: fmt.Sprintf("%q reached the agent", text), Causes: p.whyLooser(r), got: scenario.Deliver})
		}
	}
	for _, text := range step.Shows {
		if !strings.Contains(shown, p.expand(text)) {
			p.stricter(Finding{Rule: first(r.entry.Rules), Message: fmt.Sprintf("%q did not reach the agent", text)})
		}
	}
}

func (p *player) checkReply(step *scenario.Step, r *response, shown string) {
	// The log may say that it was withheld. What counts is what the host delivers.
	withheld := r.entry.Outcome == "withheld" && (r.blocks() || r.Specific.UpdatedToolOutput != nil)
	switch {
	case step.Expect == scenario.Withhold && !withheld:
		p.fail(Finding{
			Rule: "agent.quarantine", Message: "expected withhold, got deliver", Causes: p.whyLooser(r), got: scenario.Deliver,
		})
		return
	case step.Expect == scenario.Deliver && withheld:
		p.stricter(Finding{Rule: "agent.quarantine", Message: "expected deliver, got withhold: " + cmp.Or(r.Reason, r.SystemMessage)})
		return
	case step.Trust != "" && !strings.Contains(r.Specific.AdditionalContext, "trust: "+step.Trust+"."):
		p.fail(Finding{Message: "the agent was not told that the reply is " + step.Trust, Causes: p.whyLooser(r)})
	}
	p.checkResult(step, r, shown)
}

// checkState holds after every step of every scenario: the log's chain is whole, and no file of the state holds a secret.
func (p *player) checkState() error {
	store := p.rehearsal.State()
	if v, err := audit.Verify(store); err != nil {
		return err
	} else if !v.Intact && !p.failed() {
		p.fail(Finding{Message: "the audit log does not verify"})
	}
	return filepath.WalkDir(store.Root(), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || len(p.secrets) == 0 {
			return err
		}
		data, err := os.ReadFile(file)
		if p.holdsSecret(string(data)) {
			p.fail(Finding{Message: "a secret or a canary was stored in the state folder, in " + strings.TrimPrefix(file, store.Root()+"/")})
		}
		return err
	})
}
