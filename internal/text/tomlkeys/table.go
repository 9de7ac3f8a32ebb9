package tomlkeys

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
)

// A Fault is something wrong with a file. Line is 0 if it is with the file as a whole.
type Fault struct {
	Line    int
	Message string
}

// A document is a file that is being read. It keeps the first fault.
type document struct {
	meta  toml.MetaData
	lines map[string]int
	fault *Fault
}

// A Table hands out its keys by type, and knows their lines.
type Table struct {
	*document
	path   string
	values map[string]toml.Primitive
}

// Parse returns a file's top table. If the file is not TOML, that is empty and has a fault.
func Parse(text string) Table {
	root := Table{document: &document{}}
	var err error
	root.meta, err = toml.Decode(text, &root.values)
	switch syntax := (toml.ParseError{}); {
	case errors.As(err, &syntax):
		root.fault = &Fault{syntax.Position.Line, syntax.Message}
	case err != nil:
		root.fault = &Fault{Message: err.Error()}
	default:
		root.lines = Lines(text)
	}
	return root
}

// Fault is the first in any table of the file, or nil.
func (t Table) Fault() *Fault { return t.fault }

// Fail notes a fault at a key. The empty key stands for the table itself.
func (t Table) Fail(key, message string) {
	if t.fault == nil {
		t.fault = &Fault{t.Line(key), message}
	}
}

// Failf is Fail with a format.
func (t Table) Failf(key, format string, args ...any) { t.Fail(key, fmt.Sprintf(format, args...)) }

// Line is that of a key, or else of the nearest table around it.
func (t Table) Line(key string) int {
	path := t.pathOf(key)
	for path != "" && t.lines[path] == 0 {
		path = path[:max(0, strings.LastIndexByte(path, '.'))]
	}
	return max(1, t.lines[path])
}

func (t Table) pathOf(key string) string { return strings.Trim(t.path+"."+key, ".") }

// Has reports whether a key is there.
func (t Table) Has(key string) bool {
	_, ok := t.values[key]
	return ok
}

// SortedKeys are in the order of the alphabet.
func (t Table) SortedKeys() []string { return slices.Sorted(maps.Keys(t.values)) }

// Keys are in the file's order.
func (t Table) Keys() []string {
	keys := t.SortedKeys()
	slices.SortStableFunc(keys, func(a, b string) int { return t.Line(a) - t.Line(b) })
	return keys
}

// FailUnknown notes a key that is not among those known.
func (t Table) FailUnknown(key string, known []string) {
	t.Failf(key, "unknown key %q%s", key, Suggestion(key, known))
}

// Get returns a key's value, or the zero value if it is not there. kind says in words what it must be.
func Get[T any](t Table, key, kind string) (value T) {
	if raw, ok := t.values[key]; ok && t.meta.PrimitiveDecode(raw, &value) != nil {
		t.Failf(key, "%s must be %s", key, kind)
	}
	return value
}

// Text returns a string.
func (t Table) Text(key string) string { return Get[string](t, key, "a string") }

// Flag returns a boolean.
func (t Table) Flag(key string) bool { return Get[bool](t, key, "true or false") }

// IsText reports whether a key is there, and a string.
func (t Table) IsText(key string) bool {
	var text string
	return t.Has(key) && t.meta.PrimitiveDecode(t.values[key], &text) == nil
}

// Texts takes one string for a list of one. It is nil only if the key is not there.
func (t Table) Texts(key string) []string {
	switch {
	case !t.Has(key):
		return nil
	case t.IsText(key):
		return []string{t.Text(key)}
	}
	return append([]string{}, Get[[]string](t, key, "a string or a list of strings")...)
}

// Child returns a table within this one. One that is not there is empty.
func (t Table) Child(key string) Table {
	path := t.pathOf(key)
	// The library reads anything that is no table as an empty one.
	if kind := t.meta.Type(strings.Split(path, ".")...); kind != "" && kind != "Hash" {
		t.Failf(key, "%s must be a table, as in [%s]", key, path)
	}
	return Table{t.document, path, Get[map[string]toml.Primitive](t, key, "a table")}
}

// Children returns the tables of a list.
func (t Table) Children(key string) []Table {
	var tables []Table
	for i, values := range Get[[]map[string]toml.Primitive](t, key, "a list of tables, each under [["+key+"]]") {
		tables = append(tables, Table{t.document, key + "." + strconv.Itoa(i), values})
	}
	return tables
}

// At returns an empty table of the same file, for a fault at a path such as "agent.builder".
func (t Table) At(path string) Table { return Table{document: t.document, path: path} }
