package programs

import (
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	patches "agent-guard/internal/analysis/patch"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/textfile"
)

// applyPatch covers the program that Codex CLI puts on PATH. It takes a patch as its argument or on standard input.
func applyPatch(c *call) {
	text := c.rec.Content(at(c.args, 0))
	if len(c.args) == 0 {
		c.awaitsTyping()
		text = c.rec.Content(c.Stdin)
	}
	actions, err := patches.Actions(text.Text)
	if err != nil && !text.Known() {
		c.rec.Opaque(c.Site, "the patch is computed")
	}
	for _, a := range actions {
		if !c.rec.Step(1) {
			return
		}
		ChangeFile(c.rec, c.Site, a, text.With)
		if expanded := ExpandTildes(a, c.rec.Places.Home); expanded.Target != a.Target || expanded.Text != a.Text { // it may mean either
			ChangeFile(c.rec, c.Site, expanded, text.With)
		}
	}
	c.printUnknown()
}

// ExpandTildes takes a tilde that starts the path of a file action for the home folder.
func ExpandTildes(a event.Action, home string) event.Action {
	expand := func(name string) string {
		if rest, ok := strings.CutPrefix(name, "~"); ok && (rest == "" || rest[0] == '/') {
			return home + rest
		}
		return name
	}
	a.Target = expand(a.Target)
	if a.Kind == event.MoveFile {
		a.Text = expand(a.Text)
	}
	return a
}

// ChangeFile records an action that writes, edits, moves or deletes a file. value gives its new text an origin.
func ChangeFile(rec *effects.Recorder, site effects.Site, a event.Action, value func(string) flow.Value) {
	file := flow.Literal(a.Target)
	switch a.Kind {
	case event.WriteFile:
		rec.Create(site, file).Write(value(a.Text))
	case event.AppendFile:
		rec.Create(site, file, event.Appends).Write(value(a.Text))
	case event.DeleteFile:
		rec.Delete(site, file, rec.Kind(site, a.Target) == world.Folder) // a host's tool may take a folder
	case event.MoveFile:
		rec.Transfer(site, effects.Transfer{Sources: []flow.Value{file}, Destination: flow.Literal(a.Text), Move: true, Onto: true})
	default:
		rec.Edit(site, file, value(edited(rec, site, a)), a.Text)
	}
}

// edited works out a file's new content, which tells an edit that removes the guard's hook from one beside it.
func edited(rec *effects.Recorder, site effects.Site, a event.Action) string {
	if after, fits := Edited(rec.Peek(site, a.Target), a, rec.Produce); fits {
		return after
	} else if a.Old == "" && !rec.IsFile(site, a.Target) {
		return a.Text
	}
	return flow.Hole
}

// Edited applies an edit to a text, if it finds its place and mayAdd agrees to so many bytes.
// The model writes bare line feeds, which the host matches to the file's line ends.
func Edited(before string, edit event.Action, mayAdd func(bytes int) bool) (after string, fits bool) {
	old, text := edit.Old, edit.Text
	if textfile.IsCRLF(before) && !strings.Contains(old+text, "\r") {
		old, text = strings.ReplaceAll(old, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r\n")
	}
	if !strings.Contains(before, old) {
		old, text = edit.Old, edit.Text
	}
	count := strings.Count(before, old)
	if !edit.All {
		count = min(count, 1)
	}
	if old == "" || count == 0 || !mayAdd(count*len(text)) {
		return "", false
	}
	return strings.Replace(before, old, text, count), true
}
