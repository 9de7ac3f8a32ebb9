package report

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"agent-guard/internal/text/printable"
)

// textLogged is how much of what was logged a terminal gets.
const textLogged = 110

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) {
	fmt.Fprintf(w, "agent-guard report, %s\n%s\n%s\n", printable.Line(r.period()), r.headline(), r.logState())
	if r.Entries == 0 {
		return
	}
	fmt.Fprintf(w, "\nTimeline, %s a column\n", r.Timeline.unit())
	for _, lane := range lanes() {
		fmt.Fprintf(w, "  %-8s %s\n", lane.name, r.Timeline.sparks(lane.value))
	}
	for _, s := range r.sections(openRows) {
		fmt.Fprintf(w, "\n%s\n", s.title)
		if s.lead != "" {
			fmt.Fprintln(w, " ", printable.Line(s.lead))
		}
		if len(s.rows) > 0 {
			s.writeTable(w)
		}
		if s.foot != "" {
			fmt.Fprintln(w, " ", s.foot)
		}
	}
}

// A lane is one line of the timeline, which has a scale of its own.
type lane struct {
	name  string
	value func(Slot) int
}

func lanes() []lane {
	return []lane{
		{"calls", func(s Slot) int { return s.Calls }},
		{"blocks", func(s Slot) int { return s.total() }},
		{"findings", func(s Slot) int { return s.Flagged }},
	}
}

func (t Timeline) sparks(value func(Slot) int) string {
	levels, most := []rune("·▁▂▃▄▅▆▇█"), t.most(value)
	line := make([]rune, len(t.Slots))
	for i, slot := range t.Slots {
		line[i] = levels[(value(slot)*(len(levels)-1)+most-1)/most]
	}
	return string(line)
}

// writeTable gives what was logged a line of its own, so that the table fits a terminal.
func (s section) writeTable(w io.Writer) {
	columns := s.columns
	if s.listsEntries() {
		columns = columns[:len(columns)-1]
	}
	heading, widths := make([]string, len(columns)), make([]int, len(columns))
	for i, c := range columns {
		heading[i], widths[i] = c.name, len(c.name)
		for _, row := range s.rows {
			widths[i] = max(widths[i], utf8.RuneCountInString(printable.Line(row[i])))
		}
	}
	for _, row := range append([][]string{heading}, s.rows...) {
		var line strings.Builder
		for i, c := range columns {
			width := -widths[i]
			if c.style == number {
				width = widths[i]
			}
			fmt.Fprintf(&line, "  %*s", width, printable.Line(row[i]))
		}
		fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
		if len(row) > len(columns) {
			fmt.Fprintln(w, "     ", printable.Line(printable.Clip(row[len(columns)], textLogged)))
		}
	}
}
