package state

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func contentOf(t *testing.T, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // a folder has none
		files[path] = string(data)
		return err
	}))
	return files
}

func changeEverything(t *testing.T, store Folder) {
	t.Helper()
	later := time.Now().Add(2 * KeepFor)
	for _, name := range []Name{Log, Sessions.File("new.jsonl")} {
		file, err := store.Lock(name)
		require.NoError(t, err)
		require.NoError(t, file.Append([]byte("more")))
		require.NoError(t, file.Overwrite([]byte("other")))
		file.Spoil()
		file.Close()
	}
	require.NoError(t, store.AppendLines(Pins, []byte("pin\n")))
	require.NoError(t, store.Replace(Away, []byte("away")))
	require.NoError(t, store.Write(Queries.File("ticket"), nil))
	require.NoError(t, store.Touch(ServerWanted, later))
	require.NoError(t, store.Rename(Log, RotatedLog(1)))
	require.NoError(t, store.Remove(Trust))
	store.Prune(Inbox, later, func(Name) bool { return true })
	store.PruneLeftovers(t.TempDir(), later)
}

func usedFolder(t *testing.T) Folder {
	t.Helper()
	store := At(t.TempDir())
	for _, name := range []Name{Log, Trust, Inbox.File("old.used"), Sessions.File(".draft.123")} {
		require.NoError(t, store.Write(name, []byte("kept")))
	}
	return store
}

func TestTheReadOnlyFormDropsEveryChange(t *testing.T) {
	t.Parallel()
	store := usedFolder(t)
	before := contentOf(t, store.Root())
	changeEverything(t, store.ReadOnly())
	assert.Equal(t, before, contentOf(t, store.Root()))

	changeEverything(t, store)
	after := contentOf(t, store.Root())
	for path, content := range before {
		if content == "kept" {
			assert.NotContains(t, after, path)
		}
	}
}

func TestTheReadOnlyFormReadsWithoutWaitingForALock(t *testing.T) {
	t.Parallel()
	store := usedFolder(t)
	held, err := store.Lock(Log)
	require.NoError(t, err)
	defer held.Close()
	file, err := store.ReadOnly().Lock(Log)
	require.NoError(t, err)
	defer file.Close()
	data, err := file.ReadRange(0, 100)
	require.NoError(t, err)
	assert.Equal(t, "kept", string(data))
}

func TestTheReadOnlyFormTellsAMissingFileFromAHiddenOne(t *testing.T) {
	t.Parallel()
	store := usedFolder(t)
	require.NoError(t, os.Symlink("nowhere", store.Path(Queries)))
	_, err := store.ReadOnly().Lock(Queries.File("ticket"))
	require.ErrorContains(t, err, "leads nowhere")
	file, err := store.ReadOnly().Lock(Pins)
	require.NoError(t, err)
	assert.Zero(t, file.Size())
}

func TestTheZeroValueIsEmptyAndKeepsNothing(t *testing.T) {
	t.Parallel()
	changeEverything(t, Folder{})
	_, err := Folder{}.Read(Away, 100)
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.Empty(t, Folder{}.List(Top))
}
