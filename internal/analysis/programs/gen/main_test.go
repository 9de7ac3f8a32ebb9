package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheTableIsCurrent(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(filepath.Join("..", sourceFile))
	require.NoError(t, err)
	want, err := generate(string(text), "..")
	require.NoError(t, err)
	got, err := os.ReadFile(filepath.Join("..", tableFile))
	require.NoError(t, err)
	if string(got) != string(want) {
		t.Fatalf("%s is stale: run go generate ./internal/analysis/programs", tableFile)
	}
}

func TestATypoFailsGeneration(t *testing.T) {
	t.Parallel()
	const cat = "[[program]]\nnames = ['cat']\nhandler = 'keepLines'\n"
	for text, want := range map[string]string{
		cat + "option = ['-n=']":       "unknown key program.option",
		cat + "options = ['-n= -c']":   `"-n= -c" is no option`,
		cat + "options = ['n=']":       `"n=" is no option`,
		cat + "style = 'gun'":          `"gun" is no style`,
		cat + "operands = ['inptu']":   `"inptu" is no role`,
		cat + "operands = ['command']": "starts no command",
		"[[program]]\nnames = ['a']\nhandler = 'inert'\noptions = ['-o=']":      "takes neither options nor operands",
		"[[program]]\nnames = ['a']\nhandler = 'remove'\noperands = ['output']": "does not sort files",
		cat + cat: `"cat" is listed twice`,
		"[[program]]\nnames = ['cat']\nhandler = 'keepLine'":                    `"keepLine" is no handler`,
		"[[program]]\nnames = ['cat']\nhandler = 'quoted'":                      `"quoted" is no handler`,
		"[[program]]\nnames = ['Cat']\nhandler = 'inert'":                       `"Cat" is no program's name`,
		"[[program]]\nhandler = 'inert'":                                        "it has no program's name",
		"[[command-option]]\nprograms = ['man']\noptions = ['-P,--run=']":       "no option ends in",
		"[[runner]]\nprograms = ['go']\ncode = ['.go']":                         `".go" is no pattern`,
		"[[variable]]\nprograms = ['go']\nnames = ['A']\nholds = 'words'":       `"words" is no value for holds`,
		"[[variable]]\nprograms = ['go']\nnames = ['A']\nholds = 'optionValue'": "names no option",
	} {
		_, err := generate(text, "..")
		assert.ErrorContains(t, err, want, text)
	}
}
