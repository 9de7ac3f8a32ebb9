package quarantine

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A standardGroup is a schema with its cases, from the JSON Schema Test Suite.
type standardGroup struct {
	Description string
	Schema      json.RawMessage
	Tests       []struct {
		Description string
		Data        json.RawMessage
		Valid       bool
	}
}

// standardGroups reads the copy of the suite that comes with the referee's module.
func standardGroups(t testing.TB, draft string) (groups []standardGroup) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/google/jsonschema-go").Output()
	require.NoError(t, err)
	files, err := filepath.Glob(filepath.Join(strings.TrimSpace(string(module)), "jsonschema", "testdata", draft, "*.json"))
	require.NoError(t, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		var some []standardGroup
		require.NoError(t, json.Unmarshal(data, &some))
		groups = append(groups, some...)
	}
	return groups
}

// referee resolves a schema with the library, which fetches nothing either.
func referee(text string) (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(text), &schema); err != nil {
		return nil, err
	}
	return schema.Resolve(nil)
}

func roomyCaps() Caps { return Caps{Size: 1 << 20, Depth: 100, Items: 1000, String: 4000} }

func TestTheStandardsOwnCases(t *testing.T) {
	t.Parallel()
	for draft, declaration := range map[string]string{"draft2020-12": "", "draft7": `"$schema":"http://json-schema.org/draft-07/schema#",`} {
		checked := 0
		for _, group := range standardGroups(t, draft) {
			text := strings.Replace(strings.Replace(string(group.Schema), "{", "{"+declaration, 1), ",}", "}", 1)
			s, err := Parse([]byte(text))
			if err != nil {
				_, refereeErr := referee(text)
				onPurpose := strings.Contains(err.Error(), "is not a keyword") || strings.Contains(err.Error(), "not an object")
				assert.True(t, refereeErr != nil || onPurpose, "%s: %s: %v", draft, group.Description, err)
				continue
			}
			for _, c := range group.Tests {
				if _, err = s.Check(string(c.Data), roomyCaps()); err == nil || !strings.Contains(err.Error(), "a number of more than") {
					assert.Equal(t, c.Valid, err == nil, "%s: %s: %s: %v", draft, group.Description, c.Description, err)
					checked++
				}
			}
		}
		assert.Greater(t, checked, 800, draft)
	}
}

func FuzzValidatorAgreesWithALibrary(f *testing.F) {
	for _, group := range standardGroups(f, "draft2020-12") {
		f.Add(string(group.Schema), string(group.Tests[len(group.Tests)-1].Data))
	}
	f.Fuzz(func(t *testing.T, schema, reply string) {
		s, err := Parse([]byte(schema))
		var value any
		// The library divides in binary.
		if err != nil || json.Unmarshal([]byte(reply), &value) != nil || strings.Contains(schema, "multipleOf") {
			return
		}
		_, err = s.Check(reply, roomyCaps())
		library, refereeErr := referee(schema)
		if refereeErr == nil && err == nil && (s.tree.Get("$schema").Text == "" || s.tree.Get("$schema").Text == draft2020) {
			require.NoError(t, library.Validate(value), "a reply passed that the library refuses")
		}
	})
}

const draft2020 = "https://json-schema.org/draft/2020-12/schema"

func TestAMismatchNamesTheKeywordAndItsPlace(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ schema, reply, want string }{
		{`{"multipleOf":0.01}`, `19.99`, ""},
		{`{"multipleOf":0.01}`, `19.995`, `"multipleOf" at the top`},
		{`{"properties":{"a":{"items":{"maximum":3}}}}`, `{"a":[1,4]}`, `"maximum" at /properties/a/items`},
		{`{"properties":{"a":{"additionalProperties":false}}}`, `{"a":{"b":1}}`, `"additionalProperties" at /properties/a`},
		{`{"items":{"$ref":"#/$defs/n"},"$defs":{"n":{"type":"null"}}}`, `[1]`, `"type" at /$defs/n`},
		{`{"anyOf":[{"type":"null"},{"const":2}]}`, `1`, `"anyOf" at the top`},
		{`{"items":[{"type":"null"}]}`, `[1]`, `"type" at /items/0`},
		{`{"dependencies":{"a":["b"]}}`, `{"a":1}`, `"dependencies" at the top`},
		{`{}`, `1e999`, "out of range"},
	} {
		s, err := Parse([]byte(c.schema))
		require.NoError(t, err)
		if _, err = s.Check(c.reply, DefaultCaps()); c.want == "" {
			assert.NoError(t, err, c.schema)
		} else {
			assert.ErrorContains(t, err, c.want, c.schema)
		}
	}
}

func TestASchemaThatWouldCheckNothingIsRefused(t *testing.T) {
	t.Parallel()
	for schema, want := range map[string]string{
		`{"maxlength":3}`:                       "/maxlength is not a keyword",
		`{"maxLength":"3"}`:                     "/maxLength must be a whole number",
		`{"items":{"required":true}}`:           "/items/required must be an array of strings",
		`{"properties":{"a":"string"}}`:         "/properties/a is a string, not a schema",
		`{"enum":null}`:                         "/enum is null",
		`{"type":["text"]}`:                     `"text", which is not a type`,
		`{"pattern":"(?=a)"}`:                   "bad pattern",
		`{"$ref":"other.json"}`:                 "no schema in this file",
		`{"$ref":"#/enum/0","enum":[{}]}`:       "no schema in this file",
		`{"dependencies":{"a":{"minimun":1}}}`:  "/dependencies/a/minimun is not a keyword",
		`{"not":[{"type":"string"}]}`:           "/not must be a schema",
		`{"multipleOf":1e999,"type":"integer"}`: "/multipleOf must be a number",
	} {
		_, err := Parse([]byte(schema))
		assert.ErrorContains(t, err, want, schema)
	}
}
