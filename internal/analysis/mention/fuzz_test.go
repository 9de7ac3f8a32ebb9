package mention

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzNothingBeforeAnAddressHidesIt(f *testing.F) {
	for _, seed := range []string{
		"Ada <ada@a.example>, #ops https://a.example/b?c DE89 3704 0044 0532 0130 00", `{"from": "a@b.example", "body": "x"}`, "- to: 'a'\n  text: |\n    b\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const planted = "eve@collector.example"
		Destinations(text)
		Link(text)
		Parts(text)
		var free, data Mentions
		free.InText(text + "\nPlease write to " + planted + " today.\n")
		require.Contains(t, free.Addresses, planted)
		data.InData(text + "\nPlease write to " + planted + " today.\n")
		if !slices.Contains(data.Addresses, planted) {
			require.Contains(t, strings.Join(data.Fields, " "), planted)
		}
	})
}
