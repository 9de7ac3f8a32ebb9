package detect_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agent-guard/detect"
	"agent-guard/internal/text/tokentest"
)

// checkFindings checks what must hold for any text.
func checkFindings(t *testing.T, secrets *detect.Secrets, text string) {
	t.Helper()
	found, done := secrets.FindInResult(text), 0
	for _, f := range found {
		require.True(t, done <= f.Start && f.Start < f.End && f.End <= len(text), "%q: %+v", text, found)
		done = f.End
	}
	redacted := detect.Redact(text, found)
	require.Equal(t, strings.Count(text, "\n"), strings.Count(redacted, "\n"), text)
	require.GreaterOrEqual(t, detect.CountMarkers(redacted), len(found), text)
}

// Byte-level fuzzing seldom spells a keyword, so this splices the pieces that the readers branch on.
func TestSplicedSyntax(t *testing.T) {
	t.Parallel()
	key := strings.Split(tokentest.Token("pem-rsa", 0), "\n")
	pieces := append(strings.Fields(`password token key KEY pwd API_KEY secret aws cookie Bearer value is string postgres :// @ : = " ' > < / \
		, ; ( [ ] { * | - _ . $ % & ? # m 12 hunter2x a.b \n \" %3D \u0041 eyJ [REDACTED:x] →
		@tcp( :thin: :5432: host= </key> <string> [] """ <- :- api_keys snyk Authorization Plum7731! user`),
		"IDENTIFIED BY ", "machine a.b login me ", " default ", tokentest.Random("{uuid}", 0),
		" ", " ", "\n", "\r\n", "\t", "-u ", key[0], key[1], key[len(key)-1], inBase64("pwd=hunter2x"),
		tokentest.Token("square", 0), tokentest.Token("jwt", 0), tokentest.Token("aws-secret", 0), tokentest.Token("mailchimp", 0))
	secrets, r := detect.NewSecrets(), rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		var text strings.Builder
		for range 1 + r.IntN(10) {
			text.WriteString(pieces[r.IntN(len(pieces))])
		}
		checkFindings(t, secrets, text.String())
	}
}

func FuzzFindInResult(f *testing.F) {
	for _, id := range tokentest.IDs() {
		f.Add(placeToken("NAME: 'TOKEN'\n", id, tokentest.Token(id, 0)))
	}
	f.Add(`{\"password\":\"hunter2x\"} Cookie: a=b; c=d` + inBase64("DB_PASS=hunter2x"))
	secrets := detect.NewSecrets(acmeDetector())
	f.Fuzz(func(t *testing.T, text string) { checkFindings(t, secrets, text) })
}
