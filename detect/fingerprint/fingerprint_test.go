package fingerprint

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agent-guard/internal/state"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sample = "plum-Harbor-7731-violin"

func fill(t *testing.T, s Scheme, dir string) *Table {
	t.Helper()
	table, err := s.Update(state.At(dir), func(key *Key, entries []Entry) ([]Entry, bool, error) {
		forwards, _ := s.Print(key, sample)
		backwards, _ := s.PrintReversed(key, sample)
		return append(entries, Entry{Note: []string{"a", "", "b"}, Prints: []Print{forwards, backwards}}), true, nil
	})
	require.NoError(t, err)
	return table
}

func TestSpansAcrossChunks(t *testing.T) {
	t.Parallel()
	table := fill(t, Scheme{Name: "t", Loose: true}, t.TempDir())
	for _, form := range []string{"P L U M é harbor\n7731/violin", Reverse(sample)} {
		for before := chunk - 40; before < chunk+5; before++ {
			text := strings.Repeat("x", before) + "--" + form + "--" + strings.Repeat("y ", chunk)
			require.Equal(t, []Match{{0, before + 2, before + 2 + len(form)}}, table.Find(text))
		}
	}
}

func TestExactSchemeNeedsEveryByte(t *testing.T) {
	t.Parallel()
	table := fill(t, Scheme{Name: "t"}, t.TempDir())
	assert.Equal(t, []Match{{0, 0, len(sample)}}, table.Find(sample))
	for i := range sample {
		assert.Empty(t, table.Find(sample[:i]+"#"+sample[i+1:]))
		assert.Empty(t, table.Find(sample[:i]))
	}
}

func TestGoldenKey(t *testing.T) {
	t.Parallel()
	key, err := readKey(state.At("testdata"))
	require.NoError(t, err)
	assert.Equal(t, "thirty-two bytes, none a secret\n", string(key.secret))

	dir := t.TempDir()
	key, err = ensureKey(state.At(dir))
	require.NoError(t, err)
	written, err := os.ReadFile(filepath.Join(dir, "fingerprint.key"))
	require.NoError(t, err)
	assert.Equal(t, "agent-guard fingerprint.key 1\n"+string(key.secret), string(written))
	info, err := os.Stat(filepath.Join(dir, "fingerprint.key"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
}

func TestEveryDamageIsAnError(t *testing.T) {
	t.Parallel()
	s, dir := Scheme{Name: "t"}, t.TempDir()
	fill(t, s, dir)
	for _, name := range []string{"t", "fingerprint.key"} {
		path := filepath.Join(dir, name)
		good, err := os.ReadFile(path)
		require.NoError(t, err)
		open := func(data []byte) error {
			require.NoError(t, os.WriteFile(path, data, 0o600))
			_, err := s.Open(state.At(dir))
			return err
		}
		for i := range good {
			flipped := bytes.Clone(good)
			flipped[i] ^= 0x80
			require.ErrorContains(t, open(flipped), "start afresh")
			require.ErrorContains(t, open(good[:i]), "start afresh")
		}
		require.ErrorContains(t, open(bytes.Replace(good, []byte(" 1\n"), []byte(" 2\n"), 1)), "format version 2")
		require.NoError(t, open(good))
	}
	require.NoError(t, os.Remove(filepath.Join(dir, "fingerprint.key")))
	_, err := s.Open(state.At(dir))
	require.ErrorContains(t, err, "restore the key")
}
