package quarantine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"agent-guard/detect"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/words"
)

// maxOutline keeps an outline within what a host passes on to the model whole.
const maxOutline = 8000

// An outliner writes a stranger's schema anew from the parts that are no prose.
type outliner struct {
	references references
	// targets are the parts that are referred to. They get numbers for names.
	targets []jsontree.Value
	// said has the words that were kept, in order.
	said []string
	// partial means that more than annotations were left out.
	partial bool
}

// Outline is the schema's structure, for a model that must not read its author's words. It has no annotations, and only
// such names, values and patterns as are too short for a sentence. It is whole if it accepts the same replies,
// and empty if even those words, read in a row, look like instructions.
func (s *Schema) Outline() (text string, whole bool) {
	o := outliner{references: s.references}
	members := o.members(s.tree)
	var definitions []string
	for len(definitions) < len(o.targets) { // each may add more
		i := len(definitions)
		definitions = append(definitions, member(strconv.Itoa(i), o.schema(o.targets[i])))
	}
	if definitions != nil {
		members = append(members, member("$defs", object(definitions)))
	}
	if text = object(members); len(text) > maxOutline || detect.Injection(strings.Join(o.said, " ")) != nil {
		return "", false
	}
	return text, !o.partial
}

func quoted(text string) string       { return string(jsontree.AppendString(nil, text)) }
func member(key, value string) string { return quoted(key) + ":" + value }
func object(members []string) string  { return "{" + strings.Join(members, ",") + "}" }
func array(items []string) string     { return "[" + strings.Join(items, ",") + "]" }

// sorted takes from the author the order of the words, and with it the means to spread a sentence over many.
func sorted(values []jsontree.Value) []jsontree.Value {
	return slices.SortedStableFunc(slices.Values(values), func(a, b jsontree.Value) int {
		return cmp.Or(strings.Compare(a.Key, b.Key), strings.Compare(a.Text, b.Text))
	})
}

func (o *outliner) schema(schema jsontree.Value) string {
	if schema.Kind == jsontree.Bool {
		return strconv.FormatBool(schema.IsTrue())
	}
	return object(o.members(schema))
}

func (o *outliner) members(schema jsontree.Value) (members []string) {
	for _, m := range schema.Children {
		if strings.HasPrefix(m.Key, "x-") || among(m.Key, annotations...) {
			continue
		}
		if value, kept := o.keyword(m); kept {
			members = append(members, member(m.Key, value))
		} else if m.Key != "format" { // which is not checked
			o.partial = true
		}
	}
	return members
}

// annotations check nothing. Definitions come back where they are referred to.
var annotations = []string{
	"$schema", "$id", "$comment", "$anchor", "$dynamicAnchor", "$vocabulary", "$defs", "definitions", "title", "description",
	"default", "examples", "deprecated", "readOnly", "writeOnly", "contentEncoding", "contentMediaType", "contentSchema",
}

func (o *outliner) keyword(m jsontree.Value) (value string, kept bool) {
	var parts []string
	switch {
	case among(m.Key, "$ref", "$dynamicRef"):
		return o.reference(m)
	case m.Key == "pattern":
		return quoted(m.Text), o.keeps(m.Text, isPlainPattern)
	case among(m.Key, listedSchema...), m.Key == "items" && m.Kind == jsontree.Array:
		for _, child := range m.Children {
			parts = append(parts, o.schema(child))
		}
		return array(parts), true
	case among(m.Key, oneSchema...):
		return o.schema(m), true
	case among(m.Key, namedSchemas...), m.Key == "dependencies":
		return o.named(m), true
	case among(m.Key, "enum", "required"):
		for _, child := range sorted(m.Children) {
			if value, kept := o.value(child); kept {
				parts = append(parts, value)
			}
		}
		o.partial = o.partial || len(parts) < len(m.Children)
		return array(parts), parts != nil || len(m.Children) == 0
	}
	return o.value(m)
}

// named leaves out a property whose name is prose.
func (o *outliner) named(m jsontree.Value) string {
	isPlain := isPlainName
	if m.Key == "patternProperties" {
		isPlain = isPlainPattern
	}
	var members []string
	for _, child := range sorted(m.Children) {
		if !o.keeps(child.Key, isPlain) {
			o.partial = true
		} else if child.Kind != jsontree.Array {
			members = append(members, member(child.Key, o.schema(child)))
		} else if names, kept := o.value(child); kept {
			members = append(members, member(child.Key, names))
		} else {
			o.partial = true
		}
	}
	return object(members)
}

func (o *outliner) reference(m jsontree.Value) (value string, kept bool) {
	found := o.references.targets(m)
	if len(found) != 1 {
		return "", false
	} else if o.references.parts[found[0].Start].place == "" {
		return quoted("#"), true
	}
	i := slices.IndexFunc(o.targets, func(v jsontree.Value) bool { return v.Start == found[0].Start })
	if i < 0 {
		i, o.targets = len(o.targets), append(o.targets, found[0])
	}
	return quoted("#/$defs/" + strconv.Itoa(i)), true
}

// value spells data, if all of it is plain.
func (o *outliner) value(v jsontree.Value) (value string, kept bool) {
	switch v.Kind {
	case jsontree.String:
		return quoted(v.Text), o.keeps(v.Text, isPlainName)
	case jsontree.Number:
		return v.Text, len(v.Text) <= maxNumber
	case jsontree.Bool:
		return strconv.FormatBool(v.IsTrue()), true
	case jsontree.Null:
		return "null", true
	default:
	}
	const mostParts = 7 // as many as there are types. A constant's order cannot be changed
	var parts []string
	for _, child := range v.Children {
		part, kept := o.value(child)
		if !kept || v.Kind == jsontree.Object && !o.keeps(child.Key, isPlainName) || len(v.Children) > mostParts {
			return "", false
		} else if v.Kind == jsontree.Object {
			part = member(child.Key, part)
		}
		parts = append(parts, part)
	}
	if v.Kind == jsontree.Object {
		return object(parts), true
	}
	return array(parts), true
}

func (o *outliner) keeps(text string, isPlain func(string) bool) bool {
	said := words.Of(text)
	if !isPlain(text) || detect.Injection(strings.Join(said, " ")) != nil {
		return false
	}
	if !among(text, typeNames...) {
		o.said = append(o.said, said...)
	}
	return true
}
