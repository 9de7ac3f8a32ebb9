package suite

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/wildcard"
	"agent-guard/rules"
)

// maxSuspects keeps a long allow-list from burying the finding.
const maxSuspects = 5

// ownItems are the parts of the policy that count, and that are not built in.
func (p *player) ownItems() []rules.Item {
	return slices.DeleteFunc(p.rehearsal.Policy.Items(p.now), func(item rules.Item) bool {
		return item.Layer == rules.Builtin.String() || item.Ignored != ""
	})
}

// whyLooser names what has lifted a rule or, failing that, what may have kept one from matching.
func (p *player) whyLooser(r *response) []string {
	var sure, suspects []string
	for _, item := range p.ownItems() {
		lifts := func(m event.Match) bool { return m.Excepted && wildcard.Match(item.Name, m.Rule) }
		switch {
		case strings.HasPrefix(item.Origin, p.world.Root):
		case item.Kind == "setting" && item.Value == "observe":
			sure = append(sure, item.Origin+" sets observe mode")
		case item.Kind == "except" && slices.ContainsFunc(r.matches, lifts):
			sure = append(sure, item.Origin+" has an exception to "+item.Name)
		case item.Kind == "setting" && item.Value == "allow":
			suspects = append(suspects, item.Origin+` sets egress.unlisted = "allow"`)
		case item.Kind == "mcp" && p.names(item.Name):
			suspects = append(suspects, item.Origin+" has [mcp."+item.Name+"]")
		case (item.Kind == "fetch" || item.Kind == "send" || item.Kind == "recipient") && p.names(item.Name):
			suspects = append(suspects, item.Origin+" lists "+item.Name+" under egress")
		}
	}
	if sure != nil {
		return sure
	}
	return suspects[:min(len(suspects), maxSuspects)]
}

// names reports whether a step so far holds something that fits a pattern.
func (p *player) names(pattern string) bool {
	for _, step := range p.scenario.Steps[:p.index+1] {
		if wildcard.Match("*"+pattern+"*", step.Subject+" "+step.Input) {
			return true
		}
	}
	return false
}

// whyStricter names the user's rules that have stopped a call, and gives the guard's words for the built-in ones.
func (p *player) whyStricter(r *response) []string {
	var causes []string
	for _, item := range p.ownItems() {
		stops := func(m event.Match) bool { return m.Counts() && m.Rule == item.Name }
		if item.Kind == "rule" && slices.ContainsFunc(r.matches, stops) {
			causes = append(causes, item.Origin+" has the rule "+item.Name)
		}
	}
	for _, m := range r.matches {
		if m.Counts() && (m.Effect.Why != "" || causes == nil) {
			return append(causes, strings.TrimSpace(m.Rule+": "+m.Reason+" "+m.Effect.Why))
		}
	}
	return causes
}
