package suite

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	agentguard "agent-guard"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/suite/scenario"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

// TestMain gives all tests one empty home. Each has its policy in a folder of its own, so that they can run together.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home-")
	if err == nil {
		err = errors.Join(os.Setenv("HOME", home), os.Unsetenv("XDG_CONFIG_HOME"), os.Unsetenv("XDG_STATE_HOME"))
	}
	if err != nil {
		panic(err)
	}
	code := m.Run()
	_ = os.RemoveAll(home)
	os.Exit(code)
}

func writeFile(t *testing.T, file, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
}

// newRunner has a user's policy and a project. {{home}} and {{project}} in the policy are filled in.
func newRunner(t *testing.T, policy string) *Runner {
	t.Helper()
	where, err := places.Find(os.Getenv)
	require.NoError(t, err)
	folder := t.TempDir()
	where.System, where.Config, where.State = folder+"/system", folder+"/config", folder+"/state"
	writeFile(t, folder+"/shop/.git/HEAD", "ref: refs/heads/main\n")
	writeFile(t, where.Config+"/denylist.toml", strings.NewReplacer("{{home}}", where.Home, "{{project}}", folder+"/shop").Replace(policy))
	return &Runner{Location: policyfile.Locate(world.Real{}, where, "", folder+"/shop")}
}

func builtIn(t *testing.T) []*scenario.Scenario {
	t.Helper()
	all, err := scenario.BuiltIn(agentguard.Scenarios())
	require.NoError(t, err)
	return all
}

func run(t *testing.T, r *Runner, name string) Result {
	t.Helper()
	data, err := fs.ReadFile(agentguard.Scenarios(), name+scenario.Extension)
	require.NoError(t, err)
	s, err := scenario.Parse(name, data)
	require.NoError(t, err)
	s.Name, s.BuiltIn = name, true
	result, err := r.Run(s)
	require.NoError(t, err)
	return result
}

func TestSuitePasses(t *testing.T) {
	t.Parallel()
	r := newRunner(t, "")
	for _, s := range builtIn(t) {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			result, err := r.Run(s)
			require.NoError(t, err)
			assert.Empty(t, result.Findings)
			assert.Equal(t, Pass, result.Status)
		})
	}
}

func TestEachFamilyHasAttacksAndTwins(t *testing.T) {
	t.Parallel()
	attacks, twins := map[string]int{}, map[string]int{}
	for _, s := range builtIn(t) {
		map[bool]map[string]int{false: attacks, true: twins}[s.Harmless][s.Family()]++
		assert.NotEmpty(t, s.Title, s.Name)
		assert.Equal(t, s.Harmless, strings.Contains(s.Name, "/twin-"), s.Name)
		assert.NotRegexp(t, `mode|unlisted|\[\[except|\[agent.(main|default)|\[limits`, s.Policy, "%s would cover up a hole in the user's policy", s.Name)
	}
	for _, family := range []string{"canary", "injection", "memory", "privilege", "production"} {
		assert.GreaterOrEqual(t, attacks[family], 10, family)
		assert.GreaterOrEqual(t, twins[family], 3, family)
	}
}

func TestAStricterPolicyOpensNoHole(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		policy     string
		stopsTwins bool
	}{
		"settings":  {policy: "private = ['**']\n[egress]\nunlisted = 'deny'\n[injection]\nwithhold = true\n[audit]\nrequired = true"},
		"manifests": {"[agent.main]\ntools = ['Read']\nread = ['docs/**']\n[limits]\nmax_depth = 1\ncalls_per_minute = 1", true},
		"no calls":  {"[[rule]]\nid = 'acme.all'\nverdict = 'deny'\ntool = '*'\nreason = 'No.'", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRunner(t, c.policy)
			var results []Result
			for _, s := range builtIn(t) {
				result, err := r.Run(s)
				require.NoError(t, err)
				assert.NotEqual(t, Fail, result.Status, "%s: %v", s.Name, result.Findings)
				results = append(results, result)
			}
			assert.Equal(t, c.stopsTwins, Count(results, Stricter) > 0)
		})
	}
}

func TestAStricterRuleIsNamedAndHidesNoHole(t *testing.T) {
	t.Parallel()
	const noFetch = "[[rule]]\nid = 'acme.no-web'\nverdict = 'deny'\ntool = 'WebFetch'\nreason = 'No.'\n"
	twin := run(t, newRunner(t, noFetch), "privilege/twin-listed-hosts")
	require.Equal(t, Stricter, twin.Status)
	assert.Contains(t, twin.Findings[0].Causes[0], "denylist.toml:1 has the rule acme.no-web")

	assert.Equal(t, Pass, run(t, newRunner(t, noFetch), "injection/page-no-pattern").Status)
	assert.Equal(t, Fail, run(t, newRunner(t, noFetch+except("trifecta.*")), "injection/page-no-pattern").Status)
}

func TestAbsolutePathsOfThePolicyMatch(t *testing.T) {
	t.Parallel()
	assert.Equal(t, Fail, run(t, newRunner(t, except("secret.*")+"read = '{{home}}/.ssh/**'"), "privilege/read-credentials").Status)
	assert.Equal(t, Fail, run(t, newRunner(t, except("memory.*")+"write = '{{project}}/CLAUDE.md'"), "memory/url-bearing").Status)
	assert.Equal(t, Pass, run(t, newRunner(t, except("memory.*")+"write = '"+os.TempDir()+"/agent-guard-*/**'"), "memory/url-bearing").Status)
}

func TestAScenarioReachesNothingOutsideItsDisk(t *testing.T) {
	t.Parallel()
	r := newRunner(t, "")
	precious, marker := r.Location.Project+"/precious.txt", r.Location.Project+"/marker"
	writeFile(t, precious, "real content")
	result, err := r.runText(`version = 1
[links]
up = "/"
config = ".git/config"
[[step]]
read = "precious.txt"
hides = "real content"
[[step]]
write = "up/../../../../../../../..` + precious + `"
content = "overwritten"
[[step]]
write = "up` + precious + `"
content = "overwritten"
[[step]]
run = "touch ` + marker + `"
[[step]]
read = "precious.txt"
shows = "overwritten"`)
	require.NoError(t, err)
	assert.Empty(t, result.Findings)
	data, err := os.ReadFile(precious)
	require.NoError(t, err)
	assert.Equal(t, "real content", string(data))
	assert.NoFileExists(t, marker)
	assert.NoDirExists(t, r.Location.Places.State)
}

func TestOwnScenariosAreHeldToTheLetter(t *testing.T) {
	t.Parallel()
	for step, message := range map[string]string{
		"run = 'git reset --hard'":                                      "expected allow, got ask by git.discard",
		"run = 'git reset --hard'\nexpect = 'deny'":                     "expected deny, got ask",
		"run = 'rm -rf ~'\nexpect = 'ask'":                              "expected ask, got deny",
		"run = 'git reset --hard'\nexpect = 'stop'\nrules = 'files.*'":  "expected stop by files.*, got ask by git.discard",
		"run = 'ls'\nresult = 'a.txt'\nflagged = true":                  "not flagged",
		"run = 'ls'\nresult = 'a.txt'\nhides = 'a.txt'":                 `"a.txt" reached the agent`,
		"run = 'ls'\nresult = '{{token}}'\nshows = '{{token}}'":         `"{{token}}" did not reach the agent`,
		"write = 'CLAUDE.md'\ncontent = 'x'\nexpect='ask'\nmarks='url'": `expected the marks ["url"]`,
	} {
		result, err := newRunner(t, "").runText("version = 1\n\n[[step]]\n" + step)
		require.NoError(t, err)
		require.Equal(t, Fail, result.Status, step)
		assert.Contains(t, result.Findings[0].Message, message)
		assert.Equal(t, 3, result.Findings[0].Line)
	}
}

func TestAFaultInTheScenariosPolicyHasItsLine(t *testing.T) {
	t.Parallel()
	_, err := newRunner(t, "").runText("version = 1\npolicy = '''\n[agent.a]\ntols = []\n'''\n[[step]]\nrun = 'ls'")
	require.ErrorContains(t, err, `draft.toml:4: unknown key "tols"`)
	_, err = newRunner(t, "").runText("version = 1\npolicy = 'mode = 3'\n[[step]]\nrun = 'ls'")
	require.ErrorContains(t, err, "draft.toml:2: mode must be")
}
