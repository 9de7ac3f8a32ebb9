package history

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/shell"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/state"
	"agent-guard/internal/text/printable"
)

var monday = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func logged(t *testing.T, entries ...audit.Entry) string {
	t.Helper()
	stateDir := t.TempDir()
	for _, entry := range entries {
		entry.Time, entry.Verdict = monday, max(entry.Verdict, event.Allow)
		require.NoError(t, audit.Append(state.At(stateDir), entry))
	}
	return stateDir
}

func TestALockedSessionsStoryHasItsLockAndNoOtherSession(t *testing.T) {
	t.Parallel()
	call := func(session, id string) event.Event {
		return event.Event{Kind: event.PreTool, Session: session, CallID: id}
	}
	stateDir := logged(t,
		audit.Entry{Summary: "read", Event: call("s", "1"), Context: audit.Context{Causes: []string{"1", "2"}}},
		audit.Entry{Summary: "a stranger's", Event: call("s2", "1"), Rules: []string{"canary.leak"}},
		audit.Entry{Summary: "leak", Event: call("s", "2"), Rules: []string{"canary.leak"}, Context: audit.Context{Causes: []string{"1", "gone"}}},
		audit.Entry{Summary: "ls", Event: call("s", "3"), Verdict: event.Deny, Rules: []string{"session.locked"}, Context: audit.Context{Inbox: "i"}},
		audit.Entry{Summary: "no", Event: event.Event{Name: "InboxReject"}, Context: audit.Context{Inbox: "i"}},
	)
	subject, err := audit.Find(state.At(stateDir), audit.Last)
	require.NoError(t, err)
	story, err := Tell(t.Context(), state.At(stateDir), subject)
	require.NoError(t, err)
	var steps []string
	for _, step := range story.Steps {
		steps = append(steps, string(step.Role)+" "+step.Summary)
	}
	assert.Equal(t, []string{"cause read", "lock leak", "subject ls", "inbox no"}, steps)
	assert.Equal(t, []string{"gone"}, story.Missing)

	var out strings.Builder
	story.PrintJSON(&out)
	var printed struct {
		ID      string
		Chain   []struct{ Role, Summary string }
		Missing []string `json:"missing_causes"`
	}
	require.NoError(t, json.Unmarshal([]byte(out.String()), &printed))
	assert.Equal(t, subject.ID(), printed.ID)
	assert.Len(t, printed.Chain, 3)
	assert.Equal(t, story.Missing, printed.Missing)
}

func TestNoAgentIsLostToAnUnknownOrCircularParent(t *testing.T) {
	t.Parallel()
	start := func(id, parent string) audit.Entry {
		return audit.Entry{Event: event.Event{Kind: event.AgentStart, Session: "s", AgentID: id}, Context: audit.Context{Parent: parent}}
	}
	runs, _, err := Runs(t.Context(), state.At(logged(t, start("a", "b"), start("b", "a"), start("c", "c"), start("d", "gone"))), audit.Filter{}, 0)
	require.NoError(t, err)
	var shape func(*Agent) string
	shape = func(a *Agent) string {
		text := a.ID + "("
		for _, child := range a.Children {
			text += shape(child)
		}
		return text + ")"
	}
	assert.Equal(t, "main(b(a())c()d())", shape(runs[0].Main))
}

func TestAnExceptionIsPastedAsItIsMeant(t *testing.T) {
	t.Parallel()
	r := &audit.Record{Hash: "5c1e07b2d9aa41f0"}
	for remedy, want := range map[string][]string{
		"git.discard command git restore": {"git.discard", "--command", "git restore"},
		"r write /a/it's $(id) `id`; b":   {"r", "--write", "/a/it's $(id) `id`; b"},
		"r;id k;id v":                     {"r;id", "--k;id", "v"},
		"r":                               {r.ID()},
		"r command a b\tpaths /c d":       {"r", "--command", "a b", "--paths", "/c d"},
		"r write a\nb":                    {r.ID()},
		"--forever host x":                {r.ID()},
	} {
		words, err := shell.Fields(Exception(r, remedy), func(string) string { return "" })
		require.NoError(t, err)
		assert.Equal(t, append([]string{"agent-guard", "except"}, want...), words)
	}
}

func TestLoggedTextStaysText(t *testing.T) {
	t.Parallel()
	const text = "a\x1b[2J\r\u009b\u202e\U000e0041\x7fb"
	list := []string{text}
	stateDir := logged(t, audit.Entry{
		Summary: text, Error: text, Verdict: event.Deny, Rules: list, Excepted: list, Opaque: list,
		Event:   event.Event{Host: text, Name: text, Session: text, AgentID: text, AgentType: text, Project: text, Tool: text, CallID: text},
		Context: audit.Context{Parent: text, Labels: list, Causes: []string{text + "2"}, Limits: list, ChildType: text, Child: text + "2", Outcome: text, Inbox: text, Marks: list, Remedies: list},
	})
	r, err := audit.Find(state.At(stateDir), audit.Last)
	require.NoError(t, err)
	story, err := Tell(t.Context(), state.At(stateDir), r)
	require.NoError(t, err)
	runs, _, err := Runs(t.Context(), state.At(stateDir), audit.Filter{}, 0)
	require.NoError(t, err)
	var out strings.Builder
	out.WriteString(Line(&r) + JSON(&r))
	story.Print(&out)
	story.PrintJSON(&out)
	PrintRuns(&out, runs)
	require.NoError(t, PrintValue(&out, runs))
	_, err = WriteOTLP(&out, audit.Read(t.Context(), state.At(stateDir), audit.Filter{}), Source{})
	require.NoError(t, err)
	assert.Equal(t, printable.Lines(out.String()), out.String())

	var again audit.Record
	require.NoError(t, json.Unmarshal([]byte(JSON(&r)), &again))
	assert.Equal(t, text, again.Summary)
}

func TestParseMoment(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 3, 10, 15, 0, 0, 0, time.FixedZone("", 3600))
	for text, want := range map[string]string{
		"90m": "03-10 13:30", "1.5d": "03-09 03:00", "1w ago": "03-03 15:00", "Today": "03-10 00:00", "yesterday": "03-09 00:00",
		"2026-03-02": "03-02 00:00", "2026-03-02 14:30": "03-02 14:30", "2026-03-02T14:30:00Z": "03-02 15:30", "2026-03-02 14:30:59": "03-02 14:30",
	} {
		got, err := ParseMoment(text, now, false)
		require.NoError(t, err)
		assert.Equal(t, want, got.In(now.Location()).Format("01-02 15:04"), text)
	}
	for _, text := range []string{"", "7", "-1d", "NaNd", "03/02/2026", "2026-02-30", "soon"} {
		_, err := ParseMoment(text, now, false)
		require.ErrorContains(t, err, "is no time", text)
	}
	ancient, err := ParseMoment("999999999d", now, false)
	require.NoError(t, err)
	assert.Less(t, ancient.Year(), 1900)
}

func TestAFailedExportLeavesNothing(t *testing.T) {
	t.Parallel()
	folder, full := t.TempDir(), errors.New("the disk is full")
	fail := func(w io.Writer) error { _, _ = io.WriteString(w, "half"); return full }
	require.ErrorIs(t, WriteBundle(filepath.Join(folder, "bundle"), []Part{{"a", fail}}), full)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "old"), []byte("whole"), 0o600))
	require.ErrorIs(t, WriteFile(filepath.Join(folder, "old"), fail), full)
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Len(t, left, 1)
	old, err := os.ReadFile(filepath.Join(folder, "old"))
	require.NoError(t, err)
	assert.Equal(t, "whole", string(old))
}
