//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const deployRule = `
[[rule]]
id = "acme.deploy"
verdict = "deny"
command = "helm upgrade"
reason = "Deploys go through the release train."
`

const (
	skillName = "agent-security"
	// skillListing is how Claude Code tells the model of the skill.
	skillListing = skillName + ": Safety rules for an agent"
)

func TestClientListsAndLoadsTheSkill(t *testing.T) {
	scenario(t, func(m *machine) {
		m.write(userPolicy, deployRule)
		m.guard("install")
		s := m.claude(call{"Skill", object{"skill": skillName}})

		assert.Contains(t, s.sent, skillListing)
		assert.False(t, s.results[0].failed, s.results[0].text)
		assert.Contains(t, s.sent, "Deploys go through the release train.")
		assert.Empty(t, s.warnings, "the guard has nothing against its own skill")

		m.guard("uninstall", "--yes")
		assert.NotContains(t, m.claude().sent, skillListing)
	})
}

func TestEachClientListsTheUsersSkill(t *testing.T) {
	inClients(t, clients(), func(m *machine, c client) {
		c.install(m)
		assert.Contains(m.t, c.play(m).sent, skillName)
		m.guard("uninstall", "--host", c.host, "--yes")
		assert.NotContains(m.t, c.play(m).sent, skillName)
	})
}

func TestEachClientListsTheProjectsSkill(t *testing.T) {
	inClients(t, clients(), func(m *machine, c client) {
		c.install(m, "--scope", "project")
		assert.Contains(m.t, c.play(m).sent, skillName)
	})
}

func TestClientListsTheManagedSkill(t *testing.T) {
	inClients(t, []client{claudeClient(), codexClient()}, func(m *machine, c client) {
		const shared = "/usr/local/bin/agent-guard"
		m.copyGuard(shared)
		m.sudo(shared, "install", "--host", c.host, "--scope", "managed")
		assert.Contains(m.t, c.play(m).sent, skillName)
	})
}
