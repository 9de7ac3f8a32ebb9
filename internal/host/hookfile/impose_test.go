package hookfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func imposed(t *testing.T, text string, settings ...Setting) (string, []Change) {
	t.Helper()
	p := &Plan{after: text}
	require.NoError(t, p.Impose(settings))
	return p.after, p.Changes
}

func sandboxDigests(items ...string) []Setting {
	return []Setting{{Key: "box.on", Value: "true"}, {Key: "box.files.deny", Items: items}, {Key: "rules", Items: items}}
}

func TestWhatIsImposedComesOutToTheByte(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"{}", "{}\n", `{"a":1}`, "\ufeff{\r\n\t\"a\": 1e1\r\n}\r\n",
		`{"box":{"on":false}}`, `{"box": {"on": null, "files": { }}, "rules": [ ]}`, `{"box":{"on":true},"rules":["a"]}`,
		"{\n    \"rules\": [\n        \"mine\",\n        \"\\u0062\",\n        7\n    ],\n\n    \"box\": {\n    }\n}",
		`{"box":{"on":false},"box":{"files":{"deny":["b","b"]}}}`,
	} {
		first, changes := imposed(t, text, sandboxDigests("a", "b")...)
		require.NotEmpty(t, changes, text)
		assert.True(t, At(Load(first), "box.on").IsTrue(), text)
		assert.Subset(t, At(Load(first), "box.files.deny").Texts(), []string{"a", "b"}, text)

		again, changes := imposed(t, first, sandboxDigests("a", "b")...)
		assert.Equal(t, first, again)
		assert.Empty(t, changes, text)

		updated, _ := imposed(t, first, sandboxDigests("b", `c "é"`)...)
		for _, sandboxed := range []string{first, updated} {
			back, _ := imposed(t, sandboxed)
			assert.Equal(t, text, back)
		}
	}
}

func TestOnlyTheGuardsOwnItemsFollowThePolicy(t *testing.T) {
	t.Parallel()
	first, _ := imposed(t, `{"rules":["mine","a"]}`, sandboxDigests("a", "b")...)
	updated, changes := imposed(t, first, sandboxDigests("c")...)

	assert.Equal(t, []string{"mine", "a", "c"}, At(Load(updated), "rules").Texts())
	assert.Equal(t, []string{"c"}, At(Load(updated), "box.files.deny").Texts())
	assert.Contains(t, changes, Change{Action: actionAdd, Event: "rules", Entry: `["c"]`})
}

func TestWhatTheUserChangedSinceStays(t *testing.T) {
	t.Parallel()
	first, _ := imposed(t, `{"a":1}`, sandboxDigests("a")...)
	d, err := parseDocument(first, false)
	require.NoError(t, err)
	d.add(At(d.root, "box.files.deny"), "", []byte(`"mine"`))
	d.replace(At(d.root, "box.on"), []byte("false"))
	d.remove(At(d.root, "rules"), 0)

	back, _ := imposed(t, d.text)
	assert.JSONEq(t, `{"a":1,"box":{"on":false,"files":{"deny":["mine"]}}}`, back)
	mended, changes := imposed(t, d.text, sandboxDigests("a")...)
	assert.Len(t, changes, 2)
	assert.Equal(t, []string{"a"}, At(Load(mended), "rules").Texts())
}

func TestImposeRefusesWhatItCannotEdit(t *testing.T) {
	t.Parallel()
	for text, cause := range map[string]string{
		`{"box":[]}`: "box is an array, and must be an object", `{"rules":"a"}`: "rules is a string, and must be an array",
		`{"agent-guard":{"v":2}}`: "newer release", `{"agent-guard":true}`: "damaged",
	} {
		p := &Plan{after: text}
		require.ErrorContains(t, p.Impose(sandboxDigests("a")), cause)
		assert.Equal(t, text, p.after)
	}
}
