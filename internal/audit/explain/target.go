package explain

import (
	"slices"
	"strings"

	"agent-guard/event"
)

// maxTargetNames is how many of a target's names are shown.
const maxTargetNames = 6

// Target names a target and where each name comes from, and says how it is classed. It is empty if nothing is known.
func (w Writer) Target(t *event.Target) string {
	if t == nil {
		return ""
	}
	var shown []event.TargetName
	for _, name := range t.Names {
		repeats := func(other event.TargetName) bool { return other.Text == name.Text }
		if len(shown) < maxTargetNames && !slices.ContainsFunc(shown, repeats) {
			shown = append(shown, name)
		}
	}
	var parts []string
	for i, name := range shown {
		part := w.name(name.Kind) + " " + w.name(name.Text)
		if name.Kind == event.HostKind {
			part = name.Kind + " " + w.name(w.Host(name.Text))
		} else if w.carries {
			part = w.name(name.Kind) + " …"
		}
		if name.Origin != "" && (i+1 == len(shown) || shown[i+1].Origin != name.Origin) {
			part += " (from " + w.name(name.Origin) + ")"
		}
		parts = append(parts, part)
	}
	text := strings.Join(parts, ", ")
	if len(t.Environments) == 0 {
		return text
	}
	class := strings.Join(t.Environments, " and ")
	if t.Basis != "" {
		class += ", since " + t.Basis
	}
	return strings.TrimPrefix(text+": "+w.Plain(class), ": ")
}

// name leaves out a text that is long enough to be a sentence, since anybody may have written the file that it stands in.
func (w Writer) name(text string) string {
	const mostSpaces, longest = 2, 100
	if strings.Count(text, " ") > mostSpaces || len(text) > longest {
		return "…"
	}
	return w.Plain(text)
}

func (w Writer) maskedTarget(t event.Target) *event.Target {
	t.Collection, t.Decisive, t.Names = "", nil, slices.Clone(t.Names)
	for i := range t.Names {
		name := &t.Names[i]
		name.Text, name.Origin, name.Hint, name.Key = w.mask(name.Text), w.mask(name.Origin), "", ""
		if w.carries {
			name.Text = "…"
		}
	}
	return &t
}
