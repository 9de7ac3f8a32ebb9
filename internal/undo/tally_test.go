package undo

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

func TestATallyCountsWhatCanBeBroughtBack(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	store := Store{State: state.At(folder + "/state"), MaxSize: 1e9}
	keep := func(id string, occasion Occasion, items ...*Item) {
		save := &Save{ID: id, Session: "s", Occasion: occasion, Summary: `,"files":[{"path":"x","kind":"file","copy":"y"}]`}
		require.True(t, store.Keep(save, items, nil, time.Now().Add(time.Hour)))
	}
	tally := func() Tally {
		counted, err := store.Tally("s")
		require.NoError(t, err)
		return counted
	}
	assert.Equal(t, Tally{Session: "s"}, tally())

	made := &Item{File: File{Path: Path(folder + "/new"), Kind: Absent}}
	swept := listed(t, folder+"/swept", 5)
	keep("1", BeforeCall, listed(t, folder+"/a", 1), listed(t, folder+`/b","kind":`, 2), made)
	keep("2", BeforeCall, listed(t, folder+"/a", 3))
	keep("3", Checkpoint, listed(t, folder+"/untouched", 4))
	keep("4", BeforeCall, swept)
	require.NoError(t, store.State.AppendLines(journalOf("s"), []byte(`{"v":1,"id":"5","files":[{"path":"torn","kind":"file","blob":"1`+"\n")))
	assert.Equal(t, Tally{Session: "s", Files: 3, Checkpoints: 1}, tally())

	require.NoError(t, os.Remove(store.pathOf(swept.Copy)))
	require.NoError(t, store.Forget(Choice{paths: []Path{Path(folder + "/a")}}))
	assert.Equal(t, Tally{Session: "s", Files: 1, Checkpoints: 1}, tally())

	require.NoError(t, store.State.AppendLines(journalOf("s"), []byte(`{"v":99}`+"\n")))
	_, err := store.Tally("s")
	require.ErrorIs(t, err, disk.ErrNewer)
}

func TestTheLatestSessionIsTheProjects(t *testing.T) {
	t.Parallel()
	folder := string(resolve(t.TempDir()))
	store := Store{State: state.At(folder + "/state"), MaxSize: 1e9}
	assert.Empty(t, store.LatestSession(folder+"/here"))
	for age, save := range []*Save{
		{Session: personsJournal, Project: "here"}, {Session: "other", Project: "there"},
		{Session: "newer", Project: "here"}, {Session: "older", Project: "here"},
	} {
		save.ID, save.Project = "1", Path(folder)+"/"+save.Project
		require.True(t, store.Keep(save, []*Item{listed(t, folder+"/a", 1)}, nil, time.Now().Add(time.Hour)))
		written := time.Now().Add(-time.Duration(age) * time.Hour)
		require.NoError(t, os.Chtimes(store.State.Path(journalOf(save.Session)), written, written))
	}
	assert.Equal(t, "newer", store.LatestSession(folder+"/here"))
}
