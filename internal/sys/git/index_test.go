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
		runEach(t, root, setup)
		index := At(Disk{}, root).ReadIndex(Disk{})
		assert.Equal(t, known, index.Tracks(tracked), setup)
		for _, name := range []string{"abc", "deep", "er/naïve name.txt", "A"} {
			assert.False(t, index.Tracks([]string{"a", name}), "%s: %s", setup, name)
		}
	}
}

func runEach(t *testing.T, root, commands string) {
	for args := range strings.SplitSeq(commands, ";") {
		_, err := Command{Dir: root, Args: strings.Fields("-c user.name=dev -c user.email=dev@acme.example " + args)}.output(maxFileSize)
		require.NoError(t, err, args)
	}
}

func TestNothingStagedIsNeverWrong(t *testing.T) {
	for then, want := range map[string]bool{
		"status": true, "add b; commit -m b": true, "switch -c other": true,
		"add b": false, "add b; write-tree": false, "add b; commit -m b; reset --soft HEAD~": false, "add -N b": false,
		"rm --cached a": false, "switch --orphan new; add b; write-tree": false, "gc": false,
	} {
		root := t.TempDir()
		t.Setenv("HOME", root)
		for _, name := range []string{"a", "b"} {
			require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(name), 0o600))
		}
		runEach(t, root, "init; add a; commit -m a; "+then)
		repo := At(Disk{}, root)
		assert.Equal(t, want, repo.NothingStaged(Disk{}, repo.ReadIndex(Disk{})), then)
	}
}

type oneFile string

func (f oneFile) ReadFile(string, int64) (string, error) { return string(f), nil }

func FuzzIndex(f *testing.F) {
	f.Add("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + strings.Repeat("\x00", 61) + "\x04name\x00\x00\x00\x00\x00\x00")
	f.Fuzz(func(t *testing.T, index string) {
		if (&Repo{}).ReadIndex(oneFile(index)).Tracks([]string{"name"}) {
			require.Contains(t, index, "\x04")
			require.Contains(t, index, "name\x00")
		}
	})
}
