// Package jsontree reads JSON into an ordered tree that remembers where each value stood, so that a
// caller can change one value and keep every other byte. It uses no reflection, whose first use
// in a process is slow.
package jsontree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxValues bounds the tree's memory, which is many times that of a text made of tiny values.
const MaxValues = 500_000

// maxDepth is the decoder's own limit.
const maxDepth = 10_000

// Kind is a JSON type.
type Kind uint8

// The kinds. Missing is that of a value that is not there.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"missing", "null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// A Value is a node of the tree.
type Value struct {
	Kind Kind
	// Key is the value's name, if it is a member of an object.
	Key string
	// Text is a string's content, or a number's or a boolean's literal.
	Text     string
	Children []Value
	// Start and End are the value's byte offsets in the source.
	Start, End int
}

// Parse reads one JSON value. With an error it still returns the members that came before the fault.
// The error never quotes the source, which may hold a secret.
func Parse(source []byte) (Value, error) {
	p := parser{decoder: jsontext.NewDecoder(bytes.NewBuffer(source),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))}
	var root Value
	err := p.read(&root)
	var syntax *jsontext.SyntacticError
	switch {
	case errors.Is(err, io.EOF):
		return root, errors.New("it is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return root, errors.New("the JSON is cut off")
	case errors.As(err, &syntax) && p.decoder.StackDepth() >= maxDepth:
		return root, fmt.Errorf("the JSON is nested too deeply: the limit is %d levels", maxDepth)
	case errors.As(err, &syntax):
		return root, faultAt(source, int(syntax.ByteOffset), "the JSON is invalid")
	case err != nil:
		return root, err
	}
	if rest := bytes.TrimLeft(source[root.End:], " \t\r\n"); len(rest) > 0 {
		return root, faultAt(source, len(source)-len(rest), "more text follows the JSON")
	}
	return root, nil
}

func faultAt(source []byte, offset int, what string) error {
	before := source[:min(offset, len(source))]
	return fmt.Errorf("%s at line %d, column %d", what,
		bytes.Count(before, []byte{'\n'})+1, len(before)-bytes.LastIndexByte(before, '\n'))
}

type parser struct {
	decoder *jsontext.Decoder
	values  int
}

func (p *parser) read(v *Value) error {
	p.values++
	if p.values > MaxValues {
		return fmt.Errorf("the JSON has more than %d values", MaxValues)
	}
	switch p.decoder.PeekKind() {
	case '{':
		v.Kind = Object
		return p.readChildren(v, '}')
	case '[':
		v.Kind = Array
		return p.readChildren(v, ']')
	default:
	}
	raw, err := p.decoder.ReadValue()
	if err != nil {
		return err
	}
	v.End = int(p.decoder.InputOffset())
	v.Start = v.End - len(raw)
	switch raw[0] {
	case '"':
		v.Kind, v.Text = String, unquote(raw)
	case 'n':
		v.Kind = Null
	case 't', 'f':
		v.Kind, v.Text = Bool, string(raw)
	default:
		v.Kind, v.Text = Number, string(raw)
	}
	return nil
}

func (p *parser) readChildren(v *Value, closer jsontext.Kind) error {
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	v.Start = int(p.decoder.InputOffset()) - 1
	for p.decoder.PeekKind() != closer {
		var key string
		if v.Kind == Object {
			raw, err := p.decoder.ReadValue()
			if err != nil {
				return err
			}
			key = unquote(raw)
		}
		if p.values == 1 { // a payload's members, for which each smaller array would touch fresh pages
			v.Children = make([]Value, 0, 16)
		} else if len(v.Children) == cap(v.Children) { // append's small steps would leave four times the array as garbage
			v.Children = slices.Grow(v.Children, len(v.Children))
		}
		v.Children = append(v.Children, Value{Key: key})
		if err := p.read(&v.Children[len(v.Children)-1]); err != nil {
			return err
		}
	}
	_, err := p.decoder.ReadToken()
	v.End = int(p.decoder.InputOffset())
	return err
}

// Get returns an object's member, or a Missing value. Of two with one name the last counts, as in JavaScript.
func (v Value) Get(key string) Value {
	if v.Kind == Object {
		for i := len(v.Children) - 1; i >= 0; i-- {
			if v.Children[i].Key == key {
				return v.Children[i]
			}
		}
	}
	return Value{}
}

// IsTrue reports whether v is the boolean true.
func (v Value) IsTrue() bool { return v.Kind == Bool && v.Text == "true" }

// Texts returns the text of each item of an array.
func (v Value) Texts() []string {
	var texts []string
	for _, item := range v.Children {
		texts = append(texts, item.Text)
	}
	return texts
}

// EachString visits the strings in v, in order. An array's items get the array's key.
func (v Value) EachString(visit func(Value)) {
	if v.Kind == String {
		visit(v)
	}
	for _, child := range v.Children {
		if v.Kind == Array {
			child.Key = v.Key
		}
		child.EachString(visit)
	}
}

// AppendString appends text as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func AppendString(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, strings.ToValidUTF8(text, "\uFFFD")) // fails only on invalid UTF-8
	return dst
}

func unquote(raw []byte) string {
	if bytes.IndexByte(raw, '\\') < 0 {
		return string(raw[1 : len(raw)-1])
	}
	// The decoder has checked the syntax. A lone surrogate is reported here, but is replaced and does no harm.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
	return string(text)
}
