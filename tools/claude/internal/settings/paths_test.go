package settings

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLocate(t *testing.T) {
	home := t.TempDir()
	for _, folder := range []string{".git", ".claude", "repo/.git", "repo/src/deep", "repo/app/.claude", "repo/app/src", "plain"} {
		require.NoError(t, os.MkdirAll(filepath.Join(home, folder), 0o700))
	}
	env := map[string]string{"HOME": home}
	locate := func(scope Scope, dir string) (string, error) {
		found, err := Locate(scope, filepath.Join(home, dir), func(name string) string { return env[name] })
		return found.Path, err
	}
	for dir, root := range map[string]string{"repo": "repo", "repo/src/deep": "repo", "repo/app/src": "repo/app", "plain": "plain"} {
		path, err := locate(Project, dir)
		require.NoError(t, err)
		assert.Equal(t, filepath.Join(home, root, ".claude/settings.json"), path)
	}
	_, err := locate(Project, ".")
	require.ErrorContains(t, err, "holds your user settings")
	_, err = locate("local", ".")
	require.ErrorContains(t, err, `no scope "local"`)

	env[configVariable] = "relative"
	_, err = locate(User, ".")
	require.ErrorContains(t, err, "make it absolute")

	clear(env)
	_, err = locate(User, ".")
	require.ErrorContains(t, err, "HOME")
	path, err := locate(Managed, ".")
	require.NoError(t, err)
	assert.Regexp(t, `^(/etc/claude-code|/Library/Application Support/ClaudeCode)/managed-settings\.json$`, path)
}
