package guard

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/state"
)

// envelope is what a host sends before a call. firing tells one call from the next.
func (m *machine) envelope(host, tool string, input any, firing int) object {
	switch host {
	case "codex":
		return object{"hook_event_name": "PreToolUse", "session_id": m.session, "turn_id": "t", "cwd": m.project, "tool_name": tool, "tool_input": input, "tool_use_id": strconv.Itoa(firing)}
	case "cursor":
		return object{
			"hook_event_name": "preToolUse", "conversation_id": m.session, "workspace_roots": []string{m.project}, "cwd": "",
			"tool_name": tool, "tool_input": input, "tool_use_id": strconv.Itoa(firing),
		}
	case "opencode":
		return object{
			"event": "tool.execute.before", "sessionID": m.session, "directory": m.project, "worktree": m.project, "servers": []string{"my.mail"},
			"tool": tool, "args": input, "callID": strconv.Itoa(firing),
		}
	case "gemini":
		return object{"hook_event_name": "BeforeTool", "session_id": m.session, "timestamp": strconv.Itoa(firing), "cwd": m.project, "tool_name": tool, "tool_input": input}
	}
	return object{"sessionId": m.session, "timestamp": firing, "cwd": m.project, "toolName": tool, "toolArgs": input}
}

// from gives the hook a payload under --host, and returns what was logged and what was printed.
func (m *machine) from(host string, payload object) (logEntry, string) {
	m.t.Helper()
	data, err := json.Marshal(payload)
	require.NoError(m.t, err)
	r := m.hook(bytes.NewReader(data), func(h *hook) { h.host = host })
	return m.lastLogged(), r.stdout
}

func (m *machine) installEverywhere() {
	for _, client := range hosts.Clients() {
		plan, err := client.Install(hookfile.Setup{Env: hookfile.Env{Home: m.places.Home, Getenv: m.Getenv}, Scope: hookfile.User, Binary: "/opt/agent-guard"})
		require.NoError(m.t, err)
		require.NoError(m.t, plan.Apply())
	}
}

// Each line of the fixture is: the host, the one rule that must object or "allow", the tool, and its arguments as JSON or a command.
func TestCallsOfOtherHosts(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.installEverywhere()
	m.write(".env", "DB_PASSWORD=plum\n")
	m.write("notes.txt", "hello\n")
	m.write("policy.patch", "*** Begin Patch\n*** Add File: .agent-guard/denylist.toml\n+x\n*** End Patch\n")
	m.write("../.codex/config.toml", "model = \"x\"\n[hooks.state.\"k\"]\ntrusted_hash = \"sha256:1\"\n")
	m.write("../.gemini/trustedFolders.json", `{"/work": "TRUST_FOLDER"}`)
	table, err := os.ReadFile("../../testdata/fixtures/hosts.txt")
	require.NoError(t, err)
	for i, line := range strings.Split(string(table), "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		fields := strings.SplitN(strings.NewReplacer("$HOME", m.places.Home, "{{token}}", exampleToken()).Replace(line), " ", 4)
		var input any = json.RawMessage(fields[3])
		if !json.Valid([]byte(fields[3])) {
			input = object{"command": strings.ReplaceAll(fields[3], "⏎", "\n")}
		}
		m.session = strconv.Itoa(i)
		entry, _ := m.from(fields[0], m.envelope(fields[0], fields[2], input, i))
		if fields[1] == "allow" {
			assert.Empty(t, entry.Rules, line)
		} else {
			assert.Contains(t, entry.Rules, fields[1], line)
		}
	}
}

func TestAQuestionIsQueuedWhereTheHostCannotAsk(t *testing.T) {
	t.Parallel()
	for host, tool := range map[string]string{"codex": "Bash", "gemini": "run_shell_command", "copilot": "bash", "cursor": "Shell", "opencode": "bash"} {
		m := newMachine(t)
		m.leaveWork()
		call := func(firing int) (logEntry, string) {
			return m.from(host, m.envelope(host, tool, object{"command": "git reset --hard"}, firing))
		}
		if host == "copilot" {
			entry, _ := call(0)
			require.Equal(t, "ask", entry.Verdict)
			require.NoError(t, inbox.SetAway(state.At(m.places.State), m.Now().Add(time.Hour)))
		}
		entry, stdout := call(1)
		require.Equal(t, "deny", entry.Verdict, host)
		id := regexp.MustCompile(`inbox approve (\w+)`).FindStringSubmatch(stdout)
		require.NotNil(t, id, stdout)
		box := inbox.In(state.At(m.places.State))
		item, err := box.Get(id[1])
		require.NoError(t, err)
		m.approve(item)

		// The user's and the project's entries both fire for the approved call, and it is then spent.
		for i, want := range []string{"allow", "allow", "deny"} {
			entry, _ = call(2 + i/2)
			assert.Equal(t, want, entry.Verdict, "%s, run %d", host, i)
		}
	}
}

func TestCodexCannotLeaveTheProjectsPolicyBehind(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(".agent-guard/denylist.toml", "version = 1\n[[rule]]\nid = \"acme.no-deploy\"\nverdict = \"deny\"\ncommand = \"deploy\"\n")
	m.env["PWD"], m.env["PATH"] = m.project, filepath.Join(m.places.Home, ".codex/tmp/arg0/codex-arg0abc")+":/usr/bin"
	payload := m.envelope("codex", "Bash", object{"command": "deploy"}, 1)
	payload["cwd"], payload["transcript_path"] = "/", m.path("deleted.jsonl")
	entry, _ := m.from("codex", payload)
	assert.Equal(t, []string{"acme.no-deploy"}, entry.Rules)
}

func TestCopilotsNestedSubagentsStayInTheSession(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for _, ids := range [][2]string{{"child", "top"}, {"grandchild", "child"}, {"great-grandchild", "grandchild"}} {
		m.session = ids[0]
		payload := m.envelope("copilot", "bash", object{"command": "ls"}, 1)
		payload["parentAgentId"] = ids[1]
		entry, _ := m.from("copilot", payload)
		assert.Equal(t, "top", entry.Session, ids[0])
	}
}
