package main

import (
	"path/filepath"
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
