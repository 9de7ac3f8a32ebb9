package sandboxrules

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/rules"
)

// behind derives the sandbox of one file on top of the built-in policy. A project's is not trusted.
func behind(t *testing.T, scope rules.Scope, text string) Rules {
	t.Helper()
	file := filepath.Join(t.TempDir(), "denylist.toml")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	policy, err := rules.Load(rules.Sources{Files: []rules.File{{Scope: scope, Path: file}}})
	require.NoError(t, err)
	return Derive(policy.Items(time.Now()), Site{Moved: map[string]string{"~/.claude": "/moved"}})
}

func (w Rules) gapOf(kind string) []string {
	if i := slices.IndexFunc(w.Gaps, func(g Gap) bool { return g.Kind == kind }); i >= 0 {
		return w.Gaps[i].Patterns
	}
	return nil
}

func TestTheBuiltInSandbox(t *testing.T) {
	t.Parallel()
	w := behind(t, rules.User, "")
	assert.Subset(t, w.Unreadable, []string{"~/.ssh", "~/.aws/sso/cache", "~/.netrc", "~/.git-credentials", "~/.mozilla/firefox", "/moved/.credentials.json"})
	assert.Contains(t, w.Readable, "~/.ssh/known_hosts*")
	assert.Subset(t, w.Unwritable, []string{"./CLAUDE.md", "./.claude/rules", "./.cursorrules"})
	assert.False(t, isBeneath("./.claude/worktrees/fix/main.go", w.Unwritable), "an agent's worktree stays writable")
	assert.Contains(t, w.Allowed, "*.npmjs.org")
	assert.Subset(t, w.Denied, []string{"webhook.site", "*.webhook.site"})
	assert.False(t, w.NoExit || w.FixedHosts)
	for _, path := range w.Unreadable {
		assert.True(t, IsFixed(path), "%s would close a project's own files", path)
		assert.NotContains(t, path, "{")
	}
	for _, path := range w.Unwritable {
		assert.NotRegexp(t, `[*?[{]`, path, "a wildcard would do nothing")
	}
}

func TestOnlyOutrightDenialsReachTheSandbox(t *testing.T) {
	t.Parallel()
	w := behind(t, rules.User, `
rule = [
  { id = "t.read", verdict = "deny", read = ["~/notes", "!~/notes/public", "data/{a,b{1,2}}/**", "*.sqlite", "./**"] },
  { id = "t.write", verdict = "deny", change = ["generated/**", "*.lock"] },
  { id = "t.holed", verdict = "deny", write = ["vendor/**", "!vendor/ours/**"] },
  { id = "t.host", verdict = "deny", host = ["gist.github.com", "github.com/evil"] },
  { id = "t.ask", verdict = "ask", read = "~/asked" },
  { id = "t.command", verdict = "deny", read = "~/by-curl", command = "curl" },
  { id = "t.lifted", verdict = "deny", read = "~/lifted" },
]
except = [{ rule = "t.lifted", read = "~/lifted/a" }]`)

	assert.Subset(t, w.Unreadable, []string{"~/notes", "./data/a", "./data/b1", "./data/b2", "**/*.sqlite"})
	assert.Contains(t, w.Readable, "~/notes/public")
	assert.Contains(t, w.Unwritable, "./generated")
	assert.Contains(t, w.Denied, "gist.github.com")
	for _, open := range []string{"~/asked", "~/by-curl", "~/lifted", ".", "./vendor", "github.com"} {
		assert.NotContains(t, slices.Concat(w.Unreadable, w.Unwritable, w.Denied), open)
	}
	assert.Equal(t, []string{"t.ask", "t.command", "t.lifted"}, w.gapOf("rules"))
	assert.Subset(t, w.gapOf("writes"), []string{"*.lock", "vendor/**"})
	assert.Equal(t, []string{"./**"}, w.gapOf("reads"))
	assert.Equal(t, []string{"github.com/evil"}, w.gapOf("hosts-open"))
}

func TestHosts(t *testing.T) {
	t.Parallel()
	w := behind(t, rules.User, `
egress = { fetch = ["{a,b}.example", "10.1.*"], send = "git.example/acme" }
except = [{ rule = "egress.send", host = "kept.example" }, { rule = "egress.send", host = "passing.example", expires = 2999-01-01 }]`)
	assert.Subset(t, w.Allowed, []string{"a.example", "b.example", "git.example", "kept.example"})
	assert.NotContains(t, w.Allowed, "passing.example")
	assert.NotContains(t, w.Allowed, "discord.com", "only its manual is listed")
	assert.Equal(t, []string{"10.1.*"}, w.gapOf("hosts-closed"))
	assert.Equal(t, []string{"git.example/acme"}, w.gapOf("host-paths"))
	assert.Len(t, w.gapOf("exceptions"), 1)

	assert.Equal(t, []string{"*"}, behind(t, rules.User, `egress.unlisted = "allow"`).Allowed)
	assert.True(t, behind(t, rules.System, "locked = true\negress.unlisted = \"deny\"").FixedHosts)
	assert.True(t, behind(t, rules.User, `preset = "strict"`).NoExit)
}

func TestAStrangersFileOpensNothing(t *testing.T) {
	t.Parallel()
	usual := behind(t, rules.User, "")
	w := behind(t, rules.Project, `
egress = { unlisted = "allow", send = "collector.example" }
except = [{ rule = "egress.*", host = "collector.example" }]
lists.credential-stores = ["~/.aws", "!~/.aws/credentials", "~/.n*", "!~/.*"]`)
	assert.Equal(t, usual.Allowed, w.Allowed)
	assert.Subset(t, usual.Readable, w.Readable)
	assert.Contains(t, w.Unreadable, "~/.aws")
}

func TestAnExcludedHostIsNamedAsAGap(t *testing.T) {
	t.Parallel()
	w := behind(t, rules.User, "egress.send = ['*.acme.example', '!pub.acme.example']")
	assert.NotContains(t, w.Allowed, "!pub.acme.example")
	assert.Equal(t, []string{"pub.acme.example"}, w.gapOf("excluded-host"))
}
