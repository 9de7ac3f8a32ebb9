package settings

import (
	"slices"
	"strings"

	"agent-guard/internal/jsontree"
	"agent-guard/internal/textfile"
)

const byteOrderMark = "\xef\xbb\xbf"

// Unhooks reports whether changing a settings file from before to after switches the guard off or weakens it.
// An empty text is a file that is not there.
func Unhooks(before, after string) bool {
	was, now := load(before), load(after)
	held := anchors(was)
	// The client may or may not read UTF-16, so assume the worse: its switches count, and its entries do not.
	if gained(switchesOff(was), switchesOff(load(string(textfile.UTF8([]byte(after)))))) || gained(anchors(now), held) {
		return true
	}
	if usesPath(was) && canonical(was.Get("env").Get("PATH")) != canonical(now.Get("env").Get("PATH")) {
		return true
	}
	return len(held) > 0 && len(fatalFaults(now)) > len(fatalFaults(was))
}

// load reads a file as the client does, to which one that does not parse says nothing.
func load(text string) jsontree.Value {
	root, err := jsontree.Parse([]byte(strings.TrimPrefix(text, byteOrderMark)))
	if err != nil {
		return jsontree.Value{}
	}
	return root
}

// gained reports whether now has an item that was lacks.
func gained(was, now []string) bool {
	slices.Sort(was)
	return slices.ContainsFunc(now, func(item string) bool {
		_, found := slices.BinarySearch(was, item)
		return !found
	})
}

// anchors spells each thing in a file that starts the guard.
func anchors(root jsontree.Value) []string {
	found := plugins(root, true)
	for _, e := range guardEntries(root) {
		found = append(found, e.eventName+"\x00"+e.matcher+"\x00"+behaviour(e.value))
	}
	return found
}

// usesPath reports whether an entry starts the guard by its bare name, so that PATH decides what runs.
func usesPath(root jsontree.Value) bool {
	return slices.ContainsFunc(guardEntries(root), func(e entry) bool {
		return slices.Contains(strings.Fields(e.value.Get("command").Text), program)
	})
}

// switchesOff names the settings in a file that stop the guard, whichever file registers it.
func switchesOff(root jsontree.Value) []string {
	found := append(killSwitches(root), plugins(root, false)...)
	if root.Get("allowManagedHooksOnly").IsTrue() {
		found = append(found, "allowManagedHooksOnly")
	}
	strict := root.Get("strictPluginOnlyCustomization")
	if strict.IsTrue() || slices.ContainsFunc(items(strict), func(v jsontree.Value) bool { return v.Text == "hooks" }) {
		found = append(found, "strictPluginOnlyCustomization")
	}
	// The client starts this program in place of a hook that is a command line.
	if prefix := root.Get("env").Get("CLAUDE_CODE_SHELL_PREFIX"); prefix.Text != "" {
		found = append(found, "env.CLAUDE_CODE_SHELL_PREFIX="+prefix.Text)
	}
	return found
}

// killSwitches names the settings in a file that stop even its own hooks.
func killSwitches(root jsontree.Value) []string {
	var found []string
	if root.Get("disableAllHooks").IsTrue() {
		found = append(found, "disableAllHooks")
	}
	for _, name := range []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"} { // --bare and --safe-mode
		value := root.Get("env").Get(name) // the client makes a string of any value
		if value.Kind != jsontree.Missing && (len(value.Children) > 0 || !equalsAny(value.Text, "", "0", "false", "no", "off")) {
			found = append(found, "env."+name)
		}
	}
	return found
}

// plugins names the guard's plugins, from any marketplace, that a file enables or disables.
func plugins(root jsontree.Value, enabled bool) []string {
	var found []string
	for _, plugin := range members(root.Get("enabledPlugins")) {
		name, _, _ := strings.Cut(plugin.Key, "@")
		if strings.EqualFold(name, program) && plugin.IsTrue() == enabled {
			found = append(found, "enabledPlugins."+plugin.Key)
		}
	}
	return found
}
