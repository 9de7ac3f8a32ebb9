// Package schema holds the JSON Schema of a policy file, for editors. The guard itself checks a file with package rules.
package schema

import _ "embed" // for the schema

//go:generate go run ./gen

//go:embed schema.json
var text string

// JSON returns the schema, which is generated from the types in gen/.
func JSON() string { return text }
