package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/printable"
)

// maxExplained is the number of rules that a reason explains in full.
const maxExplained = 3

// explained are the facts for which an effect says why it has them.
var explained = []event.Fact{
	event.SessionLocked, event.Trifecta, event.Planted, event.AfterInjection, event.FreshCode, event.Unreviewed, event.Hostile,
	event.Unvetted, event.Undetermined, event.Unsaved, event.NoCheckpoint, event.LosesWork, event.PlantedCode, event.PlantedObject,
	event.LowersDefence,
}

var beyondManifest = []event.Fact{event.Undeclared, event.OverBudget, event.OverRate, event.Quarantined}

// Grounds explains an ask or a deny: the rule, what would have happened, what to do instead, and how a person allows it.
func (w Writer) Grounds(ev event.Event, outcome event.Outcome) string {
	var lines []string
	var more []string
	for _, m := range outcome.Matches {
		switch {
		case !m.Counts():
		case len(lines) == maxExplained:
			more = append(more, m.Rule)
		default:
			lines = append(lines, w.match(ev, m))
		}
	}
	if more != nil {
		lines = append(lines, "Also: "+printable.Clip(strings.Join(more, ", "), maxQuoted)+".")
	}
	return strings.Join(lines, "\n")
}

func (w Writer) match(ev event.Event, m event.Match) string {
	parts := []string{fmt.Sprintf("[%s] It would %s.", m.Rule, w.Effect(m.Effect))}
	if t := m.Effect.Target; t != nil && (m.Effect.Host == "" || len(t.Environments) > 0) && w.Target(t) != "" {
		parts = append(parts, "Its target is "+w.Target(t)+".")
	}
	if m.Reason != "" {
		parts = append(parts, printable.Line(strings.Join(strings.Fields(m.Reason), " ")))
	}
	isDiscard := m.Effect.Kind == event.Run && m.Effect.Facts.Has(event.LosesWork)
	if m.Effect.Why != "" && (m.Facts.HasAny(explained...) || m.Facts.HasAny(beyondManifest...) || isDiscard) {
		parts = append(parts, m.Effect.Why)
	}
	instead := cmp.Or(m.Instead, "Find another way, or tell the user what you need.")
	return strings.Join(append(parts, "Instead: "+printable.Line(strings.Join(strings.Fields(instead), " ")), w.remedy(ev, m)), " ")
}

// remedy is the command by which a person allows the call.
func (w Writer) remedy(ev event.Event, m event.Match) string {
	e := m.Effect
	switch {
	case e.Facts.Has(event.SessionLocked) && len(e.To) == 0:
		return "A person can unlock it with: agent-guard unlock"
	case e.Facts.HasAny(event.SessionLocked, event.HasCanary):
		return "A person can unlock it with: agent-guard unlock" + w.flag("", ev.Session)
	case m.Facts.HasAny(beyondManifest...):
		return "A person can change this agent's manifest in the policy. To see it: agent-guard policy show"
	case m.Facts.Has(event.Unvetted):
		skill := "PATH"
		if len(e.Sources) > 0 && w.isPlain(e.Sources[0]) {
			skill = e.Sources[0]
		}
		return "A person who has read it can approve it with: agent-guard trust " + skill
	case m.Facts.Has(event.Undetermined): // an exception would switch off whatever could not be checked
		return "A person can look for the cause with: agent-guard doctor"
	case m.Locked:
		return "The machine's administrator has locked this rule."
	case m.Removed:
		return "The project's policy no longer has this rule, but it holds until a person accepts that with: agent-guard trust"
	case m.Project:
		return "This rule is in the project's policy. A person can change it there, or read its reason with: agent-guard policy show " + m.Rule
	}
	var commands []string
	for _, one := range m.All() {
		if command := w.narrowest(ev, one).forModel(ev); !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	remedy := "A person can allow it with: " + strings.Join(commands[:min(len(commands), maxExplained)], " && ")
	if len(commands) > maxExplained {
		remedy += " (the call needs further exceptions too)"
	}
	return remedy
}

func (w Writer) isPlain(value string) bool { return value != "" && w.Plain(value) == value }

// flag is empty for a value that could not be printed as it is.
func (w Writer) flag(name, value string) string {
	if !w.isPlain(value) {
		return ""
	}
	return " " + strings.TrimSpace(name+" "+printable.ShellWord(value))
}

// Summary is the call in one line, for the log. A prompt or a file's content is never part of it.
func (w Writer) Summary(ev event.Event, all []*event.Effect) string {
	if w.carries {
		return w.Effect(all[slices.IndexFunc(all, func(e *event.Effect) bool { return len(e.Findings) > 0 })])
	}
	var parts []string
	for _, a := range ev.Actions[:min(len(ev.Actions), maxExplained)] {
		switch a.Kind {
		case event.RunShell, event.RunPowerShell, event.SearchWeb:
			parts = append(parts, a.Text)
		case event.CallTool:
			parts = append(parts, ev.Input)
		default:
			parts = append(parts, a.Target)
		}
	}
	// It is clipped after masking, so that no secret is cut into a piece that would not be recognised.
	return printable.Clip(w.mask(printable.Clip(strings.TrimSpace(strings.Join(parts, " ")), 64<<10)), 400)
}
