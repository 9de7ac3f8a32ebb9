package detect

import (
	"slices"
	"strings"
	"unicode/utf8"

	"agent-guard/internal/text/contains"
)

const (
	bars  = "|│┃║"
	rules = "-=:+ ─━═┌┐└┘├┤┬┴┼╭╮╰╯┏┓┗┛┡┩┳┻╇╔╗╚╝╟╢╠╣╤╧╪╦╩╬╞╡╒╕╘╛" + bars
)

// readTables judges each cell by the heading of its column, and by the name in its row.
func (l *layout) readTables() {
	var headings []string
	l.eachLine(func(start, end int) {
		line := l.text[start:end]
		if strings.Trim(line, rules) == "" {
			return
		}
		if !strings.Contains(line, "|") && !contains.Any(line, "│", "┃", "║") {
			headings = nil
			return
		}
		l.scalars = l.cells(l.scalars[:0], start, end)
		texts := make([]string, len(l.scalars))
		row := make([]member, len(l.scalars))
		for i, cell := range l.scalars {
			texts[i], row[i] = l.text[cell.start:cell.end], member{from: i, to: i + 1}
			if len(headings) == len(row) {
				row[i].key = headings[i]
			}
			// Beside a column of values, one that is headed Token or Secret holds their names.
			if row[i].key != "" && !slices.ContainsFunc(headings, isValueHeading) {
				l.judgeCell(headings[i], cell)
			}
			if i == 1 && len(row) == 2 && !tellsOfASecret(row[i].key) {
				l.judgeCell(texts[i-1], cell)
			}
		}
		l.judgeObject(row)
		if len(headings) != len(row) {
			headings = texts
		}
	})
}

func isValueHeading(heading string) bool { return strings.EqualFold(heading, "value") }

// tellsOfASecret knows the headings of columns that say something about a secret, and do not hold it.
func tellsOfASecret(heading string) bool {
	return contains.Any(strings.ToLower(heading), "digest", "hash", "type", "version", "description", "example", "format")
}

// judgeCell passes over prose and code, which have bars too.
func (l *layout) judgeCell(name string, cell scalar) {
	value := l.text[cell.start:cell.end]
	isDate := spanOf(value, 0, isDigitByte) == 4 && byteAt(value, 4) == '-' && byteAt(value, 7) == '-'
	if allBytes(name, func(c byte) bool { return isNameByte(c) || c == '/' || c == ' ' }) && strings.Count(name, " ") <= 2 &&
		!strings.ContainsAny(value, " `") && !isDate && !hasFileExtension(strings.TrimRight(value, "0123456789:")) {
		l.judgePair(strings.ReplaceAll(name, " ", "_"), cell)
	}
}

// cells appends those of a line. The bars of a frame make none.
func (l *layout) cells(cells []scalar, start, end int) []scalar {
	line := strings.TrimLeft(l.text[start:end], " \t"+bars)
	start, line = end-len(line), strings.TrimRight(line, bars)
	for line != "" {
		size := strings.IndexAny(line, bars)
		if size < 0 {
			size = len(line)
		}
		from := start + spanOf(line[:size], 0, isBlankByte)
		cells = append(cells, scalar{start: from, end: from + len(strings.TrimSpace(line[:size]))})
		_, bar := utf8.DecodeRuneInString(line[size:])
		start, line = start+size+bar, line[size+bar:]
	}
	return cells
}
