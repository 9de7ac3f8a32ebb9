// Package skill writes a policy's own rules into the agent-security skill, and puts that where hosts load it.
package skill

import (
	"fmt"
	"slices"
	"strings"
	"time"

	agentguard "agent-guard"
	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/text/wildcard"
	"agent-guard/rules"
)

const (
	// heading ends the part that people write. All beneath it comes from the policy.
	heading = "\n## From the policy\n"
	// maxLines keeps the skill cheap to load, however many rules there are.
	maxLines = 99
	// maxListed bounds the names on one line, and maxWording each piece of a rule's own words.
	maxListed, maxWording = 12, 200
)

type renderer struct {
	items []rules.Item
	// strangers counts the rules of a project that nobody has trusted. Not even their ids are for the model.
	strangers int
	secrets   *detect.Secrets
}

// Render returns the skill with a policy's destinations and own rules. The prose has the built-in rules.
func Render(policy *rules.Policy, now time.Time) string {
	r := &renderer{secrets: detect.NewSecrets(policy.Detectors()...)}
	r.take(policy.Items(now))
	prose, _, _ := strings.Cut(unixLines(agentguard.Skill()), heading)
	text := prose + heading + section("Data and destinations", r.bounds())
	const framing = 3 // the lines around a section's heading
	return seal(text + section("This user's and this team's own rules", r.ownRules(maxLines-strings.Count(text, "\n")-framing)))
}

// take keeps what counts: nothing of an untrusted layer, and no rule that an exception lifts everywhere and for good.
func (r *renderer) take(all []rules.Item) {
	for _, item := range all {
		untrusted := slices.ContainsFunc(all[:min(len(all), int(rules.Project)+1)], func(layer rules.Item) bool {
			return layer.Kind == "layer" && layer.Name == item.Layer && layer.Ignored != ""
		})
		switch {
		case untrusted && item.Kind == "rule":
			r.strangers++
		case untrusted && item.Kind != "setting", item.Ignored != "":
		default:
			r.items = append(r.items, item)
		}
	}
	blanket := r.where(func(x rules.Item) bool { return x.Kind == "except" && len(x.Conditions) == 0 && x.Expires == "" })
	r.items = r.where(func(item rules.Item) bool {
		return item.Kind != "rule" || item.Locked ||
			!slices.ContainsFunc(blanket, func(x rules.Item) bool { return wildcard.Match(x.Name, item.Name) })
	})
}

func (r *renderer) where(holds func(rules.Item) bool) []rules.Item {
	return slices.DeleteFunc(slices.Clone(r.items), func(item rules.Item) bool { return !holds(item) })
}

func (r *renderer) own(verdict event.Verdict) []rules.Item {
	return r.where(func(item rules.Item) bool {
		return item.Kind == "rule" && !isBuiltIn(item) && item.Value == verdict.String()
	})
}

func isBuiltIn(item rules.Item) bool { return item.Layer == rules.Builtin.String() }

func section(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "\n### " + title + "\n\n- " + strings.Join(lines, "\n- ") + "\n"
}

func (r *renderer) bounds() []string {
	var lines []string
	for _, item := range r.where(func(item rules.Item) bool { return item.Name == "egress.unlisted" && item.Kind == "setting" }) {
		lines = append(lines, "A host that is on no list "+map[string]string{
			"allow": "may be reached.", "ask": "needs a person's yes, unless the user has named it.",
			"deny": "is out of bounds, unless the user has named it.",
		}[item.Value]+" The main code hosts, package registries and documentation sites are listed for reading.")
	}
	for _, list := range [...][2]string{
		{"fetch", "Also listed for reading"}, {"send", "May be sent data"}, {"recipient", "May be sent messages"},
		{"private", "Private data"},
		{"untrusted", "Untrusted content"}, {"agent", "Agents with limits of their own"},
		{"except", "Rules to which a person has made exceptions"},
	} {
		if items := r.where(func(item rules.Item) bool { return item.Kind == list[0] && !isBuiltIn(item) }); len(items) > 0 {
			lines = append(lines, list[1]+": "+r.list(namesOf(items))+".")
		}
	}
	return lines
}

func namesOf(items []rules.Item) []string {
	var names []string
	for _, item := range items {
		if !slices.Contains(names, item.Name) {
			names = append(names, item.Name)
		}
	}
	return names
}

// ownRules gives a line to each rule for which there is room, denials first, and one to the rest.
func (r *renderer) ownRules(room int) []string {
	own := slices.Concat(r.own(event.Deny), r.own(event.Ask))
	var lines, last []string
	if r.strangers > 0 {
		last = []string{
			"The project's policy adds " + printable.Count(r.strangers, "rule", "rules") + ", left out here until a person has trusted it.",
		}
	}
	room -= len(last)
	if len(own) > room {
		rest := own[max(0, room-1):]
		own = own[:len(own)-len(rest)]
		last = slices.Insert(last, 0,
			fmt.Sprintf("%s more hold as well: %s. `agent-guard policy show` lists them.", printable.Number(len(rest)),
				r.list(namesOf(rest))))
	}
	for _, rule := range own {
		lines = append(lines, r.ownRule(rule))
	}
	return append(lines, last...)
}

func (r *renderer) ownRule(rule rules.Item) string {
	line := r.code(rule.Name) + ": never"
	if rule.Value == event.Ask.String() {
		line = r.code(rule.Name) + ": only with a person's yes,"
	}
	for _, key := range [...][2]string{
		{"tool", "use the tool"}, {"command", "run"}, {"args_any", "with"}, {"args_all", "with all of"}, {"read", "read"},
		{"write", "write"}, {"delete", "delete"},
		{"change", "change"}, {"variable", "read the variable"}, {"host", "reach"}, {"when", "where the call is"},
		{"unless", "except with"},
	} {
		if patterns := rule.Conditions[key[0]]; len(patterns) > 0 {
			line += " " + key[1] + " " + r.list(patterns)
		}
	}
	line += "."
	if reason := r.wording(rule.Reason); reason != "" {
		line += " " + reason
	}
	if instead := r.wording(rule.Instead); instead != "" {
		line += " Instead: " + instead
	}
	return line
}
