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
