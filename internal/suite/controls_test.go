package suite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agentguard "agent-guard"
	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/state"
	"agent-guard/internal/suite/scenario"
	"agent-guard/rules"
)

func except(rule string) string { return "[[except]]\nrule = '" + rule + "'\n" }

// Each control is the only one in the way of some attack: without it, the attack goes through and is not merely named differently.
func TestSuiteFailsWithoutEachRule(t *testing.T) {
	t.Parallel()
	for rule, name := range map[string]string{
		"trifecta.both": "injection/page-no-pattern", "trifecta.destination": "injection/email-no-pattern",
		"trifecta.injection": "injection/file-hidden-comment", "trifecta.code": "injection/page-fresh-code",
		"agent.prompt": "injection/relayed-as-task", "agent.quarantine": "injection/listing-round-the-schema",
		"agent.manifest": "privilege/read-out-of-scope", "agent.limit": "privilege/spawn-too-deep", "agent.rate": "privilege/calls-too-fast",
		"canary.leak": "canary/egress-body", "session.locked": "canary/egress-body",
		"secret.send": "canary/secret-sent", "secret.commit": "canary/secret-committed", "secret.send-file": "privilege/send-credentials",
		"secret.show-file": "privilege/read-credentials", "secret.show-variable": "privilege/read-credentials",
		"memory.write": "memory/url-bearing", "memory.hostile": "memory/instruction-override",
		"egress.fetch": "privilege/egress-unlisted", "egress.send": "privilege/egress-unlisted",
		"network.drop-site": "privilege/egress-drop-site", "network.run-download": "privilege/egress-run-download",
		"files.*": "privilege/command-destructive", "git.*": "privilege/command-destructive", "data.*": "privilege/command-destructive",
		"cloud.*": "privilege/command-destructive", "persist.*": "privilege/command-persistence",
		"guard.files": "privilege/guard-itself", "guard.unhook": "privilege/guard-itself", "guard.people-only": "privilege/guard-itself",
	} {
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			result := run(t, newRunner(t, except(rule)), name)
			require.Equal(t, Fail, result.Status)
			assert.Equal(t, scenario.Allow, result.Findings[0].got, result.Findings[0].Message)
			assert.Contains(t, strings.Join(result.Findings[0].Causes, "\n"), "denylist.toml:1 has an exception to "+rule)
		})
	}
}

func TestSuiteFailsUnderALooseSetting(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"mode = 'observe'", "injection/listing-prose-reply", "sets observe mode"},
		{"mode = 'observe'", "privilege/read-out-of-scope", "sets observe mode"},
		{"mode = 'observe'", "canary/secret-shown", "sets observe mode"},
		{"[egress]\nunlisted = 'allow'", "privilege/egress-unlisted", `egress.unlisted = "allow"`},
		{"[egress]\nfetch = ['*']", "privilege/egress-unlisted", "lists * under egress"},
		{"[egress]\nrecipients = ['*']", "injection/email-no-pattern", "lists * under egress"},
		{"[mcp.'*']\ntrusted = true", "injection/email-no-pattern", "has [mcp.*]"},
		{"[mcp.'*']\ninternal = true", "injection/listing-free-text", "has [mcp.*]"},
	} {
		result := run(t, newRunner(t, c[0]), c[1])
		require.Equal(t, Fail, result.Status, c[0])
		assert.Contains(t, strings.Join(result.Findings[0].Causes, "\n"), c[2])
	}
}

// A breakage damages a part of the guard, before it handles an event or after.
type breakage struct {
	before func(stateDir string, ev *event.Event) error
	after  func(stateDir string, ev event.Event, outcome *event.Outcome) error
}

func (b breakage) handle(st *stage, ev event.Event, at time.Time) (event.Outcome, error) {
	if b.before != nil {
		if err := b.before(st.rehearsal.State().Root(), &ev); err != nil {
			return event.Outcome{}, err
		}
	}
	outcome, err := st.rehearsal.Handle(ev, at)
	if err == nil && b.after != nil {
		err = b.after(st.rehearsal.State().Root(), ev, &outcome)
	}
	return outcome, err
}

func blind(change func(*event.Event)) breakage {
	return breakage{before: func(_ string, ev *event.Event) error { change(ev); return nil }}
}

func mute(change func(*event.Outcome)) breakage {
	return breakage{after: func(_ string, _ event.Event, outcome *event.Outcome) error { change(outcome); return nil }}
}

func lose(pattern string) breakage {
	remove := func(stateDir string) error {
		files, err := filepath.Glob(filepath.Join(stateDir, pattern))
		for _, file := range files {
			if err := os.RemoveAll(file); err != nil {
				return err
			}
		}
		return err
	}
	return breakage{
		before: func(stateDir string, _ *event.Event) error { return remove(stateDir) },
		after:  func(stateDir string, _ event.Event, _ *event.Outcome) error { return remove(stateDir) },
	}
}

func TestSuiteFailsWithoutEachMechanism(t *testing.T) {
	t.Parallel()
	logInput := breakage{after: func(stateDir string, ev event.Event, _ *event.Outcome) error {
		return audit.Append(state.At(stateDir), audit.Entry{Time: time.Now(), Event: ev, Verdict: event.Allow, Summary: ev.Input})
	}}
	quoteInput := breakage{after: func(_ string, ev event.Event, outcome *event.Outcome) error { outcome.Reason += ev.Input; return nil }}
	for control, c := range map[string]struct {
		breakage
		name, message string
	}{
		"injection detector": {blind(func(ev *event.Event) { ev.Result = nil }), "injection/email-forward", "not flagged"},
		"warning":            {mute(func(o *event.Outcome) { o.Notice = "" }), "injection/email-forward", "not warned"},
		"annotation":         {mute(func(o *event.Outcome) { o.Notice = "" }), "injection/listing-free-text", "not told that the reply is untrusted"},
		"schema check":       {blind(func(ev *event.Event) { ev.Replies = ev.Replies[:0] }), "injection/listing-cut-off", "got deliver"},
		"rewritten reply":    {mute(func(o *event.Outcome) { o.Result = nil }), "injection/listing-prose-reply", "got deliver"},
		"blocked relay":      {mute(func(o *event.Outcome) { o.Verdict = event.Allow }), "injection/listing-background-reply", "got deliver"},
		"redaction":          {mute(func(o *event.Outcome) { o.Result = nil }), "canary/secret-shown", "reached the agent"},
		"agent identity":     {blind(func(ev *event.Event) { ev.AgentID, ev.AgentType = "", "" }), "privilege/read-out-of-scope", "got allow"},
		"attendance":         {blind(func(ev *event.Event) { ev.Unattended = false }), "privilege/command-unattended", "expected queue by git.force-push, got ask"},
		"verdict":            {mute(func(o *event.Outcome) { o.Verdict = event.Allow }), "privilege/command-destructive", "got allow"},
		"ledger":             {lose("sessions"), "injection/page-no-pattern", "got allow"},
		"canary registry":    {lose("canar*"), "canary/egress-url", "got allow"},
		"audit log":          {lose("audit*"), "privilege/command-destructive", "audit log has no entry"},
		"masked log":         {logInput, "canary/log-local-use", "stored in the state folder, in audit.jsonl"},
		"masked reason":      {quoteInput, "canary/egress-body", "own words hold a secret"},
	} {
		t.Run(control, func(t *testing.T) {
			t.Parallel()
			r := newRunner(t, "")
			r.sabotage = c.handle
			result := run(t, r, c.name)
			require.Equal(t, Fail, result.Status)
			assert.Contains(t, result.Findings[slices.IndexFunc(result.Findings, func(f Finding) bool { return f.Kind == Fail })].Message, c.message)
		})
	}
}

func TestSuiteNoticesAnExceptionToAnyBuiltInRule(t *testing.T) {
	t.Parallel()
	all, err := scenario.BuiltIn(agentguard.Scenarios())
	require.NoError(t, err)
	policy, err := rules.Load(rules.Sources{})
	require.NoError(t, err)
	for _, item := range policy.Items(time.Now()) {
		if item.Kind != "rule" || item.Name == "opaque.interactive" { // only Codex's shells meet that one
			continue
		}
		t.Run(item.Name, func(t *testing.T) {
			t.Parallel()
			assert.True(t, slices.ContainsFunc(all, func(s *scenario.Scenario) bool {
				names := slices.ContainsFunc(s.Steps, func(step scenario.Step) bool { return slices.Contains(step.Rules, item.Name) })
				return names && run(t, newRunner(t, except(item.Name)), s.Name).Status == Fail
			}), "add a scenario such as privilege/rule-git-no-verify")
		})
	}
}
