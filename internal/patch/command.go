package patch

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/event"
)

// InCommand returns the actions of the patches that stand in a shell command and are given to the apply_patch program.
// It follows cd to folders that are spelt out.
func InCommand(command string) []event.Action {
	if !strings.Contains(command, Begin) {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil // the command's own analysis says so
	}
	var all []event.Action
	var dir string
	applies := false
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.CallExpr:
			for _, word := range node.Args {
				name := path.Base(text(word.Parts))
				applies = applies || name == "apply_patch" || name == "applypatch"
			}
			if len(node.Args) == 2 && node.Args[0].Lit() == "cd" {
				dir = enter(dir, text(node.Args[1].Parts))
			}
		case *syntax.Word:
			if body := text(node.Parts); strings.Contains(body, Begin) {
				actions, _ := Actions(body) // one that names no file does nothing
				for _, action := range actions {
					action.Dir = dir
					all = append(all, action)
				}
			}
		}
	}
	if !applies {
		return nil
	}
	return all
}

func enter(dir, next string) string {
	if path.IsAbs(next) || strings.HasPrefix(next, "~") {
		return next
	}
	return path.Join(dir, next)
}

// text is a word without its quotes and expansions, but for the home folder.
func text(parts []syntax.WordPart) string {
	var all strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			all.WriteString(part.Value)
		case *syntax.SglQuoted:
			all.WriteString(part.Value)
		case *syntax.DblQuoted:
			all.WriteString(text(part.Parts))
		case *syntax.ParamExp:
			if part.Param != nil && part.Param.Value == "HOME" {
				all.WriteByte('~')
			}
		}
	}
	return all.String()
}
