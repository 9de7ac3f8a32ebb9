package git

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzConfigAgreesWithGit(f *testing.F) {
	for _, seed := range []string{
		"[Alias] St = status ; why\r\n\tlg = \"log #1\" \\\n --all\n[url \"git@github.com:\"]\ninsteadOf = gh:\n",
		"\uFEFF[remote \"a\"]\nurl = b\n", "[a]\r\nb = c \\\r\n d\r\n", "[a]\n# why \\\nb = c\n", "[a]\nb = c\\\\\nd = \"e\\t\\\"\"\n",
		"[a \"b]\\\"\"]\nc\n", "[A.B]\nc = d\n", "[a\t\"b\"][c] d=e",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		config := Sources{}.ReadFile(files{"/r/config": text}, "/r/config")
		git := exec.Command("git", "config", "--file", "-", "--no-includes", "--list", "--null")
		git.Dir, git.Env, git.Stdin = "/", []string{"GIT_CONFIG_NOSYSTEM=1"}, strings.NewReader(text)
		listed, err := git.Output()
		if err != nil || strings.ContainsAny(text, "\x00") {
			return
		}
		// Releases of git differ in which blanks of a value they keep.
		words := func(value string) string { return strings.Join(strings.Fields(value), " ") }
		var want Config
		for entry := range strings.FieldsFuncSeq(string(listed), func(r rune) bool { return r == 0 }) {
			key, value, valued := strings.Cut(entry, "\n")
			if !valued {
				value = "true"
			}
			want.Set(key, words(value))
		}
		for i := range config {
			config[i].Value, config[i].File = words(config[i].Value), ""
		}
		require.Equal(t, want, config)
	})
}
