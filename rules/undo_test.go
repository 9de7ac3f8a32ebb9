package rules

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/state"
)

func sourcesOf(t *testing.T, layers map[Scope]string) Sources {
	folder := t.TempDir()
	sources := Sources{State: state.At(folder + "/state"), Trusted: func(string) bool { return true }}
	for _, scope := range []Scope{System, User, Project} {
		if text, has := layers[scope]; has {
			sources.Files = append(sources.Files, File{Scope: scope, Path: filepath.Join(folder, scope.String())})
			require.NoError(t, os.WriteFile(filepath.Join(folder, scope.String()), []byte(text), 0o600))
		}
	}
	return sources
}

func TestUndoLimits(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	for _, c := range []struct {
		layers map[Scope]string
		size   int64
		keep   time.Duration
	}{
		{nil, 2e9, 14 * day},
		{map[Scope]string{System: "undo.keep = '30d'", User: "[undo]\nmax_size = '500 MB'\nkeep = '1d'"}, 5e8, day},
		{map[Scope]string{System: "locked = true\nundo.keep = '30d'", User: "undo.keep = '1d'"}, 2e9, 30 * day},
	} {
		sources := sourcesOf(t, c.layers)
		for range 2 { // the second time from the cache
			policy, err := Load(sources)
			require.NoError(t, err)
			size, keep := policy.UndoLimits()
			assert.Equal(t, []int64{c.size, int64(c.keep)}, []int64{size, int64(keep)}, c.layers)
		}
	}
	for text, want := range map[string]string{"undo.max_size = 2": "with its unit", "undo.max_size = '2'": "with its unit", "undo.keep = '0d'": "length of time", "undo.size = '1GB'": "max_size"} {
		_, err := Load(sourcesOf(t, map[Scope]string{User: text}))
		require.ErrorContains(t, err, want)
	}
	untrusted := sourcesOf(t, map[Scope]string{Project: "undo.max_size = '1KB'"})
	untrusted.Trusted = nil
	policy, err := Load(untrusted)
	require.NoError(t, err)
	size, _ := policy.UndoLimits()
	assert.Equal(t, int64(2e9), size, "a cloned project must not empty the store")
	assert.Len(t, policy.Caveats(), 1)
}

func TestWhatIsRebuildable(t *testing.T) {
	t.Parallel()
	const lists = "lists.rebuildable = ['generated/**', '!generated/keep/**', '*.log']"
	policy, err := Load(sourcesOf(t, map[Scope]string{Project: lists}))
	require.NoError(t, err)
	for _, project := range []string{"/home/dev/shop", "/home/dev/.cache/node_modules/shop"} {
		for name, want := range map[string]bool{
			"web/node_modules": true, "node_modules/a/b.js": true, "a/b.pyc": true, "generated/a.go": true, "logs/a.log": true, ".git/index.lock": true,
			"generated": false, "generated/keep/a.go": false, "src/node_modules.md": false, "dist": false, "yarn.lock": false, "src/a.go": false,
		} {
			assert.Equal(t, want, policy.FileLists("/home/dev").IsRebuildable(project+"/"+name, []string{project}), "%s in %s", name, project)
		}
	}
	for name, want := range map[string]bool{"/home/dev/.cache/pip": true, "/srv/node_modules/a": true, "/srv/a.log": false, "/home/dev/notes": false} {
		assert.Equal(t, want, policy.FileLists("/home/dev").IsRebuildable(name, nil), name)
	}

	policy, err = Load(sourcesOf(t, map[Scope]string{System: "lock_rules = ['files.*']", User: lists}))
	require.NoError(t, err)
	assert.False(t, policy.FileLists("/home/dev").IsRebuildable("/shop/a.log", []string{"/shop"}), "a list must not lift a lock")
}

func TestALastGoodVersionFromBeforeUndoStillHolds(t *testing.T) {
	t.Parallel()
	sources := sourcesOf(t, map[Scope]string{User: "mode = 'observe'"})
	file := sources.Files[0].Path
	_, err := Load(sources)
	require.NoError(t, err)
	old := codec{out: []byte(cacheMagic(oldestCache))}
	readCache(sources.State, file).code(&old, oldestCache)
	old.out = append(old.out, file...)
	require.NoError(t, sources.State.Replace(cacheName(file), binary.BigEndian.AppendUint32(old.out, crc32.ChecksumIEEE(old.out))))
	require.NoError(t, os.WriteFile(file, []byte("[[["), 0o600))
	policy, err := Load(sources)
	require.NoError(t, err)
	assert.True(t, policy.Observes())
}
