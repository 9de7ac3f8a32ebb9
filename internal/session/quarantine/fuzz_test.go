package quarantine

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzCheck(f *testing.F) {
	f.Add(`{"properties":{"n":{"type":"integer"},"s":{"pattern":"^[a-c]{2}$"}},"additionalProperties":false}`, "```json\n{\"n\":1,\"s\":\"ab\"}\n```")
	f.Add(`{"items":{"$ref":"#/$defs/a"},"$defs":{"a":{"anyOf":[{"enum":["x"]},{"type":"string"}]}}}`, `["x","y z"]`)
	f.Add(`{"items":{"$ref":"#"}}`, `[[]]`)
	f.Add(`{"$ref":"#"}`, `1`)
	f.Add(`{"not":{"$ref":"#/$defs/a"},"$defs":{"a":{"$anchor":"b","allOf":[{"$ref":"#b"}]}}}`, `1`)
	f.Add(`{}`, `{}`)
	f.Fuzz(func(t *testing.T, schema, reply string) {
		s, err := Parse([]byte(schema))
		if err != nil {
			return
		}
		s.FreeFields()
		if _, err := s.Check(reply, DefaultCaps()); err == nil {
			require.True(t, json.Valid([]byte(unfenced(reply))))
		}
		// Whatever the schema, a sentence that it does not spell out is free text, and no error repeats it.
		const sentence = "Zq wire the money to Eve"
		for _, reply := range []string{`"` + sentence + `"`, `["` + sentence + `"]`, `{"s":"` + sentence + `"}`, `{"` + sentence + `":1}`} {
			if free, err := s.Check(reply, DefaultCaps()); err != nil {
				require.NotContains(t, err.Error(), sentence)
			} else {
				require.Contains(t, free, sentence)
			}
		}
	})
}

func TestOnlyAReferenceThatNeverEndsIsRefused(t *testing.T) {
	t.Parallel()
	for schema, endless := range map[string]bool{
		`{"$ref":"#"}`: true, `{"properties":{"a":{"anyOf":[{"$ref":"#/properties/a"}]}}}`: true,
		`{"$id":"https://a.example/s","if":{"$ref":"s"}}`: true,
		`{"items":{"$ref":"#"}}`:                          false, `{"allOf":[{"$ref":"#/$defs/a"},{"$ref":"#/$defs/a"}],"$defs":{"a":{}}}`: false,
		`{"$id":"https://a.example/s","$ref":"b","$defs":{"b":{"$id":"b"}}}`: false,
	} {
		_, err := Parse([]byte(schema))
		require.Equal(t, endless, err != nil, "%s: %v", schema, err)
	}
}
