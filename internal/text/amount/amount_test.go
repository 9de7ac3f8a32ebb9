package amount

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestBytes(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]int64{"2GB": 2e9, "1.5 gb": 15e8, "512MiB": 512 << 20, "0B": 0, "10kb": 1e4} {
		got, ok := Bytes(text)
		assert.True(t, ok, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "2", "GB", "-1GB", "1,5GB", "2 bytes", "NaNGB", "infGB", "1e30GB"} {
		_, ok := Bytes(text)
		assert.False(t, ok, text)
	}
}

func TestDuration(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]time.Duration{"14d": 336 * time.Hour, "0.5 d": 12 * time.Hour, "1w": 168 * time.Hour, "90m": 90 * time.Minute} {
		got, ok := Duration(text)
		assert.True(t, ok, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "14", "d", "-1d", "-1h", "NaNd", "soon"} {
		_, ok := Duration(text)
		assert.False(t, ok, text)
	}
}

func TestSize(t *testing.T) {
	t.Parallel()
	for size, want := range map[int64]string{0: "0 B", 999: "999 B", 1000: "1 KB", 1250_000: "1.2 MB", 999_990: "1 MB", 2e9: "2 GB"} {
		assert.Equal(t, want, Size(size))
	}
}
