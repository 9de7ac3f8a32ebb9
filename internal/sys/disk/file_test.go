package disk

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyRegularFilesAreOpened(t *testing.T) {
	t.Parallel()
	fifo := filepath.Join(t.TempDir(), "fifo")
	require.NoError(t, syscall.Mkfifo(fifo, 0o600))
	for _, name := range []string{fifo, "/dev/zero", t.TempDir()} {
		_, err := ReadFile(name, 1)
		require.ErrorIs(t, err, ErrNotRegular, name)
	}
	_, err := OpenLocked(fifo)
	require.ErrorIs(t, err, ErrNotRegular)
}

func TestAStuckLockIsAnError(t *testing.T) {
	t.Parallel()
	name := filepath.Join(t.TempDir(), "log")
	held, err := OpenLocked(name)
	require.NoError(t, err)
	defer held.Close()
	_, err = OpenLocked(name)
	require.ErrorIs(t, err, ErrLockStuck)
}

func TestReplaceKeepsALinkAndAMode(t *testing.T) {
	t.Parallel()
	file, link := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.WriteFile(file, []byte("old"), 0o400))
	require.NoError(t, os.Symlink(file, link))
	require.NoError(t, Replace(link, []byte("new"), 0o644))
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	info, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, []any{"new", os.FileMode(0o400), true}, []any{string(data), info.Mode(), IsLink(link)})
}

func TestReadAllStopsJustPastItsLimit(t *testing.T) {
	t.Parallel()
	for _, limit := range []int{4096, 5000, 3 << 20} {
		data, err := ReadAll(strings.NewReader(strings.Repeat("a", limit)), limit)
		require.NoError(t, err)
		assert.Len(t, data, limit)
		_, err = ReadAll(strings.NewReader(strings.Repeat("a", limit+1)), limit)
		require.ErrorIs(t, err, ErrTooLarge)
	}
}
