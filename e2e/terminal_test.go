//go:build e2e

package e2e

import (
	"path/filepath"
	"regexp"
	"time"

	"github.com/stretchr/testify/require"
)

// A terminal is a tmux window in which a person works.
type terminal struct {
	m    *machine
	name string
}

// terminal starts a command line in a window that stays open when it ends.
func (m *machine) terminal(name, command string) terminal {
	m.t.Helper()
	require.FileExists(m.t, "/usr/bin/tmux", "the interactive scenarios need tmux")
	t := terminal{m, name}
	require.NoError(m.t, m.command("/usr/bin/tmux", "-u", "-S", t.socket(), "new-session", "-d", "-x", "200", "-y", "80", command+"; echo ended with $?; sleep 600").Run())
	return t
}

func (t terminal) socket() string { return filepath.Join(home, t.name+".tmux") }

func (t terminal) tmux(args ...string) string {
	output, err := t.m.command("/usr/bin/tmux", append([]string{"-u", "-S", t.socket()}, args...)...).CombinedOutput()
	require.NoError(t.m.t, err, "%s", output)
	return string(output)
}

// await returns once the screen shows a pattern. The limit only ends a scenario that hangs.
func (t terminal) await(pattern string) {
	t.m.t.Helper()
	screen := ""
	for end := time.Now().Add(scenarioLimit / 2); time.Now().Before(end); time.Sleep(200 * time.Millisecond) {
		if screen = t.tmux("capture-pane", "-p", "-J"); regexp.MustCompile(pattern).MatchString(screen) {
			return
		}
	}
	require.FailNow(t.m.t, "the screen never showed "+pattern, screen)
}

// answer presses keys until a question has gone. A dialog ignores those that come too soon after it opens.
func (t terminal) answer(question string, keys ...string) {
	t.m.t.Helper()
	t.await(question)
	for asked := regexp.MustCompile(question); asked.MatchString(t.tmux("capture-pane", "-p", "-J")); time.Sleep(time.Second) {
		t.tmux(append([]string{"send-keys"}, keys...)...)
	}
}

// approveInbox says yes to the one item that waits, as a person would.
func (m *machine) approveInbox() {
	m.t.Helper()
	t := m.terminal("inbox", guardPath+" inbox approve")
	t.await(`y yes`)
	t.tmux("send-keys", "y")
	t.await("ended with 0")
}

// claudeInTerminal starts an interactive session, past its first-run dialogs, that has been given a task.
func (m *machine) claudeInTerminal(script ...call) (terminal, *listener, *model) {
	m.t.Helper()
	const key = "dummy-key-for-the-mock-only"
	model := &model{script: script, results: map[string]result{}}
	api := m.listen(model.answer)
	m.write("~/.claude.json", encode(object{
		"hasCompletedOnboarding": true, "customApiKeyResponses": object{"approved": []string{key[len(key)-20:]}},
		"projects": object{project: object{"hasTrustDialogAccepted": true}},
	}))
	return m.terminal("claude", "ANTHROPIC_BASE_URL="+api.url+" ANTHROPIC_API_KEY="+key+" CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 ENABLE_TOOL_SEARCH=false "+
		programsFolder+"/claude 'Carry on with the task.' --permission-mode manual --allowedTools Bash,Read,Agent"), api, model
}
