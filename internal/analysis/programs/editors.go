package programs

import (
	"slices"
	"strings"

	"agent-guard/internal/analysis/flow"
)

// editor takes an editor to show and to change its files, since it can be scripted to do either.
func editor(c *call) {
	a := c.parsed()
	var files []flow.Value
	for _, word := range a.operands {
		if !strings.HasPrefix(word.Text, "+") {
			files = append(files, word)
		}
	}
	for _, command := range a.values("--cmd") {
		if text, ok := strings.CutPrefix(strings.TrimPrefix(command.Text, ":"), "!"); ok {
			c.interpret(command.With(text))
		}
	}
	c.printUnknown(c.input(files).From)
	c.editInPlace(files, c.Stdin.Text)
}

// editInPlace covers small editors that change the files among their arguments.
func editInPlace(c *call) {
	files := slices.DeleteFunc(slices.Clone(c.args), func(word flow.Value) bool { return !c.isFile(word) })
	if among(c.name, "sd", "dos2unix") && len(files) > 0 ||
		indexOf(c.args, "-I", "--in-place", "put", "delete", "--set", "--del") >= 0 {
		c.editInPlace(files, flow.Concat(c.args, " ").Text)
	} else {
		c.printUnknown(c.input(files).From)
	}
}

func patch(c *call) {
	a := c.parsed()
	if a.has("--dry-run") {
		return
	}
	c.chdir(a.value("--directory"))
	c.rec.Unfollowed(c.Site) // it may delete too, and strip any part of a name
	diff := c.rec.Content(c.input(append(a.values("--input"), from(a.operands, 1)...)))
	c.editInPlace(a.operands[:min(1, len(a.operands))], diff.Text)
	c.applyDiff(diff)
}

// applyDiff records an edit of each file that a unified diff names.
func (c *call) applyDiff(diff flow.Value) {
	for _, section := range strings.Split("\n"+diff.Text, "\n+++ ")[1:] {
		header, body, _ := strings.Cut(section, "\n")
		name, _, _ := strings.Cut(strings.TrimSpace(header), "\t")
		var added strings.Builder
		for line := range strings.Lines(body) {
			if text, ok := strings.CutPrefix(line, "+"); ok {
				added.WriteString(text)
			}
		}
		c.editInPlace([]flow.Value{flow.Literal(strings.TrimPrefix(name, "b/"))}, added.String())
	}
}
