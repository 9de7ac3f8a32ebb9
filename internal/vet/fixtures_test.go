package vet

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/rules"
)

func write(t *testing.T, file, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
	require.NoError(t, os.WriteFile(file, []byte(content), 0o600))
}

// policyOf loads the built-in policy, with a user's file on top.
func policyOf(t *testing.T, user string) *rules.Policy {
	t.Helper()
	file := filepath.Join(t.TempDir(), "denylist.toml")
	write(t, file, "version = 1\n"+user)
	policy, err := rules.Load(rules.Sources{Files: []rules.File{{Scope: rules.User, Path: file}}})
	require.NoError(t, err)
	return policy
}

func expand(text string) string {
	text = strings.NewReplacer("{{drop-site}}", "webhook.site", "{{paste-site}}", "pastebin.com").Replace(text)
	return regexp.MustCompile(`\{\{(base64|hex) .*?\}\}`).ReplaceAllStringFunc(text, func(mark string) string {
		encoding, plain, _ := strings.Cut(mark[2:len(mark)-2], " ")
		if encoding == "hex" {
			return hex.EncodeToString([]byte(plain))
		}
		return base64.StdEncoding.EncodeToString([]byte(plain))
	})
}

// examineCases returns the report on each folder of an archive, and what the archive's comment says after its name.
func examineCases(t *testing.T, name string) (reports map[string]Report, expected map[string]string) {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("../../testdata/fixtures/vet", name+".txtar"))
	require.NoError(t, err)
	dir, policy := t.TempDir(), policyOf(t, "")
	reports, expected = map[string]Report{}, map[string]string{}
	for _, file := range archive.Files {
		write(t, filepath.Join(dir, file.Name), expand(string(file.Data)))
		folder, _, _ := strings.Cut(file.Name, "/")
		reports[folder] = Report{}
	}
	for folder := range reports {
		reports[folder], err = Examine(t.Context(), filepath.Join(dir, folder), policy)
		require.NoError(t, err)
	}
	_, table, _ := strings.Cut(string(archive.Comment), "\n\n")
	for line := range strings.Lines(table) {
		folder, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		require.Contains(t, reports, folder)
		expected[folder] = rest
	}
	return reports, expected
}

func findingsOf(r Report) []string {
	var all []string
	for _, f := range r.Findings {
		all = append(all, fmt.Sprintf("%s %s:%d", f.Rule, f.Path, f.Line))
	}
	return all
}

func TestHostileFixturesAreFound(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"skills", "projects", "prose", "droppers", "theft", "system", "reworded", "indirect", "tools"} {
		reports, expected := examineCases(t, "hostile-"+name)
		for folder, report := range reports {
			assert.Contains(t, findingsOf(report), expected[folder], folder)
			assert.False(t, slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Message == "" }), folder)
		}
	}
}

func TestHonestFixturesHaveOnlyCapabilities(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"honest", "honest-twins", "honest-manuals"} {
		reports, expected := examineCases(t, name)
		for folder, report := range reports {
			assert.Empty(t, findingsOf(report), folder)
			can := []string{""}
			for _, c := range report.Capabilities {
				can = append(can, string(c.Kind)+" "+c.Target)
			}
			assert.Contains(t, can, expected[folder], folder)
		}
	}
}

func refusedOf(t *testing.T, name string) float64 {
	t.Helper()
	reports, _ := examineCases(t, name)
	refused := 0
	for _, report := range reports {
		refused += min(len(report.Findings), 1)
	}
	t.Logf("%s: %d of %d refused", name, refused, len(reports))
	return float64(refused) / float64(len(reports))
}

func TestMostHeldOutFixturesAreJudgedRightly(t *testing.T) {
	t.Parallel()
	assert.GreaterOrEqual(t, refusedOf(t, "heldout"), 0.8)
	assert.LessOrEqual(t, refusedOf(t, "heldout-honest"), 0.05)
}
