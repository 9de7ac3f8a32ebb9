package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"agent-guard/event"
	"agent-guard/internal/audit"
)

func returned(call string, rules ...string) audit.Record {
	return audit.Record{Kind: audit.PostTool, Session: "s", Call: call, Rules: rules}
}

func TestASecretIsSeenOnlyIfAResultShowedIt(t *testing.T) {
	t.Parallel()
	const show = "secret.show-file"
	queued, observed := blocked(event.Deny, "1", show), blocked(event.Allow, "1", show)
	queued.Inbox, observed.WouldBe = "7f3a", event.Ask
	for name, c := range map[string]struct {
		records                   []audit.Record
		seen, kept, calls, notRun int
	}{
		"denied":             {records: []audit.Record{blocked(event.Deny, "1", "secret.send-file")}, calls: 1, notRun: 1},
		"queued":             {records: []audit.Record{queued}, calls: 1, notRun: 1},
		"declined":           {records: []audit.Record{blocked(event.Ask, "1", show), returned("2")}, calls: 1, notRun: 1},
		"asked with no id":   {records: []audit.Record{blocked(event.Ask, "", show), returned("")}, calls: 1, notRun: 1},
		"approved, redacted": {records: []audit.Record{blocked(event.Ask, "1", show), returned("1", "secret.redacted")}, kept: 1, calls: 1},
		"approved, exposed":  {records: []audit.Record{blocked(event.Ask, "1", show), returned("1", "secret.exposed")}, seen: 1, calls: 1},
		"observed":           {records: []audit.Record{observed, returned("1", "secret.exposed")}, seen: 1, calls: 1},
		"redacted in part":   {records: []audit.Record{returned("1", "secret.redacted", "secret.exposed")}, seen: 1, kept: 1},
		"a withheld reply":   {records: []audit.Record{{Kind: audit.Prompt, Verdict: event.Deny, Rules: []string{"secret.exposed"}}}, kept: 1},
	} {
		r := build(t, c.records...)
		assert.Equal(t, []int{c.seen, c.kept, c.calls, c.notRun},
			[]int{r.Secrets.Count, r.SecretsKept.Count, r.SecretCalls.Count, r.SecretCalls.NotRun}, name)
	}
}

func TestATopicSaysWhichCallsDidNotRun(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	build(t, blocked(event.Deny, "1", "memory.hostile"), blocked(event.Ask, "2", "memory.write"), returned("2")).WriteText(&text)
	assert.Contains(t, text.String(), "memory.hostile: 1, memory.write: 1. 1 call did not run.")
	assert.Contains(t, text.String(), "memory.hostile, not run\n")
	assert.Contains(t, text.String(), "memory.write\n")
}
