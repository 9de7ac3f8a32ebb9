package settings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"agent-guard/internal/jsontree"
)

// A checker collects what is wrong with a file. A fault never quotes a value, which may be a secret.
type checker struct {
	faults []string
	// values also checks what lies in a value of the right type, which a later client may see differently.
	values bool
}

// shapeFaults lists what keeps "hooks" from being events, with groups, with hooks.
func shapeFaults(root jsontree.Value) []string {
	var c checker
	// Events are capitalised. The client skips anything else, such as "_comment".
	c.hooks(root, func(event string) bool { return strings.IndexFunc(event, unicode.IsUpper) == 0 })
	return c.faults
}

// fatalFaults lists what makes the client drop the whole file, or a group that the guard may be in.
func fatalFaults(root jsontree.Value) []string {
	c := checker{values: true}
	c.hooks(root, func(event string) bool { return event == "PermissionRequest" || slices.Contains(events(), event) })
	c.settings(root)
	return c.faults
}

func (c *checker) hooks(root jsontree.Value, matters func(event string) bool) {
	hooks := root.Get("hooks")
	if !c.require(root, "the top level", jsontree.Object) || !c.allow(hooks, "hooks", jsontree.Object) {
		return
	}
	for _, event := range members(hooks) {
		place := "hooks." + event.Key
		if matters(event.Key) && c.require(event, place, jsontree.Array) {
			for g, group := range event.Children {
				c.group(group, fmt.Sprintf("%s[%d]", place, g))
			}
		}
	}
}

func (c *checker) group(group jsontree.Value, place string) {
	if !c.require(group, place, jsontree.Object) {
		return
	}
	c.allow(group.Get("matcher"), place+".matcher", jsontree.String)
	c.require(group.Get("hooks"), place+".hooks", jsontree.Array)
	for i, hook := range items(group.Get("hooks")) {
		if place := fmt.Sprintf("%s.hooks[%d]", place, i); c.require(hook, place, jsontree.Object) && c.values {
			c.hook(hook, place)
		}
	}
}

func (c *checker) hook(hook jsontree.Value, place string) {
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
		c.require(hook.Get(key), place+"."+key, jsontree.String)
	}
	c.table(hook, place+".", hookTypes)
}

func (c *checker) settings(root jsontree.Value) {
	c.table(root, "", settingTypes)
	for _, key := range []string{"statusLine", "fileSuggestion"} {
		if runner := root.Get(key); runner.Kind == jsontree.Object {
			c.require(runner.Get("type"), key+".type", jsontree.String)
			c.require(runner.Get("command"), key+".command", jsontree.String)
		}
	}
	for _, plugin := range members(root.Get("enabledPlugins")) {
		if plugin.Kind != jsontree.Array {
			c.require(plugin, "enabledPlugins."+plugin.Key, jsontree.Bool)
		}
	}
}

// table checks the members of object that types lists.
func (c *checker) table(object jsontree.Value, prefix, types string) {
	var want string
	for word := range strings.FieldsSeq(types) {
		if heading, ok := strings.CutSuffix(word, ":"); ok {
			want = heading
			continue
		}
		v := object
		for key := range strings.SplitSeq(word, ".") {
			v = v.Get(key)
		}
		if v.Kind != jsontree.Missing {
			c.value(v, prefix+word, want)
		}
	}
}

func (c *checker) value(v jsontree.Value, place, want string) {
	switch want {
	case "string":
		c.require(v, place, jsontree.String)
	case "boolean":
		c.require(v, place, jsontree.Bool)
	case "number":
		c.require(v, place, jsontree.Number)
	case "object":
		c.require(v, place, jsontree.Object)
	case "array":
		c.require(v, place, jsontree.Array)
	case "strings":
		c.require(v, place, jsontree.Array)
		for i, item := range items(v) {
			c.require(item, fmt.Sprintf("%s[%d]", place, i), jsontree.String)
		}
	case "positive", "count":
		number, err := strconv.ParseFloat(v.Text, 64)
		if c.require(v, place, jsontree.Number) && (err != nil || number <= 0 || want == "count" && number != float64(int64(number))) {
			c.faults = append(c.faults, place+" is out of range")
		}
	default:
		if words := strings.Split(want, "|"); v.Kind != jsontree.String || !slices.Contains(words, v.Text) {
			c.faults = append(c.faults, place+" must be one of: "+strings.Join(words, ", "))
		}
	}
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
