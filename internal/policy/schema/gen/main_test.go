package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/policy/schema"
	"agent-guard/rules"
)

const repository = "../../../.."

func embedded(t *testing.T) *jsonschema.Resolved {
	t.Helper()
	var root jsonschema.Schema
	require.NoError(t, json.Unmarshal([]byte(schema.JSON()), &root))
	resolved, err := root.Resolve(nil)
	require.NoError(t, err)
	return resolved
}

// validate checks a file as an editor does, which sees a date as a string.
func validate(t *testing.T, text string) error {
	t.Helper()
	var document map[string]any
	require.NoError(t, toml.Unmarshal([]byte(text), &document))
	data, err := json.Marshal(document)
	require.NoError(t, err)
	var instance any
	require.NoError(t, json.Unmarshal(data, &instance))
	return embedded(t).Validate(instance)
}

func load(t *testing.T, text string) error {
	t.Helper()
	path := filepath.Join(t.TempDir(), "denylist.toml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	_, err := rules.Load(rules.Sources{Files: []rules.File{{Scope: rules.System, Path: path}}})
	return err
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestSchemaIsCurrent(t *testing.T) {
	text, err := generate(repository)
	require.NoError(t, err)
	if string(text) != schema.JSON() {
		t.Fatal("schema.json is out of date; run: go generate ./internal/policy/schema")
	}
}

func TestEachTableHasTheKeysThatTheGuardReads(t *testing.T) {
	root := embedded(t).Schema()
	tables := map[string]*jsonschema.Schema{"": root}
	for name, key := range root.Properties {
		switch {
		case key.Items != nil:
			tables["[["+name+"]]"] = key.Items
		case key.Type != "object", name == "lists":
		case key.PatternProperties != nil:
			tables["["+name+".2]"] = slices.Collect(maps.Values(key.PatternProperties))[0]
		case key.AdditionalProperties.Type == "object":
			tables["["+name+".acme]"] = key.AdditionalProperties
		default:
			tables["["+name+"]"] = key
		}
	}
	require.Greater(t, len(tables), 15)
	everyKey := read(t, "testdata/every-key.toml")
	for header, table := range tables {
		// The guard answers a key that is like no other with those that it knows.
		err := load(t, header+"\nzzzzzzzz = 1")
		require.ErrorContains(t, err, "choose from ", header)
		_, known, _ := strings.Cut(err.Error(), "choose from ")
		assert.ElementsMatch(t, strings.Split(known, ", "), slices.Collect(maps.Keys(table.Properties)), header)
		for name, key := range table.Properties {
			assert.NotEmpty(t, key.Description, "%s %s", header, name)
			assert.Regexp(t, `\b`+name+`( =|\.|\])`, everyKey)
		}
	}
	require.NoError(t, load(t, everyKey))
	require.NoError(t, validate(t, everyKey))
}

func TestRealPoliciesAreValid(t *testing.T) {
	for _, pattern := range []string{"denylist.toml", "rules/presets/*.toml", "testdata/golden/*/policy/*.toml", "examples/*/*.toml"} {
		paths, err := filepath.Glob(filepath.Join(repository, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			assert.NoError(t, validate(t, read(t, path)), path)
		}
	}
}

func TestTheSchemaAndTheGuardRefuseTheSameMistakes(t *testing.T) {
	right := read(t, "testdata/every-key.toml")
	for _, c := range [][2]string{
		{"version = 1", "version = 2"}, {"version = 1", "edition = 1"}, {`"0.2"`, `"latest"`}, {`"enforce"`, `"enforcing"`}, {`"strict"`, `"strcit"`},
		{`unlisted = "deny"`, `unlisted = "block"`}, {"fetch =", "fech ="}, {`["b.example"]`, `[1]`}, {"withhold = true", `withhold = "yes"`},
		{"[[rule]]", "[rule]"}, {"[[rule]]", "[[rules]]"}, {`verdict = "deny"`, `verdict = "allow"`}, {`verdict = "deny"`, ""}, {`id = "acme.deploy"`, ""},
		{"acme.deploy", "acme deploy"}, {"args_any", "args"}, {`["changes"`, `["change"`}, {"deletes|deploys", "deletes|deploy"}, {"!dry-run", "!dryrun"},
		{`rule = "git.discard"`, ""}, {"expires", "expiry"}, {"production.targets", "production.target"}, {"lab.targets", "targets"},
		{"1.5 GiB", "1.5"}, {`"2w"`, `"2 weeks"`}, {`"90s"`, `"2d"`}, {`"90s"`, "90"}, {"depth.2", "depth.0"}, {"depth.2", "depth.two"},
		{"max_files = 1", "max_files = 0"}, {"retries = 0", "retries = -1"}, {"retries = 0", "retries = 1.5"}, {"max_memory_mb = 16", "max_memory_mb = 15"},
		{"max_cpu_seconds = 1", "max_cpu_seconds = 0"}, {"internal =", "intern ="}, {"commands =", "command ="}, {`keywords = "acme_"`, ""},
	} {
		wrong := strings.Replace(right, c[0], c[1], 1)
		require.Error(t, validate(t, wrong), "the schema takes %q for %q", c[1], c[0])
		require.Error(t, load(t, wrong), "the guard takes %q for %q", c[1], c[0])
	}
}
