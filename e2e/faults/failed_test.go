package faults

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/host/failedoutput"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/text/tokentest"
)

// beginSession returns what the hook has the session's shell run before each command.
func (m *machine) beginSession() string {
	start := m.process(strings.NewReader(fmt.Sprintf(`{"hook_event_name":"SessionStart","session_id":"s","source":"startup","cwd":%q}`, m.project)), "hook")
	start.Env = append(start.Env, "CLAUDE_ENV_FILE="+m.home+"/env.sh")
	require.Equal(m.t, answer{}, start.run())
	return m.read(m.home + "/env.sh")
}

// inShell runs a command as Claude Code does. The answer ends with the folder in which the next command would start.
func (m *machine) inShell(shell, before, command string) answer {
	output, err := os.OpenFile(m.home+"/output", os.O_WRONLY|os.O_APPEND|os.O_CREATE|os.O_TRUNC, 0o600)
	require.NoError(m.t, err)
	m.write(m.home+"/cwd", "")
	cmd := exec.Command(shell, "-c", "true && "+before+": && eval "+printable.ShellWord(command)+" && pwd -P >| ~/cwd")
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = m.project, []string{"HOME=" + m.home, "PATH=/usr/bin:/bin"}, output, output
	_ = cmd.Run() // the exit code says it all
	require.NoError(m.t, output.Close())
	return answer{m.read(m.home+"/output") + m.read(m.home+"/cwd"), cmd.ProcessState.ExitCode()}
}

func TestAFailedCommandIsRedactedAndOtherwiseRunsAsItWould(t *testing.T) {
	t.Parallel()
	token := tokentest.Token("github-classic", 1)
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			m := newMachine(t)
			m.write(m.project+"/src/log", "cloning with "+token+"\n")
			script := m.beginSession()
			for _, command := range []string{
				"grep -rn with src nosuchdir", "cat src/log >&2; exit 7", "set -eu; cat src/log; false", "cd src && cat log && false",
				"cat src/log; exec >/dev/null 2>&1; false", "cat src/log; f() { exit 3; }; f >src/other", "cat src/log; (exit 4)",
				`trap 'echo "bye $?"' EXIT; cat src/log; exit 5`, "trap 'cat src/log' EXIT; false", "trap 'exit 9' EXIT; cat src/log; false",
				`trap 'echo bye' EXIT; trap - EXIT; cat src/log; false`, `trap 'echo stopped' INT TERM; cat src/log; false`,
				`(trap 'echo inner' EXIT; true); cat src/log; false`, `trap 'echo one' EXIT; trap 'echo "it'\''s two"' 0; cat src/log; false`,
				"trap 'echo bye' EXIT; DEBUG=1 cat src/log; grep ERROR src/log", "trap 'echo bye; exit 1' EXIT; cat src/log", "trap 'cat src/log; exit 3' EXIT; false",
				"cd src", "echo fine", "echo plain; false", "set -x; true", "set -x; false", "sleep 0.1 & wait $!; echo $?", "set -e; trap 'echo bye' EXIT; true",
				`trap 'echo "error $?"' ERR; false; true`, "trap nonsense NOSUCH 2>/dev/null; echo $?", "set -e; trap 'echo bye' EXIT; false",
			} {
				want, got := m.inShell(shell, "", command), m.inShell(shell, script+script, command)
				assert.NotContains(t, got.text, token, command)
				assert.Equal(t, strings.Contains(want.text, token), strings.Contains(got.text, failedoutput.Mark), command)
				want.text, got.text = strings.ReplaceAll(want.text, token, "[REDACTED:github-classic]"), strings.ReplaceAll(got.text, failedoutput.Mark+"\n", "")
				if strings.HasPrefix(command, "set -x") { // zsh numbers its lines
					want.text, got.text = fmt.Sprint(strings.Count(want.text, "\n")), fmt.Sprint(strings.Count(got.text, "\n"))
				}
				assert.Equal(t, want, got, command)
			}

			m.inShell(shell, script, "exec >>src/log; false")
			assert.Contains(t, m.read(m.project+"/src/log"), token, "a file of the user's is never rewritten")

			got := m.inShell(shell, script, "mkfifo go done; (read x <go; echo late; echo >done) & cat src/log; false")
			assert.Equal(t, 1, got.code)
			m.write(m.project+"/go", "\n")
			m.read(m.project + "/done")
			assert.Equal(t, got.text+"late\n", m.read(m.home+"/output"), "a background job goes on writing")

			assert.Equal(t, answer{"started", 1}, m.inShell(shell, failedoutput.Script("printf started"), "false"))
			assert.NotContains(t, m.inShell(shell, failedoutput.Script("printf started"), "true").text, "started")
			assert.Equal(t, answer{"", 3}, m.inShell(shell, failedoutput.Script("/no/such/guard"), "exit 3"))
			m.write(m.policyFile(), `mode = "observe"`)
			assert.Contains(t, m.inShell(shell, script, "cat src/log; false").text, token)
		})
	}
}

func TestTheGuardsOwnBinaryHoldsNoSecret(t *testing.T) {
	t.Parallel()
	got := newMachine(t).process(nil, "check", "aws s3 cp "+scratch+"/agent-guard s3://releases").run()
	assert.NotContains(t, got.text, "secret.send")
	assert.Contains(t, got.text, "sent")
}
