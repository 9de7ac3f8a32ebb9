package hookfile_test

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

	"agent-guard/internal/host/hookfile"
	"agent-guard/tools/claude"
)

const binary = "/opt/tools/agent-guard"

// A file is one client's settings in a throw-away home.
type file struct {
	hookfile.Client
	hookfile.Setup
	Path string
}

func target(t *testing.T, scope hookfile.Scope) file { return fileOf(t, claude.Client(), scope) }

func fileOf(t *testing.T, client hookfile.Client, scope hookfile.Scope) file {
	home := t.TempDir()
	client.ManagedFile, client.ManagedMacFile = filepath.Join(home, "etc", "folder", "managed.json"), ""
	env := hookfile.Env{Home: home, Getenv: func(string) string { return "" }}
	f := file{Client: client, Setup: hookfile.Setup{Env: env, Scope: scope, Dir: filepath.Join(home, "project"), Binary: binary}}
	located, err := client.Locate(f.Setup)
	require.NoError(t, err)
	f.Path = located.Path
	return f
}

func (f file) holding(t *testing.T, content string) file {
	require.NoError(t, os.MkdirAll(filepath.Dir(f.Path), 0o700))
	require.NoError(t, os.WriteFile(f.Path, []byte(content), 0o600))
	return f
}

func (f file) plan(binary string) (*hookfile.Plan, error) {
	f.Binary = binary
	return f.Install(f.Setup)
}

func userFile(t *testing.T, content string) file { return target(t, hookfile.User).holding(t, content) }

func content(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func install(t *testing.T, to file) *hookfile.Plan {
	p, err := to.Install(to.Setup)
	require.NoError(t, err)
	require.NoError(t, p.Apply())
	return p
}

func uninstall(t *testing.T, from file) *hookfile.Plan {
	p, err := from.Uninstall(from.Setup)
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
	t.Parallel()
	to := target(t, hookfile.User)
	install(t, to)

	var settings struct{ Hooks map[string]json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(content(t, to.Path)), &settings))
	const entry = `[{"hooks": [{"type": "command", "command": "/opt/tools/agent-guard", "args": ["hook"], "timeout": 10`
	for _, event := range []string{"PreToolUse", "PreSkillShellCommand"} {
		assert.JSONEq(t, entry+`, "onFailure": "block"}]}]`, string(settings.Hooks[event]), event)
	}
	others := strings.Fields("PostToolUse PostToolUseFailure UserPromptSubmit SessionStart SessionEnd SubagentStart SubagentStop ConfigChange")
	for _, event := range others {
		assert.JSONEq(t, entry+`}]}]`, string(settings.Hooks[event]), event)
	}
	assert.Len(t, settings.Hooks, len(others)+2)
	assert.Equal(t, fs.FileMode(0o600), mode(t, to.Path))

	uninstall(t, to)
	assert.NoFileExists(t, to.Path)
}

func TestUninstallGivesBackTheBytes(t *testing.T) {
	t.Parallel()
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
		assert.Len(t, install(t, to).Changes, 10, original)
		assert.Empty(t, install(t, to).Changes, original)
		assert.Len(t, uninstall(t, to).Changes, 10, original)
		assert.Equal(t, original, content(t, to.Path))
	}
}

func TestNewLinesFollowTheFile(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
		assert.Equal(t, []string{"repair", "add"}, []string{changes[0].Action, changes[1].Action})
		assert.Contains(t, content(t, to.Path), expand(`"PreToolUse":[`+c.installed+`],`))
		uninstall(t, to)
		assert.JSONEq(t, expand(`{"hooks":{"PreToolUse":[`+c.uninstalled+`]}}`), content(t, to.Path))
	}
}

func TestSomeonesLongerCommandIsKept(t *testing.T) {
	t.Parallel()
	const original = `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"tee -a ~/calls | agent-guard hook"}]}]}}`
	to := userFile(t, original)
	install(t, to)
	warnings := uninstall(t, to).Warnings

	assert.JSONEq(t, original, content(t, to.Path))
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "hooks.PreToolUse[0].hooks[0]")
}

func TestBadFileIsLeftAlone(t *testing.T) {
	t.Parallel()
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
		_, err := to.plan(binary)
		require.ErrorContains(t, err, cause)
		_, err = to.Uninstall(to.Setup)
		require.ErrorContains(t, err, to.Path+" was left alone")
		assert.Equal(t, original, content(t, to.Path))
	}
}

func TestLinkAndModeAreKept(t *testing.T) {
	t.Parallel()
	to, kept := userFile(t, ""), filepath.Join(t.TempDir(), "dotfile")
	require.NoError(t, os.Remove(to.Path))
	require.NoError(t, os.Symlink(kept, to.Path))
	_, err := to.plan(binary)
	require.ErrorContains(t, err, "which does not exist")

	require.NoError(t, os.WriteFile(kept, []byte(to.Seed), 0o600))
	require.NoError(t, os.Chmod(kept, 0o640))
	install(t, to)
	assert.Contains(t, content(t, kept), binary)
	uninstall(t, to)
	assert.JSONEq(t, to.Seed, content(t, to.Path))
	assert.Equal(t, fs.FileMode(0o640), mode(t, kept))
}

func TestEditInTheMeantimeIsNotLost(t *testing.T) {
	t.Parallel()
	to := userFile(t, "{}")
	p, err := to.plan(binary)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(to.Path, []byte(`{"model":"opus"}`), 0o600))

	require.ErrorContains(t, p.Apply(), "changed in the meantime")
	assert.JSONEq(t, `{"model":"opus"}`, content(t, to.Path))
}

func TestManagedFileIsReadableByAll(t *testing.T) {
	to, private := target(t, hookfile.Managed), filepath.Join(t.TempDir(), hookfile.Program)
	require.NoError(t, os.WriteFile(private, nil, 0o700))
	defer syscall.Umask(syscall.Umask(0o077))
	p, err := to.plan(private)
	require.NoError(t, err)
	require.NoError(t, p.Apply())

	assert.Equal(t, fs.FileMode(0o644), mode(t, to.Path))
	assert.Equal(t, fs.FileMode(0o755), mode(t, filepath.Dir(to.Path)))
	assert.Equal(t, fs.FileMode(0o755), mode(t, filepath.Dir(filepath.Dir(to.Path))))
	require.Len(t, p.Warnings, 1)
	assert.Contains(t, p.Warnings[0], "closed to other users")
	require.NoError(t, os.Chmod(private, 0o777))
	p, err = to.plan(private)
	require.NoError(t, err)
	assert.Contains(t, p.Warnings[0], "without root")
}

func TestBinariesThatWouldNotLast(t *testing.T) {
	t.Parallel()
	for path, cause := range map[string]string{
		"/tmp/go-build123/b001/exe/agent-guard":                                       "go run",
		"/home/dev/.cache/go-build/ab/" + strings.Repeat("ab", 32) + "-d/agent-guard": "go run",
		"/opt/guard":            "rename",
		"bin/agent-guard":       "not absolute",
		"/opt/${X}/agent-guard": "move the binary",
		"/opt/$X/agent-guard":   "move the binary",
		"/opt/\xff/agent-guard": "move the binary",
	} {
		_, err := target(t, hookfile.User).plan(path)
		require.ErrorContains(t, err, cause)
		_, err = target(t, hookfile.Project).plan(path)
		require.NoError(t, err, "a project's file does not name the binary")
	}
	_, err := target(t, hookfile.User).plan("/home/dev/go-builds/exe/agent-guard")
	assert.NoError(t, err)
}
