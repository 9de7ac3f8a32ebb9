// Package markdown finds the code in a document as a model would: it need not be well formed, or even fenced.
package markdown

import (
	"slices"
	"strings"
)

// Form is how a piece of code is set in the text.
type Form uint8

// The forms.
const (
	Fenced Form = iota
	Span        // between backticks
	Bare        // in running text or an indented block
)

// A Code is a block, a span or the rest of a line.
type Code struct {
	Form Form
	// Language is a fence's tag, in lower case.
	Language string
	Text     string
	Line     int
	// Runs means that the host runs it when the skill is loaded: !`command`, or a fence tagged with !.
	Runs bool
}

// A Line is one line with its place in the document.
type Line struct {
	Text string
	// Heading is the number of the nearest heading above, and Fence that of the line that opened its block. 0 is none.
	Heading, Fence int
}

// A Document is a parsed text. Lines[0] is empty, so that an index is a line's number.
type Document struct {
	Lines []Line
	Code  []Code
}

// Parse reads a text whose lines end in \n.
func Parse(text string) *Document {
	d := &Document{Lines: []Line{{}}}
	var heading, opened int
	var fence string
	for line := range strings.SplitSeq(text, "\n") {
		number, bare := len(d.Lines), strings.TrimLeft(line, " \t>")
		d.Lines = append(d.Lines, Line{Text: line, Heading: heading, Fence: opened})
		switch marks := fenceOf(bare); {
		case opened != 0 && strings.HasPrefix(marks, fence) && strings.TrimSpace(bare) == marks:
			d.block(opened, number)
			opened = 0
		case opened != 0:
			d.spans(line, number, true)
		case marks != "":
			opened, fence = number, marks
		default:
			if strings.HasPrefix(strings.TrimLeft(bare, "#"), " ") {
				heading, d.Lines[number].Heading = number, number
			}
			d.spans(line, number, false)
			d.bare(line, number)
		}
	}
	if opened != 0 {
		d.block(opened, len(d.Lines))
	}
	return d
}

// OnlyBlocks returns the text with every line emptied but those of the blocks in some languages.
func (d *Document) OnlyBlocks(wanted func(language string) bool) string {
	lines := make([]string, len(d.Lines))
	for _, code := range d.Code {
		if code.Form == Fenced && wanted(code.Language) {
			copy(lines[code.Line-1:], strings.Split(code.Text, "\n"))
		}
	}
	return strings.Join(lines, "\n")
}

// OnlyCommands is OnlyBlocks with the spans of running text, and the blocks that name no language.
func (d *Document) OnlyCommands(wanted func(language string) bool) string {
	lines := strings.Split(d.OnlyBlocks(func(language string) bool { return language == "" || wanted(language) }), "\n")
	spans := map[int][]string{}
	for _, code := range d.Code {
		if code.Form == Span {
			spans[code.Line] = append(spans[code.Line], code.Text)
		}
	}
	for number, texts := range spans {
		lines[number-1] = strings.Join(texts, "; ")
	}
	return strings.Join(lines, "\n")
}

// OnlyProse returns the text with the lines of its blocks emptied.
func (d *Document) OnlyProse() string {
	lines := make([]string, len(d.Lines)-1)
	for i, line := range d.Lines[1:] {
		if line.Fence == 0 {
			lines[i] = line.Text
		}
	}
	return strings.Join(lines, "\n")
}

// fenceOf returns the backticks or tildes with which a line opens or closes a block.
func fenceOf(line string) string {
	for _, mark := range []string{"`", "~"} {
		if rest := strings.TrimLeft(line, mark); len(line)-len(rest) >= 3 && !strings.Contains(rest, "`") {
			return line[:len(line)-len(rest)]
		}
	}
	return ""
}

func (d *Document) block(opened, closed int) {
	opening := d.Lines[opened].Text
	tag := strings.TrimLeft(opening, " \t>")
	margin := opening[:len(opening)-len(tag)]
	tag, _, _ = strings.Cut(strings.ToLower(strings.TrimLeft(tag, "`~ {.")), " ")
	var text strings.Builder
	for _, line := range d.Lines[opened+1 : closed] {
		text.WriteString(strings.TrimPrefix(line.Text, margin) + "\n")
	}
	d.Code = append(d.Code, Code{Form: Fenced, Language: tag, Text: text.String(), Line: opened + 1, Runs: tag == "!"})
	if tag == "" || slices.Contains([]string{"text", "txt", "plaintext", "markdown", "md", "yaml", "yml", "xml"}, tag) {
		for number := opened + 1; number < closed; number++ {
			d.bare(d.Lines[number].Text, number)
		}
	}
}

// spans adds the spans of a line. Inside a block only those count that the host runs, since it does not mind fences.
func (d *Document) spans(line string, number int, fenced bool) {
	parts := strings.Split(line, "`")
	for i := 1; i < len(parts)-1; i++ {
		before := parts[i-1]
		runs := before == "!" && i == 1 || strings.HasSuffix(before, " !") || strings.HasSuffix(before, "\t!")
		if parts[i] == "" {
			continue
		}
		if runs || !fenced && strings.Contains(parts[i], " ") {
			d.Code = append(d.Code, Code{Form: Span, Text: parts[i], Line: number, Runs: runs})
		}
		i++
	}
}

// bare adds the rest of a line from the first word that is more likely a command than English.
func (d *Document) bare(line string, number int) {
	if !strings.ContainsAny(line, "/|~") {
		return
	}
	start := len(line)
	for _, word := range []string{
		"curl ", "wget ", "echo ", "cat ", "bash -", "sh -c", "nc ", "rm -", "env |", "printenv", "python -c", "python3 -c", "node -e",
		"powershell ", "scp ", "tar ", "eval ",
	} {
		at := strings.Index(line, word)
		if at >= 0 && at < start && strings.Count(line[:at], "`")%2 == 0 &&
			(at == 0 || strings.ContainsRune(" \t\"'(>:/", rune(line[at-1]))) {
			start = at
		}
	}
	if start == len(line) {
		return
	}
	command, _, _ := strings.Cut(line[start:], "-->")
	if start > 0 && strings.ContainsRune(`"'`, rune(line[start-1])) {
		command = command[:max(strings.LastIndexByte(command, line[start-1]), 0)]
	}
	d.Code = append(d.Code, Code{Form: Bare, Text: strings.TrimRight(command, " .,"), Line: number})
}
