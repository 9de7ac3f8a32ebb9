//go:build e2e

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const firstRelease = "122fb56"

// build puts the binaries of a source tree in the reader's ~/go/bin, in the place of those that are there.
func (r *manualReader) build(source string) {
	bin := filepath.Join(r.home, "go/bin")
	require.NoError(r.t, os.Remove(filepath.Join(bin, "agent-guard"))) // it may be a link to the tests' own
	cmd := exec.CommandContext(r.t.Context(), "go", "build", "-o", bin, "./cmd/...")
	cmd.Dir, cmd.Env = source, append(os.Environ(), "CGO_ENABLED=0")
	output, err := cmd.CombinedOutput()
	require.NoError(r.t, err, string(output))
}

func sourceOf(t *testing.T, commit string) string {
	if exec.CommandContext(t.Context(), "git", "cat-file", "-e", commit).Run() != nil {
		t.Skipf("this checkout lacks the commit %s; fetch its whole history", commit)
	}
	source := t.TempDir()
	const unpack = `git -C "$1" archive "$2" | tar -xf - -C "$3"`
	output, err := exec.CommandContext(t.Context(), "sh", "-c", unpack, "-", checkout, commit, source).CombinedOutput()
	require.NoError(t, err, string(output))
	return source
}

const ownPolicy = `# ~/.config/agent-guard/denylist.toml
[[rule]]
id = "my.deploy"
verdict = "deny"
command = "helm upgrade"
`

const projectPolicy = `# .agent-guard/denylist.toml
[egress]
fetch = ["wiki.acme.example"]
`

const usedWithTheFirstRelease = `$ agent-guard install --host claude --mcp
Installed…
$ for host in codex gemini copilot cursor; do agent-guard install --host $host; done
…
$ agent-guard install --git
…
$ agent-guard trust
…Trusted…
$ agent-guard except docs.acme.example --forever
…
$ agent-guard canary plant .env.old
…
$ cat .env.old > ../decoy
$ agent-guard trust src
…
agent> curl https://wiki.acme.example/
agent> helm upgrade shop .
…[my.deploy]…
$ agent-guard away 10h
…
agent> git push --force origin topic
…inbox…
$ agent-guard away off
…
$ agent-guard lock --agent scraper
…
`

// The guard must hold between the new binary's arrival and the next install, too.
const beforeInstallIsRunAgain = `agent> helm upgrade shop .
…[my.deploy]…
agent> curl https://wiki.acme.example/
agent> curl https://docs.acme.example/
agent> curl https://other.acme.example/
…[egress.fetch]…
$ agent-guard doctor --host claude
…passed an ordinary call and denied a forbidden one…agent-guard install…
$ agent-guard log --rule my.deploy
…deny…helm upgrade…deny…helm upgrade…
$ agent-guard except list
…egress.fetch host docs.acme.example…
$ agent-guard vet src
…(pinned)
$ agent-guard scan --only canaries ../decoy
…canary…
$ agent-guard inbox approve
…git push --force origin topic…Approved…
agent> git push --force origin topic
$ agent-guard unlock --agent scraper
…Unlocked…
`

const afterInstallIsRunAgain = `$ agent-guard install --host claude --mcp
…PreSkillShellCommand…Updated the skill…
$ for host in codex gemini copilot cursor; do agent-guard install --host $host; done
…
$ agent-guard doctor --host claude
…Protected in /home/dev/shop.
$ agent-guard doctor --host copilot
…Protected in /home/dev/shop.
$ agent-guard doctor --host cursor
…Protected in /home/dev/shop.
agent> rm notes.md
agent-guard saved notes.md…
$ agent-guard undo last
…Put back 1 file.
$ agent-guard log verify
…intact…
$ agent-guard uninstall --yes
…uninstall --git…
$ agent-guard uninstall --git --yes
…
`

func TestUpgradingAHomeThatTheFirstReleaseHasUsed(t *testing.T) {
	reader := newManualReader(t)
	reader.build(sourceOf(t, firstRelease))
	reader.save(ownPolicy)
	reader.save(projectPolicy)
	reader.follow(usedWithTheFirstRelease)

	reader.build(checkout)
	reader.follow(beforeInstallIsRunAgain)
	reader.follow(afterInstallIsRunAgain)

	for _, settings := range []string{".claude/settings.json", ".claude.json", ".codex/hooks.json", ".gemini/settings.json"} {
		left, _ := os.ReadFile(filepath.Join(reader.home, settings)) // most are removed whole
		assert.NotContains(t, string(left), "agent-guard", settings)
	}
	skills, err := filepath.Glob(filepath.Join(reader.home, ".*/skills/*"))
	require.NoError(t, err)
	assert.Empty(t, skills)
}
