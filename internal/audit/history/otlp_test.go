package history

import (
	"bytes"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/state"
)

// exported returns the requests as the Collector reads them.
func exported(t *testing.T, stateDir string) (requests []plog.Logs) {
	t.Helper()
	var out bytes.Buffer
	written, err := WriteOTLP(&out, audit.Read(t.Context(), state.At(stateDir), audit.Filter{}), Source{Version: "1.2.3", Machine: "desk"})
	require.NoError(t, err)
	for line := range bytes.Lines(out.Bytes()) {
		require.Less(t, len(line), 1<<20)
		logs, err := (&plog.JSONUnmarshaler{DisallowUnknownFields: true}).UnmarshalLogs(line)
		require.NoError(t, err)
		requests, written = append(requests, logs), written-logs.LogRecordCount()
	}
	require.Zero(t, written)
	return requests
}

func TestTheCollectorReadsEveryMember(t *testing.T) {
	t.Parallel()
	stateDir := logged(t, audit.Entry{
		Duration: time.Millisecond, Summary: "a\n\"é\"\u202e\U000e0041", Verdict: event.Ask, WouldBe: event.Deny, Rules: []string{"r", "s"}, Excepted: []string{"x"}, Opaque: []string{"o"},
		Event: event.Event{Kind: event.PreTool, Host: "claude", Name: "PreToolUse", Session: "s", AgentID: "a", AgentType: "t", Project: "/p", Tool: "Bash", CallID: "c", Input: "{}"},
		Reach: audit.Reach{Fetched: []string{"f"}, Sent: []string{"g"}, Services: []string{"h"}, Production: []string{"p"}},
		Context: audit.Context{
			Parent: "main", Depth: 1, Labels: []string{"l"}, Causes: []string{"b"}, Limits: []string{"k=v"}, ChildType: "u", Child: "d",
			Outcome: "withheld", Inbox: "i", Marks: []string{"url"}, Remedies: []string{"r k v"}, ResultBytes: 9,
		},
	})
	r, err := audit.Find(state.At(stateDir), audit.Last)
	require.NoError(t, err)
	resource := exported(t, stateDir)[0].ResourceLogs().At(0)
	assert.Equal(t, map[string]any{"service.name": "agent-guard", "service.version": "1.2.3", "host.name": "desk"}, resource.Resource().Attributes().AsRaw())
	record := resource.ScopeLogs().At(0).LogRecords().At(0)
	assert.Equal(t, monday, record.Timestamp().AsTime())
	assert.Equal(t, plog.SeverityNumberWarn, record.SeverityNumber())
	assert.Equal(t, "agent_guard.pre_tool", record.EventName())
	assert.Equal(t, "Bash: "+r.Summary, record.Body().Str())
	want := map[string]any{
		"log.record.uid": r.Hash, "session.id": "s", "gen_ai.agent.id": "a", "gen_ai.agent.name": "t", "gen_ai.tool.name": "Bash", "gen_ai.tool.call.id": "c",
	}
	for key, value := range map[string]any{
		"host": "claude", "event": "PreToolUse", "project": "/p", "summary": r.Summary, "verdict": "ask", "would_be": "deny", "input_hash": r.InputHash,
		"parent": "main", "child_type": "u", "child": "d", "outcome": "withheld", "inbox": "i", "prev": r.Prev,
		"rules": []any{"r", "s"}, "excepted": []any{"x"}, "opaque": []any{"o"}, "labels": []any{"l"}, "causes": []any{"b"}, "limits": []any{"k=v"},
		"fetched": []any{"f"}, "sent": []any{"g"}, "services": []any{"h"}, "production": []any{"p"},
		"marks": []any{"url"}, "remedies": []any{"r k v"}, "depth": int64(1), "result_bytes": int64(9), "duration_us": int64(1000),
	} {
		want["agent_guard."+key] = value
	}
	assert.Equal(t, want, record.Attributes().AsRaw())
}

func TestEveryRecordArrivesOnceAndInOrder(t *testing.T) {
	t.Parallel()
	assert.Zero(t, exported(t, t.TempDir())[0].LogRecordCount())
	entries := make([]audit.Entry, 4000)
	for n := range entries {
		entries[n] = audit.Entry{Event: event.Event{Name: strconv.Itoa(n)}, Keep: audit.Limits{MaxSize: 200 << 10}}
	}
	requests, n := exported(t, logged(t, entries...)), 0
	for _, request := range requests {
		for _, record := range request.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().All() {
			require.Equal(t, strconv.Itoa(n), record.Body().Str())
			n++
		}
	}
	assert.Len(t, entries, n)
	assert.Greater(t, len(requests), 1)
}
