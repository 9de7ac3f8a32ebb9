package quarantine

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode"

	"agent-guard/internal/text/jsontree"
)

// A vocabulary is every string that the schema's author chose, and the patterns that leave no room for words.
// A reply that is made only of these says nothing that the author did not foresee.
type vocabulary struct {
	words    map[string]bool
	patterns []*regexp.Regexp
}

func (s *Schema) vocabulary() *vocabulary {
	v := &vocabulary{words: map[string]bool{"": true}}
	v.learn(s.tree)
	return v
}

func (v *vocabulary) learn(schema jsontree.Value) {
	for _, keyword := range []string{"enum", "const", "required"} {
		eachText(schema.Get(keyword), func(text string) { v.words[text] = true })
	}
	for _, property := range schema.Get("properties").Children {
		v.words[property.Key] = true
	}
	if pattern := schema.Get("pattern").Text; isClosed(pattern) {
		v.patterns = append(v.patterns, regexp.MustCompile(pattern))
	}
	eachChild(schema, "", func(child jsontree.Value, _, _ string) { v.learn(child) })
}

// eachText visits the strings and the keys within a value.
func eachText(value jsontree.Value, visit func(string)) {
	if value.Kind == jsontree.String {
		visit(value.Text)
	}
	for _, child := range value.Children {
		visit(child.Key)
		eachText(child, visit)
	}
}

func (v *vocabulary) freeText(reply jsontree.Value) []string {
	var free []string
	eachText(reply, func(text string) {
		isCode := func(pattern *regexp.Regexp) bool { return len(text) <= maxCode && pattern.MatchString(text) }
		if !v.words[text] && !slices.ContainsFunc(v.patterns, isCode) {
			free = append(free, text)
		}
	})
	return free
}

const (
	// maxLetters is how many letters of its own choice a string may have and still be a code: enough for "EUR" or "SW1A 1AA".
	maxLetters = 6
	// maxCode is the length of a SHA-256. More digits than that are a way to spell text.
	maxCode = 64
)

// isClosed reports whether a pattern covers the whole string, and leaves no room in it for words.
func isClosed(pattern string) bool {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil && tree.Op == syntax.OpConcat && tree.Sub[0].Op == syntax.OpBeginText &&
		tree.Sub[len(tree.Sub)-1].Op == syntax.OpEndText &&
		freeLetters(tree) <= maxLetters
}

// freeLetters counts the places that may hold a letter of the writer's choice, up to one past the limit.
func freeLetters(tree *syntax.Regexp) int {
	const unbounded = maxLetters + 1
	count := 0
	for _, sub := range tree.Sub {
		if tree.Op == syntax.OpAlternate {
			count = max(count, freeLetters(sub))
		} else {
			count += freeLetters(sub)
		}
	}
	switch tree.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1
	case syntax.OpCharClass:
		return classLetters(tree.Rune)
	case syntax.OpStar, syntax.OpPlus:
		count *= unbounded
	case syntax.OpRepeat:
		if tree.Max < 0 {
			count *= unbounded
		} else {
			count *= tree.Max
		}
	default:
	}
	return min(count, unbounded)
}

// classLetters is 1 for a class with a letter in it, unless those are only the digits of hexadecimal.
func classLetters(ranges []rune) int {
	for ; len(ranges) >= 2; ranges = ranges[2:] {
		for r := ranges[0]; r <= ranges[1]; r++ {
			if r > unicode.MaxASCII || unicode.IsLetter(r) && unicode.ToLower(r) > 'f' {
				return 1
			}
		}
	}
	return 0
}

// FreeFields lists the places in the schema where a reply may put text of its own.
func (s *Schema) FreeFields() []string { return freeFields(s.tree, "", nil) }

func freeFields(schema jsontree.Value, place string, inherited []string) []string {
	has := func(keywords ...string) bool {
		return slices.ContainsFunc(schema.Children, func(member jsontree.Value) bool { return among(member.Key, keywords...) })
	}
	if schema.Kind == jsontree.Bool && !schema.IsTrue() || has("enum", "const") {
		return nil
	}
	types := inherited
	if has("type") {
		types = nil
		schema.Get("type").EachString(func(kind jsontree.Value) { types = append(types, kind.Text) })
	}
	var places []string
	may := func(kind string) bool { return types == nil || slices.Contains(types, kind) }
	here := place + "/"
	switch {
	case has("$ref", "allOf", "anyOf", "oneOf"):
	case may("string") && !isClosed(schema.Get("pattern").Text), may("array") && !has("items"):
		places = append(places, here[:max(1, len(place))])
	case may("object") && !has("propertyNames") && schema.Get("additionalProperties").Text != "false" &&
		schema.Get("unevaluatedProperties").Text != "false":
		places = append(places, here+"additionalProperties")
	}
	eachChild(schema, place, func(child jsontree.Value, keyword, place string) {
		switch {
		case among(keyword, "allOf", "anyOf", "oneOf"):
			places = append(places, freeFields(child, place, types)...)
		case keyword == "propertyNames":
			places = append(places, freeFields(child, place, []string{"string"})...)
		case !among(keyword, "not", "if", "then", "else", "contains", "dependentSchemas", "contentSchema"):
			places = append(places, freeFields(child, place, nil)...)
		}
	})
	return slices.Compact(places)
}
