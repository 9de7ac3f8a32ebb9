// Package quarantine checks a subagent's reply against its schema, and tells data from free text.
package quarantine

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/textfile"
)

const maxSchemaSize = 1 << 20

// A Schema is a JSON Schema that has been read and checked.
type Schema struct {
	File string
	// Text is the schema on one line.
	Text     string
	tree     jsontree.Value
	resolved *jsonschema.Resolved
}

// Places lists where a schema that a policy file names may be: beside that file, and then in the project.
func Places(name, policyFile, project, home string) []string {
	name = places.Expand(name, home)
	if filepath.IsAbs(name) {
		return []string{filepath.Clean(name)}
	}
	return []string{filepath.Join(filepath.Dir(policyFile), name), filepath.Join(project, name)}
}

// Load reads the first of some places that exists.
func Load(places []string) (*Schema, error) {
	for _, file := range places {
		data, err := disk.ReadFile(file, maxSchemaSize)
		if disk.IsAbsent(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		s, err := Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s is not a usable JSON Schema: %w", file, err)
		}
		s.File = file
		return s, nil
	}
	return nil, errors.New("there is no schema at " + strings.Join(places, " or "))
}

// Parse reads a schema. Nothing is fetched: a reference to another document is an error.
func Parse(data []byte) (*Schema, error) {
	data = textfile.UTF8(data)
	tree, err := jsontree.Parse(data)
	if err != nil {
		return nil, err
	} else if tree.Kind != jsontree.Object {
		return nil, fmt.Errorf("it is %s, not an object", tree.Kind)
	}
	if err := errors.Join(checkKeywords(tree, ""), checkReferences(tree)); err != nil {
		return nil, err
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(data, &schema); err != nil {
		return nil, err
	}
	// The library knows each draft by one spelling of its address.
	schema.Schema = ""
	if strings.Contains(tree.Get("$schema").Text, "draft-0") {
		schema.Schema = "http://json-schema.org/draft-07/schema#"
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(json.RawMessage(data))
	return &Schema{Text: string(text), tree: tree, resolved: resolved}, err
}

// The keywords, by what they hold.
var (
	oneSchema = []string{
		"items", "additionalItems", "additionalProperties", "unevaluatedItems", "unevaluatedProperties",
		"propertyNames", "contains", "not", "if", "then", "else", "contentSchema",
	}
	namedSchemas = []string{"properties", "patternProperties", "$defs", "definitions", "dependentSchemas"}
	listedSchema = []string{"allOf", "anyOf", "oneOf", "prefixItems"}
	otherKeys    = []string{
		"$schema", "$id", "$ref", "$comment", "$anchor", "$dynamicAnchor", "$dynamicRef", "$vocabulary", "title",
		"description", "default", "examples", "deprecated", "readOnly", "writeOnly", "type", "enum", "const",
		"multipleOf", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength",
		"pattern", "format", "minItems", "maxItems", "uniqueItems", "minContains", "maxContains", "minProperties",
		"maxProperties", "required", "dependentRequired", "dependencies", "contentEncoding", "contentMediaType",
	}
)

func among(word string, set ...string) bool { return slices.Contains(set, word) }

// eachChild visits the schemas directly within one, each with its keyword and its place.
func eachChild(schema jsontree.Value, place string, visit func(child jsontree.Value, keyword, place string)) {
	for _, member := range schema.Children {
		switch {
		case among(member.Key, oneSchema...) && member.Kind != jsontree.Array:
			visit(member, member.Key, place+"/"+member.Key)
		case among(member.Key, namedSchemas...), among(member.Key, listedSchema...), member.Key == "items":
			for i, child := range member.Children {
				if member.Kind == jsontree.Array {
					child.Key = fmt.Sprint(i)
				}
				visit(child, member.Key, place+"/"+member.Key+"/"+child.Key)
			}
		}
	}
}

// checkKeywords refuses what a validator would pass over in silence, such as "maxlength".
func checkKeywords(schema jsontree.Value, place string) (err error) {
	for _, member := range schema.Children {
		if !among(member.Key, slices.Concat(oneSchema, namedSchemas, listedSchema, otherKeys)...) &&
			!strings.HasPrefix(member.Key, "x-") {
			return fmt.Errorf("%s/%s is not a keyword", place, member.Key)
		}
		if member.Kind == jsontree.Null && !among(member.Key, "const", "default") && !strings.HasPrefix(member.Key, "x-") {
			return fmt.Errorf("%s/%s is null, which would check nothing", place, member.Key)
		}
	}
	schema.Get("type").EachString(func(kind jsontree.Value) {
		if !among(kind.Text, "null", "boolean", "integer", "number", "string", "array", "object") {
			err = fmt.Errorf("%s/type has %q, which is not a type", place, kind.Text)
		}
	})
	eachChild(schema, place, func(child jsontree.Value, _, place string) {
		if err == nil {
			err = checkKeywords(child, place)
		}
	})
	return err
}
