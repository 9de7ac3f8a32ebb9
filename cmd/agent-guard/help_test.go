package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// checkUsage parses, and does not run, each call of the guard in some shell text. It returns how many there are.
func checkUsage(t *testing.T, where, text string) (calls int) {
	script, err := syntax.NewParser().Parse(strings.NewReader(text), where)
	require.NoError(t, err)
	for node := range syntax.Preorder(script) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		program := slices.IndexFunc(call.Args, func(word *syntax.Word) bool { return filepath.Base(word.Lit()) == "agent-guard" })
		if program != 0 && (program != 1 || call.Args[0].Lit() != "sudo") {
			continue
		}
		args, err := expand.Fields(nil, call.Args[program+1:]...)
		require.NoError(t, err, where)
		verb, rest, err := rootCommand().Find(args)
		calls++
		if assert.NoError(t, err, where) && assert.NoError(t, verb.ParseFlags(rest), "%s: %s", where, args) {
			assert.NoError(t, verb.ValidateArgs(verb.Flags().Args()), "%s: %s", where, args)
		}
	}
	return calls
}

func TestEveryVerbHasAnExampleThatItAccepts(t *testing.T) {
	t.Parallel()
	for verbs := []*cobra.Command{rootCommand()}; len(verbs) > 0; verbs = append(verbs[1:], verbs[0].Commands()...) {
		if verb := verbs[0]; !verb.Hidden {
			assert.Positive(t, checkUsage(t, verb.CommandPath(), verb.Example), "%s has no example", verb.CommandPath())
		}
	}
}

func manualPages(t *testing.T) map[string]string {
	files, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	pages := map[string]string{}
	for _, file := range append(files, "../../README.md") {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		pages[file] = string(data)
	}
	return pages
}

func TestTheManualShowsOnlyVerbsAndFlagsThatExist(t *testing.T) {
	t.Parallel()
	calls := 0
	for file, page := range manualPages(t) {
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
			calls += checkUsage(t, file, block[1])
		}
	}
	assert.Positive(t, calls)
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages := manualPages(t)
	for file, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(page, -1) {
			target := file
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(file), link[1])
			}
			if _, err := os.Stat(target); assert.NoError(t, err, file) && link[2] != "" {
				heading := regexp.MustCompile(`(?im)^#+ \W*` + strings.ReplaceAll(link[2], "-", `\W+`) + `\W*$`)
				assert.True(t, heading.MatchString(strings.ReplaceAll(pages[target], "'", "")), "%s: %s has no heading %s", file, target, link[2])
			}
		}
	}
}
