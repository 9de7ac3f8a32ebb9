package wildcard

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzMatch(f *testing.F) {
	for _, seed := range [][2]string{{"*prod*", "a/prod"}, {"a/**/?", "a/b"}, {"{a,b}[c-d]\\*", "ac*"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if !utf8.ValidString(pattern) || !utf8.ValidString(text) || strings.Contains(pattern+text, "\x00") {
			return
		}
		require.True(t, Valid(Escape(text)))
		require.Equal(t, pattern == text, Match(Escape(pattern), text))
		require.True(t, Match(Escape(text), text))
		if !Valid(pattern) {
			return
		}
		matched := Match(pattern, text)
		if !strings.ContainsAny(pattern, `[]{}\`) {
			expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
			require.Equal(t, regexp.MustCompile("(?s)^"+expression+"$").MatchString(text), matched)
		}
	})
}
