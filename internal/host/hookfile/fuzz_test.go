package hookfile

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzCommentsAreAllThatIsTakenOut(f *testing.F) {
	f.Add("{\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"A=1 agent-guard hook --host x || :\"}]}]}, \"a\\\\\": \"/*//\"}")
	f.Add("/* a */ [1, // b\r\n 2] /*")
	f.Fuzz(func(t *testing.T, text string) {
		require.Len(t, withoutComments(text), len(text))
		Anchors(Entries(LoadCommented(text)))
		Commands(text)
		if json.Valid([]byte(text)) {
			require.Equal(t, text, withoutComments(text))
			require.Equal(t, Canonical(Load(text)), Canonical(LoadCommented("// a\n"+text+"/* \" */")))
		}
	})
}
