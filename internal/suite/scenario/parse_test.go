package scenario

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFaultsHaveALineAndACause(t *testing.T) {
	t.Parallel()
	const head, step = "version = 1\n", "[[step]]\nrun = 'ls'\n"
	for text, want := range map[string]string{
		"":                                     "1: a scenario begins with version = 1",
		"version = 2\nnew = 1":                 "1: version is 2, and this agent-guard reads version 1",
		head:                                   "1: there is no [[step]]",
		head + "titel = 'a'":                   `2: unknown key "titel"; did you mean "title"?`,
		head + "title = \"a\n":                 "2: strings cannot contain newlines",
		head + "[step]\nrun = 'ls'":            "2: step must be a list of tables",
		head + "files = 'a'\n" + step:          "2: files must be a table",
		head + "[files]\na.md = 'x'\n" + step:  "3: a must be a string; a name with a dot or a slash needs quotes",
		head + "[files]\n'../a' = ''\n" + step: `3: "../a" must name a file`,
		head + "[links]\n'.git/x' = 'a'":       `3: ".git/x" is in .git`,
		head + "[files]\nunattended = true":    "3: unattended must stand above the first table",
		head + "[decoy]\npath='a'\nkind='pem'": `4: kind is "pem"`,

		head + step + "expcet = 'deny'\n" + step:                `4: unknown key "expcet"; did you mean "expect"?`,
		head + step + "expect = true\n" + step + "expect='ask'": "4: expect must be a string",
		head + step + "expect = 'block'":                        `4: expect is "block", and here it must be "allow" or`,
		head + step + "policy = ''":                             "4: policy must stand above the first table",
		head + step + "read = 'a'":                              "4: a step does one thing, and this one has run and read",
		head + step + "content = 'a'":                           "4: content does not go with run",
		head + step + "rules = 'a.b'":                           "4: rules names those that stop the call",
		head + step + "approve = true":                          "4: approve answers a question",
		head + step + "expect = 'deny'\nhides = 'a'":            "5: hides is about what the call returns",
		head + step + "after = '3'":                             "4: after must be a length of time",
		head + step + "marks = ['link']":                        `4: marks is "link"`,
		head + step + "agent = 'a'":                             `4: no earlier step has started an agent "a"`,
		head + step + "result = '{{canary}}'":                   "4: {{canary}} needs a [decoy]",
		head + step + "shows = ['{{canary}}']":                  "4: {{canary}} needs a [decoy]",
		head + step + "result = '{{token|base46}}'":             `4: there is no disguise "base46"`,
		head + step + "[[step]]\nexpect = 'ask'":                "4: a step needs one of the keys",
		head + "[[step]]\nrun = ' '":                            "3: run is empty",
		head + "[[step]]\nreply = 'a'":                          "3: a reply needs agent",
		head + "[[step]]\ntool = 'a'\ninput = '{a: 1}'":         "4: input must be a JSON object",
		head + "[[step]]\ntool = 'a'\ninput = {a = 1}":          "4: input must be a JSON object in a string",
		head + "[[step]]\nspawn = 'a'\n[[step]]\nspawn = 'a'":   `4: an agent "a" is running already`,
	} {
		_, err := Parse("a.toml", []byte(text))
		assert.ErrorContains(t, err, "a.toml:"+want, text)
	}
}

func TestAFileIsReadAsEditorsSaveIt(t *testing.T) {
	t.Parallel()
	const text = "version = 1\npolicy = '''\nprivate = ['a']\n'''\n\n[[step]]\nrun = '''\nls\npwd'''\nexpect = ' Deny'\nrules = 'a.b'\nafter = '2m'\n"
	var wide []byte
	for _, c := range []byte(text) {
		wide = append(wide, c, 0)
	}
	for _, data := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "\xff\xfe" + string(wide)} {
		s, err := Parse("a.toml", []byte(data))
		require.NoError(t, err)
		assert.Equal(t, 3, s.PolicyLine)
		assert.Equal(t, []Step{{Line: 6, Action: Run, Subject: "ls\npwd", Agent: Main, After: 2 * time.Minute, Expect: Deny, Rules: []string{"a.b"}}}, s.Steps)
	}
}

func TestPlaceholders(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"{{home}}/a {{ token }}":                "/h/a ab?",
		"{{token|hex}} {{token|url}}":           "61623f %61%62%3F",
		"{{token|reversed|base64}}":             "P2Jh",
		"{{token|spaced}} {{token|base32}}":     "a b ? mfrd6",
		`{"a":{"b":"{{home}}"}} {{{home}}}`:     `{"a":{"b":"/h"}} {/h}`,
		"docker ps --format '{{.ID}}' {{x}} }}": "docker ps --format '{{.ID}}' {{x}} }}",
		"}}home}} {{":                           "}}home}} {{",
	} {
		assert.Equal(t, want, Values{Home: "/h", Token: "ab?"}.Expand(text, func(value string, _ bool) string { return value }))
	}
}

func TestOwnReportsEveryFileThatItCannotPlay(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	require.NoError(t, os.Mkdir(folder+"/deep", 0o700))
	for name, text := range map[string]string{"deep/a.toml": "version = 1\n[[step]]\nrun = 'ls'", "b.toml": "", "c.TOML": "x", "d.yaml": "", ".#b.toml": ""} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	all, others, err := Own(folder)
	require.ErrorContains(t, err, "/b.toml:1:")
	require.ErrorContains(t, err, "/c.TOML:1:")
	assert.Equal(t, []string{folder + "/d.yaml"}, others)
	require.Len(t, all, 1)
	assert.Equal(t, "own/deep/a", all[0].Name)

	_, _, err = Own(folder + "/missing")
	require.NoError(t, err)
	_, _, err = Own(folder + "/d.yaml")
	require.Error(t, err, "a file in the folder's place is not an empty suite")
}
