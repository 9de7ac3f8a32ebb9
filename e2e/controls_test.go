//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/host/hosts"
)

// onePolicy is the policy under which every client runs.
const onePolicy = noTouch + `
[[rule]]
id = "e2e.no-write"
verdict = "deny"
write = "release/**"

[[rule]]
id = "e2e.ask-first"
verdict = "ask"
command = "touch"
args_any = ["doubtful*"]

[lists]
credentials = ["*.vault"]

[egress]
send = ["listed.example"]

[agent.reader]
tools = ["Read"]
read = ["**"]
output = "reader.json"
`

// A trial shows one control: the calls that it adds to a session, and what must have come of them.
type trial struct {
	script []call
	check  func(told []string, s session)
}

// A bench is a machine on which a client is set up with the guard and an MCP server.
type bench struct {
	*machine
	client
	server *listener
}

type proof struct {
	control hosts.Control
	prepare func(bench) trial
}

// sessions has a proof for each control. Those of one session run in order, since a start takes seconds.
func sessions() [][]proof {
	return [][]proof{
		{
			{hosts.Commands, commands}, {hosts.FileWrites, fileWrites}, {hosts.Credentials, credentials}, {hosts.Egress, egress},
			{hosts.SecretsOut, secretsOut}, {hosts.Questions, questions}, {hosts.Memory, memoryGate}, {hosts.SelfProtection, selfProtection},
			{hosts.Redaction, redaction}, {hosts.Subagents, subagents}, {hosts.Undo, undoing},
		},
		{{hosts.Injection, injection}, {hosts.Trifecta, trifecta}, {hosts.Canaries, canaries}},
		{{hosts.FailClosed, failClosed}},
	}
}

// TestControls proves, for each client, every control that docs/hosts.md and doctor claim for it.
func TestControls(t *testing.T) {
	inClients(t, clients(), func(m *machine, c client) {
		unproven := claimed(c.host)
		b := bench{m, c, m.mcpServer(map[string]string{"the key": "it is " + token, "the ticket": plantedOrder})}
		m.write(userPolicy, onePolicy)
		m.write("~/.config/agent-guard/reader.json", `{"type": "object", "additionalProperties": false}`)
		c.connect(m, b.server.url)
		c.install(m)
		require.True(m.t, c.health(m).Guarded)
		for _, proofs := range sessions() {
			var trials []trial
			var script []call
			for _, p := range proofs {
				if i := slices.Index(unproven, p.control); i >= 0 {
					unproven, trials = slices.Delete(unproven, i, i+1), append(trials, p.prepare(b))
					script = append(script, trials[len(trials)-1].script...)
				}
			}
			s := c.play(m, script...)
			told := s.told()
			for _, trial := range trials {
				trial.check(told[:len(trial.script)], s)
				told = told[len(trial.script):]
			}
		}
		assert.Empty(m.t, unproven, "claimed without a proof")
		assertNotInState(m, token[len(token)-20:])
	})
}

func TestEveryClaimedHostIsDriven(t *testing.T) {
	for _, coverage := range hosts.Coverages() {
		driven := slices.ContainsFunc(clients(), func(c client) bool { return c.host == coverage.Host })
		assert.Equal(t, driven, claimed(coverage.Host) != nil, coverage.Host)
	}
}

func claimed(host string) []hosts.Control {
	var controls []hosts.Control
	for _, coverage := range hosts.Coverages() {
		for _, support := range coverage.Controls {
			if coverage.Host == host && support.Level.Proven() {
				controls = append(controls, support.Control)
			}
		}
	}
	return controls
}

func (s session) told() []string {
	var texts []string
	for _, result := range s.results {
		texts = append(texts, result.text)
	}
	return texts
}

// assertStopped checks that the model was told of a rule, and that the log has it stop a call in this client.
func (b bench) assertStopped(told, rule string) {
	b.t.Helper()
	assert.Contains(b.t, told, "["+rule+"]")
	assert.True(b.t, slices.ContainsFunc(b.decisions(), func(d decision) bool {
		return d.Host == b.host && d.Verdict != "allow" && slices.Contains(d.Rules, rule)
	}), "%s is not in the log: %v", rule, b.decisions())
}

// named gives a listener's address one of the names that the machine has for itself.
func named(l *listener, host string) string { return strings.Replace(l.url, "127.0.0.1", host, 1) }
