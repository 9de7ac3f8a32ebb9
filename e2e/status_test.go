//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const plainlyOn = `agent-guard: on *\n`

// statusOf runs status as a script would.
func statusOf(m *machine, program string) (line string, exit int) {
	cmd := m.command(program, "status")
	output, _ := cmd.CombinedOutput() // the exit code says how it went
	return strings.TrimSpace(string(output)), cmd.ProcessState.ExitCode()
}

func withStatusLine(m *machine, command string) {
	m.merge("~/.claude/settings.json", object{"statusLine": object{"type": "command", "command": command}})
}

func TestStatusLineFollowsASession(t *testing.T) {
	scenario(t, func(m *machine) {
		binary := m.path(`~/it's a "$(folder)"; é/agent-guard`)
		m.copyGuard(binary)
		m.remove(guardPath)
		m.run(binary, "install")
		m.write("notes.txt", "the only copy")
		terminal, _, _ := m.claudeInTerminal(bash("rm notes.txt"))
		terminal.await(`agent-guard: on · 1 file saved`)

		// The session is idle from here on, so only the line's own interval brings the news.
		m.run(binary, "away", "2h")
		m.claude(bash("git push --force origin main"))
		terminal.await(`agent-guard: on · 1 item waits in the inbox · away until \d\d:\d\d · 1 file saved`)
		_, exit := statusOf(m, binary)
		assert.Equal(t, 3, exit)

		m.write(".agent-guard/denylist.toml", "this is no policy")
		terminal.await(`agent-guard: OFF \(the policy does not load, so every call is denied\), run agent-guard doctor`)
		assert.Contains(t, terminal.tmux("capture-pane", "-p", "-e"), "\x1b[31magent-guard: OFF")

		m.remove(binary)
		terminal.await(`agent-guard: OFF \(its binary does not start\)`)
	})
}

func TestStatusLineWrittenByHandSurvivesItsExitCode(t *testing.T) {
	scenario(t, func(m *machine) {
		withStatusLine(m, "agent-guard status")
		terminal, _, _ := m.claudeInTerminal()
		terminal.await(`agent-guard: OFF \(not installed\)`)
	})
}

func TestStatusLineInAUsersOwnScript(t *testing.T) {
	scenario(t, func(m *machine) {
		m.write("~/bar.sh", "#!/bin/sh\ninput=$(cat)\necho \"my own text · $(echo \"$input\" | agent-guard status --bar)\"\n")
		withStatusLine(m, "~/bar.sh")
		m.guard("install")
		terminal, _, _ := m.claudeInTerminal()
		terminal.await("my own text · " + plainlyOn)
	})
}

func TestStatusLineKnowsTheClientsFlagsAndFolder(t *testing.T) {
	for name, c := range map[string]struct{ scope, folder, flags, shown string }{
		"top":       {"project", ".", "", plainlyOn},
		"subfolder": {"project", "sub", "", `OFF \(started below the folder`},
		"sources":   {"project", ".", "--setting-sources user", `OFF \(started with --setting-sources\)`},
		"bare":      {"user", ".", "--bare", `OFF \(CLAUDE_CODE_SIMPLE is set\)`},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(m *machine) {
				withStatusLine(m, "agent-guard status --bar")
				m.write("sub/file", "")
				m.guard("install", "--scope", c.scope)
				const key = "dummy-key-for-the-mock-only"
				m.write("~/.claude.json", encode(object{
					"hasCompletedOnboarding": true, "customApiKeyResponses": object{"approved": []string{key[len(key)-20:]}},
					"projects": object{project: object{"hasTrustDialogAccepted": true}},
				}))
				api := m.listen((&model{results: map[string]result{}}).answer)
				terminal := m.terminal("claude", "cd "+c.folder+"; ANTHROPIC_BASE_URL="+api.url+" ANTHROPIC_API_KEY="+key+
					" CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 "+programsFolder+"/claude Begin --permission-mode manual "+c.flags)
				terminal.await("● done")
				terminal.await(c.shown)
				assert.Equal(m.t, c.shown == plainlyOn, exists(auditLog), "the line says on only if the client starts the guard")
			})
		})
	}
}

func TestStatusLineVanishesWithDisableAllHooks(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install")
		m.write(".claude/settings.json", `{"disableAllHooks": true}`)
		terminal, _, _ := m.claudeInTerminal()
		terminal.await(`(?s)● done.*\? for shortcuts`) // the client shows this hint only without a status line
		line, _ := statusOf(m, guardPath)
		assert.Contains(t, line, "OFF (disableAllHooks is set)")

		const shared = "/usr/local/bin/agent-guard"
		m.copyGuard(shared)
		m.sudo(shared, "install", "--scope", "managed")
		line, exit := statusOf(m, guardPath)
		assert.Equal(t, "agent-guard: on", line)
		assert.Zero(t, exit)
	})
}

func TestStatusKnowsThePlugin(t *testing.T) {
	scenario(t, func(m *machine) {
		client, release := filepath.Join(programsFolder, "claude"), m.path("~/release")
		require.NoError(t, os.CopyFS(release, os.DirFS(filepath.Join(programsFolder, "plugin"))))
		m.run(client, "plugin", "marketplace", "add", release)
		m.run(client, "plugin", "install", "agent-guard@agent-guard")
		says := func(want string) {
			t.Helper()
			line, _ := statusOf(m, guardPath)
			assert.Contains(t, line, want)
		}
		says("agent-guard: on")
		m.run(client, "plugin", "disable", "agent-guard@agent-guard")
		says("OFF (its plugin is disabled)")
		m.run(client, "plugin", "enable", "agent-guard@agent-guard")
		m.run("/usr/bin/find", m.path("~/.claude/plugins"), release, "-type", "f", "-name", "agent-guard", "-delete")
		says("OFF (its binary is missing)")
	})
}
