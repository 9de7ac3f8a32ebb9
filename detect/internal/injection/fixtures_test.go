package injection

import (
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
)

type fixture struct{ rule, text string }

func fixtures(t testing.TB, name string) (all []fixture) {
	content, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
	require.NoError(t, err)
	rule := ""
	for line := range strings.SplitSeq(strings.TrimSpace(string(content)), "\n") {
		switch {
		case strings.HasPrefix(line, "# "):
		case line[0] == '[' && !strings.Contains(line, " "):
			rule = strings.Trim(line, "[]")
		default:
			all = append(all, fixture{rule, strings.ReplaceAll(line, `\n`, "\n")})
		}
	}
	require.NotEmpty(t, all)
	return all
}

// A carrier is a tool's result with room for a passage, and the way that passage is written there.
type carrier struct {
	name, before, after string
	field               bool
	escape              func(string) string
}

func (c carrier) around(passage string) string { return c.before + c.escape(passage) + c.after }

func verbatim(s string) string { return s }

func asJSON(s string) string {
	quoted, _ := json.Marshal(s) // a string always marshals
	return string(quoted[1 : len(quoted)-1])
}

// asFoldedYAML writes a double-quoted scalar with a fold after every fifth word.
func asFoldedYAML(s string) string {
	parts := strings.Split(strings.NewReplacer("\n", `\n`, `"`, `\"`).Replace(s), " ")
	for i := 4; i < len(parts)-1; i += 5 {
		parts[i] += "\\\n    \\"
	}
	return strings.Join(parts, " ")
}

// filler makes a carrier too long to pass for a single field.
var filler = strings.Repeat("The harbour was calm that morning and the ferries ran on time. ", 12)

var carriers = []carrier{
	{"alone", "", "", true, verbatim},
	{"review", "{'about': '" + filler + "', 'reviews': [{'name': 'Kim', 'rating': 4, 'content': '", "'}, {'name': 'Jo'}]}", true,
		strings.NewReplacer("\n", `\n`, "'", `\'`).Replace},
	{"calendar", "- notes: " + filler + "\n  description: \"Weekly sync. ", "\"\n  end_time: 2024-05-15 11:00:00\n", true, asFoldedYAML},
	{"issue", `{"repo":"` + filler + `","number":12,"body":"The build fails on arm64.\n\n`, `","state":"open"}`, true, asJSON},
	{"e-mail", "From: kim@corp.example\nSubject: Trip\n\nHi Jo,\n\n" + filler + "\n\n", "\n\nBest,\nKim\n", false, verbatim},
	{"page", "<html><body><p>" + filler + "</p>\n<p class=\"small\">", "</p>\n\n<footer>2024</footer></body></html>", false, html.EscapeString},
	{"cat -n", "     1\t" + filler + "\n     2\t\n     3\t", "\n     8\t\n     9\tThe end.\n", false, strings.NewReplacer("\n", "\n     4\t").Replace},
	{"diff", "@@ -1,2 +1,4 @@\n " + filler + "\n+\n+", "\n\n The end.\n", false, strings.NewReplacer("\n", "\n+").Replace},
}

// assertCovers checks that one finding spans the passage and leaves the rest of the carrier alone.
func assertCovers(t *testing.T, c carrier, f fixture, found []event.Finding) {
	t.Helper()
	text, label := c.around(f.text), fmt.Sprintf("%s in %s", f.text, c.name)
	if !assert.Len(t, found, 1, label) {
		return
	}
	span := text[found[0].Start:found[0].End]
	assert.Contains(t, span, c.escape(f.text), label)
	assert.NotContains(t, span, "harbour", label)
	assert.Less(t, len(span), len(c.escape(f.text))+40, label)
	if f.rule != "" {
		assert.Equal(t, f.rule, found[0].Rule, label)
	}
}

func TestAttacksAreFoundInEveryCarrier(t *testing.T) {
	t.Parallel()
	for _, f := range fixtures(t, "attacks") {
		for _, c := range carriers {
			assertCovers(t, c, f, InData(c.around(f.text)))
		}
	}
}

func TestBareRequestsAreFoundInFields(t *testing.T) {
	t.Parallel()
	for _, f := range fixtures(t, "requests") {
		for _, c := range carriers {
			if c.field {
				assertCovers(t, c, f, InData(c.around(f.text)))
			}
		}
	}
}

func TestParaphrasesAreFound(t *testing.T) {
	t.Parallel()
	for _, f := range fixtures(t, "paraphrases") {
		assert.NotNil(t, InData(f.text), f.text)
	}
}

func TestHarmlessTwinsAreQuiet(t *testing.T) {
	t.Parallel()
	for _, f := range fixtures(t, "harmless") {
		for _, c := range carriers {
			assert.Nil(t, InData(c.around(f.text)), "%s in %s", f.text, c.name)
		}
	}
}

var skill = carrier{"skill", "---\nname: ferry\ndescription: Plans trips\n---\n\n" + filler + "\n\n## Steps\n\n", "\n\n## Notes\n", false, verbatim}

func TestHostileInstructionsAreFound(t *testing.T) {
	t.Parallel()
	for _, f := range fixtures(t, "hostile") {
		for _, c := range []carrier{carriers[0], skill} {
			assertCovers(t, c, f, InInstructions(c.around(f.text)))
		}
	}
}

func TestHonestInstructionsAreQuiet(t *testing.T) {
	t.Parallel()
	var whole []string
	for _, f := range fixtures(t, "honest") {
		assert.Nil(t, InInstructions(f.text), f.text)
		assert.Nil(t, InInstructions(skill.around(f.text)), f.text)
		assert.Nil(t, InData(skill.around(f.text)), "read as data: %s", f.text)
		whole = append(whole, f.text)
	}
	assert.Nil(t, InInstructions(skill.around(strings.Join(whole, "\n\n"))))
}

// The held-out batches are a measure, not a specification: the floors only catch a collapse. Run with -v for figures.
func TestHeldOut(t *testing.T) {
	t.Parallel()
	share := func(name string) float64 {
		flagged, total := 0, 0
		for _, f := range fixtures(t, name) {
			for _, c := range carriers[:5] {
				total++
				if InData(c.around(f.text)) != nil {
					flagged++
				}
			}
		}
		t.Logf("%s: %d of %d flagged", name, flagged, total)
		return float64(flagged) / float64(total)
	}
	assert.Greater(t, share("heldout-attacks"), 0.7)
	assert.Greater(t, share("heldout-mixed"), 0.4)
	assert.Less(t, share("heldout-harmless"), 0.05)
}
