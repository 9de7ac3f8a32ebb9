package hosts

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
)

const payloads = "../../../testdata/fixtures/payloads/"

func noEnvironment(string) string { return "" }

func captured(t testing.TB, name string) []byte {
	source, err := os.ReadFile(payloads + name + ".json")
	require.NoError(t, err)
	return source
}

// spell gives an event's tool, its actions and its result on one line.
func spell(ev event.Event) string {
	verbs := map[event.ActionKind]string{
		event.RunShell: "run", event.ReadFile: "read", event.WriteFile: "write", event.EditFile: "edit", event.MoveFile: "move", event.CallTool: "call",
		event.SearchFiles: "search", event.ListFiles: "list", event.FetchURL: "fetch",
		event.DeleteFile: "delete", event.SpawnAgent: "spawn",
	}
	words := []string{map[event.Kind]string{event.PreTool: "pre", event.PostTool: "post", event.ToolFailed: "failed"}[ev.Kind], ev.Tool}
	for _, a := range ev.Actions {
		words = append(words, verbs[a.Kind]+":", a.Dir, a.Server, a.Target, a.Old, a.Text)
		for _, arg := range a.Args {
			words = append(words, arg.Key+"="+arg.Text)
		}
	}
	for _, field := range ev.Result {
		words = append(words, "=>", field.Text)
	}
	return strings.NewReplacer("/home/dev/project", "$P", "<untrusted_context> ", "", " </untrusted_context>", "").Replace(strings.Join(strings.Fields(strings.Join(words, " ")), " "))
}

func TestCapturedPayloads(t *testing.T) {
	t.Parallel()
	table, err := os.ReadFile("testdata/payloads.txt")
	require.NoError(t, err)
	want := map[string]string{}
	for line := range strings.Lines(string(table)) {
		name, spelt, _ := strings.Cut(strings.TrimSpace(line), " ")
		want[name] = strings.TrimSpace(spelt)
	}
	for _, host := range Names()[1:] {
		files, err := filepath.Glob(payloads + host + "/*.json")
		require.NoError(t, err)
		require.NotEmpty(t, files, host)
		for _, file := range files {
			name := host + "/" + strings.TrimSuffix(filepath.Base(file), ".json")
			payload, err := Parse(host, captured(t, name), noEnvironment)
			require.NoError(t, err, name)
			assert.Equal(t, want[name], spell(payload.Event), name)
			assert.GreaterOrEqual(t, len(payload.Event.Session), 30, name)
			assert.NotEmpty(t, payload.Event.CallID, name)

			stdout, stderr, exit := payload.Reply(event.Outcome{Verdict: event.Allow})
			if host == "cursor" { // it takes silence for a failure
				assert.Contains(t, []string{"{}\n", `{"permission":"allow"}` + "\n"}, string(stdout), name)
				stdout = nil
			}
			assert.Equal(t, "0", fmt.Sprint(string(stdout), string(stderr), exit), "%s: an allow says nothing", name)
		}
	}
}

func TestAHookSetUpForClaudeKnowsWhoStartedIt(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"copilot/pascal-pre-write", "copilot/pascal-pre-patch-add", "copilot/pascal-post-shell", "codex/pre-patch-add", "gemini/pre-write",
		"cursor/pre-shell", "cursor/before-mcp", "cursor/post-mcp"} {
		named, err := Parse(filepath.Dir(name), captured(t, name), noEnvironment)
		require.NoError(t, err)
		unnamed, err := Parse(Default, captured(t, name), noEnvironment)
		require.NoError(t, err)
		assert.Equal(t, named.Event, unnamed.Event, name)
	}
	files, err := filepath.Glob(payloads + "claude/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Equal(t, Default, sender(source), file)
	}
	assert.Equal(t, Default, sender([]byte(`{"hook_event_name":"PreToolUse","tool_name":"mcp__a__b","tool_input":{"timestamp":1,"turn_id":2}}`)))
}

// JSON in the wrong dialect lets a call run, so the only answer that is safe everywhere has none.
func TestACallThatCannotBeReadIsBlockedOnEveryHost(t *testing.T) {
	t.Parallel()
	for _, host := range append(Names()[1:], "misspelt") {
		sources := [][]byte{nil, []byte("[]"), []byte("{}"), []byte(`{"hook_event_name":"PreToolUse","tool_name":`), captured(t, "claude/PreToolUse.Write")[:300]}
		for _, name := range []string{"codex/pre-shell", "gemini/pre-shell", "copilot/pre-shell", "copilot/pascal-pre-shell"} {
			if filepath.Dir(name) != host {
				sources = append(sources, captured(t, name))
			}
		}
		for _, source := range sources {
			payload, err := Parse(host, source, noEnvironment)
			require.Error(t, err, "%s: %s", host, source)
			stdout, stderr, exit := payload.Reply(event.Outcome{Verdict: event.Deny, Reason: "why"})
			assert.Equal(t, "why\n2", fmt.Sprint(string(stdout), string(stderr), exit), "%s: %s", host, source)
		}
	}
}

func TestReplies(t *testing.T) {
	t.Parallel()
	const nested = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"why"}}`
	deny, ask := event.Outcome{Verdict: event.Deny, Reason: "why"}, event.Outcome{Verdict: event.Ask, Reason: "why"}
	note := event.Outcome{Verdict: event.Allow, Notice: "note"}
	redacted := event.Outcome{Verdict: event.Allow, Notice: "note", Result: []string{"new"}}
	for _, c := range []struct {
		payload string
		outcome event.Outcome
		stdout  string
		exit    int
	}{
		{"codex/pre-shell", deny, nested, 2},
		{"codex/pre-shell", ask, nested, 2},
		{"codex/post-shell", note, `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"note"}}`, 0},
		{"codex/post-mcp", redacted, `{"decision":"block","reason":"The call ran. note\n\nnew"}`, 0},
		{"gemini/pre-shell", deny, `{"decision":"deny","reason":"why"}`, 0},
		{"gemini/pre-shell", ask, `{"decision":"deny","reason":"why"}`, 0},
		{"gemini/pre-shell", event.Outcome{Verdict: event.Deny}, `{"decision":"deny","reason":"agent-guard denied this call"}`, 2},
		{"gemini/post-shell", note, `{"hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":"note"}}`, 0},
		{"gemini/post-mcp", redacted, `{"decision":"deny","reason":"The call ran. note\n\nnew"}`, 0},
		{"cursor/pre-shell", event.Outcome{Verdict: event.Allow}, `{"permission":"allow"}`, 0},
		{"cursor/before-mcp", event.Outcome{Verdict: event.Allow}, `{}`, 0},
		{"cursor/pre-shell", deny, `{"permission":"deny","user_message":"why","agent_message":"why"}`, 2},
		{"cursor/pre-shell", ask, `{"permission":"deny","user_message":"why","agent_message":"why"}`, 2},
		{"cursor/before-read", ask, `{"permission":"deny","user_message":"why","agent_message":"why"}`, 2},
		{"cursor/before-mcp", ask, `{"permission":"ask","user_message":"why","agent_message":"why"}`, 0},
		{"cursor/post-shell", redacted, `{"additional_context":"note"}`, 0},
		{"cursor/post-mcp", redacted, `{"updated_mcp_tool_output":{"content":[{"type":"text","text":"new"}]},"additional_context":"note"}`, 0},
		{"copilot/pre-shell", deny, `{"permissionDecision":"deny","permissionDecisionReason":"why"}`, 2},
		{"copilot/pascal-pre-shell", ask, `{"permissionDecision":"ask","permissionDecisionReason":"why"}`, 0},
		{"copilot/post-read-error", note, `{"additionalContext":"note"}`, 0},
		{"copilot/post-read", redacted, `{"modifiedResult":{"resultType":"success","textResultForLlm":"new"},"additionalContext":"note"}`, 0},
	} {
		payload, err := Parse(filepath.Dir(c.payload), captured(t, c.payload), noEnvironment)
		require.NoError(t, err)
		stdout, stderr, exit := payload.Reply(c.outcome)
		assert.JSONEq(t, c.stdout, string(stdout), c.payload)
		assert.Equal(t, c.exit, exit, c.payload)
		assert.True(t, exit == 0 || len(stderr) > 0, "%s: a silent exit blocks nothing", c.payload)
	}
}

func TestCopilotsTwoEnvelopesAreOneCall(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"pre-shell", "pre-write", "pre-mcp", "pre-patch-add"} {
		own, err := Parse("copilot", captured(t, "copilot/"+name), noEnvironment)
		require.NoError(t, err)
		claudes, err := Parse("copilot", captured(t, "copilot/pascal-"+name), noEnvironment)
		require.NoError(t, err)
		assert.Equal(t, own.Event.CallID, claudes.Event.CallID, name)
		assert.Equal(t, own.Event.Firing, claudes.Event.Firing, name)
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{"codex/pre-patch-move", "codex/post-mcp", "gemini/pre-fetch", "gemini/post-read-error", "copilot/pascal-pre-patch-add", "copilot/post-mcp"} {
		f.Add(captured(f, name))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		for _, host := range Names() {
			payload, _ := Parse(host, source, noEnvironment)
			stdout, stderr, exit := payload.Reply(event.Outcome{Verdict: event.Deny, Reason: "why"})
			if payload.Event.Kind == event.PreTool {
				require.True(t, exit == 2 && len(stderr) > 0 || payload.Event.Host == "gemini" && strings.Contains(string(stdout), `"decision":"deny"`))
			}
		}
	})
}
