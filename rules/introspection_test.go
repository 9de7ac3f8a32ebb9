package rules

import (
	"os"
	"path/filepath"
	"testing"

	"agent-guard/internal/state"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestQueryLimitsAndTemplatesAcrossLayers(t *testing.T) {
	t.Parallel()
	page := func(n string) string {
		return "[introspection]\nmax_page = " + n + "\n[agent.a]\nprompt = \"" + n + "\""
	}
	for name, c := range map[string]struct {
		system, user, project string
		trusted               bool
		want                  int
		prompt                string
	}{
		"the user raises":         {user: page("500"), want: 500, prompt: "500"},
		"a stranger lowers":       {user: page("500"), project: page("7"), want: 7, prompt: "500"},
		"a stranger raises":       {user: page("50"), project: page("90"), want: 50, prompt: "50"},
		"a trusted file raises":   {user: page("50"), project: page("900"), trusted: true, want: 900, prompt: "900"},
		"raising above a lock":    {system: "locked = true\n" + page("30"), user: page("500"), want: 30, prompt: "30"},
		"lowering beneath a lock": {system: "locked = true\n" + page("30"), user: page("5"), want: 5, prompt: "30"},
	} {
		folder := t.TempDir()
		sources := Sources{State: state.At(folder), Trusted: func(string) bool { return c.trusted }}
		for i, text := range []string{c.system, c.user, c.project} {
			file := File{Scope: System + Scope(i), Path: filepath.Join(folder, Scope(i+1).String())}
			require.NoError(t, os.WriteFile(file.Path, []byte(text), 0o600))
			sources.Files = append(sources.Files, file)
		}
		for range 2 { // the second time from the cache
			p, err := Load(sources)
			require.NoError(t, err, name)
			assert.Equal(t, QueryLimits{20, c.want, 1000, 10_000_000, 30, 5000, 60}, p.QueryLimits(), name)
			assert.Equal(t, c.prompt, p.Template("A").Prompt, name)
		}
	}
}

func TestFaultsInIntrospection(t *testing.T) {
	t.Parallel()
	below, err := Load(Sources{})
	require.NoError(t, err)
	for text, want := range map[string]string{
		"[introspection]\nmax_pages = 5":         `did you mean "max_page"`,
		"[introspection]\nmax_events = 0":        "must be between 1 and",
		"[introspection]\nmax_time = 5":          `such as "5s"`,
		"[introspection]\nmax_time = \"2h\"":     `such as "5s"`,
		"[agent.a]\ninspect = [\"label\"]":       `"label" is no property`,
		"[agent.a]\ninspect = [\"b:outputs\"]":   "not about one agent",
		"[agent.a]\ninspect = [\":labels\"]":     "before the colon",
		"[agent.a]\nvariables = \"schema.json\"": "no prompt",
	} {
		_, fault := parse([]byte(text), User, below)
		require.NotNil(t, fault, text)
		assert.Contains(t, fault.Message, want)
		assert.Equal(t, 2, fault.Line)
	}
}
