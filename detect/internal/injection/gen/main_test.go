package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTablesAreFresh(t *testing.T) {
	t.Parallel()
	want, err := generate(os.DirFS("../vocabulary"))
	require.NoError(t, err)
	got, err := os.ReadFile(filepath.Join("..", output))
	require.NoError(t, err)
	assert.True(t, bytes.Equal(want, got), "%s is stale: run go generate ./detect/...", output)
}

func TestMistakesNameTheirLine(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"# note\noverride 1 1: NOPE": "v.txt:2: unknown class NOPE",
		"A = a\n  b\nA = c":          "v.txt:3: class A is defined twice",
		"A = (a b":                   "v.txt:1: missing )",
		"A = [a b":                   "v.txt:1: the pattern ends too early",
		"A = a )":                    `v.txt:1: unexpected ")"`,
		"A = !a_b":                   "v.txt:1: ! takes single words or a place",
		"override: a":                "v.txt:1: expected",
		"override 1 1: @start a?":    "v.txt:1: the rule needs no word",
	} {
		_, err := generate(fstest.MapFS{"v.txt": {Data: []byte(text)}})
		assert.ErrorContains(t, err, want)
	}
}
