package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/printable"
	"agent-guard/rules"
)

// A trust says whose words a text holds.
type trust string

// The levels, from the highest.
const (
	ofGuard   trust = "guard"     // only what the guard, the host or an accepted policy says
	validated trust = "validated" // a reply that fitted its schema, with no free text
	ofAgent   trust = "agent"     // the words of an agent that has read nothing untrusted
	untrusted trust = "untrusted" // may be an attacker's words
)

func (t trust) rank() int {
	return map[trust]int{ofGuard: 1, validated: 2, ofAgent: 3, untrusted: 4}[t]
}

// A mark stands on every answer, and on each item that has an origin of its own.
type mark struct {
	Source string   `json:"source"`
	Trust  trust    `json:"trust"`
	Passes []string `json:"passes,omitempty"`
	// labels are those that Passes names, and that the reader gets.
	labels event.Labels
}

func (m *mark) header() *mark { return m }

// An answer is a struct that begins with a mark.
type answer interface{ header() *mark }

func guardMark(source string) mark { return mark{Source: source, Trust: ofGuard} }

// wordsMark is for an agent's own words.
func wordsMark(source string, labels event.Labels) mark {
	m := mark{Source: source, Trust: ofAgent, Passes: labels.Names(), labels: labels}
	if labels.HasAll(event.UntrustedContent) {
		m.Trust = untrusted
	}
	return m
}

// include makes an answer no more trusted than an item in it.
func (m *mark) include(item *mark) {
	m.labels |= item.labels
	m.Passes = m.labels.Names()
	if item.Trust.rank() > m.Trust.rank() {
		m.Trust = item.Trust
	}
}

// A cut says that something is left out, and why.
type cut struct {
	Limit   string `json:"limit,omitempty"`
	Message string `json:"message"`
}

func (r *request) cutAt(l rules.QueryLimit, what string) cut {
	return cut{l.Name(), fmt.Sprintf("%s: %s is %s.", what, l.Name(), l.Spell(r.limits[l]))}
}

// A code says why a query is refused.
type code string

const (
	unknownCaller code = "unknown_caller"
	badInput      code = "invalid_input"
	notFound      code = "not_found"
	notGranted    code = "not_granted"
	overLimit     code = "limit_exceeded"
	unavailable   code = "unavailable"
)

type refusal struct {
	Code    code   `json:"code"`
	Limit   string `json:"limit,omitempty"`
	Message string `json:"message"`
}

func (f refusal) Error() string { return f.Message }

// rule is what the log calls it.
func (f refusal) rule() string { return cmp.Or(f.Limit, "introspection."+string(f.Code)) }

func refuse(c code, format string, values ...any) error {
	return refusal{Code: c, Message: fmt.Sprintf(format, values...)}
}

func (r *request) exceeded(l rules.QueryLimit, what string) error {
	return refusal{overLimit, l.Name(), r.cutAt(l, what).Message}
}

// spell turns an error into the text of a reply.
func (r *request) spell(err error) string {
	refused := refusal{Code: unavailable, Message: err.Error()}
	errors.As(err, &refused)
	refused.Message = printable.Clip(r.mask(refused.Message), 1000)
	return encode(struct {
		Error refusal `json:"error"`
	}{refused})
}

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // an answer has a type that is not JSON
	}
	return strings.TrimSuffix(text.String(), "\n")
}
