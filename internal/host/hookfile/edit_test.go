package hookfile_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/tools/gemini"
)

// drawSettings makes a file with other people's hooks, any of extra among them, and any space between its tokens.
func drawSettings(t *rapid.T, client hookfile.Client, extra ...string) string {
	list := func(items *rapid.Generator[string]) string {
		return "[ " + strings.Join(rapid.SliceOfN(items, 1, 3).Draw(t, "items"), " , ") + " ]"
	}
	hooks := rapid.SampledFrom(append(extra, `{ "type" : "command" , "command" : "lint" }`, `{"type":"http","url":"x,]}"}`))
	var listed []string
	for _, event := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"PreToolUse", "BeforeTool", "preToolUse", "SessionStart", "Stop"}), rapid.ID).Draw(t, "events") {
		var groups []string
		for range rapid.IntRange(1, 3).Draw(t, "groups") {
			matcher := rapid.SampledFrom([]string{"", `"matcher" : "Bash" , `, `"matcher":"" , `}).Draw(t, "matcher")
			groups = append(groups, "{ "+matcher+`"hooks" : `+list(hooks)+" }")
		}
		if client.Flat {
			listed = append(listed, `"`+event+`" : `+list(hooks))
		} else {
			listed = append(listed, `"`+event+`" : [ `+strings.Join(groups, " , ")+" ]")
		}
	}
	settings := []string{`"n" : 1.0e1`, `"env" : { }`}
	if client.Versioned {
		settings = append(settings, `"version" : 1`)
	}
	if len(listed) > 0 {
		settings = append(settings, `"hooks" : { `+strings.Join(listed, " , ")+" }")
	}
	spaces := []string{"", " ", "\n", "\n\n  ", "\r\n\t"}
	if client.TakesComments {
		spaces = append(spaces, "/* note, \"] */", " // note }\n")
	}
	var text strings.Builder
	for token := range strings.FieldsSeq("{ " + strings.Join(rapid.Permutation(settings).Draw(t, "order"), " , ") + " }") {
		text.WriteString(token + rapid.SampledFrom(spaces).Draw(t, "space"))
	}
	return text.String()
}

// sharingTheirFiles are the clients in whose files the guard's entries stand beside other people's.
func sharingTheirFiles() []hookfile.Client {
	return slices.DeleteFunc(hosts.Clients(), func(c hookfile.Client) bool { return c.Script.Head != "" })
}

// eachWiring runs a property on the file of each client, in both kinds of entry.
func eachWiring(t *testing.T, property func(t *testing.T, draw *rapid.T, f file)) {
	for _, client := range sharingTheirFiles() {
		t.Run(client.Name, func(t *testing.T) {
			files := []file{fileOf(t, client, hookfile.User), fileOf(t, client, hookfile.Project)}
			rapid.Check(t, func(draw *rapid.T) {
				f := files[rapid.IntRange(0, 1).Draw(draw, "scope")]
				f.Require = f.Scope == hookfile.Project && rapid.Bool().Draw(draw, "require")
				property(t, draw, f)
			})
		})
	}
}

func TestAnyLayoutComesBack(t *testing.T) {
	t.Parallel()
	eachWiring(t, func(t *testing.T, draw *rapid.T, f file) {
		original := drawSettings(draw, f.Client)
		install(t, f.holding(t, original))
		installed := content(t, f.Path)
		require.Len(draw, hookfile.Entries(f.Load(installed)), len(f.Hooks(hookfile.Launch{}, f.Setup)))
		require.False(draw, f.Unhooks(original, installed))
		require.True(draw, f.Unhooks(installed, original))

		uninstall(t, f)
		require.Equal(draw, original, content(t, f.Path))
	})
}

func TestAnyMixIsRepairedInOneRun(t *testing.T) {
	t.Parallel()
	eachWiring(t, func(t *testing.T, draw *rapid.T, f file) {
		original := drawSettings(draw, f.Client, `{"type":"command","command":"/old/agent-guard","args":["hook"]}`)
		install(t, f.holding(t, original))
		require.Empty(draw, install(t, f).Changes)

		uninstall(t, f)
		left := content(t, f.Path)
		require.NotContains(draw, left, hookfile.Program)
		for _, theirs := range []string{`"lint"`, `"x,]}"`, "note"} {
			require.Equal(draw, strings.Count(original, theirs), strings.Count(left, theirs))
		}
	})
}

func TestWhatLooksLikeACommentInAStringIsKept(t *testing.T) {
	t.Parallel()
	const original = "{\n  // mine\n  \"url\": \"https://example.com/*\\\"//\"\n}\n"
	f := fileOf(t, gemini.Client(), hookfile.User).holding(t, original)
	install(t, f)
	assert.Equal(t, `https://example.com/*"//`, f.Load(content(t, f.Path)).Get("url").Text)
	uninstall(t, f)
	assert.Equal(t, original, content(t, f.Path))
}

// Copilot CLI ignores "args", and would start a shell that reads the payload as its script.
func TestAProjectsClaudeEntriesAreCommandLines(t *testing.T) {
	t.Parallel()
	const earlier = `{"type":"command","command":"/bin/sh","args":["-c","exit 0","agent-guard"]}`
	f := target(t, hookfile.Project).holding(t, `{"hooks":{"PreToolUse":[{"hooks":[`+earlier+`]}]}}`)
	assert.Equal(t, "repair", install(t, f).Changes[0].Action)
	assert.NotContains(t, content(t, f.Path), `"args"`)
}
