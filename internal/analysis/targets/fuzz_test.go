package targets

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agent-guard/internal/analysis/effects"
)

func FuzzToolsFiles(f *testing.F) {
	for _, seed := range []string{"a:\n  b: [c", "[a]\nb = 'c", "a=\"b\\", "x://a:b@[c:/d?host=,", `{"query":"mutation{a(b}"}`, "a: {b: `"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []string{"yaml", "json", "toml", "ini", "code", "line"} {
			_, err := readerOf(format)(effects.New(effects.Setting{}), text, []string{"a", "b"})
			require.True(t, err == nil || strings.HasPrefix(err.Error(), "it is not "), "an error must quote nothing")
		}
		settings, _ := parseDotenv(text)
		require.LessOrEqual(t, len(settings.Children), strings.Count(text, "="))
		require.NotContains(t, strings.Join(parseAddress(text).hosts, ""), "@")
		fieldsCalled(text)
	})
}
