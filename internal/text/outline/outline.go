// Package outline gives settings in TOML, or in JSON with comments, the shape of JSON, with their places in the text.
package outline

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"agent-guard/internal/text/jsontree"
)

// JSON returns what could be read up to a fault.
func JSON(text string) (jsontree.Value, error) { return jsontree.Parse(withoutComments(text)) }

// TOML returns the strings, booleans, tables and lists of a text.
func TOML(text string) (jsontree.Value, error) {
	var table map[string]any
	_, err := toml.Decode(text, &table)
	return fromTOML(text, "", table, 0), err
}

// withoutComments blanks the comments and trailing commas that editors allow in JSON, and keeps every offset.
func withoutComments(text string) []byte {
	out, comma := []byte(text), -1
	for i := 0; i < len(out); i++ {
		switch c := out[i]; {
		case c == '"':
			for i++; i < len(out) && out[i] != '"'; i++ {
				if out[i] == '\\' {
					i++
				}
			}
			comma = -1
		case strings.HasPrefix(text[i:], "//"), strings.HasPrefix(text[i:], "/*"):
			end := "\n"
			if text[i+1] == '*' {
				end = "*/"
			}
			body, _, _ := strings.Cut(text[i+2:], end)
			i += copy(out[i:], strings.Repeat(" ", 2+len(body)+len(end))) - 1
		case c == ',':
			comma = i
		case (c == '}' || c == ']') && comma >= 0:
			out[comma], comma = ' ', -1
		case c > ' ':
			comma = -1
		}
	}
	return out
}

// fromTOML gives decoded TOML the shape of JSON. A value is placed where its key next stands in the text.
func fromTOML(text, key string, value any, from int) jsontree.Value {
	const searched = 64 << 10
	v := jsontree.Value{Key: key, Start: from + max(strings.Index(text[from:min(len(text), from+searched)], key), 0)}
	switch value := value.(type) {
	case string:
		v.Kind, v.Text = jsontree.String, value
	case bool:
		v.Kind, v.Text = jsontree.Bool, strconv.FormatBool(value)
	case map[string]any:
		v.Kind = jsontree.Object
		for _, name := range slices.Sorted(maps.Keys(value)) {
			v.Children = append(v.Children, fromTOML(text, name, value[name], v.Start))
		}
	case []map[string]any:
		v.Kind, v.Children = jsontree.Array, itemsFromTOML(text, value, v.Start)
	case []any:
		v.Kind, v.Children = jsontree.Array, itemsFromTOML(text, value, v.Start)
	}
	return v
}

func itemsFromTOML[T any](text string, items []T, from int) []jsontree.Value {
	values := make([]jsontree.Value, len(items))
	for i, item := range items {
		values[i] = fromTOML(text, "", item, from)
	}
	return values
}
