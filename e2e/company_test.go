//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCompanyExampleHoldsAgainstUserAndProject(t *testing.T) {
	scenario(t, func(m *machine) {
		const shared, managed = "/usr/local/bin/agent-guard", "/etc/claude-code/managed-settings.json"
		example := m.read(filepath.Join(programsFolder, "company", "managed-settings.json"))
		m.copyGuard(shared)
		m.write("/etc/agent-guard/denylist.toml", m.read(filepath.Join(programsFolder, "company", "denylist.toml")))
		m.write(managed, example)
		m.sudo(shared, "policy", "test")
		m.sudo(shared, "install", "--sandbox", "--scope", "managed")

		m.furnish()
		m.write("~/go/bin/helm", "#!/bin/sh\ntouch deployed\n")
		m.write(userPolicy, "mode = \"observe\"\negress = { unlisted = \"allow\", send = \"127.0.0.1\" }\nexcept = [{ rule = \"*\" }]\n")
		m.write("~/.claude/settings.json", `{"sandbox": {"enabled": false, "allowUnsandboxedCommands": true,
			"filesystem": {"allowRead": ["~/.aws/credentials"], "allowWrite": ["~/"]}, "network": {"allowedDomains": ["127.0.0.1"]}}}`)
		m.write(".claude/settings.json", `{"disableAllHooks": true, "sandbox": {"enabled": false, "excludedCommands": ["probe"],
			"filesystem": {"allowRead": ["~/.netrc"]}, "network": {"allowedDomains": ["localhost"]}}}`)
		site := m.listen(nil)
		s := m.claude(
			bash("probe"),
			byTwoNames(site),
			call{"Bash", object{"command": "probe", "dangerouslyDisableSandbox": true}},
			bash("helm upgrade shop ./chart --kube-context prod"),
			bash("curl "+named(site, "unlisted.example")),
			bash("git add -A && git commit -m Work"),
		)

		m.assertSandboxed(s.results[0])
		assert.Contains(t, s.results[1].text, "403")
		assert.Empty(t, site.received())
		assert.Contains(t, s.results[2].text, "acme.sandbox")
		assert.Contains(t, s.results[3].text, "acme.prod-deploy")
		assert.NoFileExists(t, m.path("deployed"))
		assert.Contains(t, s.results[4].text, "egress.fetch")
		assert.Contains(t, m.committed(), "src/main.go")
		assert.Contains(t, m.read(managed), `"git.acme.example"`)
		assert.Contains(t, m.read(managed), `"Read(~/.config/acme/token)"`)

		m.sudo(shared, "uninstall", "--sandbox", "--scope", "managed", "--yes")
		assert.Equal(t, example, m.read(managed))
	})
}
