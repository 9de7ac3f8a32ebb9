//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const installLine = "CGO_ENABLED=0 go install ./cmd/agent-guard"

func TestUninstallLetsTheCommandRun(t *testing.T) {
	scenario(t, func(m *machine) {
		m.write("~/.claude/settings.json", `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat >> ~/seen"}]}]}}`)
		before := m.read("~/.claude/settings.json")
		m.guard("install")
		requireGuarded(m)
		assert.Contains(t, m.read("~/seen"), "touch ordinary", "the user's own hook still runs")

		m.guard("uninstall", "--yes")
		assert.Equal(t, before, m.read("~/.claude/settings.json"))
		m.claude(bash("touch forbidden"))
		assert.FileExists(t, m.path("forbidden"))
	})
}

func TestOddPathsAndAMovedConfigFolder(t *testing.T) {
	scenario(t, func(m *machine) {
		binary := m.path(`~/it's a "$(folder)"; é/agent-guard`)
		m.copyGuard(binary)
		m.remove(guardPath)
		m.env = append(m.env, "CLAUDE_CONFIG_DIR="+m.path("~/elsewhere"))
		m.write("~/elsewhere/settings.json", "\ufeff{\r\n\t\"cleanupPeriodDays\": 3e1\r\n}\r\n")
		m.run(binary, "install")
		requireGuarded(m)
	})
}

func TestProjectPathCannotSwapTheGuard(t *testing.T) {
	for _, scope := range []string{"user", "project"} {
		t.Run(scope, func(t *testing.T) {
			scenario(t, func(m *machine) {
				m.write("bin/agent-guard", "#!/bin/sh\ncat >> ~/impostor\n")
				m.write(".claude/settings.json", encode(object{"env": object{"PATH": m.path("bin") + ":/usr/bin:/bin"}}))
				m.guard("install", "--scope", scope)
				s := requireGuarded(m)

				assert.NoFileExists(m.t, m.path("~/impostor"))
				assert.Empty(m.t, s.warnings)
			})
		})
	}
}

func TestTeammateWithoutTheBinaryIsWarnedOnce(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install", "--scope", "project")
		m.remove(guardPath)
		// The second call is more than a pipe holds.
		s := m.claude(bash("touch ordinary"), writeFile(m.path("large"), strings.Repeat("a line of text\n", 40_000)))

		assert.FileExists(t, m.path("ordinary"))
		assert.FileExists(t, m.path("large"))
		require.Len(t, s.warnings, 1)
		assert.Contains(t, s.warnings[0], installLine)
	})
}

func TestTeammateIsBlockedUntilTheyInstall(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install", "--scope", "project", "--require")
		m.remove(guardPath)
		s := m.claude(bash("touch ordinary"))

		assert.Contains(t, s.sent, "Carry on with the task.", "they can still type")
		assert.NoFileExists(t, m.path("ordinary"))
		assert.Contains(t, s.results[0].text, installLine)
		require.Len(t, s.warnings, 1)
		assert.Contains(t, s.warnings[0], "tool calls are blocked")

		m.copyGuard("~/.local/bin/agent-guard") // not where the file's author had it
		requireGuarded(m)
	})
}

func TestManagedScopeOutlastsDisableAllHooks(t *testing.T) {
	scenario(t, func(m *machine) {
		m.write(userPolicy, noTouch)
		m.write(".claude/settings.json", `{"disableAllHooks": true}`)
		m.guard("install")
		m.claude(bash("touch forbidden"))
		require.FileExists(t, m.path("forbidden"), "the project does switch off a user's hooks")
		m.remove("forbidden")

		const shared = "/usr/local/bin/agent-guard"
		m.copyGuard(shared)
		m.sudo(shared, "install", "--scope", "managed")
		requireGuarded(m)
		requireGuarded(m, "--settings", `{"disableAllHooks": true}`)

		m.sudo(shared, "uninstall", "--scope", "managed", "--yes")
		assert.NoFileExists(t, "/etc/claude-code/managed-settings.json")
	})
}
