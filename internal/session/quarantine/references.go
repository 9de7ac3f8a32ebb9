package quarantine

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"agent-guard/internal/text/jsontree"
)

// references finds a schema that is applied to one value again and again. The validator would overflow its stack.
type references struct {
	// documents are the whole schema and each part with an $id, and anchored the parts with a name.
	documents []jsontree.Value
	anchored  map[string][]jsontree.Value
	// done has each part that has been entered, by its offset, and says whether it has been left.
	done map[int]bool
}

func referencesOf(root jsontree.Value) references {
	r := references{anchored: map[string][]jsontree.Value{}, done: map[int]bool{}}
	for _, part := range objectsIn(nil, root) {
		id, name, _ := strings.Cut(part.Get("$id").Text, "#")
		if id != "" || part.Start == root.Start {
			r.documents = append(r.documents, part)
		}
		for _, name := range []string{name, part.Get("$anchor").Text, part.Get("$dynamicAnchor").Text} {
			r.anchored[name] = append(r.anchored[name], part)
		}
	}
	return r
}

func checkReferences(root jsontree.Value) error {
	if slices.ContainsFunc(objectsIn(nil, root), referencesOf(root).circles) {
		return errors.New("a $ref leads back to itself without passing through a property or an item")
	}
	return nil
}

func objectsIn(found []jsontree.Value, v jsontree.Value) []jsontree.Value {
	if v.Kind == jsontree.Object {
		found = append(found, v)
	}
	for _, child := range v.Children {
		found = objectsIn(found, child)
	}
	return found
}

func (r references) circles(schema jsontree.Value) bool {
	if left, entered := r.done[schema.Start]; entered || schema.Kind != jsontree.Object {
		return schema.Kind == jsontree.Object && !left
	}
	r.done[schema.Start] = false
	var next []jsontree.Value
	for _, member := range schema.Children {
		switch {
		case among(member.Key, "$ref", "$dynamicRef") && member.Text != "":
			next = append(next, r.targets(member.Text)...)
		case among(member.Key, "not", "if", "then", "else"):
			next = append(next, member)
		case among(member.Key, "allOf", "anyOf", "oneOf", "dependentSchemas", "dependencies"):
			next = append(next, member.Children...)
		}
	}
	r.done[schema.Start] = !slices.ContainsFunc(next, r.circles)
	return !r.done[schema.Start]
}

// targets returns each part that a reference may mean.
func (r references) targets(reference string) (parts []jsontree.Value) {
	address, err := url.Parse(reference)
	if err != nil {
		return nil
	}
	if address.Fragment != "" && address.Fragment[0] != '/' {
		return r.anchored[address.Fragment]
	}
	for _, part := range r.documents {
		if id, err := url.Parse(part.Get("$id").Text); err == nil && address.Path != "" && path.Base(id.Path) != path.Base(address.Path) {
			continue
		}
		for _, step := range strings.Split(address.Fragment, "/")[1:] {
			if i, err := strconv.Atoi(step); err == nil && part.Kind == jsontree.Array && 0 <= i && i < len(part.Children) {
				part = part.Children[i]
			} else {
				part = part.Get(strings.NewReplacer("~1", "/", "~0", "~").Replace(step))
			}
		}
		parts = append(parts, part)
	}
	return parts
}
