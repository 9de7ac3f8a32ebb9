// Package recipes reads the shell commands out of package.json scripts, Makefiles and justfiles.
// What it cannot work out becomes a hole in the command.
package recipes

import (
	"strings"

	"agent-guard/internal/jsontree"
	"agent-guard/internal/textfile"
)

// A Command is text for a shell, and the line on which it starts.
type Command struct {
	Text string
	// File is set if the command stands in an included file.
	File string
	Line int
}

// A Request is one run of make or just.
type Request struct {
	Dir       string
	Targets   []string
	Overrides map[string]string
	// Include returns the text of another file, or nothing.
	Include func(name string) string
	// Step charges work to the call, and reports whether the analysis may go on.
	Step func(n int) bool
}

// PackageScripts returns the scripts of a package.json by name.
func PackageScripts(text string) map[string]Command {
	source := textfile.UTF8([]byte(text))
	root, _ := jsontree.Parse(source) // a file that does not parse runs nothing, and what came before the fault does no harm
	scripts := map[string]Command{}
	line, counted := 1, 0
	for _, script := range root.Get("scripts").Children {
		if script.Kind == jsontree.String {
			line, counted = line+strings.Count(string(source[counted:script.Start]), "\n"), script.Start
			scripts[script.Key] = Command{Text: script.Text, Line: line}
		}
	}
	return scripts
}

// logicalLines joins the lines that end in a backslash, and numbers each by its first.
func logicalLines(file, text string) []Command {
	var lines []Command
	var joined strings.Builder
	number, first := 0, 1
	for line := range strings.Lines(text + "\n") {
		number++
		line = strings.TrimRight(line, "\r\n")
		if start, continues := strings.CutSuffix(line, `\`); continues {
			joined.WriteString(start + " ")
			continue
		}
		lines = append(lines, Command{Text: joined.String() + line, File: file, Line: first})
		joined.Reset()
		first = number + 1
	}
	return lines
}

// maxDepth ends the expansion of variables and includes that refer to themselves, which make and just reject.
const maxDepth = 32
