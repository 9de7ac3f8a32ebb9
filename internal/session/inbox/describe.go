package inbox

import (
	"cmp"
	"fmt"
	"strings"

	"agent-guard/internal/text/printable"
)

// WithDiff gives a Write its diff against the file as it is now.
func (item Item) WithDiff() Item {
	if item.Kind == Write {
		current, err := item.Current()
		if err != nil { // it may have gained a secret since
			current = ""
		}
		item.Diff = DiffOf(current, item.Content)
	}
	return item
}

// Describe shows an item to a person. All that an agent wrote stands behind a bar, with its hidden characters made visible,
// so that none of it can pass for the guard's words.
func (item Item) Describe() string {
	var text strings.Builder
	row := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&text, "  %-8s %s\n", name, printable.Line(value))
		}
	}
	quote := func(lines string) {
		for line := range strings.Lines(lines) {
			text.WriteString("  | " + printable.Line(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")) + "\n")
		}
	}
	text.WriteString(printable.Line(fmt.Sprintf("%s  %s  %s", item.ID, item.Kind,
		cmp.Or(item.Path, item.Tool+" "+printable.Clip(item.Summary, 100)))) + "\n")
	row("tried", item.Time.Local().Format("Mon 2 Jan 15:04")+", "+printable.Count(item.Count, "time", "times"))
	row("by", strings.TrimSpace(cmp.Or(item.AgentType, "main")+" "+item.Agent)+" in "+item.Host+" session "+item.Session)
	row("in", item.Cwd)
	for _, origin := range item.Origin {
		row("holds", origin)
	}
	row("marks", strings.Join(item.Marks, ", "))
	for line := range strings.Lines(item.Reason) {
		why, _, _ := strings.Cut(strings.TrimSpace(line), " Instead: ")
		row("why", why)
	}
	if err := item.Approvable(); err != nil {
		row("blocked", err.Error())
	}
	if item.Diff == "" || item.Kind == Call {
		quote(item.Input)
	}
	quote(item.WithDiff().Diff)
	return text.String()
}
