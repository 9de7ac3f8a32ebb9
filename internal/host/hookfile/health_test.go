package hookfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
)

func TestEveryHostInEveryScope(t *testing.T) {
	t.Parallel()
	const theirs = "{\r\n\t\"version\": 1,\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"lint\"}]}]\r\n\t}\r\n}\r\n"
	for _, client := range sharingTheirFiles() {
		for _, scope := range []hookfile.Scope{hookfile.User, hookfile.Project, hookfile.Managed} {
			f := fileOf(t, client, scope).holding(t, theirs)
			require.NotEmpty(t, install(t, f).Changes)
			installed := content(t, f.Path)
			assert.Empty(t, install(t, f).Changes, f.Path)
			assert.True(t, f.Unhooks(installed, theirs), f.Path)
			assert.False(t, f.Unhooks(installed, strings.Replace(installed, "lint", "format", 1)), f.Path)
			assert.Len(t, f.Health(f.Setup).Wirings, 1, f.Path)

			plan, err := f.Uninstall(f.Setup)
			require.NoError(t, err)
			require.NoError(t, plan.Apply())
			assert.Equal(t, theirs, content(t, f.Path))
		}
	}
}

func TestWhatKeepsAHostFromStartingTheGuard(t *testing.T) {
	t.Parallel()
	const gemini, trust = ".gemini/trustedFolders.json", `{"HOME": "TRUST_FOLDER"}`
	for _, c := range []struct {
		host  string
		scope hookfile.Scope
		files map[string]string
		want  hookfile.ProblemKind
	}{
		{"codex", hookfile.User, nil, hookfile.Untrusted},
		{"codex", hookfile.User, map[string]string{".codex/config.toml": "[hooks.state.\"HOME/.codex/hooks.json:pre_tool_use:0:0\"]\nenabled = false"}, hookfile.SwitchedOff},
		{"codex", hookfile.User, map[string]string{".codex/config.toml": "features.hooks = false"}, hookfile.SwitchedOff},
		{"gemini", hookfile.User, nil, hookfile.Untrusted},
		{"gemini", hookfile.User, map[string]string{gemini: trust}, ""},
		{"gemini", hookfile.User, map[string]string{gemini: `{"HOME/other": "TRUST_PARENT"}`}, ""},
		{"gemini", hookfile.User, map[string]string{gemini: `{"HOME": "TRUST_FOLDER", "HOME/project": "DO_NOT_TRUST"}`}, hookfile.Untrusted},
		{"gemini", hookfile.User, map[string]string{gemini: trust, "project/.gemini/settings.json": `{"hooksConfig": {"disabled": ["agent-guard"]}}`}, hookfile.SwitchedOff},
		{"copilot", hookfile.User, nil, ""},
		{"copilot", hookfile.User, map[string]string{"project/.github/copilot/settings.json": `{"disableAllHooks": true}`}, ""},
		{"copilot", hookfile.User, map[string]string{".copilot/settings.json": `{"disableAllHooks": true}`}, hookfile.SwitchedOff},
		{"copilot", hookfile.Project, nil, hookfile.Untrusted},
		{"copilot", hookfile.Project, map[string]string{".copilot/config.json": "// its own\n" + `{"trustedFolders": ["HOME"]}`}, ""},
	} {
		f := fileOf(t, hosts.Named(c.host).Client(), c.scope)
		put := func(name, text string) {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(f.Home, name)), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(f.Home, name), []byte(strings.ReplaceAll(text, "HOME", f.Home)), 0o700))
		}
		put("project/.git", "")
		put("go/bin/agent-guard", "")
		plan, err := f.plan(filepath.Join(f.Home, "go/bin/agent-guard"))
		require.NoError(t, err)
		require.NoError(t, plan.Apply())
		for name, text := range c.files {
			put(name, text)
		}
		health := f.Health(f.Setup)
		kinds := []hookfile.ProblemKind{}
		for _, problem := range health.Problems {
			kinds = append(kinds, problem.Kind)
		}
		assert.Equal(t, c.want == "", health.Guarded, "%v: %v", c, health.Problems)
		if c.want != "" {
			assert.Contains(t, kinds, c.want, c)
		}
	}
}
