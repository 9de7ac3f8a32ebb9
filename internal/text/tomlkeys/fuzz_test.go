package tomlkeys

import (
	"regexp"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/stretchr/testify/require"
)

func FuzzLinesFindsEveryTopKey(f *testing.F) {
	f.Add("a = '''\nb = 1'''\n'c'.d = [\n{ e = \"]\\\"\" }, # ]\n]\n[[rule]]\nid = 1\n[ f . g ]\n")
	plain := regexp.MustCompile(`^[\w-]+$`)
	f.Fuzz(func(t *testing.T, text string) {
		lines := Lines(text)
		var values map[string]any
		// A key may be spelt with escapes, and a file's mark is taken off before.
		if _, err := toml.Decode(text, &values); err != nil || text == "" || text[0] > '~' || regexp.MustCompile(`\\[uUx]`).MatchString(text) {
			return
		}
		for key := range values {
			if plain.MatchString(key) {
				require.NotZero(t, lines[key], key)
				require.Contains(t, strings.Split(text, "\n")[lines[key]-1], key)
			}
		}
	})
}
