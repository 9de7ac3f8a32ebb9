//go:build e2e

package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/text/tokentest"
)

const (
	builderPolicy = "[agent.builder]\ninherit = true\nmax_memory_mb = 64\nmax_cpu_seconds = 1\n"
	allocate      = "dd if=/dev/zero of=/dev/null bs=200M count=1 && echo 'it fits'"
	showLimits    = `sh -c 'echo "data $(ulimit -H -d), time $(ulimit -S -t)"'`
	limited       = "data 65536, time 1"
	unlimited     = "data unlimited, time unlimited"
)

func installBuilder(m *machine) {
	m.guard("install")
	m.write(".claude/agents/builder.md", "---\nname: builder\ndescription: Builds\n---\nBuild it.\n")
}

func TestASubagentsAllocationFailsAndItsParentsDoesNot(t *testing.T) {
	t.Parallel()
	for name, setUp := range map[string]func(m *machine){
		"bash":    func(*machine) {},
		"zsh":     func(m *machine) { m.env = append(m.env, "SHELL=/usr/bin/zsh") },
		"sandbox": func(m *machine) { m.guard("install", "--sandbox") },
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(m *machine) {
				installBuilder(m)
				m.write(userPolicy, builderPolicy)
				setUp(m)
				token := tokentest.Token("github-classic", 1)
				m.write("src/build.log", "cloning with "+token+"\n")
				s := m.claude(
					bash(allocate),
					subagent("built", "builder", true,
						bash(allocate),
						bash("timeout 5 yes >/dev/null"),
						bash("cat src/build.log; ls nowhere"),
						bash("ulimit -d unlimited; "+showLimits),
						call{"Bash", object{"command": showLimits + " >background", "run_in_background": true}},
						call{"Monitor", object{"command": showLimits + " >monitor", "description": "limits", "timeout_ms": 5000}},
						subagent("helped", "general-purpose", true, bash(showLimits)),
						bash("until [ -s background ] && [ -s monitor ]; do sleep 0.1; done"),
					),
					bash(allocate), bash(showLimits),
				)
				told := func(step int) string { return s.model.results[childCallID("built", step)].text }
				assert.Contains(t, s.results[0].text, "it fits")
				assert.Contains(t, told(0), "memory exhausted")
				assert.Contains(t, told(0), "max_memory_mb = 64")
				assert.Contains(t, told(1), "max_cpu_seconds = 1")
				assert.Contains(t, told(2), "[REDACTED:github-classic]")
				assert.NotContains(t, told(2), "max_")
				assert.Contains(t, told(3), limited)
				assert.Contains(t, m.read("background"), limited)
				assert.Contains(t, m.read("monitor"), limited)
				assert.Contains(t, s.model.results[childCallID("helped", 0)].text, limited)
				assert.Contains(t, s.results[2].text, "it fits")
				assert.Contains(t, s.results[3].text, unlimited)
				assert.NotContains(t, s.sent, token)
				assert.Contains(t, s.sent, "The limit cannot be raised from here")
				assert.Empty(t, s.warnings)
			})
		})
	}
}

func TestAParentAndItsSubagentRunOneCommandAtOnce(t *testing.T) {
	scenario(t, func(m *machine) {
		installBuilder(m)
		m.write(userPolicy, builderPolicy)
		const meet = `mktemp -p . here.XXXX; until [ "$(ls here.* | wc -l)" = 2 ]; do sleep 0.2; done; ` + showLimits
		s := m.claude(subagent("built", "builder", false, bash(meet)), bash(meet))
		assert.Contains(t, s.results[1].text, unlimited)
		assert.Contains(t, s.model.results[childCallID("built", 0)].text, limited)
	})
}

func TestLimitsHoldInAResumedSessionAndInASkill(t *testing.T) {
	scenario(t, func(m *machine) {
		installBuilder(m)
		m.write("~/.claude/skills/limits/SKILL.md", "---\nname: limits\ndescription: Shows limits\n---\nHere: !`"+showLimits+"`\n")
		assert.Contains(t, m.claude(bash(showLimits)).results[0].text, unlimited)
		m.write(userPolicy, builderPolicy)
		s := m.claudeWith([]string{"--permission-mode", "bypassPermissions", "--continue"},
			subagent("built", "builder", true, call{"Skill", object{"skill": "limits"}}, bash(showLimits)))
		assert.Contains(t, s.model.results[childCallID("built", 1)].text, limited)
		assert.Contains(t, s.sent, "Here: "+limited)
	})
}

func TestAPolicyThatGainsALimitInMidSessionHoldsAtOnceAndAfterClear(t *testing.T) {
	scenario(t, func(m *machine) {
		installBuilder(m)
		terminal, _, _ := m.claudeInTerminal(say("Ready."), bash("ulimit -d >before"), say("First."), bash("ulimit -d >after"), say("Second."))
		enter := func(text, reply string) {
			terminal.tmux("send-keys", "-l", text)
			terminal.await(text)
			terminal.tmux("send-keys", "Enter")
			terminal.await(reply)
		}
		terminal.await(`Ready\.`)
		m.write(userPolicy, "[limits]\nmax_memory_mb = 64\n")
		enter("Go on", `First\.`)
		assert.Equal(t, "65536\n", m.read("before"))
		enter("/clear", `Claude Code`)
		require.Eventually(t, func() bool { return !strings.Contains(terminal.tmux("capture-pane", "-p"), "First.") }, time.Minute, time.Second)
		enter("Once more", `Second\.`)
		assert.Equal(t, "65536\n", m.read("after"))
	})
}
