package rules

import (
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestBuiltinIsCurrentInPresets is also their generator.
func TestBuiltinIsCurrentInPresets(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("presets/*.toml")
	require.NoError(t, err)
	below, err := Load(Sources{})
	require.NoError(t, err)
	var all []preset
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		parsed, fault := parse(source, Builtin, below)
		require.Nil(t, fault)
		require.False(t, parsed.loosens(), "%s counts as trusted even when a stranger's project chooses it", file)
		all = append(all, preset{strings.TrimSuffix(filepath.Base(file), ".toml"), digestOf(source), *parsed})
	}
	code, err := format.Source(fmt.Appendf(nil,
		"// Code generated from presets/ by go generate. DO NOT EDIT.\n\npackage rules\n\nimport \"agent-guard/rules/manifest\"\n\nvar presets = %s\n",
		literal(reflect.ValueOf(all), true)))
	require.NoError(t, err)
	if *update {
		require.NoError(t, os.WriteFile("presets_gen.go", code, 0o644))
	}
	current, err := os.ReadFile("presets_gen.go")
	require.NoError(t, err)
	if string(current) != string(code) {
		t.Fatal("presets_gen.go is stale: run go generate ./rules")
	}
}
