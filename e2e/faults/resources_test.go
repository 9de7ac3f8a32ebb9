//go:build linux

package faults

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/text/tokentest"
)

const (
	smallPolicy = "[agent.small]\ninherit = true\nmax_memory_mb = 16\nmax_cpu_seconds = 1\n"
	showLimits  = `sh -c 'echo $(ulimit -S -d) $(ulimit -H -d) $(ulimit -S -t) $(ulimit -H -t)'`
	limited     = "16384 16384 1 2\n"
	unlimited   = "unlimited unlimited unlimited unlimited\n"
)

// A shellCall is one agent's command. The main thread has no name.
type shellCall struct {
	*machine
	agent, id, command string
}

func (c shellCall) event(name string, more object) answer {
	c.t.Helper()
	fields := object{
		"hook_event_name": name, "session_id": "s", "cwd": c.project, "agent_id": c.agent, "agent_type": c.agent,
		"tool_use_id": c.id, "tool_name": "Bash", "tool_input": object{"command": c.command},
	}
	for key, value := range more {
		fields[key] = value
	}
	data, err := json.Marshal(fields)
	require.NoError(c.t, err)
	return c.hook(string(data))
}

func (c shellCall) announce() shellCall {
	c.t.Helper()
	got := c.event("PreToolUse", nil)
	require.Equal(c.t, "allow", got.verdict(), got.text)
	return c
}

func (c shellCall) end() { c.event("PostToolUse", object{"tool_response": object{"stdout": ""}}) }

// start runs a command in the session's shell, quoted as Claude Code does it.
func (c shellCall) start(shell string) answer {
	c.t.Helper()
	output, err := os.OpenFile(c.home+"/output", os.O_WRONLY|os.O_APPEND|os.O_CREATE|os.O_TRUNC, 0o600)
	require.NoError(c.t, err)
	quoted := "'" + strings.ReplaceAll(c.command, "'", `'"'"'`) + "'"
	cmd := exec.Command(shell, "-c", "true && "+c.read(c.home+"/env.sh")+": && eval "+quoted+" < /dev/null && pwd -P >| ~/cwd")
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.project, []string{"HOME=" + c.home, "PATH=/usr/bin:/bin"}, output, output
	_ = cmd.Run() // the exit code says it all
	require.NoError(c.t, output.Close())
	return answer{c.read(c.home + "/output"), cmd.ProcessState.ExitCode()}
}

func (m *machine) runAs(agent, shell, command string) answer {
	c := shellCall{m, agent, "call", command}.announce()
	defer c.end()
	return c.start(shell)
}

func newLimitedSession(t *testing.T) *machine {
	m := newMachine(t)
	m.write(m.policyFile(), smallPolicy)
	m.beginSession()
	return m
}

func (m *machine) box() string {
	found, _ := filepath.Glob(m.home + "/agent-guard-*")
	require.Len(m.t, found, 1)
	return found[0]
}

func TestALimitedCommandIsToldWhatItHitAndOtherwiseRunsAsItWould(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			t.Parallel()
			m := newLimitedSession(t)
			assert.Equal(t, limited, m.runAs("small", shell, showLimits).text)
			assert.Equal(t, unlimited, m.runAs("", shell, showLimits).text)
			for command, hit := range map[string]string{
				"dd if=/dev/zero of=/dev/null bs=40M count=1": "max_memory_mb = 16", "x=$(seq 5000000)": "max_memory_mb = 16",
				"sh -c 'while :; do :; done' 2>&1 | tail -5": "max_cpu_seconds = 1",
				"while :; do :; done":                        "max_cpu_seconds = 1", `sh -c 'trap "" XCPU; while :; do :; done'`: "max_cpu_seconds = 1",
			} {
				assert.Contains(t, m.runAs("small", shell, command).text, hit, command)
			}
			for _, command := range []string{
				"echo fine", "ls nowhere", "exit 3", "exit 137", `echo "it's" 'é' eval 'x'`, "cat <<E\n$HOME\nE", "trap 'echo bye $?' EXIT; false",
				"set -eu; echo $0; false", "exec echo gone", "sleep 0.1 & wait $!; echo $?", "echo 'except MemoryError:'; false",
			} {
				assert.Equal(t, m.runAs("", shell, command), m.runAs("small", shell, command), command)
			}
			m.runAs("small", shell, "mkdir src && cd src")
			assert.Equal(t, m.project+"/src\n", m.read(m.home+"/cwd"))

			// The guard itself cannot start in so little memory.
			m.write(m.project+"/log", "cloning with "+tokentest.Token("github-classic", 1)+"\n")
			for _, command := range []string{"cat log; false", "trap 'cat log' EXIT; exit 2", "cat log; while :; do :; done"} {
				assert.Contains(t, m.runAs("small", shell, command).text, "with [REDACTED:github-classic]", command)
			}
		})
	}
}

func TestCallsThatOverlapKeepTheirOwnLimits(t *testing.T) {
	t.Parallel()
	m := newLimitedSession(t)
	child, parent := shellCall{m, "small", "1", showLimits}.announce(), shellCall{m, "", "2", showLimits + " # mine"}.announce()
	assert.Equal(t, unlimited, parent.start("bash").text)
	assert.Equal(t, limited, shellCall{machine: m, command: "true; " + showLimits}.start("bash").text, "another hook has rewritten it")

	twin := shellCall{m, "", "3", showLimits}
	assert.Contains(t, twin.event("PreToolUse", nil).text, "Add a comment to the end of the command")
	assert.Equal(t, limited, child.start("bash").text)
	assert.Equal(t, unlimited, twin.announce().start("bash").text, "the other's shell has started")
	twin.end()
	child.end()
	parent.end()
	assert.Equal(t, unlimited, shellCall{machine: m, command: showLimits}.start("bash").text, "the user has typed it")

	child.announce().event("PostToolUse", object{"tool_response": object{"backgroundTaskId": "b1"}})
	child.event("SubagentStop", nil)
	parent.announce().end()
	assert.Equal(t, limited, child.start("bash").text, "a background shell starts after its call's result")

	child.announce().event("SubagentStop", nil) // the user has declined it
	assert.Equal(t, unlimited, twin.announce().start("bash").text)
}

func TestALimitedCommandNeverRunsWithoutItsLimits(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(m.policyFile(), smallPolicy)
	child := shellCall{m, "small", "1", showLimits}
	assert.Contains(t, child.event("PreToolUse", nil).text, "has not prepared this session's shell")
	assert.Equal(t, "allow", m.bash("ls").verdict())

	script := m.beginSession()
	for _, command := range []string{"rm -r " + m.box(), "echo {} > " + m.box() + "/notes.json", "echo > ~/env.sh"} {
		assert.Contains(t, shellCall{m, "small", "2", command}.event("PreToolUse", nil).text, "[guard.files]", command)
	}
	for name, damage := range map[string]func(){
		"hidden":     func() { require.NoError(t, os.RemoveAll(m.box())) },
		"empty":      func() { m.write(m.box()+"/limit.sh", "") },
		"unreadable": func() { m.write(m.box()+"/notes.json", "{") },
	} {
		m.beginSession()
		child.announce()
		damage()
		assert.Equal(t, 126, child.start("bash").code, name)
		if name == "unreadable" {
			assert.Contains(t, child.event("PreToolUse", nil).text, "notes.json is damaged")
			require.NoError(t, os.RemoveAll(m.box()))
		}
	}
	m.write(m.home+"/env.sh", strings.ReplaceAll(script, "__ag_limited", "other"))
	assert.Equal(t, "deny", child.event("PreToolUse", nil).verdict())
}

func TestASessionOutlivesTheGuardsRemoval(t *testing.T) {
	t.Parallel()
	m := newLimitedSession(t)
	child := shellCall{m, "small", "1", showLimits}.announce()
	script := m.box() + "/limit.sh"
	m.write(script, strings.ReplaceAll(m.read(script), scratch+"/agent-guard", "/no/such/guard"))
	assert.Equal(t, 126, child.start("bash").code)
	shellCall{machine: m}.event("SessionEnd", nil)
	assert.Equal(t, answer{unlimited, 0}, shellCall{machine: m, command: showLimits}.start("bash"))
}

func TestLimitsFollowThePolicyInMidSession(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.beginSession()
	assert.Equal(t, unlimited, m.runAs("small", "bash", showLimits).text)
	assert.Equal(t, "0\n", m.runAs("", "bash", `echo ${__ag_limited-0}`).text, "the guard was not started")

	m.write(m.project+"/.agent-guard/denylist.toml", smallPolicy)
	m.write(m.policyFile(), "[agent.small]\ninherit = true\nmax_memory_mb = 64\n[limits]\nmax_cpu_seconds = 9")
	assert.Equal(t, limited, m.runAs("small", "bash", showLimits).text, "an untrusted project narrows")
	m.write(m.project+"/.agent-guard/denylist.toml", "[agent.small]\ninherit = true\nmax_memory_mb = 999\nmax_cpu_seconds = 999")
	assert.Equal(t, "65536 65536 9 10\n", m.runAs("small", "bash", showLimits).text, "and cannot widen")
	assert.Equal(t, "unlimited unlimited 9 10\n", m.runAs("", "bash", showLimits).text)

	m.write(m.home+"/env.sh", "ulimit -t 5\n"+m.read(m.home+"/env.sh"))
	assert.Equal(t, "unlimited unlimited 5 5\n", m.runAs("", "bash", showLimits).text, "the user's own limit stays")
	m.write(m.policyFile(), `mode = "observe"`)
	assert.Equal(t, "unlimited unlimited 5 5\n", m.runAs("small", "bash", showLimits).text)
}

func TestTheMainThreadIsToldItsLimits(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(m.policyFile(), smallPolicy)
	assert.NotContains(t, shellCall{machine: m}.event("SessionStart", object{"source": "startup"}).text, "is limited to")
	m.write(m.policyFile(), "[limits]\nmax_cpu_seconds = 9")
	assert.Contains(t, shellCall{machine: m}.event("SessionStart", object{"source": "startup"}).text, "is limited to max_cpu_seconds = 9")
}
