package settings

import (
	"fmt"

	"agent-guard/internal/jsontree"
)

// hookFaults lists what is malformed under "hooks". A fault never quotes a value, which may be a secret.
func hookFaults(root jsontree.Value) []string {
	var c checker
	if !c.require(root, "the top level", jsontree.Object) || !c.allow(root.Get("hooks"), "hooks", jsontree.Object) {
		return c.faults
	}
	hooks := root.Get("hooks")
	for i, event := range hooks.Children {
		place := "hooks." + event.Key
		if i != indexOf(hooks, event.Key) || !c.require(event, place, jsontree.Array) {
			continue
		}
		for g, group := range event.Children {
			c.group(group, fmt.Sprintf("%s[%d]", place, g))
		}
	}
	return c.faults
}

type checker struct{ faults []string }

func (c *checker) group(group jsontree.Value, place string) {
	if !c.require(group, place, jsontree.Object) {
		return
	}
	c.allow(group.Get("matcher"), place+".matcher", jsontree.String)
	c.require(group.Get("hooks"), place+".hooks", jsontree.Array)
	for i, hook := range items(group.Get("hooks")) {
		c.hook(hook, fmt.Sprintf("%s.hooks[%d]", place, i))
	}
}

func (c *checker) hook(hook jsontree.Value, place string) {
	if !c.require(hook, place, jsontree.Object) {
		return
	}
	need := func(key string) { c.require(hook.Get(key), place+"."+key, jsontree.String) }
	need("type")
	switch hook.Get("type").Text {
	case "command":
		need("command")
	case "http":
		need("url")
	case "prompt", "agent":
		need("prompt")
	case "mcp_tool":
		need("server")
		need("tool")
	}
	c.allow(hook.Get("timeout"), place+".timeout", jsontree.Number)
	c.allow(hook.Get("args"), place+".args", jsontree.Array)
}

func (c *checker) require(v jsontree.Value, place string, kind jsontree.Kind) bool {
	if v.Kind != kind {
		c.faults = append(c.faults, fmt.Sprintf("%s is %s, and must be %s", place, v.Kind, kind))
	}
	return v.Kind == kind
}

// allow is require for a value that may be left out. It reports whether the value is there and right.
func (c *checker) allow(v jsontree.Value, place string, kind jsontree.Kind) bool {
	return v.Kind != jsontree.Missing && c.require(v, place, kind)
}
