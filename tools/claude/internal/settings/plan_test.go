package settings

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const binary = "/opt/tools/agent-guard"

func target(t *testing.T, scope Scope) Target {
	home := t.TempDir()
	return Target{Scope: scope, Path: filepath.Join(home, "folder", fileName), Home: home}
}

func userFile(t *testing.T, content string) Target {
	to := target(t, User)
	require.NoError(t, os.MkdirAll(filepath.Dir(to.Path), 0o700))
	require.NoError(t, os.WriteFile(to.Path, []byte(content), 0o600))
	return to
}

func content(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func install(t *testing.T, to Target) *Plan {
	p, err := Install(to, binary, false)
	require.NoError(t, err)
	require.NoError(t, p.Apply())
	return p
}

func uninstall(t *testing.T, from Target) *Plan {
	p, err := Uninstall(from)
	require.NoError(t, err)
	require.NoError(t, p.Apply())
	return p
}

func mode(t *testing.T, path string) fs.FileMode {
	info, err := os.Stat(path)
	require.NoError(t, err)
	return info.Mode().Perm()
}

func TestInstallRegistersEveryEvent(t *testing.T) {
	to := target(t, User)
	install(t, to)

	var file struct{ Hooks map[string]json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(content(t, to.Path)), &file))
	const entry = `[{"hooks": [{"type": "command", "command": "/opt/tools/agent-guard", "args": ["hook"], "timeout": 10`
	assert.JSONEq(t, entry+`, "onFailure": "block"}]}]`, string(file.Hooks["PreToolUse"]))
	others := strings.Fields("PostToolUse PostToolUseFailure UserPromptSubmit SessionStart SessionEnd SubagentStart SubagentStop ConfigChange")
	for _, event := range others {
		assert.JSONEq(t, entry+`}]}]`, string(file.Hooks[event]), event)
	}
	assert.Len(t, file.Hooks, len(others)+1)
	assert.Equal(t, fs.FileMode(0o600), mode(t, to.Path))

	uninstall(t, to)
	assert.NoFileExists(t, to.Path)
}

func TestUninstallGivesBackTheBytes(t *testing.T) {
	for _, original := range []string{
		"{}", "{}\n", "{}\r\n", "\ufeff{}", "\n\n  {\"a\":1}  \n\n",
		`{"b":1.50,"a":1e3,"big":12345678901234567890,"s":"\u00e9\/<","raw":"` + "\xff" + `"}`,
		"\ufeff{\r\n\t\"model\": \"opus\"\r\n}\r\n",
		"{\n    \"a\" : [ 1,2 ] ,\n\n    \"b\" : { }\n\n}",
		"{ \"a\": 1\n, \"b\": 2\n}",
		`{"hooks":{"_comment":"ours","Stop":[],"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"lint"}]},{"hooks":[]}]},"z":0}`,
		`{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"agent-guard hook"}]}]},"hooks":{}}`,
	} {
		to := userFile(t, original)
		assert.Len(t, install(t, to).Changes, 9, original)
		assert.Empty(t, install(t, to).Changes, original)
		assert.Len(t, uninstall(t, to).Changes, 9, original)
		assert.Equal(t, original, content(t, to.Path))
	}
}

func TestNewLinesFollowTheFile(t *testing.T) {
	for original, start := range map[string]string{
		"{\n    \"a\": 1\n}":      "{\n    \"a\": 1,\n    \"hooks\": {\n        \"PreToolUse\": [\n            {\n",
		"{\r\n\t\"a\": 1\r\n}":    "{\r\n\t\"a\": 1,\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": [\r\n\t\t\t{\r\n",
		`{"a":1}`:                 `{"a":1,"hooks":{"PreToolUse":[{"hooks":[{"type"`,
		"{\n  \"hooks\": {\n}\n}": "{\n  \"hooks\": {\n    \"PreToolUse\": [\n",
		"":                        "{\n  \"hooks\": {\n    \"PreToolUse\": [\n",
	} {
		to := userFile(t, original)
		install(t, to)
		got := content(t, to.Path)
		assert.Equal(t, start, got[:len(start)])
		if strings.Contains(original, "\r") {
			assert.Equal(t, strings.Count(got, "\n"), strings.Count(got, "\r\n"))
		}
	}
}

func TestRepair(t *testing.T) {
	expand := strings.NewReplacer(
		"GOOD", `{"type":"command","command":"/opt/tools/agent-guard","args":["hook"],"timeout":10,"onFailure":"block"}`,
		"STALE", `{"type":"command","command":"/old/agent-guard","args":["hook"],"async":true}`,
		"SHELL", `{"type":"command","command":"\"$HOME/go/bin/agent-guard\" hook || exit 2"}`,
		"THEIRS", `{"type":"command","command":"echo agent-guard hook"}`,
	).Replace
	for _, c := range []struct{ before, installed, uninstalled string }{
		{`{"hooks":[THEIRS,STALE,THEIRS]}`, `{"hooks":[THEIRS,GOOD,THEIRS]}`, `{"hooks":[THEIRS,THEIRS]}`},
		{`{"matcher":"*","hooks":[SHELL,THEIRS]}`, `{"matcher":"*","hooks":[GOOD,THEIRS]}`, `{"matcher":"*","hooks":[THEIRS]}`},
		{`{"matcher":"Bash","hooks":[GOOD,THEIRS]}`, `{"matcher":"Bash","hooks":[THEIRS]},{"hooks":[GOOD]}`, `{"matcher":"Bash","hooks":[THEIRS]}`},
		{`{"matcher":"Bash","hooks":[GOOD]},{"hooks":[THEIRS]}`, `{"hooks":[THEIRS]},{"hooks":[GOOD]}`, `{"hooks":[THEIRS]}`},
		{`{"hooks":[GOOD,GOOD]},{"hooks":[THEIRS]},{"hooks":[STALE,SHELL]}`, `{"hooks":[GOOD]},{"hooks":[THEIRS]}`, `{"hooks":[THEIRS]}`},
	} {
		to := userFile(t, expand(`{"hooks":{"PreToolUse":[`+c.before+`]}}`))
		changes := install(t, to).Changes
		assert.Equal(t, []string{actionRepair, actionAdd}, []string{changes[0].Action, changes[1].Action})
		assert.Contains(t, content(t, to.Path), expand(`"PreToolUse":[`+c.installed+`],`))
		uninstall(t, to)
		assert.JSONEq(t, expand(`{"hooks":{"PreToolUse":[`+c.uninstalled+`]}}`), content(t, to.Path))
	}
}

func TestSomeonesLongerCommandIsKept(t *testing.T) {
	const original = `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"tee -a ~/calls | agent-guard hook"}]}]}}`
	to := userFile(t, original)
	install(t, to)
	warnings := uninstall(t, to).Warnings

	assert.JSONEq(t, original, content(t, to.Path))
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "hooks.PreToolUse[0].hooks[0]")
}

func TestBadFileIsLeftAlone(t *testing.T) {
	for original, cause := range map[string]string{
		"{\n  \"a\": 1,\n}":          "invalid at line",
		"// note\n{}":                "line 1, column 1",
		`{"a": `:                     "cut off",
		`{} {}`:                      "more text follows",
		"\xff\xfe{\x00}\x00":         "UTF-8",
		`[]`:                         "the top level is an array, and must be an object",
		`{"hooks": []}`:              "hooks is an array",
		`{"hooks": null}`:            "hooks is null",
		`{"hooks": {"Stop": {}}}`:    "hooks.Stop is an object",
		`{"hooks": {"Stop": ["x"]}}`: "hooks.Stop[0] is a string",
		`{"hooks": {"Stop": [{"command": "x"}]}}`: "hooks.Stop[0].hooks is missing",
		`{"hooks": {"Stop": [{"hooks": [1]}]}}`:   "hooks.Stop[0].hooks[0] is a number",
	} {
		to := userFile(t, original)
		_, err := Install(to, binary, false)
		require.ErrorContains(t, err, cause)
		_, err = Uninstall(to)
		require.ErrorContains(t, err, to.Path+" was left alone")
		assert.Equal(t, original, content(t, to.Path))
	}
}

func TestLinkAndModeAreKept(t *testing.T) {
	to, kept := userFile(t, ""), filepath.Join(t.TempDir(), "dotfile")
	require.NoError(t, os.Remove(to.Path))
	require.NoError(t, os.Symlink(kept, to.Path))
	_, err := Install(to, binary, false)
	require.ErrorContains(t, err, "which does not exist")

	require.NoError(t, os.WriteFile(kept, []byte(seed), 0o600))
	require.NoError(t, os.Chmod(kept, 0o640))
	install(t, to)
	assert.Contains(t, content(t, kept), binary)
	uninstall(t, to)
	assert.JSONEq(t, seed, content(t, to.Path))
	assert.Equal(t, fs.FileMode(0o640), mode(t, kept))
}

func TestEditInTheMeantimeIsNotLost(t *testing.T) {
	to := userFile(t, "{}")
	p, err := Install(to, binary, false)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(to.Path, []byte(`{"model":"opus"}`), 0o600))

	require.ErrorContains(t, p.Apply(), "changed in the meantime")
	assert.JSONEq(t, `{"model":"opus"}`, content(t, to.Path))
}

func TestManagedFileIsReadableByAll(t *testing.T) {
	to, private := target(t, Managed), filepath.Join(t.TempDir(), program)
	require.NoError(t, os.WriteFile(private, nil, 0o700))
	defer syscall.Umask(syscall.Umask(0o077))
	p, err := Install(to, private, false)
	require.NoError(t, err)
	require.NoError(t, p.Apply())

	assert.Equal(t, fs.FileMode(0o644), mode(t, to.Path))
	assert.Equal(t, fs.FileMode(0o755), mode(t, filepath.Dir(to.Path)))
	require.Len(t, p.Warnings, 1)
	assert.Contains(t, p.Warnings[0], "closed to other users")
	require.NoError(t, os.Chmod(private, 0o777))
	assert.Contains(t, unfitForAll(private), "without root")
}

func TestBinariesThatWouldNotLast(t *testing.T) {
	for path, cause := range map[string]string{
		"/tmp/go-build123/b001/exe/agent-guard":                                       "go run",
		"/home/dev/.cache/go-build/ab/" + strings.Repeat("ab", 32) + "-d/agent-guard": "go run",
		"/opt/guard":            "rename",
		"bin/agent-guard":       "not absolute",
		"/opt/${X}/agent-guard": "move the binary",
		"/opt/\xff/agent-guard": "move the binary",
	} {
		_, err := Install(target(t, User), path, false)
		require.ErrorContains(t, err, cause)
		_, err = Install(target(t, Project), path, false)
		require.NoError(t, err, "a project's file does not name the binary")
	}
	assert.NoError(t, checkBinary("/home/dev/go-builds/exe/agent-guard"))
}
