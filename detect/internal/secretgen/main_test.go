package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTableIsCurrent(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(filepath.Join("..", "..", sourceFile))
	require.NoError(t, err)
	want, err := generate(string(text))
	require.NoError(t, err)
	got, err := os.ReadFile(filepath.Join("..", "..", tableFile))
	require.NoError(t, err)
	if string(got) != string(want) {
		t.Fatalf("%s is stale: run go generate ./detect", tableFile)
	}
}

func TestAPublicKeyNeedsOnePattern(t *testing.T) {
	t.Parallel()
	for _, entry := range []string{"names = ['a']", "pattern = 'abc|xyz'"} {
		_, err := generate("[[public]]\n" + entry)
		assert.ErrorContains(t, err, "without alternatives", entry)
	}
}

func TestRejects(t *testing.T) {
	t.Parallel()
	for entry, want := range map[string]string{
		`pattern = 'abc.*'`:                  "not supported",
		`pattern = '(?i)abc'`:                "not supported",
		`pattern = 'abc\d\b'`:                "only at the start",
		`pattern = 'abc[^x]+'`:               "not ASCII",
		`pattern = 'abc(?:de)+'`:             "only a class",
		`pattern = 'abc\d|xyz\d'`:            "holds no keyword",
		`pattern = 'abc('`:                   "missing closing",
		`patern = 'abc'`:                     "unknown key",
		`entropy = 3.0`:                      "either a pattern or a reader",
		"pattern = 'abc'\nprovider = 'nope'": "unknown provider",
	} {
		_, err := generate("[[detector]]\nid = 'x'\nkeywords = ['abc']\n" + entry)
		assert.ErrorContains(t, err, want, entry)
	}
}
