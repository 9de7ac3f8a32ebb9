package inline

import (
	"slices"
	"strings"

	"agent-guard/internal/text/contains"
)

// foreign gives the result of a call that no table knows. What goes in is taken to come out, as from an encoder,
// except for what a client logs in with: printing a reply does not print the key that was used to get it.
func (m *machine) foreign(c *call) *value {
	name := c.name[strings.LastIndexByte(c.name, '.')+1:]
	if name == "new" && c.self != nil {
		name = c.self.class
	}
	if isMeasure(name) || logsIn(name) {
		return unknown(nil)
	}
	inputs := c.inputs()
	for i, input := range inputs {
		if input == c.options || input.kind == vDict && isConstructor(name) {
			inputs[i] = m.withoutCredentials(input)
		}
	}
	result := m.mixed(inputs...)
	if isConstructor(name) {
		result.from = slices.DeleteFunc(result.from, func(i int) bool { return m.ops[i].Kind == Getenv })
	}
	return result
}

func (m *machine) withoutCredentials(options *value) *value {
	m.spend(len(options.keys))
	kept := list()
	for _, key := range options.keys {
		if !contains.Any(strings.ToLower(key), "key", "token", "secret", "passw", "auth", "credential", "headers", "dsn", "connection") {
			kept.items = append(kept.items, options.fields[key])
		}
	}
	return kept
}

func logsIn(name string) bool {
	return contains.Any(strings.ToLower(name), "connect", "client", "engine", "pool", "login", "authenticate", "from_url", "postgres")
}

// isConstructor reports whether name looks like a class that is configured by its arguments, and does not just hold them.
func isConstructor(name string) bool {
	return name != "" && isUpper(name[0]) &&
		!contains.Any(name, "IO", "Array", "Blob", "Buffer", "Data", "Dict", "Map", "MIME", "Error", "Exception", "String",
			"File", "Namespace")
}

// isMeasure reports whether a property or function of this name tells about a value without giving it away.
func isMeasure(name string) bool {
	switch strings.ToLower(name) {
	case "len", "length", "size", "count", "bool", "boolean", "type", "isinstance", "defined", "exists", "any", "all", "hash",
		"startswith", "endswith", "includes", "contains", "test", "indexof", "hasownproperty", "hexdigest", "digest",
		"status", "status_code", "statuscode", "ok", "returncode", "exitcode", "getsockname", "isnullorempty", "isnullorwhitespace":
		return true
	}
	return strings.HasSuffix(name, "?")
}
