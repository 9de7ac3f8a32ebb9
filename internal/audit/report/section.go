package report

import (
	"slices"

	"agent-guard/internal/text/printable"
)

const (
	// openRows is how many entries are seen at once, and openLines how many rows that are one short line each.
	openRows, openLines = 5, 10
	// mostRows is how many a table of the page has, with those that it folds away.
	mostRows = 200
)

// A section is a part of the report as both the terminal and the page lay it out. Its texts are not yet escaped.
type section struct {
	id, title string
	tone      tone
	// lead stands above the rows and foot below. In both, what stands between backticks is a command.
	lead, foot string
	columns    []column
	rows       [][]string
	// open is how many of the rows are seen at once, or 0 for all. total counts those that were not kept too, if there are any.
	open, total int
	// parts are tables with titles of their own.
	parts    []section
	commands []suggestion
}

// A tone says how much a section asks of the reader. It is also its class on the page.
type tone string

const (
	attention tone = "attention"
	alarm     tone = "alarm"
)

// A suggestion is a command to paste.
type suggestion struct{ purpose, command string }

// A table whose columns have no names has no heading.
type column struct {
	name  string
	style style
}

// A style is also the class of the page's cells.
type style string

const (
	plain   style = "plain"
	number  style = "number"
	word    style = "word" // an id or a time, which is never broken
	verdict style = "verdict"
	keeping style = "keeping" // where a file's earlier version is
	name    style = "name"    // a path or a host, which is never cut short
	logged  style = "logged"  // what an entry says, which gets a line of its own in a terminal
	subject style = "subject" // the same, on the row's own line
	command style = "command"
)

// add leaves out a part that has no rows.
func (s *section) add(part section) {
	if len(part.rows) > 0 {
		part.title += " (" + printable.Number(part.count()) + ")"
		s.parts = append(s.parts, part)
	}
}

func (s section) isEmpty() bool { return len(s.rows)+len(s.parts) == 0 && s.lead == "" }

func (s section) count() int { return max(s.total, len(s.rows)) }

func (s section) openRows() [][]string {
	if s.open == 0 {
		return s.rows
	}
	return s.rows[:min(len(s.rows), s.open)]
}

// beyond says how many rows follow the first so many, if any do.
func (s section) beyond(shown int) string {
	if s.count() <= shown {
		return ""
	}
	return "and " + printable.Number(s.count()-shown) + " more"
}

func (s section) hasHeading() bool { return s.columns[0].name != "" }

func (s section) lastStyle() style { return s.columns[len(s.columns)-1].style }

func (s section) without(name string) section {
	i := slices.IndexFunc(s.columns, func(c column) bool { return c.name == name })
	s.columns = slices.Delete(s.columns, i, i+1)
	for n, row := range s.rows {
		s.rows[n] = slices.Delete(row, i, i+1)
	}
	return s
}
