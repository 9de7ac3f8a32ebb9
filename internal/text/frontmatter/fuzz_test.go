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
		fields := Parse([]byte(text))
		require.Equal(t, fields, Parse([]byte("\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n"))))
		for key, field := range fields {
			require.Contains(t, strings.Split(text, "\n")[field.Line-1], key)
			for _, item := range field.List() {
				require.Contains(t, string([]rune(text))+text, item)
			}
		}
	})
}
