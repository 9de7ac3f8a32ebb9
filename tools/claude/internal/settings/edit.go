package settings

import (
	"slices"

	"agent-guard/internal/jsontree"
)

const (
	actionAdd    = "add"
	actionRepair = "repair"
	actionRemove = "remove"
)

// A Change is one entry's fate. It never quotes the file, which may hold secrets.
type Change struct {
	Action string
	Event  string
	// Entry is the hook's new JSON, unless it is removed.
	Entry string
}

// register leaves each event with exactly one entry of ours, which is as w says and has no matcher.
func register(d *document, w wiring) []Change {
	var changes []Change
	for _, event := range events() {
		if action := registerEvent(d, event, w.entry(event)); action != "" {
			changes = append(changes, Change{Action: action, Event: event, Entry: string(w.entry(event))})
		}
	}
	return changes
}

func registerEvent(d *document, event string, hook []byte) string {
	ours := func() []entry {
		return slices.DeleteFunc(ownEntries(d.root), func(e entry) bool { return e.eventName != event })
	}
	found, want := ours(), behaviour(load(string(hook)))
	// An entry under a matcher cannot be mended in place: the matcher may be a neighbour's too.
	keep := slices.IndexFunc(found, func(e entry) bool { return e.matcher == "" })
	switch {
	case keep < 0:
		addGroup(d, event, hook)
		keep = len(found)
	case behaviour(found[keep].value) != want:
		d.replace(found[keep].value, hook)
	case len(found) == 1:
		return ""
	}
	for i, e := range slices.Backward(found) { // from the end, so that the indexes of the rest hold
		if i != keep {
			removeEntry(d, e)
		}
	}
	if len(found) == 0 {
		return actionAdd
	}
	return actionRepair
}

func addGroup(d *document, event string, hook []byte) {
	if d.root.Get("hooks").Kind == jsontree.Missing {
		d.add(d.root, "hooks", []byte("{}"))
	}
	group := `{"hooks":[` + string(hook) + `]}`
	if hooks := d.root.Get("hooks"); hooks.Get(event).Kind == jsontree.Missing {
		d.add(hooks, event, []byte("["+group+"]"))
	} else {
		d.add(hooks.Get(event), "", []byte(group))
	}
}

// unregister removes our entries from every event, and whatever they alone filled.
func unregister(d *document) []Change {
	var changes []Change
	for _, e := range slices.Backward(ownEntries(d.root)) {
		removeEntry(d, e)
		d.prune(d.root.Get("hooks"), e.eventName)
		d.prune(d.root, "hooks")
		changes = append(changes, Change{Action: actionRemove, Event: e.eventName})
	}
	slices.Reverse(changes)
	return changes
}

func removeEntry(d *document, e entry) {
	groups := d.root.Get("hooks").Get(e.eventName)
	if siblings := groups.Children[e.group].Get("hooks"); len(siblings.Children) > 1 {
		d.remove(siblings, e.index)
	} else {
		d.remove(groups, e.group)
	}
}

func ownEntries(root jsontree.Value) []entry {
	return slices.DeleteFunc(guardEntries(root), func(e entry) bool { return e.role != own })
}
