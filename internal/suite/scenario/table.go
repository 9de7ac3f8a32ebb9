package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"agent-guard/internal/text/tomlkeys"
)

// A document is a file that is being read. It keeps the first fault.
type document struct {
	file  string
	meta  toml.MetaData
	lines map[string]int
	fault error
}

// A table hands out its keys by type, and knows their lines.
type table struct {
	*document
	path   string
	values map[string]toml.Primitive
}

func (t table) line(key string) int {
	path := strings.Trim(t.path+"."+key, ".")
	for path != "" && t.lines[path] == 0 {
		path = path[:max(0, strings.LastIndexByte(path, '.'))]
	}
	return max(1, t.lines[path])
}

func (t table) fail(key, format string, args ...any) {
	if t.fault == nil {
		t.fault = fmt.Errorf("%s:%d: %s", t.file, t.line(key), fmt.Sprintf(format, args...))
	}
}

func (t table) has(key string) bool {
	_, ok := t.values[key]
	return ok
}

// keys are in the file's order.
func (t table) keys() []string {
	return slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(t.values))), func(a, b string) int { return t.line(a) - t.line(b) })
}

func (t table) only(known []string) {
	for _, key := range t.keys() {
		if !slices.Contains(known, key) {
			t.fail(key, "unknown key %q%s", key, tomlkeys.Suggestion(key, known))
		}
	}
}

type value interface {
	string | bool | int64 | []string | map[string]toml.Primitive | []map[string]toml.Primitive
}

func get[T value](t table, key, kind string) (v T) {
	if raw, ok := t.values[key]; ok && t.meta.PrimitiveDecode(raw, &v) != nil {
		t.fail(key, "%s must be %s", key, kind)
	}
	return v
}

func (t table) flag(key string) bool { return get[bool](t, key, "true or false") }

// texts takes one string for a list of one. It is nil only if the key is not there.
func (t table) texts(key string) []string {
	var one string
	if raw, ok := t.values[key]; !ok {
		return nil
	} else if t.meta.PrimitiveDecode(raw, &one) == nil {
		return []string{one}
	}
	return append([]string{}, get[[]string](t, key, "a string or a list of strings")...)
}

// choice takes the first word if the key is not there.
func (t table) choice(key string, words ...string) string {
	if !t.has(key) {
		return words[0]
	}
	return t.among(key, get[string](t, key, "a string"), words)
}

func (t table) among(key, word string, words []string) string {
	if word = strings.ToLower(strings.TrimSpace(word)); !slices.Contains(words, word) {
		t.fail(key, `%s is %q, and here it must be "%s"`, key, word, strings.Join(words, `" or "`))
	}
	return word
}

func (t table) child(key string) table {
	// The library reads anything that is no table as an empty one.
	if kind := t.meta.Type(key); kind != "" && kind != "Hash" {
		t.fail(key, "%s must be a table, as in [%s]", key, key)
	}
	return table{t.document, key, get[map[string]toml.Primitive](t, key, "a table")}
}
