package audit

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

func TestRetentionByNumber(t *testing.T) {
	t.Parallel()
	for files, want := range map[int]string{1: "9 10", 2: "6 7 8 9 10", 9: "0 1 2 3 4 5 6 7 8 9 10"} {
		stateDir := logOf(t, 11, Limits{MaxSize: threeAFile.MaxSize, MaxFiles: files})
		assert.Equal(t, want, summaries(t, Read(t.Context(), state.At(stateDir), Filter{})))
		assert.Empty(t, damage(t, stateDir))
		names, err := filepath.Glob(filepath.Join(stateDir, "*.jsonl"))
		require.NoError(t, err)
		assert.Len(t, names, min(files, 4))
		for _, name := range names {
			assert.LessOrEqual(t, int64(len(readFile(t, name, ""))), threeAFile.MaxSize)
		}
	}
}

func TestRetentionByAgeReachesAQuietLog(t *testing.T) {
	t.Parallel()
	stateDir := t.TempDir()
	for n := range 60 {
		entry := numbered(n, Limits{MaxAge: 10 * day})
		entry.Time = monday.AddDate(0, 0, n)
		require.NoError(t, Append(state.At(stateDir), entry))
		v, err := Verify(state.At(stateDir))
		require.NoError(t, err)
		require.True(t, v.Intact)
		require.GreaterOrEqual(t, v.Entries, min(n+1, 11), "an entry went early")
		require.LessOrEqual(t, entry.Time.Sub(v.Oldest), 20*day)
	}
}

func TestAnEntryThatKnowsNoPolicyDeletesNothing(t *testing.T) {
	t.Parallel()
	stateDir := logOf(t, 50, threeAFile)
	later := monday.AddDate(1, 0, 0)
	require.NoError(t, Append(state.At(stateDir), Entry{Time: later, Event: event.Event{Kind: event.PreTool}, Error: "the policy does not load"}))
	require.NoError(t, Append(state.At(stateDir), Entry{Time: later, Event: event.Event{Name: "Lock"}}))
	assert.Len(t, collect(t, Read(t.Context(), state.At(stateDir), Filter{})), 52)
}

func TestTheLongestEntryIsReadBack(t *testing.T) {
	t.Parallel()
	stateDir := logOf(t, 1, Limits{})
	list := slices.Repeat([]string{strings.Repeat("\x01", 2*maxItem)}, 2*maxItems)
	require.NoError(t, Append(state.At(stateDir), Entry{
		Rules: list, Excepted: list, Opaque: list, Context: Context{Labels: list, Causes: list, Limits: list, Marks: list, Remedies: list},
	}))
	assert.Len(t, collect(t, ReadBackward(t.Context(), state.At(stateDir), Filter{})), 2)
	assert.Empty(t, damage(t, stateDir))
}

func TestAnEntryIsKeptWhenTheHeadIsUnusable(t *testing.T) {
	t.Parallel()
	stateDir := logOf(t, 1, Limits{})
	remove(headName)(t, stateDir)
	require.NoError(t, syscall.Mkfifo(filepath.Join(stateDir, headName), 0o600))
	require.ErrorIs(t, Writable(state.At(stateDir)), disk.ErrNotRegular)
	require.ErrorIs(t, Append(state.At(stateDir), numbered(1, Limits{})), disk.ErrNotRegular)
	assert.Equal(t, "0 1", summaries(t, Read(t.Context(), state.At(stateDir), Filter{})))
}

// Each folder in testdata/golden is a log as a release wrote it. Add to them, and change none.
func TestGoldenLogsOpenAndGoOn(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{"v1": "3|4|5|6|7"} {
		stateDir := t.TempDir()
		require.NoError(t, os.CopyFS(stateDir, os.DirFS(filepath.Join("testdata", "golden", name))))
		require.Empty(t, damage(t, stateDir))
		var got []string
		for _, r := range collect(t, Read(t.Context(), state.At(stateDir), Filter{Events: []string{string(PreTool)}})) {
			got = append(got, r.Summary)
		}
		assert.Equal(t, want, strings.Join(got, "|"))
		require.NoError(t, Append(state.At(stateDir), numbered(8, threeAFile)))
		assert.Empty(t, damage(t, stateDir))
	}
}
