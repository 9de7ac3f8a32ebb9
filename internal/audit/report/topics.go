package report

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/audit"
)

// topicOf is where a rule's entries belong, or nil.
func (b *builder) topicOf(rule string, r *audit.Record) *Topic {
	switch family, _, _ := strings.Cut(rule, "."); {
	case rule == "secret.exposed" && r.Verdict != event.Deny:
		return &b.Secrets
	case rule == "secret.exposed", rule == "secret.redacted": // a reply that was denied never reached the model
		return &b.SecretsKept
	case family == "secret":
		return &b.SecretCalls
	case family == "canary":
		return &b.Canaries
	case family == "injection":
		return &b.Injections
	case family == "memory":
		return &b.Memory
	}
	return nil
}

// addToTopics reports whether the entry is a finding.
func (b *builder) addToTopics(r *audit.Record) (found bool) {
	kinds := map[*Topic][]string{}
	for _, rule := range slices.Concat(r.Rules, r.Excepted) {
		if topic := b.topicOf(rule, r); topic != nil && !slices.Contains(kinds[topic], rule) {
			kinds[topic] = append(kinds[topic], rule)
		}
	}
	for topic, rules := range kinds {
		if item := topic.add(r, noteOn(r), rules...); r.Kind == audit.PreTool && r.Verdict > event.Allow {
			topic.NotRun, item.NotRun = topic.NotRun+1, true
			b.afterYes(r, func() { topic.NotRun, item.NotRun = topic.NotRun-1, false })
		}
	}
	switch {
	case r.Error != "":
		b.Failures.add(r, "", "guard.failure")
	case r.Host == audit.Person:
		b.Decisions.add(r, "", r.Event)
	}
	return len(kinds) > 0
}

func noteOn(r *audit.Record) string {
	notes := slices.Clone(r.Marks)
	if r.Inbox != "" {
		notes = append(notes, "inbox "+r.Inbox)
	}
	return strings.Join(notes, ", ")
}
