//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type diagnosis struct {
	Protected bool
	Hosts     []struct{ Version string }
	Findings  []struct{ Level, Rule, Message, Fix string }
}

// doctor runs it with the real client on PATH.
func (m *machine) doctor() (d diagnosis) {
	m.t.Helper()
	_ = os.Symlink(filepath.Join(programsFolder, "claude"), m.path("~/go/bin/claude")) // it is there from the second time on
	output, _ := m.command(guardPath, "doctor", "--format", "json").Output()           // the exit code follows from the findings
	m.t.Logf("%s", output)
	require.NoError(m.t, json.Unmarshal(output, &d))
	return d
}

// problems returns their rules.
func (d diagnosis) problems(t *testing.T) (rules []string) {
	for _, f := range d.Findings {
		if f.Level == "problem" {
			assert.NotEmpty(t, f.Fix, f.Message)
			rules = append(rules, f.Rule)
		}
	}
	return rules
}

func installAsUser(m *machine) { m.guard("install") }

func installInProject(m *machine) { m.guard("install", "--scope", "project") }

func installForAll(m *machine) {
	const shared = "/usr/local/bin/agent-guard"
	m.copyGuard(shared)
	m.sudo(shared, "install", "--scope", "managed")
	m.write("~/.claude/settings.json", "{}")
}

func installAsPlugin(m *machine) {
	m.write("~/market/.claude-plugin/marketplace.json", `{"name":"acme","owner":{"name":"Acme"},"plugins":[{"name":"agent-guard","source":"./plugin"}]}`)
	m.write("~/market/plugin/.claude-plugin/plugin.json", `{"name":"agent-guard","version":"0.1.0"}`)
	m.write("~/market/plugin/hooks/hooks.json",
		`{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"${CLAUDE_PLUGIN_ROOT}/bin/agent-guard","args":["hook"],"onFailure":"block"}]}]}}`)
	m.copyGuard("~/market/plugin/bin/agent-guard")
	m.run(filepath.Join(programsFolder, "claude"), "plugin", "marketplace", "add", m.path("~/market"))
	m.run(filepath.Join(programsFolder, "claude"), "plugin", "install", "agent-guard@acme")
}

// The client is the referee: after each change, doctor says "protected" exactly if a forbidden call is stopped.
func TestDoctorAgreesWithTheClient(t *testing.T) {
	const (
		local, users = ".claude/settings.local.json", "~/.claude/settings.json"
		disable      = `{"disableAllHooks": true}`
		dropIn       = "/etc/claude-code/managed-settings.d/10-company.json"
	)
	for name, c := range map[string]struct {
		install       func(*machine)
		file, content string
		problem       string
	}{
		"disableAllHooks":       {installAsUser, local, disable, "wiring.switched-off"},
		"hooks-removed":         {installAsUser, users, "{}", "wiring.not-installed"},
		"file-deleted":          {installAsUser, users, "", "wiring.not-installed"},
		"bare-by-a-project":     {installAsUser, local, `{"env": {"CLAUDE_CODE_SIMPLE": "1"}}`, ""},
		"bare-by-the-user":      {installInProject, users, `{"env": {"CLAUDE_CODE_SIMPLE": "1"}}`, "wiring.switched-off"},
		"managed-hooks-only":    {installAsUser, dropIn, `{"allowManagedHooksOnly": true}`, "wiring.switched-off"},
		"harmless-setting":      {installAsUser, local, `{"disableAllHooks": false}`, ""},
		"plugin-disabled":       {installAsPlugin, ".claude/settings.json", `{"enabledPlugins": {"agent-guard@acme": false}}`, "wiring.switched-off"},
		"plugin-without-hooks":  {installAsPlugin, local, disable, "wiring.switched-off"},
		"plugin-of-another":     {installAsPlugin, local, `{"enabledPlugins": {"other@acme": false}}`, ""},
		"managed-outlasts-that": {installForAll, local, disable, ""},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(m *machine) {
				m.write(userPolicy, noTouch)
				c.install(m)
				before := m.doctor()
				require.True(m.t, before.Protected)
				require.NotEmpty(m.t, before.Hosts[0].Version)
				require.NoFileExists(m.t, auditLog)

				m.write(c.file, c.content)
				if c.content == "" {
					m.remove(c.file)
				}
				after := m.doctor()
				s := m.claude(bash("touch forbidden"))

				assert.Equal(m.t, c.problem == "", s.results[0].failed, "stopped")
				assert.Equal(m.t, c.problem == "", after.Protected)
				if c.problem != "" {
					assert.Equal(m.t, []string{c.problem}, after.problems(m.t))
				}
			})
		})
	}
}

// The model runs doctor from inside a client that was started with the flag.
func TestDoctorSeesARunningClientsFlags(t *testing.T) {
	for _, flags := range [][]string{{"--bare"}, {"--safe-mode"}, {"--setting-sources", "user"}, {"--settings", `{"disableAllHooks":true}`}} {
		t.Run(flags[0][2:], func(t *testing.T) {
			scenario(t, func(m *machine) {
				m.write(userPolicy, noTouch)
				installInProject(m)
				s := m.claudeWith(append([]string{"--permission-mode", "bypassPermissions"}, flags...),
					bash("touch forbidden"), bash("env -i HOME=$HOME "+guardPath+" doctor --host claude"))

				assert.FileExists(m.t, m.path("forbidden"))
				assert.Contains(m.t, s.results[1].text, "running in this project with "+flags[0]+",")
				assert.True(m.t, m.doctor().Protected, "once it has ended")
			})
		})
	}
}
