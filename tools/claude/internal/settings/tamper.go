package settings

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/textfile"
)

// shellPrefix names a program that the client starts in place of a hook that is a command line.
const shellPrefix = "CLAUDE_CODE_SHELL_PREFIX"

// Unhooks reports whether changing a settings file from before to after switches the guard off or weakens it.
// An empty text is a file that is not there.
func Unhooks(before, after string) bool {
	was := digestOf(before)
	was.Switches = digests(switchesOff(hookfile.Load(before))...)
	return was.WeakenedBy(digestOf(after))
}

func digestOf(text string) hookfile.Digest {
	root := hookfile.Load(text)
	closings, openings := sandboxDigests(root)
	// The client may or may not read UTF-16, so assume the worse: its switches count, and its entries do not.
	return hookfile.Digest{
		Anchors: digests(anchors(root)...), Switches: digests(switchesOff(hookfile.Load(textfile.String(text)))...),
		Path: digests(hookfile.Canonical(root.Get("env").Get("PATH")))[0], ByName: usesPath(root), Faults: len(fatalFaults(root)),
		Closings: closings, Openings: openings,
	}
}

func digests(texts ...string) []string {
	for i, text := range texts {
		sum := sha256.Sum256([]byte(text))
		texts[i] = hex.EncodeToString(sum[:12])
	}
	return texts
}

// anchors spells each thing in a file that starts the guard.
func anchors(root jsontree.Value) []string {
	return append(plugins(root, true), hookfile.Anchors(entries(root))...)
}

// entries leaves out those of other clients, whose files have other rules.
func entries(root jsontree.Value) []hookfile.Entry {
	return append(hookfile.EntriesFor("", root), hookfile.EntriesFor(hostName, root)...)
}

// usesPath reports whether an entry starts the guard by its bare name, so that PATH decides what runs.
// The name that ends a project's entry is only a mark.
func usesPath(root jsontree.Value) bool {
	return slices.ContainsFunc(entries(root), func(e hookfile.Entry) bool {
		return slices.Contains(strings.Fields(e.Command()), hookfile.Program) && !strings.HasSuffix(e.Command(), "' "+hookfile.Program)
	})
}

// switchesOff names the settings in a file that stop the guard or answer its questions, whichever file registers it.
func switchesOff(root jsontree.Value) []string {
	found := slices.Concat(killSwitches(root), plugins(root, false), managedOnly(root), answerers(root))
	if prefix := root.Get("env").Get(shellPrefix); prefix.Text != "" {
		found = append(found, "env."+shellPrefix+"="+prefix.Text)
	}
	return found
}

// managedOnly names the settings by which a company stops the hooks of users and projects.
func managedOnly(root jsontree.Value) []string {
	var found []string
	if root.Get("allowManagedHooksOnly").IsTrue() {
		found = append(found, "allowManagedHooksOnly")
	}
	strict := root.Get("strictPluginOnlyCustomization")
	if strict.IsTrue() || slices.ContainsFunc(hookfile.Items(strict), func(v jsontree.Value) bool { return v.Text == "hooks" }) {
		found = append(found, "strictPluginOnlyCustomization")
	}
	return found
}

// killSwitches names the settings in a file that stop even its own hooks.
func killSwitches(root jsontree.Value) []string {
	var found []string
	if root.Get("disableAllHooks").IsTrue() {
		found = append(found, "disableAllHooks")
	}
	for _, name := range modeVariables() {
		value := root.Get("env").Get(name) // the client makes a string of any value
		if len(value.Children) > 0 || isOn(value.Text) {
			found = append(found, "env."+name)
		}
	}
	return found
}

// modeVariables do what --bare and --safe-mode do.
func modeVariables() []string { return []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"} }

func isOn(value string) bool { return !hookfile.EqualsAny(value, "", "0", "false", "no", "off") }

// plugins names the guard's plugins, from any marketplace, that a file enables or disables.
func plugins(root jsontree.Value, enabled bool) []string {
	var found []string
	for _, plugin := range hookfile.Members(root.Get("enabledPlugins")) {
		name, _, _ := strings.Cut(plugin.Key, "@")
		if strings.EqualFold(name, hookfile.Program) && plugin.IsTrue() == enabled {
			found = append(found, "enabledPlugins."+plugin.Key)
		}
	}
	return found
}
