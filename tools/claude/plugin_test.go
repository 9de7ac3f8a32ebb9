package claude_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/host/hookfile"
	"agent-guard/tools/claude"
)

func TestShippedHooksAreThoseThatInstallWrites(t *testing.T) {
	t.Parallel()
	for file, binary := range map[string]string{
		"plugin/hooks/hooks.json":                      "${CLAUDE_PLUGIN_ROOT}/bin/agent-guard",
		"../../examples/company/managed-settings.json": "/usr/local/bin/agent-guard",
	} {
		shipped := hookfile.Load(hookfile.Read(file)).Get("hooks")
		want := claude.Client().Hooks(hookfile.Launch{Binary: binary}, hookfile.Setup{})
		assert.Len(t, shipped.Children, len(want), file)
		for _, hook := range want {
			group := hookfile.Load(`[{"hooks":[` + string(hook.JSON) + `]}]`)
			assert.Equal(t, hookfile.Canonical(group), hookfile.Canonical(shipped.Get(hook.Event)), "%s: %s", file, hook.Event)
		}
	}
}

func assemble(args ...string) (string, error) {
	output, err := exec.Command("../../scripts/plugin", args...).CombinedOutput()
	return string(output), err
}

func TestPluginIsPutTogetherAroundABinary(t *testing.T) {
	t.Parallel()
	binary, folder := filepath.Join(t.TempDir(), "built"), filepath.Join(t.TempDir(), "a folder")
	const program = "#!/bin/sh\necho 'agent-guard v1.2.0+git.abc (go, here)'\n"
	require.NoError(t, os.WriteFile(binary, []byte(program), 0o700))
	output, err := assemble(binary, folder)
	require.NoError(t, err, output)

	assert.Equal(t, "1.2.0+git.abc", hookfile.Load(hookfile.Read(folder+"/plugin/.claude-plugin/plugin.json")).Get("version").Text)
	assert.Equal(t, program, hookfile.Read(folder+"/plugin/bin/agent-guard"))
	skill, err := os.ReadFile("../../skills/agent-security/SKILL.md")
	require.NoError(t, err)
	assert.Equal(t, string(skill), hookfile.Read(folder+"/plugin/skills/agent-security/SKILL.md"))
	assert.FileExists(t, folder+"/.claude-plugin/marketplace.json")

	for cause, args := range map[string][]string{
		"is there already": {binary, folder}, "is not a file": {folder, folder + "2"}, "must be like": {binary, folder + "2", `1"/`}, "usage": {binary},
	} {
		output, err := assemble(args...)
		require.Error(t, err, cause)
		assert.Contains(t, output, cause)
	}
	assert.FileExists(t, folder+"/plugin/LICENSE", "a refusal removes nothing")
	assert.NoDirExists(t, folder+"2")
}

func TestTheSkillEventIsLeftOutOnlyForAClientThatWouldWarnOfIt(t *testing.T) {
	t.Parallel()
	for said, want := range map[string]bool{"2.1.331 (Claude Code)": false, "2.1.332 (Claude Code)": true, "2.2.0": true, "no answer": true} {
		folder := t.TempDir()
		require.NoError(t, os.WriteFile(folder+"/claude", []byte("#!/bin/sh\necho '"+said+"'\n"), 0o700))
		env := hookfile.Env{Home: folder, Getenv: func(name string) string { return map[string]string{"PATH": folder}[name] }}
		hooks := claude.Client().Hooks(hookfile.Launch{Binary: "/usr/bin/agent-guard"}, hookfile.Setup{Env: env, Scope: hookfile.User})
		assert.Equal(t, want, hooks[len(hooks)-1].Event == "PreSkillShellCommand", said)
	}
}
