package settings

import (
	"slices"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/text/jsontree"
)

// fatalFaults lists what makes the client drop the whole file, or a group that the guard may be in.
func fatalFaults(root jsontree.Value) []string {
	c := &hookfile.Checker{}
	c.Hook = func(hook jsontree.Value, place string) { checkHook(c, hook, place) }
	c.Hooks(root, func(name string) bool {
		return name == "PermissionRequest" || slices.ContainsFunc(events(), func(e hookfile.Event) bool { return e.Name == name })
	})
	checkSettings(c, root)
	return c.Faults
}

func checkHook(c *hookfile.Checker, hook jsontree.Value, place string) {
	needs := []string{"type"}
	switch hook.Get("type").Text {
	case "command":
		needs = append(needs, "command")
	case "http":
		needs = append(needs, "url")
	case "prompt", "agent":
		needs = append(needs, "prompt")
	case "mcp_tool":
		needs = append(needs, "server", "tool")
	}
	for _, key := range needs {
		c.Require(hook.Get(key), place+"."+key, jsontree.String)
	}
	c.Table(hook, place+".", hookTypes)
}

func checkSettings(c *hookfile.Checker, root jsontree.Value) {
	c.Table(root, "", settingTypes)
	for _, key := range []string{"statusLine", "fileSuggestion"} {
		if runner := root.Get(key); runner.Kind == jsontree.Object {
			c.Require(runner.Get("type"), key+".type", jsontree.String)
			c.Require(runner.Get("command"), key+".command", jsontree.String)
		}
	}
	for _, plugin := range hookfile.Members(root.Get("enabledPlugins")) {
		if plugin.Kind != jsontree.Array {
			c.Require(plugin, "enabledPlugins."+plugin.Key, jsontree.Bool)
		}
	}
}
