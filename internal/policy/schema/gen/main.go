// Gen writes schema.json. It runs ahead of time, since its library would slow the start of every hook.
package main

import (
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"agent-guard/event"
	"agent-guard/rules"
)

func main() {
	text, err := generate("../../..")
	if err == nil {
		err = os.WriteFile("schema.json", text, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate(repository string) ([]byte, error) {
	presets, err := presetNames(repository)
	if err != nil {
		return nil, err
	}
	root, err := jsonschema.For[file](&jsonschema.ForOptions{TypeSchemas: valueSchemas(presets)})
	if err != nil {
		return nil, err
	}
	root.Schema = "http://json-schema.org/draft-07/schema#" // Taplo does not read the later drafts
	root.Title = "agent-guard policy"
	root.Description = "A denylist.toml, or a file in denylist.d. For a full check, run: agent-guard policy test"
	root.Definitions = map[string]*jsonschema.Schema{"fact": factTest()}
	for _, key := range root.Properties {
		if key.Items != nil {
			key.Type, key.Types = "array", nil // TOML has no null
		}
	}
	depths := root.Properties["depth"]
	depths.PatternProperties = map[string]*jsonschema.Schema{"^[1-9][0-9]*$": depths.AdditionalProperties}
	depths.AdditionalProperties = root.AdditionalProperties.CloneSchemas()

	offer(root.Properties["environment"], event.Production, "An agent must ask before it changes these targets.")
	offer(root.Properties["environment"], event.Disposable, "An agent may drop or wipe these targets without asking.")
	builtin, err := rules.Load(rules.Sources{})
	if err != nil {
		return nil, err
	}
	for _, item := range builtin.Items(time.Time{}) {
		if item.Kind == "list" {
			offer(root.Properties["lists"], item.Name, "Adds to a built-in list. To see it, run: agent-guard policy show "+item.Name)
		}
	}
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

func presetNames(repository string) (names []string, err error) {
	files, err := os.ReadDir(filepath.Join(repository, "rules", "presets"))
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".toml"))
	}
	return names, err
}

// factTest lists the facts for an editor to offer, and has a pattern for those with "!" and "|".
func factTest() *jsonschema.Schema {
	fact := "(" + strings.Join(event.FactNames(), "|") + ")"
	return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{choice(event.FactNames()...), matching(`^!?(` + fact + `\|)*` + fact + `$`)}}
}

// offer has an editor suggest a name in a table that takes any.
func offer(table *jsonschema.Schema, name, description string) {
	if table.Properties == nil {
		table.Properties = map[string]*jsonschema.Schema{}
	}
	table.Properties[name] = table.AdditionalProperties.CloneSchemas()
	table.Properties[name].Description = description
}
