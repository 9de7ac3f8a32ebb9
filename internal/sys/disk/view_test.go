package disk

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestViewAndDigestAgreeWithTheFileHoweverManyThereAre(t *testing.T) {
	t.Parallel()
	for i := range 3 * mostViews {
		file, text := filepath.Join(t.TempDir(), "file"), strings.Repeat("0123456789a", i*500)
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
		data, err := View(file, int64(len(text)))
		require.NoError(t, err)
		sum, err := Digest(file, int64(len(text)))
		require.NoError(t, err)
		require.Equal(t, sha256.Sum256([]byte(text)), [sha256.Size]byte(sum))

		_, err = View(file, int64(len(text))-1)
		require.ErrorIs(t, err, ErrTooLarge)
		require.NoError(t, Replace(file, nil, 0o600))
		require.Equal(t, text+"!", string(append(data, '!')), "a view outlasts its file, and can be added to")
	}
}
