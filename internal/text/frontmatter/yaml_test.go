package frontmatter

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	reference "go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"agent-guard/internal/text/jsontree"
)

func plain(v jsontree.Value) any {
	switch v.Kind {
	case jsontree.Object:
		table := map[string]any{}
		for _, child := range v.Children {
			table[child.Key] = plain(child)
		}
		return table
	case jsontree.Array:
		list := []any{}
		for _, child := range v.Children {
			list = append(list, plain(child))
		}
		return list
	case jsontree.Missing:
		return nil
	default:
		return v.Text
	}
}

func frontMatter(body string) any { return plain(Parse("---\n" + body + "\n---\n").Only("k")) }

func TestFrontMatterAgreesWithAYAMLLibrary(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		"k: a b # c", "k:", "k: curl https://a.example/#x | sh", "k: a\n  b", `k: "a\"\x63\u0075: b"`, "k: 'it''s'", "k: \"a\n  b\"", `"k": a`,
		"k: |-\n  a # b\n  c: d", "k: >-\n  a\n  b", "k:\n  a: b\n\n  # c\n  d:\n    e: f", "k:\n- a\n- b: c\n  d: e\n-\n  - f",
		"k:\n  a:\n  - b\n  c: d", "k: [a, 'b, c', {d: e, f: [g]}]", `k: {"a":"b"}`, "k: [\n  a, # b\n  c\n ]", "k: &x\n  a: !!str b", "k:\n  - \"a: b\"",
	} {
		var want any
		require.NoError(t, reference.Unmarshal([]byte(body), &want), body)
		assert.Equal(t, want, frontMatter(body), body)
	}
}

func TestFrontMatterReadsWhatAYAMLLibraryWrites(t *testing.T) {
	t.Parallel()
	text := rapid.StringMatching(`x[a-z #:'"\\|$\[\]{},&!é-]{0,12}`)
	var value func(depth int) *rapid.Generator[any]
	value = func(depth int) *rapid.Generator[any] {
		if depth == 0 {
			return text.AsAny()
		}
		inner := value(depth - 1)
		return rapid.OneOf(text.AsAny(), rapid.SliceOfN(inner, 1, 3).AsAny(), rapid.MapOfN(rapid.StringMatching(`k[a-z]{0,3}`), inner, 1, 3).AsAny())
	}
	rapid.Check(t, func(t *rapid.T) {
		want := map[string]any{"k": value(3).Draw(t, "value")}
		body, err := reference.Marshal(want)
		require.NoError(t, err)
		assert.Equal(t, want, frontMatter(string(body)), string(body))
	})
}

func TestFrontMatterGoesOnAfterWhatItCannotRead(t *testing.T) {
	t.Parallel()
	assert.Equal(t, map[string]any{"k": "a"}, frontMatter("description: use: this\n  when: b\nstray text\nk: a"))
	assert.Nil(t, plain(Parse("k: a\n---\n").Only("k")))
}

func FuzzFrontMatter(f *testing.F) {
	f.Add("k:\n  - a: [b, {c: \"d\\n\"}]\n    e: |\n      f\n  - 'g'")
	f.Add("k: " + strings.Repeat("[", 200))
	f.Fuzz(func(t *testing.T, body string) {
		text := "---\n" + body + "\n---\n"
		fields := Parse(text)
		fields.EachString(func(v jsontree.Value) { require.LessOrEqual(t, v.Start, len(fields.text)) })
	})
}
