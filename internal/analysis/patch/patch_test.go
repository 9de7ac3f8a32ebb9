package patch

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
)

func spell(actions []event.Action) string {
	verbs := map[event.ActionKind]string{
		event.WriteFile: "write", event.EditFile: "edit", event.AppendFile: "append", event.MoveFile: "move", event.DeleteFile: "delete",
	}
	var parts []string
	for _, a := range actions {
		parts = append(parts, fmt.Sprintf("%s %s [%s>%s]", verbs[a.Kind], a.Target, a.Old, a.Text))
	}
	return strings.ReplaceAll(strings.Join(parts, ", "), "\n", "|")
}

func TestActions(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{"*** Add File: a b.txt|+one|+|++two", "write a b.txt [>one||+two|]"},
		{"*** Add File: empty", "write empty [>]"},
		{"*** Delete File: /tmp/x", "delete /tmp/x [>]"},
		{"*** Update File: a|@@ def f():| keep|-old|+new|@@|-gone|*** End of File", "edit a [keep|old>keep|new], edit a [gone>]"},
		{"*** Update File: a|@@|+last", "append a [>last|]"},
		{"*** Update File: a| one||-two", "edit a [one||two>one|]"},
		{"*** Update File: a|@@| same", "append a [>]"},
		{"*** Update File: a|*** Move to: b|@@|-x|+y", "move a [>b], edit b [x>y]"},
		{"*** Update File: a|*** Move to: b", "move a [>b]"},
		{"*** Add File: a|+x|*** Delete File: b|*** Update File: c|-y", "write a [>x|], delete b [>], edit c [y>]"},
		// Clients forgive space around a header.
		{"  *** Add File:   a\t\r|+x\r", "write a [>x|]"},
		{"\ufeff*** Delete File: a\u00a0\ufeff", "delete a [>]"},
		{"*** Add File: a|+x| *** Delete File: b", "write a [>x|], delete b [>]"},
		{"*** Add File: a|*** End Patch|*** Delete File: b", "write a [>], delete b [>]"},
		// Where clients differ, both readings count.
		{"*** Update File: a| *** Move to: b", "append a [>], move a [>b]"},
		{"*** Add File: a|+x\r*** Delete File: b", "write a [>x\r*** Delete File: b|], write a [>x|], delete b [>]"},
		{"*** Update File: a|@@| *** Delete File: b|+x", "edit a [*** Delete File: b>*** Delete File: b|x]"},
		// A header that is added or removed is only text.
		{"*** Add File: a|+*** Delete File: b", "write a [>*** Delete File: b|]"},
		{"*** Update File: a|-*** Delete File: b", "edit a [*** Delete File: b>]"},
	} {
		actions, err := Actions(Begin + "\n" + strings.ReplaceAll(c[0], "|", "\n") + "\n*** End Patch\n")
		require.NoError(t, err, c[0])
		assert.Equal(t, c[1], spell(actions), c[0])
	}
}

func TestAPatchThatNamesNoFileIsAnError(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", Begin + "\n*** End Patch", "--- a/x\n+++ b/x\n@@\n+secret-value", "*** Move to: x"} {
		_, err := Actions(text)
		require.ErrorContains(t, err, "Add File")
		assert.NotContains(t, err.Error(), "secret-value")
	}
}

// FuzzActions holds that nothing which stands before a file's section can hide it, or the text that it adds.
func FuzzActions(f *testing.F) {
	for _, seed := range []string{
		"", Begin, "*** Update File: a\n*** Move to: b\n@@\n x\n-y\n+z\n*** End of File", "*** Add File: a\n+x\n*** End Patch", "*** Move to:\n\r", " ",
	} {
		f.Add(seed, "dir/name", "text")
	}
	f.Fuzz(func(t *testing.T, before, path, line string) {
		if strings.ContainsAny(path+line, "\r\n") || trim(path) != path {
			t.Skip()
		}
		for header, want := range map[string]event.Action{
			"Add File":    {Kind: event.WriteFile, Target: path, Text: line + "\n"},
			"Update File": {Kind: event.AppendFile, Target: path, Text: line + "\n"},
			"Delete File": {Kind: event.DeleteFile, Target: path},
		} {
			actions, err := Actions(before + "\n*** " + header + ": " + path + "\n+" + line + "\n*** End Patch")
			require.NoError(t, err)
			require.Equal(t, want, actions[len(actions)-1])
			require.False(t, slices.ContainsFunc(actions, func(a event.Action) bool { return strings.Contains(a.Target, "\n") }))
		}
	})
}
