package hookfile

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"agent-guard/internal/text/jsontree"
)

// A Setting is what the guard wants under one key, beside its hooks: a value, or items of a list.
type Setting struct {
	// Key has dots between the names of nested objects.
	Key string
	// Value is JSON. It is empty for a list.
	Value string
	Items []string
}

const receiptVersion = 1

// A receipt says what in a file is the guard's. It stands in the file, under the guard's name, so that it is written in
// the same step and travels with it to a teammate or another machine.
type receipt struct {
	Version int `json:"v"`
	// Put has, for each key, the tags of the values that were put there.
	Put map[string]string `json:"put"`
	// Was has the text of each value that was replaced, or was empty and has been filled. It is "" for one that was absent.
	Was map[string]string `json:"was"`
}

func tagOf(v jsontree.Value) string {
	sum := sha256.Sum256([]byte(Canonical(v)))
	return base64.RawURLEncoding.EncodeToString(sum[:6])
}

// HasImposed reports whether a file holds settings that the guard put there.
func HasImposed(root jsontree.Value) bool { return root.Get(Program).Kind == jsontree.Object }

// At returns the value under a key with dots.
func At(root jsontree.Value, key string) jsontree.Value {
	if key == "" {
		return root
	}
	for name := range strings.SplitSeq(key, ".") {
		root = root.Get(name)
	}
	return root
}

// Impose adds to the plan: the file gets these settings, and loses those that an earlier run put in and that are not among them.
func (p *Plan) Impose(settings []Setting) error {
	text, marked := strings.CutPrefix(p.after, byteOrderMark)
	d, err := parseDocument(text, p.client.TakesComments)
	if err == nil {
		p.Changes = append(p.Changes, impose(d, settings)...)
		err = d.err
	}
	if err != nil {
		return fmt.Errorf("%s was left alone: %w; mend it and run this again", p.Target.Path, err)
	}
	p.after = d.text
	if marked {
		p.after = byteOrderMark + p.after
	}
	return nil
}

// Unchanged is a plan for the file of a scope that changes nothing yet.
func (c Client) Unchanged(s Setup) (*Plan, error) {
	target, err := c.Locate(s)
	if err != nil {
		return nil, err
	}
	return c.plan(target, func(*document) []Change { return nil })
}

// Survey is the file as the plan would leave it.
func (p *Plan) Survey(s Setup) Survey { return Survey{Setup: s, Target: p.Target, Text: p.after} }

type imposer struct {
	*document
	receipt
	changes []Change
}

func impose(d *document, settings []Setting) []Change {
	m := &imposer{document: d}
	if old := d.root.Get(Program); old.Kind != jsontree.Missing {
		if json.Unmarshal([]byte(d.plain[old.Start:old.End]), &m.receipt) != nil || m.Version != receiptVersion {
			d.err = fmt.Errorf("its key %q, which says what the guard put there, is damaged or from a newer release", Program)
			return nil
		}
	}
	m.receipt = receipt{receiptVersion, cloned(m.Put), cloned(m.Was)}
	wanted := map[string]bool{}
	for _, s := range settings {
		switch {
		case s.Value != "":
			m.setValue(s)
		case len(s.Items) > 0:
			m.setItems(s)
		default:
			continue
		}
		for key := s.Key; key != ""; key, _ = splitKey(key) {
			wanted[key] = true
		}
	}
	// Backwards, a key comes before the object that holds it.
	known := slices.Concat(slices.Collect(maps.Keys(m.Put)), slices.Collect(maps.Keys(m.Was)))
	for _, key := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(known)))) {
		if !wanted[key] {
			m.withdraw(key)
		}
	}
	m.writeReceipt(len(wanted) > 0)
	return m.changes
}

func cloned(from map[string]string) map[string]string {
	to := map[string]string{}
	maps.Copy(to, from)
	return to
}

func splitKey(key string) (parent, name string) {
	i := strings.LastIndexByte(key, '.')
	return key[:max(i, 0)], key[i+1:]
}

// remember keeps the oldest text of a value, which is the user's own.
func (m *imposer) remember(key string, v jsontree.Value) {
	if _, known := m.Was[key]; !known {
		m.Was[key] = m.text[v.Start:v.End]
	}
}

// container makes sure of an object or array that is about to be added to.
func (m *imposer) container(key, empty string) bool {
	v, want := At(m.root, key), Load(empty).Kind
	switch {
	case key == "":
	case v.Kind == jsontree.Missing:
		return m.create(key, empty)
	case v.Kind != want:
		m.err = fmt.Errorf("%s is %s, and must be %s", key, v.Kind, want)
	case len(v.Children) == 0:
		m.remember(key, v)
	}
	return m.err == nil
}

func (m *imposer) create(key, value string) bool {
	parent, name := splitKey(key)
	if m.container(parent, "{}") {
		m.remember(key, jsontree.Value{})
		m.add(At(m.root, parent), name, []byte(value))
	}
	return m.err == nil
}

func (m *imposer) setValue(s Setting) {
	old, want := At(m.root, s.Key), Load(s.Value)
	switch {
	case old.Kind == jsontree.Missing:
		m.create(s.Key, s.Value)
		m.changes = append(m.changes, Change{Action: actionAdd, Event: s.Key, Entry: s.Value})
	case Canonical(old) != Canonical(want):
		m.remember(s.Key, old)
		m.replace(old, []byte(s.Value))
		m.changes = append(m.changes, Change{Action: actionRepair, Event: s.Key, Entry: s.Value})
	default:
		return
	}
	m.Put[s.Key] = tagOf(want)
}

// setItems does not claim an item that the user has listed.
func (m *imposer) setItems(s Setting) {
	if !m.container(s.Key, "[]") {
		return
	}
	present := map[string]bool{}
	for _, item := range At(m.root, s.Key).Children {
		present[tagOf(item)] = true
	}
	stale := strings.Fields(m.Put[s.Key])
	var ours, added []string
	for _, item := range s.Items {
		tag := tagOf(jsontree.Value{Kind: jsontree.String, Text: item})
		if i := slices.Index(stale, tag); i >= 0 {
			stale, ours = slices.Delete(stale, i, i+1), append(ours, tag)
		} else if !present[tag] {
			ours = append(ours, tag)
		}
		if !present[tag] {
			present[tag], added = true, append(added, string(jsontree.AppendString(nil, item)))
			m.add(At(m.root, s.Key), "", []byte(added[len(added)-1]))
		}
	}
	if added != nil {
		m.changes = append(m.changes, Change{Action: actionAdd, Event: s.Key, Entry: "[" + strings.Join(added, ",") + "]"})
	}
	m.dropItems(s.Key, stale)
	m.Put[s.Key] = strings.Join(ours, " ")
}

// dropItems takes out one item for each tag. A second copy is the user's.
func (m *imposer) dropItems(key string, tags []string) {
	before := m.text
	for i, item := range slices.Backward(Items(At(m.root, key))) {
		if t := slices.Index(tags, tagOf(item)); t >= 0 {
			tags = slices.Delete(tags, t, t+1)
			m.remove(At(m.root, key), i)
		}
	}
	if m.text != before {
		m.changes = append(m.changes, Change{Action: actionRemove, Event: key})
	}
}

// withdraw leaves a value that the user has changed since, and a list or object that they have added to.
func (m *imposer) withdraw(key string) {
	put := m.Put[key]
	m.dropItems(key, strings.Fields(put))
	v := At(m.root, key)
	isContainer := v.Kind == jsontree.Array || v.Kind == jsontree.Object
	was, known := m.Was[key]
	if known && v.Kind != jsontree.Missing && (isContainer && len(v.Children) == 0 || !isContainer && tagOf(v) == put) {
		if was == "" {
			m.drop(key)
		} else {
			m.splice(v.Start, v.End, was)
		}
		if !isContainer {
			m.changes = append(m.changes, Change{Action: actionRemove, Event: key})
		}
	}
	delete(m.Put, key)
	delete(m.Was, key)
}

func (m *imposer) drop(key string) {
	above, _ := splitKey(key)
	parent, start := At(m.root, above), At(m.root, key).Start
	m.remove(parent, slices.IndexFunc(parent.Children, func(member jsontree.Value) bool { return member.Start == start }))
}

func (m *imposer) writeReceipt(keep bool) {
	old, action := m.root.Get(Program), actionRepair
	data, _ := json.Marshal(m.receipt) // it holds only strings
	switch {
	case keep && old.Kind == jsontree.Missing:
		m.add(m.root, Program, data)
		action = actionAdd
	case keep && !sameReceipt(m.plain[old.Start:old.End], m.receipt):
		m.replace(old, data)
	case !keep && old.Kind != jsontree.Missing:
		m.drop(Program)
		action = actionRemove
	default:
		return
	}
	if len(m.changes) == 0 {
		m.changes = []Change{{Action: action, Event: Program}}
	}
}

// sameReceipt ignores the layout and the order, which the client changes when it writes the file.
func sameReceipt(text string, now receipt) bool {
	var old receipt
	return json.Unmarshal([]byte(text), &old) == nil && maps.Equal(old.Put, now.Put) && maps.Equal(old.Was, now.Was)
}
