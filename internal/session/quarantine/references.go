package quarantine

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"agent-guard/internal/text/jsontree"
)

// references says where each $ref and $dynamicRef of a schema leads. A value is known by its offset in the schema's text.
type references struct {
	parts map[int]part
	// named has each document by its address, and each anchor by "address#name".
	named map[string]jsontree.Value
	links map[int]link
}

// A part is a schema within the whole.
type part struct {
	schema jsontree.Value
	place  string
	// document is the address of the nearest $id.
	document *url.URL
}

type link struct {
	target jsontree.Value
	// dynamic is the name of the $dynamicAnchor that a document further out may take over, if there is one.
	dynamic string
}

func resolveReferences(root jsontree.Value, oldDraft bool) (references, error) {
	r := references{parts: map[int]part{}, named: map[string]jsontree.Value{}, links: map[int]link{}}
	unnamed := &url.URL{Scheme: "schema", Path: "/"}
	r.named[unnamed.String()] = root
	if err := r.add(part{schema: root, document: unnamed}, oldDraft); err != nil {
		return r, err
	}
	for _, p := range r.parts {
		for _, member := range p.schema.Children {
			if among(member.Key, "$ref", "$dynamicRef") && !r.resolve(member, p.document) {
				return r, fmt.Errorf("%s/%s leads to %q, which is no schema in this file", p.place, member.Key, member.Text)
			}
		}
	}
	left := map[int]bool{}
	for _, p := range r.parts {
		if r.circles(p.schema, left) {
			return r, errors.New("a $ref leads back to itself without passing through a property or an item")
		}
	}
	return r, nil
}

func (r references) add(p part, oldDraft bool) (err error) {
	id, anchor, _ := strings.Cut(p.schema.Get("$id").Text, "#")
	if id != "" && (!oldDraft || p.schema.Get("$ref").Kind == jsontree.Missing) {
		if p.document, err = p.document.Parse(id); err != nil {
			return fmt.Errorf("%s/$id is not an address", p.place)
		}
		r.named[p.document.String()] = p.schema
	}
	for _, name := range []string{anchor, p.schema.Get("$anchor").Text, p.schema.Get("$dynamicAnchor").Text} {
		if name != "" {
			r.named[p.document.String()+"#"+name] = p.schema
		}
	}
	r.parts[p.schema.Start] = p
	eachChild(p.schema, p.place, func(child jsontree.Value, _, place string) {
		err = errors.Join(err, r.add(part{child, place, p.document}, oldDraft))
	})
	return err
}

func (r references) resolve(reference jsontree.Value, document *url.URL) (found bool) {
	address, err := document.Parse(reference.Text)
	if err != nil {
		return false
	}
	fragment := address.Fragment
	address.Fragment = ""
	target := follow(r.named[address.String()], fragment)
	if fragment != "" && fragment[0] != '/' {
		target = r.named[address.String()+"#"+fragment]
	}
	l := link{target: target}
	if reference.Key == "$dynamicRef" && target.Get("$dynamicAnchor").Text == fragment {
		l.dynamic = fragment
	}
	r.links[reference.Start] = l
	_, isSchema := r.parts[target.Start]
	return isSchema && target.Kind != jsontree.Missing
}

// follow walks a JSON Pointer.
func follow(v jsontree.Value, pointer string) jsontree.Value {
	for _, step := range strings.Split(pointer, "/")[1:] {
		if i, err := strconv.Atoi(step); err == nil && v.Kind == jsontree.Array && 0 <= i && i < len(v.Children) {
			v = v.Children[i]
		} else {
			v = v.Get(strings.NewReplacer("~1", "/", "~0", "~").Replace(step))
		}
	}
	return v
}

// target is where a reference leads once the given documents have been entered, outermost first.
func (r references) target(reference jsontree.Value, entered []*url.URL) jsontree.Value {
	l := r.links[reference.Start]
	if l.dynamic == "" {
		return l.target
	}
	for _, document := range entered {
		if outer := r.named[document.String()+"#"+l.dynamic]; outer.Get("$dynamicAnchor").Text == l.dynamic {
			return outer
		}
	}
	return l.target
}

// targets lists each part that a reference may lead to.
func (r references) targets(reference jsontree.Value) (found []jsontree.Value) {
	l := r.links[reference.Start]
	if l.dynamic == "" {
		return []jsontree.Value{l.target}
	}
	for _, p := range r.parts {
		if p.schema.Get("$dynamicAnchor").Text == l.dynamic {
			found = append(found, p.schema)
		}
	}
	return found
}

// circles finds a schema that is applied to one value again and again, which would overflow the stack.
// left has each part that has been entered, and says whether it has been left.
func (r references) circles(schema jsontree.Value, left map[int]bool) bool {
	if done, entered := left[schema.Start]; entered {
		return !done
	}
	left[schema.Start] = false
	var next []jsontree.Value
	for _, member := range schema.Children {
		switch {
		case among(member.Key, "$ref", "$dynamicRef"):
			next = append(next, r.targets(member)...)
		case among(member.Key, "not", "if", "then", "else"):
			next = append(next, member)
		case among(member.Key, "allOf", "anyOf", "oneOf", "dependentSchemas", "dependencies"):
			next = append(next, member.Children...)
		}
	}
	left[schema.Start] = !slices.ContainsFunc(next, func(v jsontree.Value) bool { return r.circles(v, left) })
	return !left[schema.Start]
}
