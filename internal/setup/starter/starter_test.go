package starter

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/wildcard"
	"agent-guard/rules"
)

// token is put together here, so that no file holds one.
const token = "ghp_" + "Zq8Lm3Vx7Rt2Kp9Wn4" + "Hs6Bd1Fg5Jc0YaTeUi"

type files map[string]string

// drafted surveys a project, and requires that the draft loosens nothing and loads, also with every suggestion taken.
func drafted(t *testing.T, project files) *Draft {
	t.Helper()
	home, folder := t.TempDir(), t.TempDir()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); name != "TMPDIR" {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", home)
	for name, text := range project {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	where, err := places.Find(os.Getenv)
	require.NoError(t, err)
	draft, err := Survey(policyfile.Locate(world.Real{}, where, folder, folder))
	require.NoError(t, err)
	assert.Empty(t, loaded(t, draft.Text()).Caveats())
	loaded(t, uncommented(draft.Text()))
	return draft
}

func uncommented(text string) string {
	return regexp.MustCompile(`(?m)^( *)#(\S)`).ReplaceAllString(text, "$1$2")
}

func loaded(t *testing.T, text string) *rules.Policy {
	t.Helper()
	path := filepath.Join(t.TempDir(), places.PolicyName)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	policy, err := rules.Load(rules.Sources{Files: []rules.File{{Scope: rules.Project, Path: path}}})
	require.NoError(t, err, text)
	return policy
}

// listed gives the names as the file has them: a suggestion starts with "#".
func listed(entries []Entry) string {
	var names []string
	for _, entry := range entries {
		names = append(names, map[bool]string{false: "#"}[entry.Active]+entry.Name)
	}
	return strings.Join(names, " ")
}

func TestTargets(t *testing.T) {
	for name, c := range map[string]struct {
		project                files
		production, disposable string
	}{
		"by its name":            {files{".env": "DATABASE_URL=postgres://db.prod.acme.example/shop"}, "db.prod.acme.example", ""},
		"by its file":            {files{".env.production": "DATABASE_URL=postgres://db.acme.example/shop"}, "db.acme.example", ""},
		"by its database":        {files{".env": "DATABASE_URL=postgres://db.acme.example/shop_prod"}, "shop_prod", ""},
		"a neutral name":         {files{".env": "DATABASE_URL=postgres://db.acme.example/shop"}, "#db.acme.example", ""},
		"a host that is shared":  {files{".env.production": "DATABASE_URL=postgres://pool.example/a", ".env.staging": "DATABASE_URL=postgres://pool.example/b"}, "#pool.example", ""},
		"a container's name":     {files{".env.production": "DATABASE_URL=postgres://db/shop"}, "#db", ""},
		"a tunnel":               {files{".env.production": "DATABASE_URL=postgres://localhost:6543/shop"}, "#shop", ""},
		"a site has previews":    {files{"fly.toml": `app = "shop"`}, "#shop", ""},
		"a local database":       {files{".env": "DATABASE_URL=postgres://localhost/shop_dev"}, "", "#shop_dev"},
		"named as the real one":  {files{".env": "DATABASE_URL=postgres://localhost/shop", ".env.prod": "DATABASE_URL=postgres://db.acme.example/shop"}, "db.acme.example", ""},
		"a test database":        {files{".env.test": "DATABASE_URL=postgres://localhost/shop_test"}, "", ""},
		"a computed name":        {files{".env": "DATABASE_URL=postgres://$(cat host)/$(cat name)"}, "", ""},
		"a name that would deny": {files{"fly.toml": `app = "!shop-prod"`}, "", ""},
		"saved on Windows":       {files{".env": "\ufeffDATABASE_URL=postgres://db.acme.example/shop_prod\r\n"}, "shop_prod", ""},
	} {
		t.Run(name, func(t *testing.T) {
			draft := drafted(t, c.project)
			assert.Equal(t, c.production, listed(draft.Production))
			assert.Equal(t, c.disposable, listed(draft.Disposable))
		})
	}
}

func TestServersOfEveryHost(t *testing.T) {
	draft := drafted(t, files{
		".mcp.json":             "\ufeff{\"mcpServers\": {\"claude\": {}, \"agent-guard\": {}}}\r\n",
		".codex/config.toml":    "[mcp_servers.codex]\ncommand = \"x\"",
		".gemini/settings.json": `{"mcpServers": {"gemini": {}, "Claude": {}}}`,
		".github/mcp.json":      `{"mcpServers": {"copilot": {}}}`,
		".vscode/mcp.json":      `{"servers": {"editor": {}}}`,
		".cursor/mcp.json":      `{"mcpServers": {"cursor": {}}}`,
		"opencode.json":         `{"mcp": {"opencode": {}}}`,
		"opencode.jsonc":        "{// why\n\"mcp\": {\"commented\": {},},}",
	})
	assert.Equal(t, "#claude #codex #gemini #copilot #editor #cursor #opencode #commented", listed(draft.Servers))
	assert.Empty(t, draft.Notes)
}

func TestHosts(t *testing.T) {
	for _, c := range []struct{ file, text, fetch, send string }{
		{".git/config", "[remote \"origin\"]\nurl = git@github.com:acme/shop.git", "", "#github.com/acme"},
		{".git/config", "[remote \"origin\"]\nurl = ssh://git@git.acme.example:2222/web/shop", "#git.acme.example", "#git.acme.example/web"},
		{".git/config", "[remote \"origin\"]\nurl = /srv/git/shop.git", "", ""},
		{".git/config", "[remote \"origin\"]\nurl = https://github.com/*/shop", "", ""},
		{".gitmodules", "[submodule \"a\"]\n\turl = git@git.acme.example:lib/a.git\n[submodule \"b\"]\n\turl = ../b.git", "#git.acme.example", ""},
		{".npmrc", "registry=https://npm.acme.example/@acme/\r\n@b:registry=http://localhost:4873/", "#npm.acme.example", ""},
		{"pyproject.toml", "[[tool.uv.index]]\nurl = \"https://pypi.acme.example\"\n[project.urls]\nhome = \"https://pypi.org/a\"", "#pypi.acme.example", ""},
		{".cargo/config.toml", `index = "sparse+https://crates.acme.example/index/"`, "#crates.acme.example", ""},
		{"pom.xml", `<project xmlns="http://maven.acme.example/POM"><url>https://nexus.acme.example/a</url></project>`, "#nexus.acme.example", ""},
		{"compose.yaml", "services:\n  a:\n    image: images.acme.example:5000/a@sha256:0a\n  b:\n    image: postgres:16.1", "#images.acme.example", ""},
		{"requirements.txt", "-i https://*.example/simple\n-i https://${HOST}.example/simple", "", ""},
	} {
		t.Run(c.file, func(t *testing.T) {
			draft := drafted(t, files{".git/HEAD": "ref: refs/heads/main\n", ".git/objects/x": "", ".git/refs/x": "", c.file: c.text})
			assert.Equal(t, c.fetch, listed(draft.Fetch))
			assert.Equal(t, c.send, listed(draft.Send))
		})
	}
}

func TestNoSecretIsWrittenOrShown(t *testing.T) {
	for _, login := range []string{"app:hunter2", "first.last:hunter2/x", "a:x@hunter2.b/c", "hunter2.a", "a:hunter2.b#c", "a.hunter2:x/", "a.hunter2:x'y", token} {
		t.Run(login, func(t *testing.T) {
			draft := drafted(t, files{
				".git/HEAD": "ref: refs/heads/main\n", ".git/objects/x": "", ".git/refs/x": "",
				".git/config":      "[remote \"origin\"]\nurl = \"https://" + login + "@git.acme.example/" + token + "/shop\"",
				".env":             "DATABASE_URL=\"postgres://" + login + "@db.prod.acme.example/shop\"",
				".env.b":           "DATABASE_URL=postgres://localhost/" + token,
				".env.c":           "DATABASE_URL=postgres://" + token + ".prod.example/a",
				".env." + token:    "DATABASE_URL=postgres://other.acme.example/a",
				"fly.toml":         `app = "` + token + `"`,
				".npmrc":           "registry=https://" + login + "@npm.acme.example/?key=hunter2\nb=https://" + token + ".acme.example/",
				".mcp.json":        `{"mcpServers": {"` + token + `": {}, "crm": {"url": "https://` + login + `@crm.example", "env": {"KEY": "hunter2"}}}}`,
				".cursor/mcp.json": `{"mcpServers": hunter2`,
			})
			all := strings.ToLower(draft.Text() + strings.Join(draft.Notes, "\n"))
			assert.NotContains(t, all, "hunter2")
			assert.NotContains(t, all, strings.ToLower(token[4:]))
			assert.Contains(t, all, `"db.prod.acme.example"`)
			assert.Contains(t, all, `"npm.acme.example"`)
			assert.Contains(t, all, ".cursor/mcp.json is not valid json")
		})
	}
}

func TestAStrangersNamesStayText(t *testing.T) {
	for _, name := range []string{
		"a\"]\nmode = \"observe\"\n[mcp.\"b", "a\n[[except]]\nrule = \"*\"", "a\rb", `a\`, `a'''b"""`, "*", "{a,b}", "[a", "a.b", "a # b",
		"\x1b[2Ja", "a\u202eb", "a\u2028b", "a\x7fb", "büro", "a\U000E0041",
	} {
		t.Run(name, func(t *testing.T) {
			quoted, err := json.Marshal(name)
			require.NoError(t, err)
			draft := drafted(t, files{
				".mcp.json":    `{"mcpServers": {` + string(quoted) + `: {}}}`,
				".firebaserc":  `{"projects": {"default": ` + string(quoted) + `}}`,
				".env." + name: "DATABASE_URL=postgres://db.prod.acme.example/shop",
			})
			assert.NotRegexp(t, `[^\n\PC]`, draft.Text())
			var whole map[string]any
			_, err = toml.Decode(uncommented(draft.Text()), &whole)
			require.NoError(t, err)
			assert.ElementsMatch(t, []string{"version", "environment", "rule", "egress", "mcp"}, slices.Collect(maps.Keys(whole)))
			servers, _ := whole["mcp"].(map[string]any)
			require.Len(t, servers, 1)
			for pattern := range servers {
				assert.True(t, wildcard.Match(pattern, name), pattern)
				assert.False(t, wildcard.Match(pattern, "a"), pattern)
			}
		})
	}
}

func TestALongListIsCutAndSaysSo(t *testing.T) {
	var registries strings.Builder
	for letter := 'a'; letter <= 'z'; letter++ {
		registries.WriteString("-i https://" + string(letter) + ".acme.example/\n")
	}
	draft := drafted(t, files{"requirements.txt": registries.String()})
	assert.Len(t, draft.Fetch, maxEntries)
	assert.Equal(t, []string{"A list stops at 10 entries, so some names were left out."}, draft.Notes)
}
