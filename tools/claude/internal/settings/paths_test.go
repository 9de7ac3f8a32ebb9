package settings

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/host/hookfile"
)

func TestLocate(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	for _, folder := range []string{".git", ".claude", "repo/.git", "repo/src/deep", "repo/app/.claude", "repo/app/src", "plain"} {
		require.NoError(t, os.MkdirAll(filepath.Join(home, folder), 0o700))
	}
	env := map[string]string{"HOME": home}
	locate := func(scope hookfile.Scope, dir string) (string, error) {
		found, err := Client().Locate(hookfile.Setup{
			Env: hookfile.Env{Home: env["HOME"], Getenv: func(name string) string { return env[name] }}, Scope: scope, Dir: filepath.Join(home, dir),
		})
		return found.Path, err
	}
	for dir, root := range map[string]string{"repo": "repo", "repo/src/deep": "repo", "repo/app/src": "repo/app", "plain": "plain"} {
		path, err := locate(hookfile.Project, dir)
		require.NoError(t, err)
		assert.Equal(t, filepath.Join(home, root, ".claude/settings.json"), path)
	}
	_, err := locate(hookfile.Project, ".")
	require.ErrorContains(t, err, "holds your user settings")
	_, err = locate("local", ".")
	require.ErrorContains(t, err, `no scope "local"`)

	env["CLAUDE_CONFIG_DIR"] = "relative"
	_, err = locate(hookfile.User, ".")
	require.ErrorContains(t, err, "make it absolute")

	clear(env)
	_, err = locate(hookfile.User, ".")
	require.ErrorContains(t, err, "HOME")
	path, err := locate(hookfile.Managed, ".")
	require.NoError(t, err)
	assert.Regexp(t, `^(/etc/claude-code|/Library/Application Support/ClaudeCode)/managed-settings\.json$`, path)
}
