package hookfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"agent-guard/internal/text/jsontree"
)

// A Checker collects what is wrong with a file. A fault never quotes a value, which may be a secret.
type Checker struct {
	Faults []string
	// Hook, if set, checks each hook that stands in the right place.
	Hook func(hook jsontree.Value, place string)

	flat bool
}

// shapeFaults lists what keeps "hooks" from being events, with groups, with hooks.
func (c Client) shapeFaults(root jsontree.Value) []string {
	checker := Checker{flat: c.Flat}
	// Anything but an event is skipped, such as "_comment". Only clients with flat lists have events in lower case.
	checker.Hooks(root, func(event string) bool {
		return strings.IndexFunc(event, unicode.IsUpper) == 0 || c.Flat && strings.IndexFunc(event, unicode.IsLetter) == 0
	})
	return checker.Faults
}

// Hooks checks the shape of the events that matter.
func (c *Checker) Hooks(root jsontree.Value, matters func(event string) bool) {
	hooks := root.Get("hooks")
	if !c.Require(root, "the top level", jsontree.Object) || !c.allow(hooks, "hooks", jsontree.Object) {
		return
	}
	for _, event := range Members(hooks) {
		place := "hooks." + event.Key
		if matters(event.Key) && c.Require(event, place, jsontree.Array) {
			for g, group := range event.Children {
				c.group(group, fmt.Sprintf("%s[%d]", place, g))
			}
		}
	}
}

func (c *Checker) group(group jsontree.Value, place string) {
	if !c.Require(group, place, jsontree.Object) || c.flat {
		return
	}
	c.allow(group.Get("matcher"), place+".matcher", jsontree.String)
	c.Require(group.Get("hooks"), place+".hooks", jsontree.Array)
	for i, hook := range Items(group.Get("hooks")) {
		if place := fmt.Sprintf("%s.hooks[%d]", place, i); c.Require(hook, place, jsontree.Object) && c.Hook != nil {
			c.Hook(hook, place)
		}
	}
}

// Table checks the members of object that types lists: a type and a colon, then its keys. A count is a positive whole number.
func (c *Checker) Table(object jsontree.Value, prefix, types string) {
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

func (c *Checker) value(v jsontree.Value, place, want string) {
	switch want {
	case "string":
		c.Require(v, place, jsontree.String)
	case "boolean":
		c.Require(v, place, jsontree.Bool)
	case "number":
		c.Require(v, place, jsontree.Number)
	case "object":
		c.Require(v, place, jsontree.Object)
	case "array":
		c.Require(v, place, jsontree.Array)
	case "strings":
		c.Require(v, place, jsontree.Array)
		for i, item := range Items(v) {
			c.Require(item, fmt.Sprintf("%s[%d]", place, i), jsontree.String)
		}
	case "positive", "count":
		number, err := strconv.ParseFloat(v.Text, 64)
		if c.Require(v, place, jsontree.Number) && (err != nil || number <= 0 || want == "count" && number != float64(int64(number))) {
			c.Faults = append(c.Faults, place+" is out of range")
		}
	default:
		if words := strings.Split(want, "|"); v.Kind != jsontree.String || !slices.Contains(words, v.Text) {
			c.Faults = append(c.Faults, place+" must be one of: "+strings.Join(words, ", "))
		}
	}
}

// Require checks a value's type.
func (c *Checker) Require(v jsontree.Value, place string, kind jsontree.Kind) bool {
	if v.Kind != kind {
		c.Faults = append(c.Faults, fmt.Sprintf("%s is %s, and must be %s", place, v.Kind, kind))
	}
	return v.Kind == kind
}

// allow is Require for a value that may be left out. It reports whether the value is there and right.
func (c *Checker) allow(v jsontree.Value, place string, kind jsontree.Kind) bool {
	return v.Kind != jsontree.Missing && c.Require(v, place, kind)
}
