package settings

import (
	"slices"
	"strings"

	"agent-guard/internal/jsontree"
)

const byteOrderMark = "\xef\xbb\xbf"

// Unhooks reports whether changing a settings file from before to after switches the guard off or weakens it.
// An empty text is a file that is not there.
func Unhooks(before, after string) bool {
	was, now := load(before), load(after)
	held := guardEntries(was)
	if gained(switchesOff(was), switchesOff(now)) || gained(anchors(now), anchors(was)) {
		return true
	}
	return (len(held) > 0 || len(plugins(was, true)) > 0) && len(hookFaults(now)) > len(hookFaults(was))
}

// load reads a file as the client does, to which one that does not parse says nothing.
func load(text string) jsontree.Value {
	root, err := jsontree.Parse([]byte(strings.TrimPrefix(text, byteOrderMark)))
	if err != nil {
		return jsontree.Value{}
	}
	return root
}

func gained(was, now []string) bool {
	return slices.ContainsFunc(now, func(item string) bool { return !slices.Contains(was, item) })
}

// anchors spells each thing in a file that starts the guard.
func anchors(root jsontree.Value) []string {
	found := plugins(root, true)
	for _, e := range guardEntries(root) {
		found = append(found, e.eventName+"\x00"+e.matcher+"\x00"+behaviour(e.value))
	}
	return found
}

// switchesOff names the settings in a file that stop hooks, whichever file registers them.
func switchesOff(root jsontree.Value) []string {
	found := plugins(root, false)
	for _, key := range []string{"disableAllHooks", "allowManagedHooksOnly"} {
		if root.Get(key).IsTrue() {
			found = append(found, key)
		}
	}
	return found
}

// plugins names the guard's plugins, from any marketplace, that a file enables or disables.
func plugins(root jsontree.Value, enabled bool) []string {
	var found []string
	all := root.Get("enabledPlugins")
	for _, plugin := range all.Children {
		name, _, _ := strings.Cut(plugin.Key, "@")
		if strings.EqualFold(name, program) && all.Get(plugin.Key).IsTrue() == enabled {
			found = append(found, "enabledPlugins."+plugin.Key)
		}
	}
	return found
}
