package sandboxmounts

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGitIgnoresPlaceholdersAndNothingElse(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "status.showUntrackedFiles")
	t.Setenv("GIT_CONFIG_VALUE_0", "all")
	project := filepath.Join(home, "it's [a] project")
	require.NoError(t, os.MkdirAll(project+"/sub", 0o700))
	write := func(path, text string, mode os.FileMode) { require.NoError(t, os.WriteFile(path, []byte(text), mode)) }
	write(home+"/.gitconfig", "[core]\nexcludesFile = ~/ignored\n", 0o600)
	write(home+"/ignored", "*.secret", 0o600)
	mounts := "1 0 0:0 / /dev/null rw\n"
	for name, text := range map[string]string{"AGENTS.md": "", "sub/*": "", "CLAUDE.md": "real"} {
		write(project+"/"+name, text, 0o400)
		mounts += "1 0 0:0 / " + strings.ReplaceAll(project+"/"+name, " ", `\040`) + " ro\n"
	}
	write(project+"/sub/AGENTS.md", "", 0o400)
	write(project+"/key.secret", "text", 0o600)
	shell := func(script string) string {
		cmd := exec.Command("/bin/sh", "-ec", script)
		cmd.Dir = project
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	shell("git init -q")

	script, err := Exports(mounts, t.TempDir(), os.Getenv)
	require.NoError(t, err)
	assert.Equal(t, "?? CLAUDE.md\n?? sub/AGENTS.md\n", shell(script+"git status --porcelain"))
}
