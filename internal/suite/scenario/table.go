package scenario

import (
	"fmt"
	"slices"
	"strings"

	"agent-guard/internal/text/tomlkeys"
)

// A table is one of a scenario.
type table struct{ tomlkeys.Table }

func (t table) child(key string) table { return table{t.Child(key)} }

func (t table) only(known []string) {
	for _, key := range t.Keys() {
		if !slices.Contains(known, key) {
			t.FailUnknown(key, known)
		}
	}
}

// choice takes the first word if the key is not there.
func (t table) choice(key string, words ...string) string {
	if !t.Has(key) {
		return words[0]
	}
	return t.among(key, t.Text(key), words)
}

func (t table) among(key, word string, words []string) string {
	word = strings.ToLower(strings.TrimSpace(word))
	if !slices.Contains(words, word) {
		t.Failf(key, `%s is %q, and here it must be "%s"`, key, word, strings.Join(words, `" or "`))
	}
	return word
}

// faultIn is the first fault of the whole file, with its place, or nil.
func (t table) faultIn(file string) error {
	switch fault := t.Fault(); {
	case fault == nil:
		return nil
	case fault.Line == 0:
		return fmt.Errorf("%s: %s", file, fault.Message)
	default:
		return fmt.Errorf("%s:%d: %s", file, fault.Line, fault.Message)
	}
}
