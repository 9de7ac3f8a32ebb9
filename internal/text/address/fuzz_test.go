package address

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzParseFindsTheHostThatAClientWould(f *testing.F) {
	for _, seed := range []string{
		"https://u:p@A.example.:8/a/../b?c#d", "http://0x7f.1/", "http://[::ffff:1.2.3.4]:1", `http://a.example\@b.example`, "git@[::1]:a", "see (bücher.de).",
	} {
		f.Add(seed)
	}
	name := regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9.-]*$`)
	f.Fuzz(func(t *testing.T, text string) {
		ParseRemote(text)
		for _, found := range URLs(text) {
			require.Contains(t, text, found)
		}
		require.NotContains(t, NamedHosts(text), "")
		a := Parse(text)[0]
		require.True(t, a.Path == "" || a.Path[0] == '/', a.Path)
		if u, err := url.Parse(text); err == nil && strings.HasPrefix(u.Scheme, "http") && !strings.Contains(u.Scheme, ".") && name.MatchString(u.Hostname()) {
			require.Equal(t, strings.TrimRight(strings.ToLower(u.Hostname()), "."), a.Host)
		}
	})
}
