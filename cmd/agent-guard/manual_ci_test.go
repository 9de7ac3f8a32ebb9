package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"agent-guard/internal/text/tokentest"
)

// ciChecks returns the commands of the manual's workflow that run the guard. scripts/install-test tries the one that builds it.
func ciChecks(t *testing.T) (checks []string) {
	block := regexp.MustCompile("(?s)```yaml\n(# .github/workflows/.*?)```").FindStringSubmatch(manualPages(t)["docs/install.md"])
	require.NotNil(t, block)
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	require.NoError(t, yaml.Unmarshal([]byte(block[1]), &workflow))
	for _, step := range workflow.Jobs["guard"].Steps {
		if strings.HasPrefix(step.Run, "agent-guard ") {
			checks = append(checks, step.Run)
		}
	}
	return checks
}

func TestTheCIExampleFailsOnlyForABadChange(t *testing.T) {
	t.Parallel()
	const policy = ".agent-guard/denylist.toml"
	const rule = "[[rule]]\nid = 'acme.deploy'\nverdict = 'deny'\ncommand = 'acme deploy'\n"
	token := tokentest.Token("github-classic", 1)
	for name, change := range map[string]struct{ file, text, failing string }{
		"a new rule":          {policy, rule + "match = ['acme deploy shop']", ""},
		"a rule that misses":  {policy, rule + "match = ['acme ship shop']", "policy"},
		"a protection lifted": {policy, "[[except]]\nrule = 'secret.send-file'", "suite"},
		"a secret":            {"src/settings.py", "TOKEN = '" + token + "'", "scan"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reader := newManualReader(t)
			require.NoError(t, os.Mkdir(filepath.Join(reader.project, ".agent-guard"), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(reader.project, change.file), []byte(change.text+"\n"), 0o600))
			require.Empty(t, reader.typeIn(`git update-ref refs/remotes/origin/main HEAD && git add . &&
				git -c user.name=Dev -c user.email=dev@example.com commit -qm Change`))
			failing := ""
			for _, check := range ciChecks(t) {
				cmd := reader.shell(check)
				cmd.Env = append(cmd.Env, "GITHUB_BASE_REF=main")
				if output, err := cmd.CombinedOutput(); err != nil {
					assert.Equal(t, 1, cmd.ProcessState.ExitCode(), string(output))
					failing = strings.Fields(check)[1]
					break
				}
			}
			assert.Equal(t, change.failing, failing)
		})
	}
}
