package rules

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
)

func FuzzTheSieveLosesNoName(f *testing.F) {
	for _, seed := range [][2]string{
		{"**/*.{pem,key}", "a/site.key"}, {"~/p/**/Login Data", "x/login data"}, {"secrets", "a/secrets/b"}, {"./tree/a/**", "a"},
		{"**/id_{rsa,dsa}[-_.]*", "id_rsa.old"}, {"**/caf\u00e9/*", "cafe\u0301/menu"}, {"/h/p/tree/?.db", "a.db"}, {`**/a\*b`, "a*b"},
	} {
		f.Add(seed[0], seed[1], true)
		f.Add(seed[0], seed[1], false)
	}
	f.Fuzz(func(t *testing.T, pattern, name string, folds bool) {
		if pattern == "" || pattern[0] == '!' || strings.HasPrefix(pattern, listPrefix) || !doublestar.ValidatePattern(pattern) || !utf8.ValidString(pattern+" "+name) {
			return
		}
		e := &event.Effect{Object: event.Object{Path: "/h/p/tree", Roots: []string{"/h/p"}}}
		if folds {
			e.Facts.Add(event.IgnoresCase)
		}
		for i := range fewNames {
			e.Beneath = append(e.Beneath, fmt.Sprint(e.Path, "/", i))
		}
		name = e.Path + "/" + name
		e.Beneath = append(e.Beneath, name)
		if d := (&decision{Call: Call{Home: "/h"}}); d.pathMatches(pattern, spellingOf(name, e), e) {
			require.Contains(t, d.namesBeneath([]string{pattern}, e), name)
		}
	})
}
