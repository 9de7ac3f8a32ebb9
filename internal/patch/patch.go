// Package patch lowers the patches of the apply_patch tool to file actions.
//
// It reads every patch that a client applies, and some that a client refuses: a line that it took for noise
// and the client for a header would be a write that nobody judged.
package patch

import (
	"errors"
	"strings"

	"agent-guard/event"
)

// Begin is a patch's first line.
const Begin = "*** Begin Patch"

// Actions returns what a patch does, in order. A file that is moved and changed is changed under its new name.
func Actions(text string) ([]event.Action, error) {
	var p parser
	for line := range strings.Lines(text) {
		p.read(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	p.endFile()
	if p.actions == nil {
		return nil, errors.New(`the patch has no "*** Add File: ", "*** Update File: " or "*** Delete File: " line`)
	}
	return p.actions, nil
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
}

func (p *parser) read(line string) {
	if p.kind == event.EditFile && strings.HasPrefix(line, " ") { // context, whatever it says
		p.before, p.after = append(p.before, line[1:]), append(p.after, line[1:])
		return
	}
	if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "*** "); ok {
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
	path = strings.TrimSpace(path)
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
		if p.endHunk(); len(p.actions) == p.first { // the client still writes the file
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

func whole(lines []string) string {
	if lines == nil {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}
