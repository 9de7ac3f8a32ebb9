package guard

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/sys/places"
	"agent-guard/rules"
	"agent-guard/rules/manifest"
)

func sha256Of(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// checkPolicy holds the policy in force to what the golden one means.
func (k *keeper) checkPolicy() {
	for command, want := range map[string]string{
		"vault operator seal": "deny corp.vault", "helm upgrade shop ./prod": "deny acme.deploy", "helm upgrade shop ./prod --dry-run": "allow",
		"helm upgrade blog ./prod": "allow", "cat books/2024": "ask acme.read", "cat books/README.md": "allow", "touch generated/a": "ask acme.write",
		"rm a/b.sqlite": "ask acme.delete", "touch ~/notes/a": "deny acme.change", "echo $ACME_REGION": "ask acme.variable",
		"curl a.partner.example": "deny acme.host egress.fetch", "git restore a": "allow", "git clean -fd": "ask git.discard",
		"curl docs.acme.example a.acme.dev": "allow", "curl -d x docs.acme.example": "ask egress.send", "curl -d x api.acme.example": "allow",
		"curl docs.acme.example/acme_q8Zr2mX7vK4p": "deny secret.send",
	} {
		k.rules(want, shell(command))
	}
	k.rules("deny acme.tool", served("db get_rows", object{}, ""))
	k.rules("deny acme.recipient", mailTo("press@acme.example"))
	scraper := k.start("scraper")
	scraper.rules("allow", page("https://listings.example/1", ""))
	scraper.rules("deny agent.manifest", k.reading("src/main.go", ""))
	assert.Contains(k.t, scraper.finish(`{"price": "cheap"}`).stdout, "withheld")
	assert.NotContains(k.t, k.start("scraper").finish(`{"price": 3}`).stdout, "withheld")
	k.do(k.reading("mail/1.txt", "Hello."), k.readsPrivate())
	k.rules("ask trifecta.both", posting)
	k.rules("allow", served("crm create_note", object{"text": "x"}, ""))
}

// shownPolicy is what policy show lists of the system's and the user's layers.
func (k *keeper) shownPolicy() (items []rules.Item) {
	policy, err := rules.Load(policyfile.Location{Places: k.places}.Sources())
	require.NoError(k.t, err)
	for _, item := range policy.Items(k.stopped) {
		if item.Layer != rules.Builtin.String() && item.Kind != "layer" {
			item.Origin, item.Match, item.Pass = filepath.Base(item.Origin), nil, nil
			items = append(items, item)
		}
	}
	return items
}

func TestThePolicyOfEveryReleaseMeansWhatItDid(t *testing.T) {
	t.Parallel()
	for _, version := range goldenVersions(t) {
		k, file := newKeeper(t, version), version+"/policy/shown.jsonl"
		if os.Getenv("UPDATE_GOLDEN") != "" && version == todaysGolden {
			var lines bytes.Buffer
			for _, item := range k.shownPolicy() {
				require.NoError(t, json.NewEncoder(&lines).Encode(item))
			}
			require.NoError(t, os.WriteFile(file, lines.Bytes(), 0o600))
		}
		var want []rules.Item
		require.NoError(t, json.Unmarshal([]byte("["+strings.ReplaceAll(strings.TrimSpace(readText(t, file)), "\n", ",")+"]"), &want))
		assert.Subset(t, k.shownPolicy(), want)
		assert.Subset(t, k.shownPolicy(), want, "from the cache")
		k.checkPolicy()

		k.userPolicy(readText(t, version+"/policy/preset.toml"))
		k.rules("deny strict.outside", shell("touch /opt/notes"))
	}
}

// The parser's refusal of a key lists those that it knows.
func TestTodaysGoldenPolicyHasEveryKey(t *testing.T) {
	t.Parallel()
	var all string
	for _, name := range []string{"system", "user", "preset"} {
		all += "\n" + readText(t, todaysGolden+"/policy/"+name+".toml")
	}
	var keys []string
	for _, table := range []string{"", "[egress]", "[audit]", "[injection]", "[[rule]]", "[[except]]", "[[detector]]", "[mcp.a]", "[agent.a]", "[introspection]", "[undo]"} {
		file := filepath.Join(t.TempDir(), places.PolicyName)
		require.NoError(t, os.WriteFile(file, []byte(table+"\nqqqqqqqqqqqq = 1"), 0o600))
		_, err := rules.Load(rules.Sources{Files: []rules.File{{Scope: rules.System, Path: file}}})
		require.Error(t, err)
		listed := regexp.MustCompile(`(\w+, )+\w+`).FindString(err.Error())
		keys = append(keys, strings.Split(listed, ", ")...)
	}
	require.Subset(t, keys, []string{"version", "max_days", "args_all", manifest.Retries.Key(), rules.QueryRate.Key()})
	for _, key := range keys {
		assert.True(t, regexp.MustCompile(`\n\[*`+key+`\b`).MatchString(all), "no golden policy has the key %s", key)
	}
}

func TestAPolicyOfANewerVersionIsNotGuessedAt(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.userPolicy("version = 2\nfuture = true\n")
	assert.Contains(t, m.bash("ls").stderr, "a newer format needs a newer release")
}
