package jsontree

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// plain is a value as encoding/json gives it.
func plain(v Value) any {
	switch v.Kind {
	case Object:
		members := map[string]any{}
		for _, child := range v.Children {
			members[child.Key] = plain(v.Get(child.Key))
		}
		return members
	case Array:
		items := []any{}
		for _, child := range v.Children {
			items = append(items, plain(child))
		}
		return items
	case Number:
		return json.Number(v.Text)
	case String:
		return v.Text
	case Bool:
		return v.IsTrue()
	default:
		return nil
	}
}

func decoded(t *testing.T, source string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(source))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	return value
}

func FuzzParseAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2e3,true,null,{}],"a":"\u00e9\n"}`, ` ["\ud800x","\ud83d\ude00"] `, `{"a":1,}`, `1 2`, `{1:2}`, ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		root, err := Parse([]byte(source))
		require.Equal(t, json.Valid([]byte(source)), err == nil, err)
		if err != nil || !utf8.ValidString(source) {
			return
		}
		require.Equal(t, decoded(t, source), plain(root))
		for _, v := range append(root.Children, root) {
			require.Equal(t, plain(v), decoded(t, source[v.Start:v.End]), "its offsets")
		}
	})
}

func FuzzWriter(f *testing.F) {
	f.Add("a\"", "\\\x00\xff\u2028\n")
	f.Fuzz(func(t *testing.T, key, text string) {
		var line Writer
		line.Strings(key, []string{text, ""})
		require.NotContains(t, string(line.Bytes()), "\n")
		want := map[string]any{strings.ToValidUTF8(key, "\uFFFD"): []any{strings.ToValidUTF8(text, "\uFFFD"), ""}}
		require.Equal(t, want, decoded(t, string(line.Bytes())))
	})
}
