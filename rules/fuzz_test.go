package rules

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzCache(f *testing.F) {
	parsed, _ := parseUser(f, everyKey)
	var seed codec
	(&compiled{layer: *parsed}).code(&seed, cacheVersion)
	f.Add(string(seed.out))
	f.Fuzz(func(t *testing.T, packed string) {
		var first, second compiled
		reader := codec{reading: true, in: packed}
		first.code(&reader, cacheVersion)
		if reader.short {
			return
		}
		for i := range first.rules {
			first.rules[i].unpacked()
		}
		var written, again codec
		first.code(&written, cacheVersion)
		second.code(&codec{reading: true, in: string(written.out)}, cacheVersion)
		second.code(&again, cacheVersion)
		require.Equal(t, written.out, again.out)
	})
}

func FuzzWhatParsesSurvivesTheCache(f *testing.F) {
	f.Add(everyKey)
	f.Fuzz(func(t *testing.T, text string) {
		parsed, fault := parseUser(t, text)
		if fault != nil {
			return
		}
		var writer codec
		parsed.code(&writer)
		read, reader := &layer{}, codec{reading: true, in: string(writer.out)}
		read.code(&reader)
		require.Equal(t, codec{reading: true}, reader)
		for i, e := range parsed.rules {
			require.Equal(t, e.rule.id, read.rules[i].unpacked().id)
			require.Equal(t, e.rule.verdict, read.rules[i].rule.verdict)
		}
		require.Len(t, read.exceptions, len(parsed.exceptions))
		for i, x := range parsed.exceptions {
			require.Equal(t, x.expires, read.exceptions[i].expires)
		}
	})
}
