package report

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"agent-guard/internal/text/printable"
)

// How much of what was logged a terminal gets, on a line of its own and at the end of a row.
const textLogged, textSubject = 110, 80

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) {
	needs, _ := r.needs()
	writeLines(w, "", "agent-guard report, "+r.subject(), r.place(), r.headline(), needs)
	writeLines(w, "", r.warnings()...)
	account, details := r.sections()
	for _, s := range account {
		s.writeText(w)
	}
	r.Timeline.writeText(w)
	for _, s := range details {
		s.writeText(w)
	}
	if state := r.logState(); state != "" {
		fmt.Fprintf(w, "\n%s\n", state)
	}
}

// writeLines leaves out those that are empty.
func writeLines(w io.Writer, indent string, lines ...string) {
	for _, line := range lines {
		if line != "" {
			fmt.Fprintln(w, indent+printable.Line(line))
		}
	}
}

func (s section) writeText(w io.Writer) {
	fmt.Fprintf(w, "\n%s\n", s.title)
	writeLines(w, "  ", s.lead)
	s.writeTable(w, "  ")
	for _, part := range s.parts {
		if part.tone == alarm {
			part.title = strings.ToUpper(part.title)
		}
		writeLines(w, "  ", part.title)
		part.writeTable(w, "    ")
	}
	for _, c := range s.commands {
		writeLines(w, "  ", c.purpose+": "+c.command)
	}
	writeLines(w, "  ", s.foot)
}

func (t Timeline) writeText(w io.Writer) {
	if !t.isWorthDrawing() {
		return
	}
	fmt.Fprintf(w, "\nTimeline from %s, %s a column\n", t.start(), length(t.width()))
	for _, lane := range t.lanes() {
		fmt.Fprintf(w, "  %-8s %s\n", lane.name, t.sparks(lane.value))
	}
	axis := ""
	for i, label := range t.ticks() {
		if label != "" && (axis == "" || len(axis)+1 < i) {
			axis = fmt.Sprintf("%-*s|%s", i, axis, label)
		}
	}
	fmt.Fprintf(w, "  %-8s %s\n", "", axis)
}

func (t Timeline) sparks(value func(Slot) int) string {
	levels, most := []rune("·▁▂▃▄▅▆▇█"), t.most(value)
	line := make([]rune, len(t.Slots))
	for i, slot := range t.Slots {
		line[i] = levels[(value(slot)*(len(levels)-1)+most-1)/most]
	}
	return string(line)
}

// writeTable gives what was logged a line of its own, or cuts it short, so that the table fits a terminal.
func (s section) writeTable(w io.Writer, indent string) {
	rows, columns := s.openRows(), s.columns
	if len(rows) == 0 {
		return
	}
	more := s.beyond(len(rows))
	if s.lastStyle() == logged {
		columns = columns[:len(columns)-1]
	}
	if s.hasHeading() {
		var heading []string
		for _, c := range columns {
			heading = append(heading, c.name)
		}
		rows = append([][]string{heading}, rows...)
	}
	widths := make([]int, len(columns))
	for _, row := range rows {
		for i := range columns {
			widths[i] = max(widths[i], utf8.RuneCountInString(printable.Line(row[i])))
		}
	}
	for _, row := range rows {
		cells := make([]string, len(columns))
		for i, c := range columns {
			cells[i] = c.cell(row[i], widths[i])
		}
		writeLines(w, indent, strings.TrimRight(strings.Join(cells, "  "), " "))
		if len(row) > len(columns) {
			writeLines(w, indent+"    ", printable.Clip(row[len(columns)], textLogged))
		}
	}
	writeLines(w, indent, more)
}

func (c column) cell(text string, width int) string {
	switch c.style {
	case subject:
		return printable.Clip(text, textSubject)
	case number:
		return fmt.Sprintf("%*s", width, printable.Line(text))
	default:
		return fmt.Sprintf("%-*s", width, printable.Line(text))
	}
}
