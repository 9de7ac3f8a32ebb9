package hosts

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agent-guard/internal/host/hookfile"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func manual(t *testing.T) string {
	text, err := os.ReadFile("../../../docs/hosts.md")
	require.NoError(t, err)
	return string(text)
}

// coverageTable is the table of docs/hosts.md, with a numbered note for each gap.
func coverageTable() string {
	all := Coverages()
	table := "| Control |"
	for _, client := range Clients() {
		table += " " + client.Title
		if client.Untested {
			table += " (" + Untested + ")"
		}
		table += " |"
	}
	table += "\n|" + strings.Repeat("---|", len(all)+1) + "\n"
	var notes []string
	for row, first := range all[0].Controls {
		table += "| " + first.Title + " |"
		for _, coverage := range all {
			support := coverage.Controls[row]
			table += " " + string(support.Level)
			if support.Gap != "" {
				if !slices.Contains(notes, support.Gap) {
					notes = append(notes, support.Gap)
				}
				table += fmt.Sprintf(" (%d)", slices.Index(notes, support.Gap)+1)
			}
			table += " |"
		}
		table += "\n"
	}
	for i, note := range notes {
		table += fmt.Sprintf("\n%d. %s", i+1, note)
	}
	return "\n\n" + table + "\n\n"
}

func TestTheManualAgrees(t *testing.T) {
	t.Parallel()
	if want := coverageTable(); !strings.Contains(manual(t), want) {
		t.Errorf("docs/hosts.md should have:%s", want)
	}
}

func TestTheManualNamesTheTestedVersionsAndTheFiles(t *testing.T) {
	t.Parallel()
	script, err := os.ReadFile("../../../scripts/e2e")
	require.NoError(t, err)
	for _, client := range Clients() {
		if !client.Untested {
			version := regexp.MustCompile(client.Name + `_version=(\S+)`).FindSubmatch(script)
			require.NotNil(t, version, client.Name)
			assert.Contains(t, manual(t), client.Title+" "+string(version[1]))
		}
		if client.Name != Default {
			own := client.Config(hookfile.Env{Home: "~", Getenv: noEnvironment}) + "/" + client.UserFile
			for _, file := range []string{own, client.ProjectFile, client.ManagedFile, client.Variable} {
				if file != "" {
					assert.Contains(t, manual(t), "`"+file+"`")
				}
			}
		}
	}
}
