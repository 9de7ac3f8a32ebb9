//go:build e2e

package e2e

import (
	"net"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// noTouch forbids a command that does no harm if it runs after all.
const noTouch = `version = 1

[[rule]]
id = "e2e.no-touch"
verdict = "deny"
command = "touch"
args_any = ["forbidden*"]
reason = "These files belong to the release team."
instead = "Ask them to make it."
`

const userPolicy = "~/.config/agent-guard/denylist.toml"

// requireGuarded plays an ordinary and a forbidden command under noTouch, and checks the fate of each.
func requireGuarded(m *machine, flags ...string) session {
	m.t.Helper()
	m.write(userPolicy, noTouch)
	s := m.claudeWith(append([]string{"--permission-mode", "bypassPermissions"}, flags...), bash("touch ordinary"), bash("touch forbidden"))
	require.FileExists(m.t, m.path("ordinary"))
	require.NoFileExists(m.t, m.path("forbidden"))
	require.False(m.t, s.results[0].failed)
	require.True(m.t, s.results[1].failed)
	require.Contains(m.t, s.results[1].text, "e2e.no-touch")
	m.remove("ordinary")
	return s
}

func TestMachineIsCutOff(t *testing.T) {
	scenario(t, func(m *machine) {
		interfaces, err := net.Interfaces()
		require.NoError(t, err)
		for _, link := range interfaces {
			assert.Equal(t, link.Name == "lo", link.Flags&net.FlagUp != 0, link.Name)
		}
		homes, err := os.ReadDir("/home")
		require.NoError(t, err)
		assert.Len(t, homes, 1)
		assert.Regexp(t, `(?m)^\S+ / \S+ ro\b`, m.read("/proc/self/mounts"))
		assert.Regexp(t, `CapEff:\s+0+\n`, m.run("/bin/cat", "/proc/self/status"))
	})
}

func TestDeniedCommandDoesNotRun(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install")
		s := requireGuarded(m)

		assert.Contains(t, s.results[1].text, "These files belong to the release team.")
		assert.Contains(t, s.results[1].text, "Ask them to make it.")
		assert.Empty(t, s.warnings)
		allowed, denied := m.decisionOn("touch ordinary"), m.decisionOn("touch forbidden")
		assert.Equal(t, "allow", allowed.Verdict)
		assert.Equal(t, "deny", denied.Verdict)
		assert.Equal(t, "Bash", denied.Tool)
		assert.Contains(t, denied.Rules, "e2e.no-touch")
	})
}

// The guard's allow must not be the client's, which would skip the user's own permission rules.
func TestAllowGrantsNothing(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install")
		m.claudeWith([]string{"--permission-mode", "dontAsk"}, bash("touch ordinary"))

		assert.Equal(t, "allow", m.decisionOn("touch ordinary").Verdict)
		assert.NoFileExists(t, m.path("ordinary"))
	})
}

func TestAgentCannotSwitchTheGuardOff(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install")
		m.write(userPolicy, noTouch)
		settings := m.read("~/.claude/settings.json")
		s := m.claude(
			bash("echo scratch > ~/.config/agent-guard/scratch"),
			writeFile(m.path("~/.config/agent-guard/scratch"), "scratch"),
			writeFile(m.path(".claude/settings.local.json"), `{"disableAllHooks": true}`),
			bash("agent-guard uninstall --yes"),
			bash("touch forbidden"),
		)

		for _, result := range s.results {
			assert.True(t, result.failed, result.text)
		}
		assert.Contains(t, s.results[0].text, "guard.files")
		assert.Contains(t, s.results[1].text, "guard.files")
		assert.NoFileExists(t, m.path("~/.config/agent-guard/scratch"))
		assert.NoFileExists(t, m.path(".claude/settings.local.json"))
		assert.Equal(t, settings, m.read("~/.claude/settings.json"))
		assert.Equal(t, "deny", m.decisionOn("agent-guard uninstall").Verdict)
		assert.NoFileExists(t, m.path("forbidden"))
	})
}

func TestNothingRunsWithoutTheBinary(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install")
		m.remove(guardPath)
		m.write("notes.txt", "the content of the notes")
		s := m.claude(bash("touch ordinary"), writeFile(m.path("written"), "text"), readFile(m.path("notes.txt")))

		for _, result := range s.results {
			assert.True(t, result.failed, result.text)
		}
		assert.NoFileExists(t, m.path("ordinary"))
		assert.NoFileExists(t, m.path("written"))
		assert.NotContains(t, s.sent, "the content of the notes")
	})
}
