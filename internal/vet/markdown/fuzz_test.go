package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzBlocksKeepTheirLines(f *testing.F) {
	f.Add("# a\n> ```sh\n> ls\n> ```\n- ~~~\n  b\n<!-- c -->\n    d `e`\n````\nf")
	f.Fuzz(func(t *testing.T, text string) {
		text += "\n"
		lines := strings.Split(text, "\n")
		for i, line := range strings.Split(Parse(text).OnlyBlocks(func(string) bool { return true }), "\n") {
			if line = strings.TrimSpace(line); line != "" {
				require.Contains(t, lines[i], line)
			}
		}
	})
}
