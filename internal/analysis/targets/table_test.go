package targets

import (
	"flag"
	"fmt"
	"go/format"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/text/wildcard"
)

var update = flag.Bool("update", false, "rewrite table_gen.go from targets.toml")

// TestTableIsCurrent is also the generator, since that needs the package's own types.
func TestTableIsCurrent(t *testing.T) {
	t.Parallel()
	var parsed table
	meta, err := toml.DecodeFile("targets.toml", &parsed)
	require.NoError(t, err)
	require.Empty(t, meta.Undecoded())

	literal := strings.ReplaceAll(fmt.Sprintf("%#v", parsed), "targets.", "")
	literal = regexp.MustCompile(`\b[A-Z]\w*:(\[\]\w+\(nil\)|""|false)(, )?`).ReplaceAllString(literal, "")
	literal = regexp.MustCompile(`([{ ])(tool|place|lookup)\{`).ReplaceAllString(literal, "$1\n{")
	// A switch touches less memory than a search, for the many programs that have no row.
	var cases strings.Builder
	for i, row := range parsed.Tools {
		fmt.Fprintf(&cases, "case \"%s\":\nreturn &known.Tools[%d]\n", strings.Join(row.Programs, `", "`), i)
	}
	code, err := format.Source(fmt.Appendf(nil, `// Code generated from targets.toml by go generate. DO NOT EDIT.

		package targets

		func toolNamed(program string) *tool {
			switch program {
			%s}
			return nil
		}

		var known = %s`, cases.String(), literal))
	require.NoError(t, err)
	if *update {
		require.NoError(t, os.WriteFile("table_gen.go", code, 0o644))
	}
	current, err := os.ReadFile("table_gen.go")
	require.NoError(t, err)
	if string(current) != string(code) {
		t.Fatal("table_gen.go is stale: run go generate ./internal/analysis/targets")
	}
}

func TestEveryRowCanMatch(t *testing.T) {
	t.Parallel()
	checkCommands := func(lists ...[]string) {
		for word := range strings.FieldsSeq(strings.Join(slices.Concat(lists...), " ")) {
			assert.True(t, wildcard.Valid(word), word)
		}
	}
	checkCommands(known.Reads, known.Remote.Reads, known.Remote.Changes)
	var used []string
	for _, row := range known.Tools {
		used = append(used, row.Places...)
		checkCommands(row.Changes, row.Reads, row.Live, row.Wider, row.Lends, row.Overrides)
		assert.Contains(t, []string{"", "wholly", "partly", "named"}, row.Loads)
	}
	var places []string
	for _, p := range known.Places {
		places = append(places, p.Name)
		for _, l := range p.Names {
			checkCommands(l.Only, l.Creates)
			assert.Contains(t, []string{"", "place", "section", "thing", "item"}, l.Level, p.Name)
			assert.NotEmpty(t, l.From, p.Name)
			for _, source := range l.From {
				form, _, _ := strings.Cut(source, ":")
				isKnown := strings.ContainsAny(source[:1], "-$=") || strings.Contains(source, "@") || readerOf(form) != nil
				assert.True(t, isKnown || form == "given" || form == "switched", source)
			}
		}
	}
	assert.ElementsMatch(t, places, slices.Compact(slices.Sorted(slices.Values(used))))
}
