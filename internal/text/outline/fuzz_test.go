package outline

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"agent-guard/internal/text/jsontree"
)

func FuzzOutlines(f *testing.F) {
	for _, seed := range []string{
		"---\nhooks:\n  a:\n    - b: [c, {d: 'e'}]\n      f: |\n        g\n---\n", `{"a": "//", /* b */ "c": [1,]} // d`, `["/*", {"a": "\\"}]`, "[a]\nb = [{ c = 'd' }]\n[[e]]\nf = true",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fromTOML, _ := TOML(text)
		fromJSON, err := JSON(text)
		for _, root := range []jsontree.Value{fromTOML, fromJSON} {
			root.EachString(func(v jsontree.Value) { require.True(t, 0 <= v.Start && v.Start <= len(text), v.Start) })
		}
		if json.Valid([]byte(text)) {
			strict, _ := jsontree.Parse([]byte(text))
			require.NoError(t, err)
			require.Equal(t, strict, fromJSON)
		}
	})
}
