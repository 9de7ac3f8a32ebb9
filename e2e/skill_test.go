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

// skillListing is how the client tells the model of the skill: by its name and its description.
const skillListing = "agent-security: Safety rules for an agent"

func TestClientListsAndLoadsTheSkill(t *testing.T) {
	scenario(t, func(m *machine) {
		m.write(userPolicy, deployRule)
		m.guard("install")
		s := m.claude(call{"Skill", object{"skill": "agent-security"}})

		assert.Contains(t, s.sent, skillListing)
		assert.False(t, s.results[0].failed, s.results[0].text)
		assert.Contains(t, s.sent, "Deploys go through the release train.")
		assert.Empty(t, s.warnings, "the guard has nothing against its own skill")

		m.guard("uninstall", "--yes")
		assert.NotContains(t, m.claude().sent, skillListing)
	})
}

func TestClientListsAProjectsSkill(t *testing.T) {
	scenario(t, func(m *machine) {
		m.guard("install", "--scope", "project")
		assert.Contains(t, m.claude().sent, skillListing)
	})
}

func TestClientListsTheManagedSkill(t *testing.T) {
	scenario(t, func(m *machine) {
		const shared = "/usr/local/bin/agent-guard"
		m.copyGuard(shared)
		m.sudo(shared, "install", "--scope", "managed")
		assert.Contains(t, m.claude().sent, skillListing)
	})
}
