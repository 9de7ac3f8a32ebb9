package fingerprint

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzTable(f *testing.F) {
	const value = "correct-horse-battery"
	scheme, key := Scheme{Name: "table"}, newKey(make([]byte, keySize))
	sample, _ := scheme.Print(key, value)
	f.Add(encode(key, []Entry{{Note: []string{"a", "b"}, Prints: []Print{sample}}})[8:])
	f.Fuzz(func(t *testing.T, rest []byte) {
		table, _, ok := scheme.parse(append(binary.LittleEndian.AppendUint64(nil, checksum(rest)), rest...))
		if !ok {
			return
		}
		table.key = key
		for _, match := range table.Find("a " + value + " b") {
			require.Less(t, match.Entry, table.Len())
		}
		again, _, ok := scheme.parse(encode(key, table.entries()))
		require.True(t, ok)
		require.Equal(t, table.notes, again.notes)
		require.Len(t, again.records, len(table.records))
	})
}
