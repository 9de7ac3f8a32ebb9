package rules

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"agent-guard/internal/text/tomlkeys"
)

// A Fault is something wrong with a policy file.
type Fault struct {
	File string
	// Line is 0 if the fault is with the file as a whole.
	Line    int
	Message string
	// Untrusted means that Message may hold a stranger's words, which are not for the model.
	Untrusted bool
}

// Place is the file and, if there is one, the line.
func (f *Fault) Place() string {
	if f.Line == 0 {
		return f.File
	}
	return f.File + ":" + strconv.Itoa(f.Line)
}

func (f *Fault) Error() string { return f.Place() + ": " + f.Message }

// A document is a TOML file that is being read. It keeps the first fault.
type document struct {
	meta  toml.MetaData
	lines map[string]int
	fault *Fault
}

// A table hands out its keys by type.
type table struct {
	*document
	path   string
	values map[string]toml.Primitive
}

func (t *table) line(key string) int {
	path := strings.Trim(t.path+"."+key, ".")
	for path != "" && t.lines[path] == 0 {
		path = path[:max(0, strings.LastIndexByte(path, '.'))]
	}
	return max(1, t.lines[path])
}

func (t *table) fail(key, message string) {
	if t.fault == nil {
		t.fault = &Fault{Line: t.line(key), Message: message}
	}
}

func (t *table) has(key string) bool {
	_, ok := t.values[key]
	return ok
}

// only fails on a key that is not among known. It comes before all else, since a misspelt key also looks like a missing one.
func (t *table) only(known ...string) {
	keys := slices.SortedFunc(maps.Keys(t.values), func(a, b string) int { return t.line(a) - t.line(b) })
	for _, key := range keys {
		switch {
		case slices.Contains(known, key):
		case slices.Contains([]string{"version", "mode", "preset", "private", "untrusted", "lock_rules"}, key):
			t.fail(key, fmt.Sprintf("unknown key %q in this table; it belongs at the top of the file, before the first [table]", key))
		default:
			t.fail(key, fmt.Sprintf("unknown key %q%s", key, tomlkeys.Suggestion(key, known)))
		}
	}
}

type tomlValue interface {
	string | bool | int64 | float64 | []string | map[string]toml.Primitive | []map[string]toml.Primitive | expiry
}

func get[T tomlValue](t *table, key, kind string) (value T) {
	if raw, ok := t.values[key]; ok && t.meta.PrimitiveDecode(raw, &value) != nil {
		t.fail(key, fmt.Sprintf("%s must be %s", key, kind))
	}
	return value
}

func (t *table) text(key string) string { return get[string](t, key, "a string") }
func (t *table) flag(key string) bool   { return get[bool](t, key, "true or false") }

// count is 0 for a key that is not there.
func (t *table) count(key string, least int) int {
	const most = 1_000_000_000
	n := get[int64](t, key, "a whole number")
	if t.has(key) && (n < int64(least) || n > most) {
		t.fail(key, fmt.Sprintf("%s is %d, and must be between %d and %d", key, n, least, most))
		return 0
	}
	return int(n)
}

// texts takes one string for a list of one.
func (t *table) texts(key string) []string {
	var one string
	if raw, ok := t.values[key]; ok && t.meta.PrimitiveDecode(raw, &one) == nil {
		return []string{one}
	}
	return get[[]string](t, key, "a string or a list of strings")
}

func (t *table) choice(key string, allowed ...string) setting {
	value := strings.ToLower(strings.TrimSpace(t.text(key)))
	if t.has(key) && !slices.Contains(allowed, value) {
		t.fail(key, fmt.Sprintf(`%s is %q, and must be "%s"`, key, value, strings.Join(allowed, `" or "`)))
	}
	return value
}

func (t *table) toggle(key string) setting {
	if !t.has(key) {
		return ""
	}
	return strconv.FormatBool(t.flag(key))
}

func (t *table) child(key string) *table {
	path := strings.Trim(t.path+"."+key, ".")
	// The library reads anything that is no table as an empty one.
	if kind := t.meta.Type(strings.Split(path, ".")...); kind != "" && kind != "Hash" {
		t.fail(key, fmt.Sprintf("%s must be a table, as in [%s]", key, path))
	}
	return &table{document: t.document, path: path, values: get[map[string]toml.Primitive](t, key, "a table")}
}

func (t *table) children(key string) []*table {
	var tables []*table
	for i, values := range get[[]map[string]toml.Primitive](t, key, "a list of tables, each under [["+key+"]]") {
		tables = append(tables, &table{document: t.document, path: key + "." + strconv.Itoa(i), values: values})
	}
	return tables
}

func (t *table) keys() []string { return slices.Sorted(maps.Keys(t.values)) }
