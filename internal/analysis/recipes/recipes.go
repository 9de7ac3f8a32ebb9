// Package recipes reads the shell commands out of package.json scripts, Makefiles and justfiles.
// What it cannot work out becomes a hole in the command.
package recipes

import (
	"strings"

	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/textfile"
)

// A Command is text for a shell, and the line on which it starts.
type Command struct {
	Text string
	// File is set if the command stands in an included file.
	File string
	Line int
	// Conditional means that it stands in one arm of a conditional, which may be for another system.
	Conditional bool
}

// An Environment is what make or just adds to that of its recipes.
type Environment struct {
	// Set replaces what is inherited, and Defaults does not.
	Set, Defaults map[string]string
	// Dotenv names the file of variables that is loaded, if one is.
	Dotenv string
}

// A Request is one run of make or just.
type Request struct {
	Dir       string
	Targets   []string
	Overrides map[string]string
	// Environment, if it is not nil, is told what the recipes get in theirs.
	Environment *Environment
	// Include returns the text of another file, or nothing.
	Include func(name string) string
	// Exists reports whether there is such a file.
	Exists func(name string) bool
	// Step charges work to the call, and reports whether the analysis may go on.
	Step func(n int) bool
}

// A Package is a package.json.
type Package struct {
	Name    string
	Scripts map[string]Command
	// Workspaces are patterns for the folders of its member packages.
	Workspaces []string
}

// ReadPackage reads a package.json.
func ReadPackage(text string) Package {
	source := textfile.UTF8([]byte(text))
	root, _ := jsontree.Parse(source) // a file that does not parse runs nothing, and what came before the fault does no harm
	p := Package{Name: root.Get("name").Text, Scripts: map[string]Command{}}
	root.Get("workspaces").EachString(func(v jsontree.Value) { p.Workspaces = append(p.Workspaces, v.Text) })
	line, counted := 1, 0
	for _, script := range root.Get("scripts").Children {
		if script.Kind == jsontree.String {
			line, counted = line+strings.Count(string(source[counted:script.Start]), "\n"), script.Start
			p.Scripts[script.Key] = Command{Text: script.Text, Line: line}
		}
	}
	return p
}

// PnpmWorkspaces returns the patterns in a pnpm-workspace.yaml.
func PnpmWorkspaces(text string) []string {
	var patterns []string
	for line := range strings.Lines(text) {
		if item, ok := strings.CutPrefix(strings.TrimSpace(line), "- "); ok {
			patterns = append(patterns, strings.Trim(item, ` "'`))
		}
	}
	return patterns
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
