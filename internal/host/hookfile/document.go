package hookfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"agent-guard/internal/text/jsontree"
)

const blanks = " \t\r\n"

// A document is JSON text that is edited by splicing, so that every byte outside an edit stays.
// An edit moves offsets: values must be looked up again after each.
type document struct {
	text string
	// plain is text with its comments blanked out, if it may have any. Offsets are the same in both.
	plain    string
	comments bool
	root     jsontree.Value
	// newline and step are the file's line ending and its unit of indentation. Both are empty in a one-line file.
	newline, step string
	// err is the first edit that spoiled the JSON. That edit is not applied.
	err error
}

func parseDocument(text string, comments bool) (*document, error) {
	d := &document{comments: comments, newline: "\n", step: "  "}
	if err := d.set(text); err != nil {
		return nil, err
	}
	root := d.root
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	if len(root.Children) > 0 {
		d.step = strings.TrimPrefix(d.indentAt(d.startOf(root, len(root.Children)-1)), d.indentAt(root.Start))
		if !strings.Contains(text[root.Start:root.End], "\n") {
			d.newline = ""
		}
	}
	return d, nil
}

// add appends a child to an array, or a member to an object, laid out like the one before it.
func (d *document) add(parent jsontree.Value, key string, value []byte) {
	if len(parent.Children) == 0 {
		outer := d.indentAt(parent.Start)
		child := d.member(key, value, outer+d.step, d.newline != "")
		if d.newline != "" {
			child = d.newline + outer + d.step + child + d.newline + outer
		}
		d.splice(parent.Start+1, parent.End-1, child)
		return
	}
	last := len(parent.Children) - 1
	start, end := d.startOf(parent, last), parent.Children[last].End
	gap := d.gapBefore(start)
	d.splice(end, end, ","+gap+d.member(key, value, d.indentAt(start), strings.Contains(gap, "\n")))
}

// remove takes out a child with the comma and space that add would have put in.
func (d *document) remove(parent jsontree.Value, i int) {
	switch {
	case len(parent.Children) == 1:
		d.splice(parent.Start+1, parent.End-1, "")
	case i == 0:
		d.splice(d.startOf(parent, 0), d.startOf(parent, 1), "")
	default:
		d.splice(parent.Children[i-1].End, parent.Children[i].End, "")
	}
}

// replace keeps a value that was on one line on one line.
func (d *document) replace(old jsontree.Value, value []byte) {
	d.splice(old.Start, old.End, d.member("", value, d.indentAt(old.Start), strings.Contains(d.text[old.Start:old.End], "\n")))
}

// member lays out compact JSON, after its key if it has one.
func (d *document) member(key string, value []byte, indent string, spread bool) string {
	text, colon := string(value), ":"
	var laidOut bytes.Buffer
	if spread && json.Indent(&laidOut, value, indent, d.step) == nil {
		text, colon = strings.ReplaceAll(laidOut.String(), "\n", d.newline), ": "
	}
	if key == "" {
		return text
	}
	return string(jsontree.AppendString(nil, key)) + colon + text
}

// splice keeps the comments in the part that it replaces.
func (d *document) splice(start, end int, with string) {
	var kept string
	if d.plain[start:end] != d.text[start:end] {
		for from, to := range commentsIn(d.text[start:end]) {
			kept += " " + d.text[start+from:start+to] + cmp.Or(d.newline, "\n")
		}
	}
	if err := d.set(d.text[:start] + kept + with + d.text[end:]); err != nil && d.err == nil {
		d.err = fmt.Errorf("an edit would spoil it: %w", err)
	}
}

func (d *document) set(text string) error {
	plain := text
	if d.comments {
		plain = withoutComments(text)
	}
	root, err := jsontree.Parse([]byte(plain))
	if err == nil {
		d.text, d.plain, d.root = text, plain, root
	}
	return err
}

// startOf is the offset of a child, or of its key in an object.
func (d *document) startOf(parent jsontree.Value, i int) int {
	from := parent.Start + 1
	if i > 0 {
		from = parent.Children[i-1].End
	}
	return len(d.text) - len(strings.TrimLeft(d.plain[from:], blanks+","))
}

// gapBefore is the space before offset, without its blank lines.
func (d *document) gapBefore(offset int) string {
	gap := d.text[len(strings.TrimRight(d.text[:offset], blanks)):offset]
	if i := strings.LastIndexByte(gap, '\n'); i >= 0 {
		return d.newline + gap[i+1:]
	}
	return gap
}

// indentAt is the indentation of the line that offset is on.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// prune removes an object's member if it is empty, unless that would bring an earlier one of its name to life.
func (d *document) prune(object jsontree.Value, key string) {
	first := slices.IndexFunc(object.Children, func(member jsontree.Value) bool { return member.Key == key })
	if first >= 0 && object.Children[first].Start == object.Get(key).Start && len(object.Get(key).Children) == 0 {
		d.remove(object, first)
	}
}
