package rules

import (
	"slices"
	"strconv"
	"strings"

	"agent-guard/internal/text/tomlkeys"
)

// A table is one of a policy file.
type table struct{ tomlkeys.Table }

func (t table) child(key string) table { return table{t.Child(key)} }

func (t table) children(key string) (tables []table) {
	for _, child := range t.Children(key) {
		tables = append(tables, table{child})
	}
	return tables
}

// only fails on a key that is not among known. It comes before all else, since a misspelt key also looks like a missing one.
func (t table) only(known ...string) {
	for _, key := range t.Keys() {
		switch {
		case slices.Contains(known, key):
		case slices.Contains([]string{"version", "requires", "mode", "preset", "private", "untrusted", "lock_rules"}, key):
			t.Failf(key, "unknown key %q in this table; it belongs at the top of the file, before the first [table]", key)
		default:
			t.FailUnknown(key, known)
		}
	}
}

// count is 0 for a key that is not there.
func (t table) count(key string, least int) int {
	const most = 1_000_000_000
	n := tomlkeys.Get[int64](t.Table, key, "a whole number")
	if t.Has(key) && (n < int64(least) || n > most) {
		t.Failf(key, "%s is %d, and must be between %d and %d", key, n, least, most)
		return 0
	}
	return int(n)
}

func (t table) choice(key string, allowed ...string) setting {
	value := strings.ToLower(strings.TrimSpace(t.Text(key)))
	if t.Has(key) && !slices.Contains(allowed, value) {
		t.Failf(key, `%s is %q, and must be "%s"`, key, value, strings.Join(allowed, `" or "`))
	}
	return value
}

func (t table) toggle(key string) setting {
	if !t.Has(key) {
		return ""
	}
	return strconv.FormatBool(t.Flag(key))
}
