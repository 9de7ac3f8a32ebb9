package quarantine

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"agent-guard/internal/text/jsontree"
)

// The keywords, by what they hold.
var (
	oneSchema = []string{
		"items", "additionalItems", "additionalProperties", "unevaluatedItems", "unevaluatedProperties",
		"propertyNames", "contains", "not", "if", "then", "else", "contentSchema",
	}
	namedSchemas = []string{"properties", "patternProperties", "$defs", "definitions", "dependentSchemas"}
	listedSchema = []string{"allOf", "anyOf", "oneOf", "prefixItems"}
	textKeys     = []string{
		"$schema", "$id", "$ref", "$comment", "$anchor", "$dynamicAnchor", "$dynamicRef", "title", "description",
		"pattern", "format", "contentEncoding", "contentMediaType",
	}
	flagKeys   = []string{"deprecated", "readOnly", "writeOnly", "uniqueItems"}
	numberKeys = []string{"multipleOf", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}
	countKeys  = []string{
		"minLength", "maxLength", "minItems", "maxItems", "minContains", "maxContains", "minProperties", "maxProperties",
	}
	typeNames = []string{"null", "boolean", "integer", "number", "string", "array", "object"}
)

func among(word string, set ...string) bool { return slices.Contains(set, word) }

// eachChild visits the schemas directly within one, each with its keyword and its place.
func eachChild(schema jsontree.Value, place string, visit func(child jsontree.Value, keyword, place string)) {
	for _, member := range schema.Children {
		switch {
		case among(member.Key, oneSchema...) && !isTuple(member):
			visit(member, member.Key, place+"/"+member.Key)
		case among(member.Key, namedSchemas...), among(member.Key, listedSchema...), among(member.Key, "items", "dependencies"):
			for i, child := range member.Children {
				if member.Kind == jsontree.Array {
					child.Key = fmt.Sprint(i)
				}
				if member.Key != "dependencies" || child.Kind != jsontree.Array {
					visit(child, member.Key, place+"/"+member.Key+"/"+child.Key)
				}
			}
		}
	}
}

// isTuple reports whether a member is the older spelling of prefixItems.
func isTuple(member jsontree.Value) bool {
	return member.Key == "items" && member.Kind == jsontree.Array
}

// checkKeywords refuses what would check nothing, such as "maxlength" or a limit in quotes, and compiles the patterns.
func (s *Schema) checkKeywords(schema jsontree.Value, place string) (err error) {
	if schema.Kind != jsontree.Object && schema.Kind != jsontree.Bool {
		return fmt.Errorf("%s is %s, not a schema", place, schema.Kind)
	}
	for _, member := range schema.Children {
		switch wanted, fits := shapeOf(member); {
		case fits:
		case wanted == "":
			return fmt.Errorf("%s/%s is not a keyword", place, member.Key)
		case member.Kind == jsontree.Null:
			return fmt.Errorf("%s/%s is null, which would check nothing", place, member.Key)
		default:
			return fmt.Errorf("%s/%s must be %s", place, member.Key, wanted)
		}
	}
	for _, kind := range oneOrMany(schema.Get("type")) {
		if !among(kind.Text, typeNames...) {
			return fmt.Errorf("%s/type has %q, which is not a type", place, kind.Text)
		}
	}
	patterns := []string{schema.Get("pattern").Text}
	for _, member := range schema.Get("patternProperties").Children {
		patterns = append(patterns, member.Key)
	}
	for _, pattern := range patterns {
		if s.patterns[pattern], err = regexp.Compile(pattern); err != nil {
			return fmt.Errorf("%s has a bad pattern: %w", place, err)
		}
	}
	eachChild(schema, place, func(child jsontree.Value, _, place string) {
		if err == nil {
			err = s.checkKeywords(child, place)
		}
	})
	return err
}

// shapeOf says what a keyword must hold, and whether this one does. It says nothing of a word that is no keyword.
func shapeOf(member jsontree.Value) (wanted string, fits bool) {
	switch key, kind := member.Key, member.Kind; {
	case among(key, "const", "default"), strings.HasPrefix(key, "x-"):
		return "anything", true
	case among(key, oneSchema...):
		return "a schema", kind == jsontree.Object || kind == jsontree.Bool || isTuple(member)
	case among(key, namedSchemas...), key == "$vocabulary":
		return "an object", kind == jsontree.Object
	case among(key, listedSchema...), among(key, "enum", "examples"):
		return "an array", kind == jsontree.Array
	case among(key, textKeys...):
		return "a string", kind == jsontree.String
	case among(key, flagKeys...):
		return "true or false", kind == jsontree.Bool
	case among(key, numberKeys...):
		return "a number", kind == jsontree.Number && !math.IsInf(number(member), 0)
	case among(key, countKeys...):
		return "a whole number", hasType(member, "integer")
	case key == "type":
		return "a string or an array of strings", kind == jsontree.String || isNames(member)
	case key == "required":
		return "an array of strings", isNames(member)
	case key == "dependentRequired":
		return "an object of arrays of strings", kind == jsontree.Object && every(member.Children, isNames)
	case key == "dependencies":
		isNamesOrSchema := func(child jsontree.Value) bool { return child.Kind != jsontree.Array || isNames(child) }
		return "an object of schemas or arrays of strings", kind == jsontree.Object && every(member.Children, isNamesOrSchema)
	}
	return "", false
}

func isNames(v jsontree.Value) bool {
	return v.Kind == jsontree.Array && every(v.Children, func(name jsontree.Value) bool { return name.Kind == jsontree.String })
}

func every(values []jsontree.Value, test func(jsontree.Value) bool) bool {
	return !slices.ContainsFunc(values, func(v jsontree.Value) bool { return !test(v) })
}

func oneOrMany(v jsontree.Value) []jsontree.Value {
	if v.Kind == jsontree.String {
		return []jsontree.Value{v}
	}
	return v.Children
}
