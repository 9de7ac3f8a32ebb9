package hookfile

import (
	"slices"

	"agent-guard/internal/text/jsontree"
)

const (
	actionAdd    = "add"
	actionRepair = "repair"
	actionRemove = "remove"
)

// A Change is one Entry's fate. It never quotes the file, which may hold secrets.
type Change struct {
	Action string
	Event  string
	// Entry is the hook's new JSON, unless it is removed.
	Entry string
}

// A Hook is the Entry that starts the guard for one event.
type Hook struct {
	Event string
	JSON  []byte
}

// register leaves each event with exactly one Entry of ours, which is as given and has no matcher.
func register(d *document, hooks []Hook, flat bool) []Change {
	var changes []Change
	for _, hook := range hooks {
		if action := registerEvent(d, hook.Event, hook.JSON, flat); action != "" {
			changes = append(changes, Change{Action: action, Event: hook.Event, Entry: string(hook.JSON)})
		}
	}
	return changes
}

func registerEvent(d *document, event string, hook []byte, flat bool) string {
	ours := func() []Entry {
		return slices.DeleteFunc(ownEntries(d.root), func(e Entry) bool { return e.Event != event })
	}
	found, want := ours(), behaviour(Load(string(hook)))
	// An entry under a matcher cannot be mended in place: the matcher may be a neighbour's too.
	keep := slices.IndexFunc(found, func(e Entry) bool { return e.Matcher == "" })
	switch {
	case keep < 0:
		addGroup(d, event, hook, flat)
		keep = len(found)
	case behaviour(found[keep].Value) != want:
		d.replace(found[keep].Value, hook)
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

func addGroup(d *document, event string, hook []byte, flat bool) {
	if d.root.Get("hooks").Kind == jsontree.Missing {
		d.add(d.root, "hooks", []byte("{}"))
	}
	group := `{"hooks":[` + string(hook) + `]}`
	if flat {
		group = string(hook)
	}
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
		d.prune(d.root.Get("hooks"), e.Event)
		d.prune(d.root, "hooks")
		changes = append(changes, Change{Action: actionRemove, Event: e.Event})
	}
	slices.Reverse(changes)
	return changes
}

func removeEntry(d *document, e Entry) {
	groups := d.root.Get("hooks").Get(e.Event)
	if siblings := groups.Children[e.Group].Get("hooks"); len(siblings.Children) > 1 {
		d.remove(siblings, e.Index)
	} else {
		d.remove(groups, e.Group)
	}
}

func ownEntries(root jsontree.Value) []Entry {
	return slices.DeleteFunc(Entries(root), func(e Entry) bool { return e.Wrapped })
}
