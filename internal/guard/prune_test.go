package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agent-guard/internal/state"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatIsKeptForAProjectGoesOnlyAfterTheProject(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	count := func(pattern string) int {
		files, err := filepath.Glob(filepath.Join(m.places.State, pattern))
		require.NoError(t, err)
		return len(files)
	}
	startIn := func(name string) {
		m.project = filepath.Join(m.places.Home, name)
		m.env["CLAUDE_PROJECT_DIR"] = m.project
		m.hook(m.payload("SessionStart", object{"source": "startup"}))
	}
	for _, name := range []string{"kept", "gone"} {
		folder := filepath.Join(m.places.Home, name)
		m.write(folder+"/.agent-guard/denylist.toml", "[[rule]]\nid = 'own.date'\nverdict = 'deny'\ncommand = ['date']\nreason = 'No.'\n")
		m.write(folder+"/.claude/settings.json", `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"agent-guard hook"}]}]}}`)
		startIn(name)
	}
	require.NoError(t, os.RemoveAll(m.project))
	m.write(m.places.State+"/policy-cache/0123", "agent-guard policy cache 1\n")

	startIn("project")
	assert.Equal(t, []int{3, 4}, []int{count("policy-cache/*"), count("settings/*")}, "nothing is old yet")
	m.ahead = state.KeepFor + time.Hour
	m.bash("ls")
	assert.Equal(t, 3, count("policy-cache/*"), "a call does not prune")
	startIn("project")
	assert.Equal(t, []int{1, 2}, []int{count("policy-cache/*"), count("settings/*")})

	m.project = filepath.Join(m.places.Home, "kept")
	m.env["CLAUDE_PROJECT_DIR"] = m.project
	m.write(".agent-guard/denylist.toml", "broken [")
	m.write(".claude/settings.json", "{}")
	assert.Equal(t, "deny own.date", m.bash("date").ruling(), "the last good version holds")
	assert.Contains(t, m.hook(m.payload("ConfigChange", object{"file_path": m.path(".claude/settings.json")})).Warning, "switches the guard off")
}

func TestWhatAKilledProcessLeftIsRemovedOnceItIsOld(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.env["TMPDIR"] = t.TempDir()
	stateDir, temporary := m.places.State+"/", m.env["TMPDIR"]+"/"
	const old = state.KeepFor + time.Hour
	leftovers := []struct {
		path    string
		age     time.Duration
		removed bool
	}{
		{stateDir + ".seen.123", old, true}, {stateDir + "inbox/.3f2a.json.4", 2 * 24 * time.Hour, true}, {stateDir + "sessions/.a.agents.5", 2 * 24 * time.Hour, true},
		{stateDir + ".canaries.6", time.Minute, false}, {stateDir + ".gitignore", old, false}, {stateDir + "trust.jsonl", old, false},
		{temporary + "agent-guard-rehearsal-7/audit.jsonl", old, true}, {temporary + "agent-guard-suite-8/a", time.Hour, false},
		{temporary + "agent-guard-2/main.go", old, false}, {temporary + "agent-guard-scan-notes/a", old, false},
	}
	for _, one := range leftovers {
		m.write(one.path, "")
		then := time.Now().Add(-one.age)
		require.NoError(t, os.Chtimes(one.path, then, then))
		require.NoError(t, os.Chtimes(filepath.Dir(one.path), then, then))
	}
	m.hook(m.payload("SessionStart", object{"source": "startup"}))
	for _, one := range leftovers {
		_, err := os.Lstat(one.path)
		assert.Equal(t, one.removed, err != nil, one.path)
	}
}

func TestASessionInAnotherHostKeepsTheProjectsDigestThatHasNoPlaceYet(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write(".claude/settings.json", `{"disableAllHooks": true}`)
	m.hook(m.payload("SessionStart", object{"source": "startup"}))
	placeFiles, err := filepath.Glob(m.places.State + "/settings/*.place")
	require.NoError(t, err)
	require.Len(t, placeFiles, 1)
	require.NoError(t, os.Remove(placeFiles[0])) // as the first release left it

	m.ahead, m.env["PWD"] = state.KeepFor+time.Hour, m.project
	m.hook(m.payload("SessionStart", object{"source": "startup", "transcript_path": nil}), func(h *hook) { h.host = "codex" })
	assert.FileExists(t, strings.TrimSuffix(placeFiles[0], ".place"))
}
