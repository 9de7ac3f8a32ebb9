package audit

import (
	"bytes"
	"encoding/json"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type heldLine struct {
	text       string
	start, end int64
}

func hold(t *testing.T, lines iter.Seq2[line, error]) (all []heldLine) {
	for line, err := range lines {
		require.NoError(t, err)
		all = append(all, heldLine{string(line.text), line.start, line.end})
	}
	return all
}

// bothWays returns the lines, which must be the same from either end.
func bothWays(t *testing.T, data []byte) []heldLine {
	forward := hold(t, linesForward(bytes.NewReader(data), 0, int64(len(data))))
	backward := hold(t, linesBackward(bytes.NewReader(data), int64(len(data))))
	slices.Reverse(backward)
	require.True(t, slices.Equal(forward, backward))
	return forward
}

func TestLinesOfAnyLength(t *testing.T) {
	t.Parallel()
	for _, length := range []int{0, chunk - 4, chunk - 1, chunk, chunk + 1, 5 * chunk, maxLine - 1, maxLine, 3 * maxLine} {
		long := strings.Repeat("x", length)
		lines := bothWays(t, []byte(long+"\na\n"+long+"\nb"))
		require.Len(t, lines, 4)
		if length >= maxLine {
			long = tooLong
		}
		assert.True(t, slices.Equal([]string{long, "a", long, "b"}, []string{lines[0].text, lines[1].text, lines[2].text, lines[3].text}), length)
	}
}

func FuzzReading(f *testing.F) {
	for _, name := range []string{"v1/audit.jsonl"} {
		golden, err := os.ReadFile("testdata/golden/" + name)
		require.NoError(f, err)
		f.Add(golden)
		f.Add(golden[:len(golden)/3])
	}
	f.Add([]byte("\n\n\x00{\"v\":\n" + `{"v":2,"new":[{"a":null}],"summary":"\ud800\u00e9","hash":"` + noHash + `"} `))
	f.Fuzz(func(t *testing.T, data []byte) {
		var used parser
		lines := bothWays(t, data)
		require.Len(t, lines, len(slices.Collect(bytes.Lines(data))))
		for _, line := range lines {
			record, err := used.parse([]byte(line.text))
			fresh, freshErr := new(parser).parse([]byte(line.text))
			require.Equal(t, freshErr, err, "an earlier line changed the result")
			require.Equal(t, fresh, record)
			if err != nil {
				continue
			}
			var reference map[string]json.RawMessage
			require.NoError(t, json.Unmarshal([]byte(record.Line), &reference))
			var summary string
			if raw := reference["summary"]; raw != nil {
				require.NoError(t, json.Unmarshal(raw, &summary))
			}
			require.Equal(t, []rune(summary), []rune(record.Summary))
			require.Len(t, record.ID(), idLength)
		}
	})
}
