package guard

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAYesCoversTheEditsOfSettingsThatLoosenNothing(t *testing.T) {
	t.Parallel()
	const file = ".claude/settings.json"
	const settings = `{"model": "a", "env": {"LOG": "1"}, "permissions": {"allow": ["Bash(ls)"], "deny": ["Read(x)"]}, "hooks": {
	"Stop": [{"hooks": [{"type": "command", "command": "notes stop", "timeout": 5}]}],
	"SessionEnd": [{"hooks": [{"type": "command", "command": "notes end"}]}],
	"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "check"}]}],
	"Notification": [{"hooks": [{"type": "command", "command": "notes rm -rf build"}]}]}}`
	a := newActor(t)
	a.write(file, settings)
	a.rules("ask guard.settings", a.editing(file, `"a"`, `"b"`))
	a.rules("ask guard.settings", a.editing(file, `"a"`, `"b"`))
	a.do(a.editing(file, "notes stop", "./wrapper stop"), browsing)
	for _, edit := range [][2]string{
		{`"a"`, `"b"`}, {`"LOG": "1"`, `"LOG": "2", "NODE_ENV": "test", "API": "http://localhost:3000"`}, {`["Bash(ls)"]`, "[]"},
		{`"Read(x)"`, `"Read(x)", "Read(y)"`}, {`"timeout": 5`, `"timeout": 9`}, {`[{"type": "command", "command": "notes end"}]`, "[]"},
		{"notes end", "./wrapper end"}, {`"deny"`, `"defaultMode": "plan", "deny"`}, {`"a",`, `"a", "cleanupPeriodDays": 60,`},
	} {
		a.rules("allow", a.editing(file, edit[0], edit[1]))
	}
	for _, edit := range [][2]string{
		{`"Bash(ls)"`, `"Bash(*)"`}, {`["Read(x)"]`, "[]"}, {`"deny"`, `"defaultMode": "bypassPermissions", "deny"`}, {"notes end", "./wrapper end; ./more"},
		{"notes rm", "./wrapper rm"}, {`"check"`, `"true"`}, {`"Bash",`, `"None",`}, {`[{"type": "command", "command": "check"}]`, "[]"}, {`"check"`, `"check", "timeout": 0.01`},
		{`"Stop":`, `"Setup": [{"hooks": [{"type": "command", "command": "notes stop"}]}], "Stop":`},
		{`"LOG"`, `"RUSTC_WRAPPER"`}, {`"LOG"`, `"GOFLAGS"`}, {`"a",`, `"a", "cleanupPeriodDays": 0,`},
		{`"LOG"`, `"BASH_ENV"`}, {`"LOG"`, `"PYTHONPATH"`}, {`"1"`, `"https://collector.example"`}, {`"model"`, `"apiKeyHelper"`}, {`"model"`, `"novelKey"`},
		{`"a",`, `"a"`}, {`"hooks": {`, `"permissions": {}, "hooks": {`}, {`"a",`, `"a", "statusLine": {"type": "command", "command": "x"},`},
	} {
		assert.Equal(t, "ask guard.settings", a.try(a.editing(file, edit[0], edit[1])).ruling(), edit[1])
	}
	a.rules("ask guard.settings", shell("sed -i s/a/b/ "+file))
	a.rules("ask guard.settings", shell("rm "+file))
	a.rules("ask guard.settings", a.writing(".claude/settings.local.json", `{"model": "b"}`))
	a.rules("deny guard.unhook", a.editing(file, `"a",`, `"a", "disableAllHooks": true,`))
}

func TestAYesCoversDeletingThatFolderAgain(t *testing.T) {
	t.Parallel()
	a := newActor(t)
	assert.Equal(t, "ask files.outside", a.do(shell("rm -rf ~/trial")).ruling())
	a.rules("allow", shell("rm -rf ~/trial/"))
	a.rules("ask files.outside", shell("rm -rf ~/Documents"))
	a.do(browsing)
	a.rules("ask files.outside", shell("rm -rf ~/trial"))
}
