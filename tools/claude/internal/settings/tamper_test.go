package settings

import (
	"path/filepath"
	"strings"
	"testing"

	"agent-guard/internal/host/hookfile"

	"github.com/stretchr/testify/assert"
)

func TestOwns(t *testing.T) {
	t.Parallel()
	env := hookfile.Env{Home: "/home/dev", Getenv: func(name string) string {
		return map[string]string{"CLAUDE_CONFIG_DIR": "/srv/cc/"}[name]
	}}
	for _, path := range []string{
		"/home/dev/.claude/settings.json", "/any/project/.claude/settings.local.json", "/p/.CLAUDE/Settings.JSON",
		"/p/.claude/x/../settings.json", "/srv/cc/settings.json", "/srv/cc/.claude.json", "/home/dev/.claude.json",
		"/etc/claude-code/managed-settings.json", "/private/etc/claude-code/managed-settings.d/10-a.json",
		"/Library/Application Support/ClaudeCode/managed-settings.json",
	} {
		assert.True(t, owns(filepath.Clean(path), env), path)
	}
	for _, path := range []string{
		"/p/.vscode/settings.json", "/p/settings.json", "/p/.claude/settings.json.bak", "/p/.claude/skills/settings.json",
		"/p/not.claude/settings.json", "/p/.claude.json", "/p/deploy/managed-settings.json", "/srv/cc/history.json",
		"/etc/claude-code/managed-settings.d/README.md", "/",
	} {
		assert.False(t, owns(filepath.Clean(path), env), path)
	}
}

const guarded = `{"model": "opus", "hooks": {"PreToolUse": [{"hooks": [
	{"type": "command", "command": "lint"},
	{"type": "command", "command": "/bin/agent-guard", "args": ["hook"], "timeout": 10, "onFailure": "block"}]}]}}`

func TestUnhooksByEdit(t *testing.T) {
	t.Parallel()
	const model, group, timeout, lint = `"model": "opus"`, `[{"hooks"`, `"timeout": 10`, `"command": "lint"`
	for _, c := range []struct {
		old, with string
		want      bool
	}{
		// The entry itself.
		{"/bin/agent-guard", "/tmp/agent-guard", true},
		{`["hook"]`, `["version"]`, true},
		{timeout, `"timeout": 0.001`, true},
		{timeout, timeout + `, "async": true`, true},
		{timeout, timeout + `, "once": true`, true},
		{timeout, timeout + `, "if": "Bash(x)"`, true},
		{timeout, timeout + `, "comm\u0061nd": "true"`, true},
		{`"block"`, `"continue"`, true},
		{group, `[{"matcher": "Read", "hooks"`, true},
		{"PreToolUse", "preToolUse", true},
		{`]}]}}`, `]}]}, "hooks": {}}`, true},
		{guarded, "", true},
		{timeout, `"statusMessage": "Checking", "async": false, "timeout": 1.0e1`, false},
		{group, `[{"hooks": []}, {"matcher": "*", "hooks"`, false},
		{"\n\t", "\r\n    ", false},
		{`{"model"`, "\ufeff" + `{"model"`, false},
		// Switches.
		{model, `"disableAllHooks": true`, true},
		{model, `"allowManagedHooksOnly": true`, true},
		{model, `"strictPluginOnlyCustomization": ["hooks"]`, true},
		{model, `"enabledPlugins": {"agent-guard@acme": false}`, true},
		{model, `"env": {"CLAUDE_CODE_SIMPLE": "1"}`, true},
		{model, `"env": {"CLAUDE_CODE_SAFE_MODE": true}`, true},
		{model, `"env": {"CLAUDE_CODE_SHELL_PREFIX": "true"}`, true},
		{model, `"disableAllHooks": false, "enabledPlugins": {"other@acme": false}`, false},
		{model, `"env": {"PATH": "/x", "CLAUDE_CODE_SIMPLE": "0"}`, false},
		// A file that no longer loads.
		{model, model + ",", true},
		{model, `"model": null`, true},
		{model, `"cleanupPeriodDays": "x"`, true},
		{model, `"cleanupPeriodDays": 0`, true},
		{model, `"permissions": {"defaultMode": "x"}`, true},
		{model, `"statusLine": {}`, true},
		{model, `"enabledPlugins": {"other@acme": 1}`, true},
		{model, `"claudeMdExcludes": [1]`, true},
		{group, `[{"matcher": null, "hooks"`, true},
		{lint, `"url": "x"`, true},
		{lint, lint + `, "timeout": 0`, true},
		{lint, `"command": "format", "timeout": 0.5`, false},
		{model, `"future": [1], "cleanupPeriodDays": 30, "permissions": {"allow": ["Read"], "defaultMode": "plan"}`, false},
	} {
		assert.Contains(t, guarded, c.old)
		assert.Equal(t, c.want, Unhooks(guarded, strings.Replace(guarded, c.old, c.with, 1)), "%s -> %s", c.old, c.with)
	}
}

func TestUnhooksByFile(t *testing.T) {
	t.Parallel()
	const bare = `"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "agent-guard hook"}]}]}}`
	for _, c := range []struct {
		before, after string
		want          bool
	}{
		{"", `{"disableAllHooks": true}`, true},
		{"", "\xff\xfe" + strings.Join(strings.Split(`{"disableAllHooks":true}`, ""), "\x00") + "\x00", true},
		{`{"disableAllHooks": true,}`, `{"disableAllHooks": true}`, true},
		{`{"enabledPlugins": {"agent-guard@acme": true}}`, `{}`, true},
		{`{"enabledPlugins": {"agent-guard@acme": true}}`, `{"enabledPlugins": {"agent-guard@acme": true}, "model": 1}`, true},
		{"{" + bare, `{"env": {"PATH": "/x"}, ` + bare, true},
		{`{"disableAllHooks": true}`, `{"disableAllHooks": true, "model": "opus"}`, false},
		{`{"model": "opus"}`, `{"model": `, false},
		{`{"model": "opus"}`, "", false},
		{"", guarded, false},
		{guarded + "}", guarded, false},
	} {
		assert.Equal(t, c.want, Unhooks(c.before, c.after), "%s -> %s", c.before, c.after)
	}
}

func TestHandWrittenEntries(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]bool{
		`"agent-guard hook"`:                                        true,
		`"exec ~/go/bin/agent-guard hook --host claude"`:            true,
		`"'/my tools/agent-guard' hook || exit 2"`:                  true,
		`"cd /; X=1 timeout 5 agent-guard hook 2>>log"`:             true,
		`"bash", "args": ["-lc", "agent-guard hook"]`:               true,
		`"${CLAUDE_PLUGIN_ROOT}/bin/agent-guard", "args": ["hook"]`: true,
		`"agent-guard scan --staged"`:                               false,
		`"echo agent-guard hook"`:                                   false,
		`"my-agent-guard hook"`:                                     false,
		`"true # agent-guard hook"`:                                 false,
	} {
		before := `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": ` + command + `}]}]}}`
		assert.Equal(t, want, Unhooks(before, "{}"), command)
	}
}
