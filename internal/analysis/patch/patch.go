// Package patch lowers the patches of the apply_patch tool to file actions.
//
// It reads every patch that a client applies, and some that a client refuses: a line that it took for noise
// and the client for a header would be a write that nobody judged.
package patch

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"agent-guard/event"
)

// Begin is a patch's first line.
const Begin = "*** Begin Patch"

// Actions returns what a patch does, in order. A file that is moved and changed is changed under its new name.
func Actions(text string) ([]event.Action, error) {
	actions := parse(text, false)
	if lenient := parse(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), true); !slices.EqualFunc(actions, lenient, same) {
		actions = append(actions, lenient...) // clients differ, so both readings count
	}
	if actions == nil {
		return nil, errors.New(`the patch has no "*** Add File: ", "*** Update File: " or "*** Delete File: " line`)
	}
	return actions, nil
}

func same(a, b event.Action) bool {
	return a.Kind == b.Kind && a.Target == b.Target && a.Old == b.Old && a.Text == b.Text
}

func parse(text string, lenient bool) []event.Action {
	var p parser
	for line := range strings.Lines(text) {
		// Until a file's first hunk begins, an indented header is a header to some clients, and context to others.
		if lenient && p.kind == event.EditFile && !p.begun && strings.HasPrefix(trim(line), "*** ") {
			line = trim(line)
		}
		p.read(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	p.endFile()
	return p.actions
}

type parser struct {
	actions []event.Action
	// kind is WriteFile or EditFile while the lines of a file are read, and first is where its actions start.
	kind  event.ActionKind
	path  string
	first int
	// before and after are the lines of the current hunk. changed means that they differ.
	before, after []string
	changed       bool
	// begun means that the file has had a line which is neither blank nor a header.
	begun bool
}

func (p *parser) read(line string) {
	p.begun = p.begun || trim(line) != "" && !strings.HasPrefix(trim(line), "*** ")
	if p.kind == event.EditFile && strings.HasPrefix(line, " ") { // context, whatever it says
		p.before, p.after = append(p.before, line[1:]), append(p.after, line[1:])
		return
	}
	if marker, ok := strings.CutPrefix(trim(line), "*** "); ok {
		p.readMarker(marker)
		return
	}
	switch added, isAdded := strings.CutPrefix(line, "+"); {
	case p.kind == 0:
	case isAdded || p.kind == event.WriteFile:
		p.after, p.changed = append(p.after, added), true
	case strings.HasPrefix(line, "-"):
		p.before, p.changed = append(p.before, line[1:]), true
	case strings.HasPrefix(line, "@@"):
		p.endHunk()
	default:
		p.before, p.after = append(p.before, line), append(p.after, line)
	}
}

func (p *parser) readMarker(marker string) {
	verb, path, _ := strings.Cut(marker, ":")
	path = trim(path)
	switch verb {
	case "Add File":
		p.startFile(event.WriteFile, path)
	case "Update File":
		p.startFile(event.EditFile, path)
	case "Delete File":
		p.endFile()
		p.actions = append(p.actions, event.Action{Kind: event.DeleteFile, Target: path})
	case "Move to":
		if p.kind != 0 {
			p.actions, p.path = append(p.actions, event.Action{Kind: event.MoveFile, Target: p.path, Text: path}), path
		}
	case "End Patch":
		p.endFile()
	}
}

func (p *parser) startFile(kind event.ActionKind, path string) {
	p.endFile()
	p.kind, p.path, p.first = kind, path, len(p.actions)
}

func (p *parser) endFile() {
	switch p.kind {
	case event.WriteFile:
		p.actions = append(p.actions, event.Action{Kind: event.WriteFile, Target: p.path, Text: whole(p.after)})
	case event.EditFile:
		p.endHunk()
		if len(p.actions) == p.first { // the client still writes the file
			p.actions = append(p.actions, event.Action{Kind: event.AppendFile, Target: p.path})
		}
	default:
	}
	*p = parser{actions: p.actions}
}

func (p *parser) endHunk() {
	switch {
	case !p.changed:
	case p.before == nil: // with nothing to look for, the lines go to the end
		p.actions = append(p.actions, event.Action{Kind: event.AppendFile, Target: p.path, Text: whole(p.after)})
	default: // without the last line break, which a file's last line may lack
		p.actions = append(p.actions, event.Action{
			Kind: event.EditFile, Target: p.path, Old: strings.Join(p.before, "\n"), Text: strings.Join(p.after, "\n"),
		})
	}
	p.before, p.after, p.changed = nil, nil, false
}

// trim also takes off a byte order mark, which is space to JavaScript.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}

func whole(lines []string) string {
	if lines == nil {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}
