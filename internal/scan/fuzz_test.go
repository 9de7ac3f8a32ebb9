package scan

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzAddedInventsNoLine(f *testing.F) {
	f.Add("diff --git a/a b/a\n--- a/a\n+++ \"b/\\303\\251\"\n@@ -1,1 +1,2 @@\n-a\n+b\n++++ c\n\\ No newline at end of file\n")
	f.Add("diff --cc a\n+++ b/a\n@@@ -1,0 -1,0 +1,1 @@@\n++a\n")
	f.Fuzz(func(t *testing.T, diff string) {
		_ = Added(strings.NewReader(diff), func(run Run) { // a diff that is cut short is an error
			for line := range strings.Lines(run.Text) {
				require.Contains(t, diff, strings.TrimSuffix(line, "\n"))
			}
		})
	})
}
