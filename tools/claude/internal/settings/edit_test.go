package settings

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// drawSettings makes a file with other people's hooks, any of extra among them, and any space between its tokens.
func drawSettings(t *rapid.T, extra ...string) string {
	list := func(items *rapid.Generator[string]) string {
		return "[ " + strings.Join(rapid.SliceOfN(items, 1, 3).Draw(t, "items"), " , ") + " ]"
	}
	hooks := rapid.SampledFrom(append(extra, `{ "type" : "command" , "command" : "lint" }`, `{"type":"http","url":"x,]}"}`))
	var listed []string
	for _, event := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{preToolUse, sessionStart, "Stop"}), rapid.ID).Draw(t, "events") {
		var groups []string
		for range rapid.IntRange(1, 3).Draw(t, "groups") {
			matcher := rapid.SampledFrom([]string{"", `"matcher" : "Bash" , `, `"matcher":"" , `}).Draw(t, "matcher")
			groups = append(groups, "{ "+matcher+`"hooks" : `+list(hooks)+" }")
		}
		listed = append(listed, `"`+event+`" : [ `+strings.Join(groups, " , ")+" ]")
	}
	settings := []string{`"n" : 1.0e1`, `"env" : { }`}
	if len(listed) > 0 {
		settings = append(settings, `"hooks" : { `+strings.Join(listed, " , ")+" }")
	}
	var text strings.Builder
	for token := range strings.FieldsSeq("{ " + strings.Join(rapid.Permutation(settings).Draw(t, "order"), " , ") + " }") {
		text.WriteString(token + rapid.SampledFrom([]string{"", " ", "\n", "\n\n  ", "\r\n\t"}).Draw(t, "space"))
	}
	return text.String()
}

func drawWiring(t *rapid.T) wiring {
	return rapid.SampledFrom([]wiring{{binary: binary}, {}, {require: true}}).Draw(t, "wiring")
}

func TestAnyLayoutComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := drawSettings(t)
		d, err := editable(original)
		require.NoError(t, err)
		register(d, drawWiring(t))
		require.True(t, json.Valid([]byte(d.text)))
		require.Empty(t, fatalFaults(d.root))
		require.False(t, Unhooks(original, d.text))
		require.True(t, Unhooks(d.text, original))

		unregister(d)
		require.NoError(t, d.err)
		require.Equal(t, original, d.text)
	})
}

func TestAnyMixIsRepairedInOneRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := drawSettings(t, `{"type":"command","command":"/old/agent-guard","args":["hook"]}`)
		d, err := editable(original)
		require.NoError(t, err)
		w := drawWiring(t)
		register(d, w)
		require.Empty(t, register(d, w))

		unregister(d)
		require.NoError(t, d.err)
		require.NotContains(t, d.text, program)
		for _, theirs := range []string{`"lint"`, `"x,]}"`} {
			require.Equal(t, strings.Count(original, theirs), strings.Count(d.text, theirs))
		}
	})
}
