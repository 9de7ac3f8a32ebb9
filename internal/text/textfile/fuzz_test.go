package textfile

import (
	"encoding/binary"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzEveryEncodingGivesTheSameText(f *testing.F) {
	for _, seed := range []string{"", "é 😀\r\n", "\xff\xfe\x00", "a\x00b\x00c\x00d\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		require.Equal(t, string(UTF8([]byte(text))), String(text))
		if !utf8.ValidString(text) {
			return
		}
		require.Equal(t, text, string(UTF8([]byte("\uFEFF"+text))))
		for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
			var wide []byte
			for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
				wide = order.AppendUint16(wide, unit)
			}
			require.Equal(t, text, string(UTF8(wide)))
		}
	})
}
