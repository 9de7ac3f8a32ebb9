package recipes

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// sameWithCRLF also checks that each command has a line of the file.
func sameWithCRLF(t *testing.T, text string, read func(string, Request) []Command) {
	run := func(text string) []Command {
		steps := 0
		return read(text, Request{
			Dir: "/p", Targets: []string{"all"}, Overrides: map[string]string{},
			Include: func(string) string { return "" }, Exists: func(string) bool { return false },
			Step: func(n int) bool { steps += n; return steps < 10_000 },
		})
	}
	text = strings.ReplaceAll(text, "\r", "")
	commands := run(text)
	require.Equal(t, commands, run(strings.ReplaceAll(text, "\n", "\r\n")))
	for _, c := range commands {
		require.LessOrEqual(t, c.Line, strings.Count(text, "\n")+1)
	}
}

func FuzzMake(f *testing.F) {
	f.Add("A := $(shell pwd)\nB = $(A:.c=.o) $(addprefix x,$(B))\ndefine C\nls\nendef\nifeq (a,b)\ninclude x\nendif\nall: b ; @ls $@ \\\n $(B)\n%:\n\t-$(C) $$x\n")
	f.Fuzz(func(t *testing.T, text string) { sameWithCRLF(t, text, Make) })
}

func FuzzJust(f *testing.F) {
	f.Add("a := `pwd` + 'x' / a\nalias b := c\nimport 'x'\nall x='1' *y: b (c x) && c\n  @ls {{a}} {{x}}\nc:\n  #!/bin/sh\n  ls\n")
	f.Fuzz(func(t *testing.T, text string) { sameWithCRLF(t, text, Just) })
}

func FuzzPackage(f *testing.F) {
	f.Add("{\"workspaces\":{\"packages\":[\"a/*\"]},\n\"scripts\":{\"a\":\"ls\",\n\"b\":1}}")
	f.Fuzz(func(t *testing.T, text string) {
		PnpmWorkspaces(text)
		for _, script := range ReadPackage(text).Scripts {
			require.Positive(t, script.Line)
			require.LessOrEqual(t, script.Line, strings.Count(text, "\n")+1)
		}
	})
}
