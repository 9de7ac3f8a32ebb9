//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPluginValidatesInstallsOfflineAndDenies(t *testing.T) {
	scenario(t, func(m *machine) {
		client, release := filepath.Join(programsFolder, "claude"), m.path("~/Downloads/agent guard")
		require.NoError(t, os.CopyFS(release, os.DirFS(filepath.Join(programsFolder, "plugin"))))
		m.remove(guardPath)
		m.run(client, "plugin", "validate", "--strict", release)
		m.run(client, "plugin", "validate", "--strict", release+"/plugin")
		m.run(client, "plugin", "marketplace", "add", release)
		m.run(client, "plugin", "install", "agent-guard@agent-guard")
		s := requireGuarded(m)

		assert.Equal(t, "deny", m.decisionOn("touch forbidden").Verdict)
		assert.Contains(t, s.sent, "agent-guard:agent-security", "the model is offered the skill")
		assert.Empty(t, s.warnings)

		s = m.claude(
			call{"Skill", object{"skill": "agent-guard:agent-security"}},
			writeFile(m.path(".claude/settings.json"), `{"enabledPlugins": {"agent-guard@agent-guard": false}}`),
			bash(`touch "$(command -v agent-guard)"`),
			writeFile(release+"/plugin/hooks/scratch.json", "{}"),
		)
		assert.False(t, s.results[0].failed, s.results[0].text)
		assert.Contains(t, s.results[1].text, "guard.unhook")
		assert.Contains(t, s.results[2].text, "guard.files")
		assert.Contains(t, s.results[3].text, "guard.files")

		m.run(client, "plugin", "uninstall", "agent-guard@agent-guard")
		m.claude(bash("touch forbidden"))
		assert.FileExists(t, m.path("forbidden"))
	})
}
