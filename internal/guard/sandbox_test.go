package guard

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/host/hookfile"
)

const sandboxed = `{"agent-guard": {"v": 1}, "model": "a", "permissions": {"deny": ["Read(~/.aws)", "Bash(make)"]},
"sandbox": {"enabled": true, "failIfUnavailable": true, "filesystem": {"denyWrite": ["~/policy"]}, "network": {"strictAllowlist": true, "allowedDomains": ["a.example"]}}}`

func TestAnEditThatWeakensTheSandboxIsLikeOneThatUnhooks(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	file := m.places.Home + "/.claude/settings.json"
	m.write(file, sandboxed)
	for _, edit := range []struct{ verdict, old, new string }{
		{"deny", `"enabled": true`, `"enabled": false`},
		{"deny", `"failIfUnavailable": true,`, ``},
		{"deny", `"strictAllowlist": true`, `"strictAllowlist": "true"`},
		{"deny", `["~/policy"]`, `[]`},
		{"deny", `"Read(~/.aws)"`, `"Read(~/.aws/x)"`},
		{"deny", `"Read(~/.aws)"`, `"Read(~/.aws)", "Read(!.aws)"`},
		{"deny", `"a.example"`, `"a.example", "b.example"`},
		{"deny", `"denyWrite"`, `"allowRead": ["~"], "denyWrite"`},
		{"deny", `"enabled": true`, `"enabled": true, "aKeyOfALaterRelease": true`},
		{"deny", `"agent-guard": {"v": 1},`, ``},
		{"deny", `"model": "a"`, `"model": 1`},
		{"ask", `"model": "a"`, `"model": "b"`},
		{"ask", `["~/policy"]`, `["~/policy", "~/more"]`},
		{"ask", `"a.example"`, ``},
		{"ask", `"enabled": true`, `"enabled": true, "allowUnsandboxedCommands": false, "enableWeakerNestedSandbox": false`},
	} {
		got := m.pre("Edit", object{"file_path": file, "old_string": edit.old, "new_string": edit.new})
		assert.Equal(t, edit.verdict, got.verdict(), "%s to %s", edit.old, edit.new)
	}
	assert.Equal(t, "deny", m.bash("rm ~/.claude/settings.json").verdict())
}

func TestAnotherFileCannotOpenTheSandbox(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	openings := []string{
		`echo '{"sandbox":{"enabled":false}}' > .claude/settings.local.json`,
		`echo '{"sandbox":{"excludedCommands":["*"]}}' > .claude/settings.json`,
		`jq '.sandbox.enabled = false' base.json > .claude/settings.json`,
		`jq '.sandbox.filesystem.allowWrite += ["~"]' base.json > .claude/settings.json`,
		`claude --settings '{"sandbox":{"enabled":false}}' -p go`,
	}
	for _, command := range openings {
		assert.NotEqual(t, "deny", m.bash(command).verdict(), "with no sandbox: %s", command)
	}
	m.write(m.places.Home+"/.claude/settings.json", sandboxed)
	for _, command := range openings {
		assert.Equal(t, "deny", m.bash(command).verdict(), command)
	}
	m.expect(map[string]string{`echo '{"model":"a"}' > .claude/settings.local.json`: "ask", "jq .sandbox ~/.claude/settings.json": "allow"})
}

func TestASessionKeepsItsSandbox(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	file := m.places.Home + "/.claude/settings.json"
	m.write(file, sandboxed)
	m.hook(m.payload("SessionStart", object{"source": "startup"}))
	change := func(file, text string) reply {
		m.write(file, text)
		return m.hook(m.payload("ConfigChange", object{"source": "user_settings", "file_path": m.path(file)}))
	}
	assert.Zero(t, change(".claude/settings.local.json", `{"permissions":{"allow":["WebFetch(domain:go.dev)"]}}`).code)
	for name, text := range map[string]string{".claude/settings.local.json": `{"sandbox":{"enabled":false}}`, file: "{}"} {
		got := change(name, text)
		assert.Equal(t, 2, got.code, name)
		assert.Contains(t, got.stdout+got.stderr, "loosens the sandbox", name)
		m.write(file, sandboxed)
	}
}

func TestOnlyASandboxedSessionGetsALineForItsShell(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux does the sandbox leave placeholders")
	}
	m := newMachine(t)
	file := m.places.Home + "/session.sh"
	m.env["CLAUDE_ENV_FILE"] = file
	m.hook(m.payload("SessionStart", object{"source": "startup"}))
	assert.NotContains(t, hookfile.Read(file), "git-excludes")

	m.write(".claude/settings.json", sandboxed)
	for _, source := range []string{"startup", "compact"} {
		m.hook(m.payload("SessionStart", object{"source": source}))
	}
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, 1, strings.Count(string(data), "git-excludes"))
}
