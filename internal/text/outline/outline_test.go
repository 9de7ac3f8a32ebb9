package outline

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/text/jsontree"
)

func assertPlaced(t *testing.T, v jsontree.Value, text string) {
	require.True(t, v.Start >= 0 && v.Start <= len(text))
	for _, child := range v.Children {
		assertPlaced(t, child, text)
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"a": "//\"/*", /* b */ "c": [1,], // d`)
	f.Add(`{"a": ["//", ",]"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		bare := string(withoutComments(text))
		require.Len(t, bare, len(text))
		if json.Valid([]byte(text)) {
			require.Equal(t, text, bare)
		}
	})
}

func FuzzTOML(f *testing.F) {
	f.Add("a = true\n[[b.c]]\nd = ['e', {f = 1}]")
	f.Fuzz(func(t *testing.T, text string) {
		v, _ := TOML(text)
		assertPlaced(t, v, text)
	})
}

func TestJSONWithComments(t *testing.T) {
	t.Parallel()
	v, err := JSON("{\"a\": \"//\", /* b */\n// c\n\"d\": [\"e\",],}")
	require.NoError(t, err)
	assert.Equal(t, "//", v.Get("a").Text)
	assert.Equal(t, []string{"e"}, v.Get("d").Texts())
}
