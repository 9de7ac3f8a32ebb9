package audit

import (
	"slices"
	"strings"

	"agent-guard/internal/text/printable"
)

// A Remedy is the narrowest exception that would lift one rule for a call.
type Remedy struct {
	Rule       string
	Conditions []Condition
}

// A Condition is a key of an exception, with one of its values.
type Condition struct{ Key, Value string }

// ParseRemedy undoes String.
func ParseRemedy(text string) Remedy {
	rule, conditions, _ := strings.Cut(text, " ")
	remedy := Remedy{Rule: rule}
	for condition := range strings.SplitSeq(conditions, "\t") {
		key, value, _ := strings.Cut(condition, " ")
		remedy.Conditions = append(remedy.Conditions, Condition{key, value})
	}
	return remedy
}

// String is "RULE KEY VALUE", and a tab before each further "KEY VALUE".
func (r Remedy) String() string {
	conditions := make([]string, len(r.Conditions))
	for i, c := range r.Conditions {
		conditions[i] = c.Key + " " + c.Value
	}
	return r.Rule + " " + strings.Join(conditions, "\t")
}

// IsWhole reports whether the log can hold all of it. One that lost a condition would allow more.
func (r Remedy) IsWhole() bool {
	return len(r.String()) < maxItem && !slices.ContainsFunc(r.Conditions, func(c Condition) bool { return c.Value == "" })
}

// Command is how a person adds it.
func (r Remedy) Command() string {
	command := "agent-guard except " + printable.ShellWord(r.Rule)
	for _, c := range r.Conditions {
		if c.Value != "" {
			command += " " + printable.ShellWord("--"+c.Key) + " " + printable.ShellWord(c.Value)
		}
	}
	return command
}

// IsVital reports whether a rule keeps the guard itself, an agent's memory or a secret safe.
// The guard lifts none of those at one key or word, and does not propose it.
func IsVital(rule string) bool {
	family, _, _ := strings.Cut(rule, ".")
	return slices.Contains([]string{"guard", "session", "agent", "opaque", "memory", "skill", "secret", "canary", "trifecta"}, family) ||
		slices.Contains([]string{"network.drop-site", "network.metadata", "network.remote-shell"}, rule)
}

// Unlifted lists the entry's rules for which it has no remedy.
func (r *Record) Unlifted() []string {
	return slices.DeleteFunc(slices.Clone(r.Rules), func(rule string) bool {
		return slices.ContainsFunc(r.Remedies, func(remedy string) bool { return ParseRemedy(remedy).Rule == rule })
	})
}
