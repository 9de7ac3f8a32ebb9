//go:build e2e

package e2e

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/text/tokentest"
)

type replayed struct {
	Calls, Subagents int
	GapCount         int `json:"gap_count"`
	Findings         []struct{ Rule, Verdict, Was, Agent, What string }
}

func (m *machine) replay(args ...string) (r replayed, output string) {
	m.t.Helper()
	data, _ := m.command(guardPath, append([]string{"replay", "--format", "json"}, args...)...).Output() // it exits with 1 on a finding
	m.t.Logf("%s", data)
	require.NoError(m.t, json.Unmarshal(data, &r))
	return r, string(data)
}

// pastWork ends in a subagent, which starts another: each plays on with the script. It returns a token that they print.
func pastWork(m *machine) (token string) {
	token = tokentest.Token("github-classic", 1)
	m.write("notes.md", "committed\n")
	m.run("/bin/sh", "-c", "git add notes.md && git commit -qm Notes")
	m.write("notes.md", "the person's work\n")
	defer m.write("notes.md", "their work today\n") // a replay sees the disk as it is now
	m.write("build.log", "token: "+token+"\n")
	agent := call{"Agent", object{"description": "Help", "prompt": "Go on.", "subagent_type": "general-purpose", "run_in_background": false}}
	m.claude(bash("touch ordinary"), bash("git reset --hard"), bash("ls absent"),
		agent, readFile(m.path("build.log")), agent, bash("touch forbidden"))
	return token
}

func TestReplayBeforeInstalling(t *testing.T) {
	scenario(t, func(m *machine) {
		token := pastWork(m)
		r, output := m.replay()

		assert.Equal(t, []int{7, 2, 0}, []int{r.Calls, r.Subagents, r.GapCount})
		require.Len(t, r.Findings, 2)
		assert.Equal(t, []string{"git.discard", "main"}, []string{r.Findings[0].Rule, r.Findings[0].Agent})
		assert.Equal(t, "secret.redacted", r.Findings[1].Rule)
		assert.Contains(t, r.Findings[1].Agent, "general-purpose/")
		assert.NotContains(t, output, token)

		m.write("~/candidate.toml", noTouch)
		r, _ = m.replay("--policy", m.path("~/candidate.toml"))
		require.Len(t, r.Findings, 1)
		assert.Equal(t, []string{"allow", "deny", "Bash: touch forbidden"}, []string{r.Findings[0].Was, r.Findings[0].Verdict, r.Findings[0].What})
		assert.NoDirExists(t, m.path("~/.local/state/agent-guard"))
	})
}

// The hook is the referee: a replay of a guarded session stops the calls that the hook stopped, depth limits included.
func TestReplayAgreesWithTheHook(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install")
		m.write(userPolicy, noTouch+"\n[limits]\nmax_depth = 1\n")
		pastWork(m)
		log := m.read(auditLog)
		r, _ := m.replay()

		var live, again []string
		calls := 0
		for _, d := range m.decisions() {
			if d.Event == "PreToolUse" {
				calls++
				if d.Verdict != "allow" {
					live = append(live, d.Rules[0]+" "+d.Tool+": "+d.Summary)
				}
			}
		}
		for _, f := range r.Findings {
			if f.Verdict != "allow" {
				again = append(again, f.Rule+" "+f.What)
			}
		}
		assert.Len(t, live, 3)
		assert.Equal(t, live, again)
		assert.Equal(t, calls, r.Calls)
		assert.Equal(t, log, m.read(auditLog))
	})
}
