package pins

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"agent-guard/internal/state"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const deploy = "/home/dev/.claude/skills/deploy"

func stateWith(t *testing.T, content string) string {
	t.Helper()
	stateDir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(stateDir, "pins.jsonl"), []byte(content), 0o600))
	return stateDir
}

func read(t *testing.T, stateDir string) Set {
	t.Helper()
	set, err := Read(state.At(stateDir))
	require.NoError(t, err)
	return set
}

// Users have files in this format, so the golden one never changes.
func TestVersion1IsWrittenAndRead(t *testing.T) {
	t.Parallel()
	golden, err := os.ReadFile("testdata/pins-v1.jsonl")
	require.NoError(t, err)
	stateDir := filepath.Join(t.TempDir(), "new")
	now := time.Date(2026, 1, 2, 4, 4, 5, 0, time.FixedZone("", 3600))
	require.NoError(t, Add(state.At(stateDir), now, Pin{deploy, "aa"}, Pin{`/home/dev/a "b"`, "bb"}))
	written, err := os.ReadFile(filepath.Join(stateDir, "pins.jsonl"))
	require.NoError(t, err)
	assert.Equal(t, string(golden), string(written))

	set := read(t, stateWith(t, string(golden)))
	assert.Equal(t, Pinned, set.Status("aa", deploy))
	assert.Equal(t, Pinned, set.Status("aa", "/a/copy"))
	assert.Equal(t, Changed, set.Status("cc", "/a/copy", deploy))
	assert.Equal(t, Unpinned, set.Status("cc", deploy+"2"))
}

func TestALaterVersionOrATornLineVouchesForNothing(t *testing.T) {
	t.Parallel()
	stateDir := stateWith(t, `{"v":2,"path":"/a","sha256":"aa"}`+"\n"+`{"v":1,"path":"/b","sha256":"bb"`)
	require.NoError(t, Add(state.At(stateDir), time.Now(), Pin{"/c", "cc"}))
	set := read(t, stateDir)
	assert.Equal(t, []Status{Changed, Unpinned, Pinned}, []Status{set.Status("aa", "/a"), set.Status("bb", "/b"), set.Status("cc", "/c")})
}

func TestOnlyAMissingFileIsNoError(t *testing.T) {
	t.Parallel()
	stateDir := t.TempDir()
	assert.Equal(t, Unpinned, read(t, stateDir).Status("aa", deploy))
	require.NoError(t, os.Mkdir(filepath.Join(stateDir, "pins.jsonl"), 0o700))
	_, err := Read(state.At(stateDir))
	assert.ErrorContains(t, err, "the pins cannot be read")
}
