package hosts

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
)

// A dialect is how a host announces a call. EVENT, TOOL and INPUT stand for its parts.
type dialect struct{ envelope, before, shell, write string }

func dialects() map[string]dialect {
	const named = `{"hook_event_name":"EVENT","tool_name":"TOOL","tool_input":INPUT,`
	return map[string]dialect{
		"claude":   {named + `"session_id":"s","tool_use_id":"c"}`, "PreToolUse", "Bash", "Write"},
		"codex":    {named + `"turn_id":"t","tool_use_id":"c"}`, "PreToolUse", "Bash", "apply_patch"},
		"gemini":   {named + `"timestamp":"1","transcript_path":"t"}`, "BeforeTool", "run_shell_command", "write_file"},
		"copilot":  {named + `"timestamp":"1"}`, "PreToolUse", "Bash", "Write"},
		"opencode": {`{"event":"EVENT","tool":"TOOL","args":INPUT,"sessionID":"s"}`, "tool.execute.before", "bash", "write"},
		"cursor":   {named + `"conversation_id":"s"}`, "preToolUse", "Shell", "Write"},
	}
}

func (d dialect) spell(name, tool, input string) string {
	return strings.NewReplacer("EVENT", name, "TOOL", tool, "INPUT", input).Replace(d.envelope)
}

func assertRefused(t *testing.T, host, source string) {
	t.Helper()
	payload, err := Parse(host, []byte(source), noEnvironment)
	if assert.Error(t, err, "%s: %s", host, source) {
		_, stderr, exit := payload.Reply(event.Outcome{Verdict: event.Deny, Reason: "why"})
		assert.Equal(t, event.PreTool, payload.Event.Kind, "%s: %s", host, source)
		assert.Equal(t, "why\n", string(stderr), "%s: %s", host, source)
		assert.Equal(t, 2, exit, "%s: %s", host, source)
	}
}

func TestACallOfNoKnownShapeIsDenied(t *testing.T) {
	t.Parallel()
	for _, host := range Names() {
		for _, source := range []string{
			`{"tool_name":"Bash","tool_input":{"command":"ls"}}`, `{"command":"ls"}`, `{"command":"ls","reason":"tidy","message":"m"}`,
			`{"hook_event_name":"","tool_input":{"command":"ls"}}`, `{"hook_event_name":7,"command":"ls"}`,
			`{"hook_event_name":"BeforeRun","command":"ls"}`, `{"hook_event_name":"pre_tool","tool":"bash","args":{"command":"ls"}}`,
			`{"hook_event_name":"ToolStart","toolCall":{"name":"bash"}}`, `{"hook_event_name":"PRETOOLUSE"}`,
			`{"hook_event_name":"Run","data":{"tool_name":"Bash","tool_input":{"command":"ls"}}}`,
		} {
			assertRefused(t, host, source)
		}
	}
	for host, d := range dialects() {
		assertRefused(t, host, d.spell("BeforeCall", d.shell, `{"command":"ls"}`))
		assertRefused(t, host, d.spell(d.before, "", `{"command":"ls"}`))
		assertRefused(t, host, d.spell(d.before, d.write, `{"content":"x"}`))
		for _, input := range []string{`{}`, `null`, `{"cmd":"ls"}`, `{"command":["ls"]}`, `{"command":null}`, `"ls"`, `["ls"]`} {
			assertRefused(t, host, d.spell(d.before, d.shell, input))
		}
		for _, input := range []string{`"ls"`, `["ls"]`, `7`} {
			assertRefused(t, host, d.spell(d.before, "mcp__files__run", input))
		}
		if host != "copilot" && host != "cursor" { // these two do send arguments as a string, which is then read
			assertRefused(t, host, d.spell(d.before, d.shell, `"{\"command\":\"ls\"}"`))
			assertRefused(t, host, d.spell(d.before, "mcp__files__run", `"{\"command\":\"ls\"}"`))
		}
	}
	for _, edits := range []string{`null`, `[]`, `"all"`} {
		assertRefused(t, "claude", dialects()["claude"].spell("PreToolUse", "MultiEdit", `{"file_path":"a","edits":`+edits+`}`))
	}
	assertRefused(t, "gemini", dialects()["gemini"].spell("BeforeTool", "read_many_files", `{"include":7}`))
}

func TestAnotherHostsCallIsDenied(t *testing.T) {
	t.Parallel()
	for _, host := range Names()[1:] { // the default host finds out who has sent it
		for _, name := range []string{
			"claude/PreToolUse.Write", "gemini/pre-write", "copilot/pre-write", "copilot/pascal-pre-write", "codex/pre-patch-add",
			"cursor/pre-write", "cursor/before-shell", "cursor/before-mcp", "cursor/before-read",
		} {
			if filepath.Dir(name) != host {
				assertRefused(t, host, string(captured(t, name)))
			}
		}
	}
}

func TestWhatIsOnlyNewStillPasses(t *testing.T) {
	t.Parallel()
	for host, d := range dialects() {
		for source, want := range map[string]event.Kind{
			`{"hook_event_name":"FileSaved","event":"file.saved","file_path":"a","message":"m"}`: event.Other,
			d.spell("PermissionRequest", d.shell, `{"command":"ls"}`):                            event.Other,
			d.spell(d.before, "Frobnicate", `{"level":3}`):                                       event.PreTool,
		} {
			payload, err := Parse(host, []byte(source), noEnvironment)
			require.NoError(t, err, "%s: %s", host, source)
			assert.Equal(t, want, payload.Event.Kind, "%s: %s", host, source)
		}
	}
}
