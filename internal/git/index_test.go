package git

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTracksNeverClaimsAFileThatGitWouldCallNew(t *testing.T) {
	tracked := []string{"a", "ab", "abcdefgh", "deep/er/naïve name.txt"}
	for setup, known := range map[string]bool{
		"init; add .": true, "init; add .; update-index --skip-worktree ab": true, "init; add .; update-index --index-version 4": false,
		"init; add .; update-index --split-index": false, "init --object-format=sha256; add .": false, "init": false,
	} {
		root := t.TempDir()
		t.Setenv("HOME", root)
		require.NoError(t, os.MkdirAll(root+"/deep/er", 0o700))
		for _, name := range tracked {
			require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(name), 0o600))
		}
		for args := range strings.SplitSeq(setup, ";") {
			cmd, err := Command(root, strings.Fields(args)...)
			require.NoError(t, err)
			require.NoError(t, cmd.Run(), args)
		}
		repo := At(Disk{}, root)
		assert.Equal(t, known, repo.Tracks(Disk{}, tracked), setup)
		for _, name := range []string{"abc", "deep", "er/naïve name.txt", "A"} {
			assert.False(t, repo.Tracks(Disk{}, []string{"a", name}), "%s: %s", setup, name)
		}
	}
}

type oneFile string

func (f oneFile) ReadFile(string, int64) (string, error) { return string(f), nil }

func FuzzIndex(f *testing.F) {
	f.Add("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + strings.Repeat("\x00", 61) + "\x04name\x00\x00\x00\x00\x00\x00")
	f.Fuzz(func(t *testing.T, index string) {
		if (&Repo{}).Tracks(oneFile(index), []string{"name"}) {
			require.Contains(t, index, "\x04")
			require.Contains(t, index, "name\x00")
		}
	})
}
