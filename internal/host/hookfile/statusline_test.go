package hookfile_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
)

func (f file) choosing(choice hookfile.LineChoice) file {
	f.StatusLine = choice
	return f
}

func statusCommandIn(t *testing.T, f file) string {
	return hookfile.At(hookfile.Load(content(t, f.Path)), "statusLine.command").Text
}

func TestTheStatusLineComesAndGoesWithoutATrace(t *testing.T) {
	t.Parallel()
	for _, before := range []string{"{}\n", `{"model":"a"}`, "\ufeff{\r\n\t\"model\": \"a\"\r\n}\r\n"} {
		f := userFile(t, before).choosing(hookfile.AddLine)
		plan := install(t, f)
		assert.True(t, plan.ShowsStatus())
		assert.Empty(t, plan.Notes)
		assert.False(t, plan.Loosens())
		assert.Empty(t, install(t, f).Changes)
		assert.Len(t, hookfile.Entries(hookfile.Load(content(t, f.Path))), len(plan.Changes)-1, "it is no hook entry")
		uninstall(t, f)
		assert.Equal(t, before, content(t, f.Path))
	}
}

func TestAUsersOwnStatusLineKeepsItsBytes(t *testing.T) {
	t.Parallel()
	ours := userFile(t, "{}").choosing(hookfile.AddLine)
	install(t, ours)
	edited := strings.ReplaceAll(statusCommandIn(t, ours), `\`, `\\`) + "; date"
	for line, advised := range map[string]bool{
		`{ "type":"command",  "command":"~/bar.sh" }`: true,
		`{"type": "command", "command": ""}`:          true,
		`null`:                                        true,
		`{"type": "command", "command": "agent-guard status"}`: false,
		`{"type": "command", "command": "` + edited + `"}`:     false,
	} {
		before := `{"statusLine": ` + line + `}`
		f := userFile(t, before)
		assert.Equal(t, advised, len(install(t, f.choosing(hookfile.AddLine)).Notes) == 1, line)
		assert.Empty(t, install(t, f.choosing(hookfile.DropLine)).Changes, line)
		assert.Contains(t, content(t, f.Path), line)
		uninstall(t, f)
		assert.Equal(t, before, content(t, f.Path))
	}
}

func TestTheStatusLineFollowsTheBinary(t *testing.T) {
	t.Parallel()
	f := userFile(t, "{}")
	f.Binary = `/opt/it's a "folder" \ é/agent-guard`
	install(t, f.choosing(hookfile.AddLine))
	f = f.holding(t, strings.Replace(content(t, f.Path), `"refreshInterval": 10`, `"padding": 2`, 1))
	f.Binary = binary
	install(t, f)
	assert.True(t, strings.HasPrefix(statusCommandIn(t, f), binary+" status --bar "))
	assert.Contains(t, content(t, f.Path), `"padding": 2`)
	assert.NotContains(t, content(t, f.Path), "refreshInterval")
}

func TestOnlyANewCommandInTheStatusLineLoosens(t *testing.T) {
	t.Parallel()
	f := userFile(t, `{"model": "a"}`).choosing(hookfile.AddLine)
	install(t, f)
	before := content(t, f.Path)
	for _, edit := range []struct {
		old, with string
		loosens   bool
	}{{`"a"`, `"b"`, false}, {`"refreshInterval": 10`, `"refreshInterval": 2`, false}, {"status --bar", "version", true}} {
		after := strings.Replace(before, edit.old, edit.with, 1)
		found, known := f.Loosenings(before, after)
		require.True(t, known)
		assert.Equal(t, edit.loosens, len(found) > 0, edit.with)
		assert.False(t, f.Unhooks(before, after), edit.with)
	}
}

func TestOnlyClaudeCodesUserScopeGetsAStatusLine(t *testing.T) {
	t.Parallel()
	for _, client := range hosts.Clients() {
		for _, scope := range []hookfile.Scope{hookfile.User, hookfile.Project, hookfile.Managed} {
			plan := install(t, fileOf(t, client, scope).choosing(hookfile.AddLine))
			assert.Equal(t, client.Name == "claude" && scope == hookfile.User, plan.ShowsStatus(), "%s %s", client.Name, scope)
		}
	}
}

func TestTheStatusLineSpeaksForAMissingBinary(t *testing.T) {
	t.Parallel()
	f := userFile(t, "{}").choosing(hookfile.AddLine)
	f.Binary = t.TempDir() + "/agent-guard"
	install(t, f)
	shown, err := exec.CommandContext(t.Context(), "/bin/sh", "-c", statusCommandIn(t, f)).Output()
	require.NoError(t, err)
	assert.Equal(t, "\x1b[1;31magent-guard: OFF (its binary does not start), install it again\x1b[0m\n", string(shown))
}
