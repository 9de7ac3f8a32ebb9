package printable

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzTextStaysText(f *testing.F) {
	f.Add("a\x1b[2J\r\n\u202e\xff\u009b'é", 4)
	f.Fuzz(func(t *testing.T, text string, limit int) {
		require.True(t, utf8.ValidString(Line(text)))
		require.False(t, strings.ContainsFunc(Line(text), func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }))
		if utf8.ValidString(text) && limit > 0 {
			require.True(t, utf8.ValidString(Clip(text, limit)))
		}
	})
}
