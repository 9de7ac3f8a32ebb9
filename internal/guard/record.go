package guard

import (
	"slices"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/text/printable"
)

// maxListed is how many targets, and how many of the things that could not be worked out, are logged for one call.
const maxListed = 5

// record logs an outcome, and returns it with what follows if that fails.
func (g *guard) record(outcome event.Outcome, start time.Time) event.Outcome {
	writer := explain.New(g.scanners.Mask, outcome.Effects)
	entry := audit.Entry{Event: g.event, Verdict: outcome.Verdict, Summary: writer.Summary(g.event, outcome.Effects)}
	if g.session != nil {
		entry.Context = g.session.Log
	}
	entry.Keep = audit.Keeping(g.policy.AuditLimits())
	if outcome.WouldBe > outcome.Verdict && entry.Inbox == "" {
		entry.WouldBe = outcome.WouldBe
	}
	for _, m := range outcome.Matches {
		if m.Excepted {
			entry.Excepted = append(entry.Excepted, m.Rule)
		} else {
			entry.Rules = append(entry.Rules, m.Rule)
		}
	}
	if wasRedactedInTheShell(g.event) {
		entry.Rules = append(entry.Rules, "secret.redacted")
	}
	for _, f := range outcome.Findings {
		if rule := resultRule(f, outcome.Result != nil); !slices.Contains(entry.Rules, rule) {
			entry.Rules = append(entry.Rules, rule)
		}
	}
	for _, e := range outcome.Effects {
		if e.Kind == event.Opaque && g.event.Kind == event.PreTool && len(entry.Opaque) < maxListed {
			entry.Opaque = append(entry.Opaque, writer.Plain(e.Note))
		}
	}
	if g.event.Kind == event.PreTool {
		entry.Targets = changedTargets(writer, outcome.Effects)
	}
	if g.event.Kind == event.PreTool && outcome.Verdict != event.Deny {
		entry.Reach = reachOf(writer, outcome.Effects)
	}
	entry.Time = g.world.Now()
	entry.Duration = entry.Time.Sub(start)
	return g.afterLogging(outcome, audit.Append(g.store, entry))
}

// afterLogging adds to an outcome what follows from a log that cannot be written.
func (g *guard) afterLogging(outcome event.Outcome, err error) event.Outcome {
	if err == nil {
		return outcome
	}
	cause := "the audit log cannot be written: " + printable.Line(err.Error())
	outcome.Warnings = append(outcome.Warnings, "agent-guard: "+cause)
	if g.event.Kind == event.PreTool && outcome.Verdict != event.Deny && g.policy.RequiresAudit() {
		outcome.Verdict, outcome.Reason = event.Deny, "agent-guard denied this call because the policy sets audit.required, and "+cause
	}
	return outcome
}

// resultRule is what the log calls a finding in a tool's result.
func resultRule(f event.Finding, redacted bool) string {
	switch {
	case f.Kind == event.Canary:
		return "canary.read"
	case f.Kind == event.Injection:
		return "injection." + f.Rule
	case redacted:
		return "secret.redacted"
	}
	return "secret.exposed"
}
