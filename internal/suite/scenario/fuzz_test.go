package scenario

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzParse(f *testing.F) {
	files, err := filepath.Glob("../../../testdata/fixtures/suite/*/[a-d]*" + Extension)
	require.NoError(f, err)
	require.NotEmpty(f, files)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(f, err)
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse("mine.toml", []byte(text))
		if err != nil {
			require.Regexp(t, `^mine\.toml(:\d+)?: (?s:.)`, err.Error())
			return
		}
		require.NotEmpty(t, s.Steps)
		if text[0] <= '~' && !strings.ContainsAny(text, "\r\x00") {
			saved, err := Parse("mine.toml", []byte("\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n")))
			require.NoError(t, err)
			require.Equal(t, s, saved)
		}
	})
}
