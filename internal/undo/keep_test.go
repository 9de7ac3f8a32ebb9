package undo

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/state"
)

func listed(t *testing.T, path string, size int) *Item {
	require.NoError(t, os.WriteFile(path, make([]byte, size), 0o600))
	stat, err := machine.Stat(path)
	require.NoError(t, err)
	return &Item{File: *Describe(machine, path, stat), Need: Needed}
}

func TestAFileThatGoesByItselfIsNoFailure(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	store := Store{State: state.At(folder + "/state"), MaxSize: 1e9}
	items := []*Item{listed(t, folder+"/small", 1), listed(t, folder+"/large", 2*maxInOnePart)}
	for _, item := range items {
		require.NoError(t, os.Remove(string(item.Path)))
	}
	require.True(t, store.Keep(&Save{ID: "1", Session: "s"}, items, nil, time.Now().Add(time.Hour)))
	for _, item := range items {
		require.NoError(t, item.Fault)
		assert.Equal(t, Absent, item.Kind)
	}
}

func TestASaveWhoseTimeIsUpSaysSo(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	item := listed(t, folder+"/notes", 1)
	Store{State: state.At(folder + "/state"), MaxSize: 1e9}.Keep(&Save{ID: "1", Session: "s"}, []*Item{item}, nil, time.Now().Add(-time.Second))
	require.ErrorIs(t, item.Fault, ErrSlow)
	assert.True(t, item.Unsaved)
}

func TestTheLinkThatAKilledHookLeftIsMadeAgain(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	store, item := Store{State: state.At(folder + "/state"), MaxSize: 1e9}, listed(t, folder+"/film", 0)
	require.NoError(t, os.Truncate(string(item.Path), 2*maxWanted))
	stat, err := machine.Stat(string(item.Path))
	require.NoError(t, err)
	item.Stamp, item.Shared, item.Leaves = StampOf(stat), true, true
	require.NoError(t, os.MkdirAll(store.State.Path(state.UndoCopies), 0o700))
	require.NoError(t, os.Link(string(item.Path), store.pathOf(item.name(linkPrefix))))
	store.Keep(&Save{ID: "1", Session: "s"}, []*Item{item}, nil, time.Now().Add(time.Hour))
	assert.Equal(t, item.name(linkPrefix), item.Copy)
	assert.FileExists(t, store.pathOf(item.Copy))
}
