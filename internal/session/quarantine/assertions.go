package quarantine

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"unicode/utf8"

	"agent-guard/internal/text/jsontree"
)

// holds checks a keyword that has no schema within it. A keyword for another kind of value holds, as does an annotation.
func (s *Schema) holds(member, value jsontree.Value) bool {
	isValue := func(other jsontree.Value) bool { return equal(other, value) }
	switch member.Key {
	case "type":
		return slices.ContainsFunc(oneOrMany(member), func(kind jsontree.Value) bool { return hasType(value, kind.Text) })
	case "enum":
		return slices.ContainsFunc(member.Children, isValue)
	case "const":
		return isValue(member)
	case "pattern":
		return value.Kind != jsontree.String || s.patterns[member.Text].MatchString(value.Text)
	case "required":
		return hasAll(value, member)
	case "uniqueItems":
		return value.Kind != jsontree.Array || !member.IsTrue() || isUnique(value.Children)
	case "minLength", "maxLength":
		return value.Kind != jsontree.String || isWithin(member, utf8.RuneCountInString(value.Text))
	case "minItems", "maxItems":
		return value.Kind != jsontree.Array || isWithin(member, len(value.Children))
	case "minProperties", "maxProperties":
		return value.Kind != jsontree.Object || isWithin(member, len(value.Children))
	}
	return value.Kind != jsontree.Number || numberHolds(member.Key, number(member), number(value))
}

func numberHolds(keyword string, limit, n float64) bool {
	switch keyword {
	case "minimum":
		return n >= limit
	case "maximum":
		return n <= limit
	case "exclusiveMinimum":
		return n > limit
	case "exclusiveMaximum":
		return n < limit
	case "multipleOf":
		return limit != 0 && new(big.Rat).Quo(decimal(n), decimal(limit)).IsInt()
	}
	return true
}

func number(v jsontree.Value) float64 {
	n, _ := strconv.ParseFloat(v.Text, 64) // one that is out of range is infinite
	return n
}

// decimal is a number as it was written. In binary, 19.99 would be no multiple of 0.01.
func decimal(n float64) *big.Rat {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(n, 'g', -1, 64))
	return exact
}

// isWithin compares a count with a keyword whose name starts with "min" or "max".
func isWithin(limit jsontree.Value, count int) bool {
	if limit.Key[:3] == "min" {
		return float64(count) >= number(limit)
	}
	return float64(count) <= number(limit)
}

func hasType(v jsontree.Value, name string) bool {
	if name == "integer" {
		return v.Kind == jsontree.Number && number(v) == math.Trunc(number(v))
	}
	return name == [...]string{
		jsontree.Null: "null", jsontree.Bool: "boolean", jsontree.Number: "number",
		jsontree.String: "string", jsontree.Array: "array", jsontree.Object: "object",
	}[v.Kind]
}

func hasAll(value, names jsontree.Value) bool {
	isThere := func(name jsontree.Value) bool { return value.Get(name.Text).Kind != jsontree.Missing }
	return value.Kind != jsontree.Object || every(names.Children, isThere)
}

func isUnique(items []jsontree.Value) bool {
	for i, item := range items {
		if slices.ContainsFunc(items[:i], func(earlier jsontree.Value) bool { return equal(earlier, item) }) {
			return false
		}
	}
	return true
}

func equal(a, b jsontree.Value) bool {
	switch {
	case a.Kind != b.Kind || len(a.Children) != len(b.Children):
		return false
	case a.Kind == jsontree.Number:
		return number(a) == number(b)
	case a.Kind == jsontree.Object:
		return every(b.Children, func(member jsontree.Value) bool { return equal(a.Get(member.Key), member) })
	}
	return a.Text == b.Text && slices.EqualFunc(a.Children, b.Children, equal)
}
