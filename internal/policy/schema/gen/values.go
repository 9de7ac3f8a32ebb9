package main

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
)

// These are the values that a key can have, where a plain string, number or boolean would allow too much.
type (
	texts    []string
	facts    []string
	format   int
	count    int
	positive int
	memory   int
	id       string
	release  string
	size     string
	duration string
	period   string
	mode     string
	preset   string
	verdict  string
	unlisted string
)

func valueSchemas(presets []string) map[reflect.Type]*jsonschema.Schema {
	return map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[texts]():    oneOrMany(&jsonschema.Schema{Type: "string"}),
		reflect.TypeFor[facts]():    oneOrMany(&jsonschema.Schema{Ref: "#/definitions/fact"}),
		reflect.TypeFor[format]():   {Type: "integer", Enum: []any{1}},
		reflect.TypeFor[count]():    atLeast(0),
		reflect.TypeFor[positive](): atLeast(1),
		reflect.TypeFor[memory]():   atLeast(16),
		reflect.TypeFor[id]():       matching(`^[A-Za-z0-9._][A-Za-z0-9._-]{0,63}$`),
		reflect.TypeFor[release]():  matching(`[0-9]`),
		reflect.TypeFor[size]():     matching(`^ *[0-9.]+ *([KMGTkmgt][Ii]?)?[Bb] *$`),
		reflect.TypeFor[duration](): matching(`^( *[0-9.]+ *(ns|us|µs|ms|s|m|h))+ *$`),
		reflect.TypeFor[period]():   matching(`^(( *[0-9.]+ *(ns|us|µs|ms|s|m|h))+| *[0-9.]+ *[dw]) *$`),
		reflect.TypeFor[mode]():     choice("enforce", "observe"),
		reflect.TypeFor[preset]():   choice(presets...),
		reflect.TypeFor[verdict]():  choice("ask", "deny"),
		reflect.TypeFor[unlisted](): choice("ask", "deny", "allow"),
	}
}

func oneOrMany(item *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "array", Items: item}, item.CloneSchemas()}}
}

func atLeast(least float64) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "integer", Minimum: &least, Maximum: new(1e9)}
}

func matching(pattern string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Pattern: pattern}
}

func choice(words ...string) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	for _, word := range words {
		s.Enum = append(s.Enum, word)
	}
	return s
}
