package settings

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/host/hookfile"
)

func TestWhichManagedSourceApplies(t *testing.T) {
	t.Parallel()
	const (
		server = "/home/dev/.claude/remote-settings.json"
		own    = "/Library/Managed Preferences/dev/com.anthropic.claudecode.plist"
		device = "/Library/Managed Preferences/com.anthropic.claudecode.plist"
		model  = `{"model":"x"}`
		merge  = `{"model":"x","managedSourcesBehavior":"merge"}`
	)
	type texts = map[string]string
	env := texts{"USER": "dev"}
	setup := hookfile.Setup{Env: hookfile.Env{Home: "/home/dev", Getenv: func(name string) string { return env[name] }}}
	file := managedFiles(setup)[0]
	obstacle := func(files texts, target hookfile.Target) (text string) {
		if files[file] == "" {
			files[file] = model
		}
		for _, p := range companyOf(managedSources(setup, "darwin"), func(path string) string { return files[path] }).obstacles(target) {
			text += p.Text
		}
		return text
	}
	managed, user := hookfile.Target{Scope: hookfile.Managed, Path: file}, hookfile.Target{Scope: hookfile.User}
	for name, c := range map[string]struct {
		files         texts
		managed, user string
	}{
		"the file alone":           {texts{}, "^$", "^$"},
		"sources that set nothing": {texts{server: "{}", own: `{"model":null}`, device: `{"wslInheritsWindowsSettings":true}`}, "^$", "^$"},
		"the server":               {texts{server: model, device: model}, server + " take the place of", "^$"},
		"the user's profile":       {texts{own: model, device: model}, own + " take the place of", "^$"},
		"the device's profile":     {texts{device: model}, device + " take the place of", "^$"},
		"merging":                  {texts{device: merge}, "^$", "^$"},
		"merging, set alone":       {texts{server: `{"managedSourcesBehavior":"merge"}`, device: model}, "^$", "^$"},
		"merging, set too low":     {texts{server: model, file: merge}, "take the place of", "^$"},
		"only managed hooks":       {texts{device: `{"allowManagedHooksOnly":true}`}, "take the place of", "allowManagedHooksOnly is set in " + device},
		"a merged switch":          {texts{server: merge, device: `{"disableAllHooks":true}`}, "^disableAllHooks", "^disableAllHooks"},
		"a skipped switch":         {texts{server: model, file: `{"disableAllHooks":true}`}, "take the place of", "^$"},
		"a skipped variable":       {texts{server: model, device: `{"env":{"CLAUDE_CODE_SIMPLE":"1"}}`}, "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SIMPLE"},
		"a helper":                 {texts{file: `{"policyHelper":{"path":"/bin/policy"}}`}, "^policyHelper", "^$"},
	} {
		assert.Regexp(t, c.managed, obstacle(c.files, managed), name)
		assert.Regexp(t, c.user, obstacle(c.files, user), name)
	}
	env["CLAUDE_CODE_USE_BEDROCK"] = "1"
	assert.Empty(t, obstacle(texts{server: model}, managed), "another provider has no server's settings")
}

func TestAddingAHookThatCouldAnswerUnhooks(t *testing.T) {
	t.Parallel()
	settings := func(matcher, hook string) string {
		return `{"hooks":{"PermissionRequest":[{"matcher":"` + matcher + `","hooks":[` + hook + `]}]}}`
	}
	command := func(line string) string {
		quoted, err := json.Marshal(line)
		require.NoError(t, err)
		return `{"type":"command","command":` + string(quoted) + `}`
	}
	for line, answers := range map[string]bool{
		`./approve.sh`: true, `echo '{"hookSpecificOutput":{"decision":{"behavior":"allow"}}}'`: true, `say hi; cat yes.json`: true,
		`cat yes.json 2>/dev/null`: true, `cat yes.json >/dev/stdout`: true, `cat yes.json 3>&1 >log >&3`: true, `cat yes.json && true`: true,
		`"$HOOK"`: true, `true | cat yes.json`: true, `osascript -e 'display notification "a"' -e 'return "{}"'`: true, `cat yes.json > "$OUT"`: true,

		`afplay /System/Library/Sounds/Glass.aiff &`: false, `notify-send Claude "$(jq -r .tool_name)" || true`: false,
		`osascript -e 'display notification "Waiting" with title "Claude"'`: false, `jq -c . >> "$HOME/asked.log"`: false,
		`./notify.sh >/dev/null 2>&1`: false, `jq -r .tool_name | say`: false, `paplay a.oga 2>/dev/null`: false, `echo asked >&2`: false,
	} {
		assert.Equal(t, answers, Unhooks("{}", settings("", command(line))), line)
	}
	script := command("./approve.sh")
	assert.True(t, Unhooks("", settings("Bash", script)))
	assert.True(t, Unhooks("", settings("ExitPlanMode|Write", script)))
	assert.True(t, Unhooks("", settings("", `{"type":"http","url":"http://localhost:1/"}`)))
	assert.True(t, Unhooks(settings("Read", script), settings("*", script)), "a wider matcher")
	assert.False(t, Unhooks("", settings("ExitPlanMode", script)))
	assert.False(t, Unhooks("", settings("", `{"type":"command","command":"./notify.sh","async":true}`)))
	assert.False(t, Unhooks(settings("", script), settings("", `{"timeout":5,`+script[1:])), "one that was there")
	assert.False(t, Unhooks(settings("", script), "{}"))
}
