package host

import (
	"cmp"
	"errors"
	"fmt"

	"agent-guard/event"
	"agent-guard/internal/text/jsontree"
)

// A Reader takes typed members from an object. It and the readers made from it keep their first fault.
type Reader struct {
	jsontree.Value
	source []byte
	prefix string
	fault  *error
}

// Open reads a payload. After a fault it still holds the members that came before.
func Open(source []byte) Reader {
	root, err := jsontree.Parse(source)
	if err == nil && root.Kind != jsontree.Object {
		err = fmt.Errorf("it is %s, not an object", root.Kind)
	}
	return Reader{Value: root, source: source, fault: &err}
}

// Err is the first fault.
func (r Reader) Err() error {
	if *r.fault == nil {
		return nil
	}
	return fmt.Errorf("the payload cannot be read: %w", *r.fault)
}

// Fail notes a fault. It must not quote the payload, which may hold a secret.
func (r Reader) Fail(err error) { *r.fault = cmp.Or(*r.fault, err) }

// In returns a reader of a member.
func (r Reader) In(key string) Reader {
	return Reader{Value: r.Get(key), source: r.source, prefix: r.prefix + key + ".", fault: r.fault}
}

// Items returns a reader of each item of a list.
func (r Reader) Items(key string) []Reader {
	var items []Reader
	for _, item := range r.Get(key).Children {
		items = append(items, Reader{Value: item, source: r.source, prefix: r.prefix + key + "[].", fault: r.fault})
	}
	return items
}

// Decoded returns a reader of the object that a string spells, or else r itself.
func (r Reader) Decoded() Reader {
	source := []byte(r.Text)
	if r.Kind == jsontree.String {
		if object, err := jsontree.Parse(source); err == nil && object.Kind == jsontree.Object {
			r.Value, r.source = object, source
		}
	}
	return r
}

// Only returns a reader of an object that has one of r's strings and nothing else, for arguments that stand in the envelope.
func (r Reader) Only(key string) Reader {
	var object jsontree.Writer
	object.Raw(key, jsontree.AppendString(nil, r.Get(key).Text))
	r.Value = jsontree.Value{Kind: jsontree.String, Text: string(object.Bytes())}
	return r.Decoded()
}

// Has reports whether a member is there and not null.
func (r Reader) Has(key string) bool {
	kind := r.Get(key).Kind
	return kind != jsontree.Missing && kind != jsontree.Null
}

// Optional returns a string that may be left out.
func (r Reader) Optional(key string) string {
	if !r.Has(key) {
		return ""
	}
	return r.Required(key)
}

// Required returns a string that must be there.
func (r Reader) Required(key string) string {
	v := r.Get(key)
	switch v.Kind {
	case jsontree.String:
		return v.Text
	case jsontree.Missing:
		r.Fail(errors.New(r.prefix + key + " is missing"))
	default:
		r.Fail(fmt.Errorf("%s%s is %s, not a string", r.prefix, key, v.Kind))
	}
	return ""
}

// Strings returns the strings in a member, which may be one string or a list.
func (r Reader) Strings(key string) []string {
	var all []string
	r.Get(key).EachString(func(v jsontree.Value) { all = append(all, v.Text) })
	return all
}

// Fields returns every scalar, each under the nearest name above it.
func (r Reader) Fields() []event.Field {
	var fields []event.Field
	var visit func(v jsontree.Value, key string)
	visit = func(v jsontree.Value, key string) {
		if v.Kind != jsontree.Object && v.Kind != jsontree.Array {
			fields = append(fields, event.Field{Key: key, Text: v.Text})
		}
		for _, child := range v.Children {
			visit(child, cmp.Or(child.Key, key))
		}
	}
	visit(r.Value, "")
	return fields
}
