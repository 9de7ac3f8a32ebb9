package rules

import (
	"flag"
	"fmt"
	"go/format"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite builtin_gen.go from denylist.toml")

// TestBuiltinIsCurrent is also the generator, since that needs the package's own types.
func TestBuiltinIsCurrent(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("../denylist.toml")
	require.NoError(t, err)
	parsed, fault := parse(source, Builtin, &Policy{})
	require.Nil(t, fault)

	code, err := format.Source(fmt.Appendf(nil,
		"// Code generated from denylist.toml by go generate. DO NOT EDIT.\n\npackage rules\n\nconst builtinDigest = %q\n\nvar builtin = %s\n",
		digestOf(source), literal(reflect.ValueOf(*parsed), true)))
	require.NoError(t, err)
	if *update {
		require.NoError(t, os.WriteFile("builtin_gen.go", code, 0o644))
	}
	current, err := os.ReadFile("builtin_gen.go")
	require.NoError(t, err)
	if string(current) != string(code) {
		t.Fatal("builtin_gen.go is stale: run go generate ./rules")
	}
}

// literal writes a value as Go that the linker lays out, so that nothing runs at start-up.
func literal(v reflect.Value, withType bool) string {
	var parts []string
	separator := ",\n"
	switch v.Kind() {
	case reflect.Pointer:
		return "&" + literal(v.Elem(), true)
	case reflect.Struct:
		for i := range v.NumField() {
			if !v.Field(i).IsZero() {
				parts = append(parts, v.Type().Field(i).Name+": "+literal(v.Field(i), true))
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, literal(v.Index(i), false))
		}
		if v.Type().Elem().Kind() == reflect.String {
			separator = ", "
		}
	case reflect.Uint8:
		return fmt.Sprint(v.Uint())
	default:
		return fmt.Sprintf("%#v", v)
	}
	body := strings.Join(parts, separator)
	if separator != ", " {
		body = "\n" + body + separator
	}
	if !withType {
		return "{" + body + "}"
	}
	return strings.ReplaceAll(v.Type().String(), "rules.", "") + "{" + body + "}"
}

func TestEveryBuiltinRuleExplainsAndProvesItself(t *testing.T) {
	t.Parallel()
	for _, entry := range builtin.rules {
		r := entry.rule
		require.NotEmpty(t, r.reason, r.id)
		require.NotEmpty(t, r.instead, r.id)
		require.NotEmpty(t, r.pass, r.id)
		if !needsState[r.id] {
			require.NotEmpty(t, r.match, r.id)
		}
	}
}

// needsState lists the rules that no single command can meet. The root package's tests cover them.
var needsState = map[string]bool{
	"trifecta.install": true, "trifecta.object": true,
	"opaque.undetermined": true, "undo.unsaved": true, "undo.checkpoint": true,
	"canary.leak": true, "session.locked": true, "opaque.interactive": true, "secret.erase": true, "skill.unvetted": true,
	"trifecta.both": true, "trifecta.destination": true, "trifecta.injection": true, "trifecta.code": true,
	"agent.manifest": true, "agent.limit": true, "agent.rate": true, "agent.quarantine": true,
}
