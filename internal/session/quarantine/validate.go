package quarantine

import (
	"net/url"
	"slices"
	"strings"

	"agent-guard/internal/text/jsontree"
)

// A mismatch names the keyword that a value fails, and the place of its schema. It has nothing of the value.
type mismatch struct{ keyword, place string }

// A validation applies a schema's parts to values.
type validation struct {
	*Schema
	// entered are the documents on the way here, outermost first, which a $dynamicRef looks through.
	entered []*url.URL
}

// An attempt is one schema being applied to one value.
type attempt struct {
	validation
	schema, value jsontree.Value
	// evaluated marks the value's children that some keyword has dealt with.
	evaluated []bool
	// inner is the first mismatch within a keyword's own schemas, which says more than the keyword does.
	inner *mismatch
}

func (v validation) apply(schema, value jsontree.Value) (evaluated []bool, fault *mismatch) {
	if schema.Kind == jsontree.Bool && !schema.IsTrue() {
		return nil, &mismatch{}
	}
	here := v.references.parts[schema.Start]
	if !slices.Contains(v.entered, here.document) {
		v.entered = append(slices.Clip(v.entered), here.document)
	}
	a := attempt{validation: v, schema: schema, value: value, evaluated: make([]bool, len(value.Children))}
	for _, member := range v.keywords(schema) {
		if a.passes(member) {
			continue
		} else if a.inner != nil && a.inner.keyword != "" {
			return nil, a.inner
		}
		return nil, &mismatch{member.Key, here.place}
	}
	return a.evaluated, nil
}

// keywords lists the members that count, with those last that take what the others leave.
func (s *Schema) keywords(schema jsontree.Value) []jsontree.Value {
	if reference := schema.Get("$ref"); s.oldDraft && reference.Kind != jsontree.Missing {
		return []jsontree.Value{reference}
	}
	var first, last []jsontree.Value
	for _, member := range schema.Children {
		switch {
		case schema.Get(member.Key).Start != member.Start: // of two with one name, the last counts
		case strings.HasPrefix(member.Key, "unevaluated"):
			last = append(last, member)
		default:
			first = append(first, member)
		}
	}
	return append(first, last...)
}

func (a *attempt) passes(member jsontree.Value) bool {
	switch member.Key {
	case "$ref", "$dynamicRef":
		return a.must(a.references.target(member, a.entered))
	case "allOf":
		return every(member.Children, a.must)
	case "anyOf":
		return a.countMatches(member.Children) > 0
	case "oneOf":
		return a.countMatches(member.Children) == 1
	case "not":
		_, fault := a.apply(member, a.value)
		return fault != nil
	case "if":
		if a.tries(member) == nil {
			return a.must(a.schema.Get("then"))
		}
		return a.must(a.schema.Get("else"))
	case "dependentRequired", "dependentSchemas", "dependencies":
		return every(member.Children, a.meetsDependency)
	case "properties", "patternProperties", "additionalProperties", "unevaluatedProperties", "propertyNames":
		return a.value.Kind != jsontree.Object || a.childrenPass(member, a.propertySchemas)
	case "prefixItems", "items", "additionalItems", "unevaluatedItems":
		return a.value.Kind != jsontree.Array || a.childrenPass(member, a.itemSchemas)
	case "contains":
		return a.value.Kind != jsontree.Array || a.contains(member)
	}
	return a.holds(member, a.value)
}

// tries applies another schema to the same value. If it matches, what it evaluated counts here too.
func (a *attempt) tries(schema jsontree.Value) *mismatch {
	evaluated, fault := a.apply(schema, a.value)
	for i, done := range evaluated {
		a.evaluated[i] = a.evaluated[i] || done
	}
	return fault
}

func (a *attempt) must(schema jsontree.Value) bool {
	if schema.Kind != jsontree.Missing {
		a.inner = a.tries(schema)
	}
	return a.inner == nil
}

func (a *attempt) countMatches(schemas []jsontree.Value) (matches int) {
	for _, schema := range schemas {
		if a.tries(schema) == nil {
			matches++
		}
	}
	return matches
}

func (a *attempt) meetsDependency(dependency jsontree.Value) bool {
	switch {
	case a.value.Get(dependency.Key).Kind == jsontree.Missing:
		return true
	case dependency.Kind == jsontree.Array:
		return hasAll(a.value, dependency)
	}
	return a.must(dependency)
}

// childrenPass applies to each child of the value the schemas that a keyword has for it.
func (a *attempt) childrenPass(member jsontree.Value, schemasFor func(member jsontree.Value, i int) []jsontree.Value) bool {
	for i, child := range a.value.Children {
		for _, schema := range schemasFor(member, i) {
			if member.Key == "propertyNames" {
				child = jsontree.Value{Kind: jsontree.String, Text: child.Key}
			} else {
				a.evaluated[i] = true
			}
			if _, a.inner = a.apply(schema, child); a.inner != nil {
				return false
			}
		}
	}
	return true
}

func (a *attempt) propertySchemas(member jsontree.Value, i int) (schemas []jsontree.Value) {
	name := a.value.Children[i].Key
	switch member.Key {
	case "properties":
		return onlyIf(member.Get(name).Kind != jsontree.Missing, member.Get(name))
	case "patternProperties":
		for _, schema := range member.Children {
			schemas = append(schemas, onlyIf(a.patterns[schema.Key].MatchString(name), schema)...)
		}
		return schemas
	case "additionalProperties":
		byName, byPattern := a.schema.Get("properties"), a.schema.Get("patternProperties")
		isUnmatched := func(schema jsontree.Value) bool { return !a.patterns[schema.Key].MatchString(name) }
		return onlyIf(byName.Get(name).Kind == jsontree.Missing && every(byPattern.Children, isUnmatched), member)
	}
	return onlyIf(member.Key == "propertyNames" || !a.evaluated[i], member)
}

func (a *attempt) itemSchemas(member jsontree.Value, i int) []jsontree.Value {
	switch {
	case member.Kind == jsontree.Array && i < len(member.Children):
		return member.Children[i : i+1]
	case member.Kind == jsontree.Array:
		return nil
	case member.Key == "items":
		return onlyIf(i >= len(a.schema.Get("prefixItems").Children), member)
	case member.Key == "additionalItems":
		items := a.schema.Get("items")
		return onlyIf(isTuple(items) && i >= len(items.Children), member)
	}
	return onlyIf(!a.evaluated[i], member)
}

func onlyIf(applies bool, schema jsontree.Value) []jsontree.Value {
	if applies {
		return []jsontree.Value{schema}
	}
	return nil
}

func (a *attempt) contains(schema jsontree.Value) bool {
	matches := 0
	for i, item := range a.value.Children {
		if _, fault := a.apply(schema, item); fault == nil {
			a.evaluated[i] = true
			matches++
		}
	}
	least, most := a.schema.Get("minContains"), a.schema.Get("maxContains")
	if least.Kind == jsontree.Missing && matches == 0 {
		return false
	}
	return (least.Kind == jsontree.Missing || isWithin(least, matches)) && (most.Kind == jsontree.Missing || isWithin(most, matches))
}
