package frontmatter

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzParse(f *testing.F) {
	f.Add("name: 'a'\ntools:\n  - Read # x\n  - Bash(git a, b)\n\"d\": >-\n more\n---\nbody: 1")
	f.Fuzz(func(t *testing.T, body string) {
		text := "---\n" + strings.ReplaceAll(body, "\r", "")
		fields := Parse(text)
		require.Equal(t, fields, Parse("\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n")))
		for _, field := range fields.Children {
			require.LessOrEqual(t, fields.Line(field.Key), 1+strings.Count(text, "\n"))
		}
	})
}
