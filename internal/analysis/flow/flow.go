// Package flow follows data through a command: what is known of each piece of text, and which effects it came from.
package flow

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/wildcard"
)

const (
	// Hole stands in a text for a stretch that cannot be worked out. It is an ordinary character to the shell
	// parser, so it survives when the text is run as a script.
	Hole = wildcard.Hole
	// AnyDepth stands in a path for any number of folders. What follows it is a pattern for a name.
	// It is how the output of find travels through pipes and variables.
	AnyDepth = "\uE001"
)

// A Value is a word, a variable or the content of a stream.
type Value struct {
	Text string
	From *Node
	// Pattern is set if the shell would expand the word as a glob. It is Text with the quoted parts escaped.
	Pattern string
	// File is set if the value is exactly the content of that file, which has not been read yet.
	File string
	// Filtered means that it is File's content after a filter, which is near enough only if it is run as code.
	Filtered bool
	// Environment is set if the value is the listing of all variables, from which a filter can pick.
	Environment bool
}

// Literal is a value that is known and comes from nowhere.
func Literal(text string) Value { return Value{Text: text} }

// Unknown is a value of which only the origin is known.
func Unknown(from ...*Node) Value { return Value{Text: Hole, From: Join(from...)} }

// Known reports whether all of the text is.
func (v Value) Known() bool { return !strings.Contains(v.Text, Hole) }

// With returns other text of the same origin.
func (v Value) With(text string) Value { return Value{Text: text, From: v.From} }

// ThroughFilter returns what a filter makes of a value.
func (v Value) ThroughFilter() Value {
	return Value{Text: Hole, From: v.From, File: v.File, Filtered: true}
}

// Concat joins values with a separator.
func Concat(values []Value, separator string) Value {
	if len(values) == 1 {
		return values[0]
	}
	return Value{Text: strings.Join(Texts(values), separator), From: Origins(values)}
}

// Texts returns the text of each value.
func Texts(values []Value) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.Text
	}
	return texts
}

// Origins joins the origins of values.
func Origins(values []Value) *Node {
	var from *Node
	for _, v := range values {
		from = Join(from, v.From)
	}
	return from
}

// Display spells the markers for a reader.
func Display(text string) string {
	if strings.IndexByte(text, Hole[0]) < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, Hole, "…"), AnyDepth, "**")
}

// A Node is a set of effects, kept as a graph so that a long pipeline costs linear time. Nil is the empty set.
type Node struct {
	effect      *event.Effect
	left, right *Node
	marked      event.Facts
	hosts       []string
}

// Source is the set of one effect.
func Source(effect *event.Effect) *Node { return &Node{effect: effect} }

// Join is the union of sets.
func Join(nodes ...*Node) *Node {
	var all *Node
	for _, node := range nodes {
		if all == nil {
			all = node
		} else if node != nil && node != all {
			all = &Node{left: all, right: node}
		}
	}
	return all
}

// Late returns a set that can still be added to, for a FIFO whose reader starts before its writer.
func Late() *Node { return &Node{} }

// Add joins more to a set from Late, and tells it where the set has flowed so far.
func (n *Node) Add(more *Node) {
	n.left = Join(n.left, more)
	for fact := range n.marked.All() {
		more.Mark(fact)
	}
	for _, host := range n.hosts {
		more.Reach(strings.TrimSuffix(host, asLogin), nil)
	}
}

const asLogin = " as a login"

// Only returns the set's effect if it has exactly one.
func (n *Node) Only() *event.Effect {
	if n == nil {
		return nil
	}
	return n.effect
}

// Reshaped returns the same set for a value that is no longer just what its one effect has yielded, so that Only gives nil.
func (n *Node) Reshaped() *Node { return &Node{left: n} }

// Mark tells every effect in the set where its output ends up.
func (n *Node) Mark(fact event.Fact) {
	for ; n != nil && !n.marked.Has(fact); n = n.left {
		n.marked.Add(fact)
		if n.effect != nil {
			n.effect.Facts.Add(fact)
		}
		n.right.Mark(fact)
	}
}

// maxHosts bounds the destinations kept for one effect. The last is then "…", which no exception's host matches.
const maxHosts = 8

// Reach records that the output of every effect in the set goes to host, and marks it as sent unless stays
// says that this effect belongs there.
func (n *Node) Reach(host string, stays func(*event.Effect) bool) {
	// The two ways of reaching a host are remembered apart, so that a login does not hide a later upload.
	visit := host
	if stays != nil {
		visit += asLogin
	}
	for ; n != nil && len(n.hosts) <= maxHosts && !slices.Contains(n.hosts, visit); n = n.left {
		full := len(n.hosts) == maxHosts
		n.hosts = append(n.hosts, visit)
		switch e := n.effect; {
		case e == nil:
		case full:
			e.Facts, e.SentTo = e.Facts.With(event.Sent), append(e.SentTo, "…")
		case stays == nil || !stays(e):
			e.Facts, e.SentTo = e.Facts.With(event.Sent), append(e.SentTo, host)
		}
		if full {
			n.Mark(event.Sent)
		}
		n.right.Reach(host, stays)
	}
}

// Selection stands for whatever bears a name beneath root.
func Selection(root, name string) Value {
	return Literal(strings.TrimSuffix(root, "/") + "/" + AnyDepth + "/" + name)
}
