package audit

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"agent-guard/event"
)

// Why a line is no entry.
var (
	errTorn    = errors.New("the beginning of an entry")
	errForeign = errors.New("not an entry")
)

// A parser reads lines without reflection, several times as fast as encoding/json. Its zero value is ready.
type parser struct {
	decoder jsontext.Decoder
	source  bytes.Buffer
	line    string
	// err is the first fault in the line.
	err error
}

// parse reads an entry. Members that it does not know are a later release's, and are passed over.
func (p *parser) parse(text []byte) (Record, error) {
	// A power failure can leave zeros where the end of a file was.
	const opening = `{"v":`
	written := bytes.TrimRight(text, "\x00")
	if len(written) <= len(opening) && strings.HasPrefix(opening, string(written)) {
		return Record{}, errTorn
	}
	p.line, p.err, p.source = string(written), nil, *bytes.NewBuffer(written)
	p.decoder.Reset(&p.source, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	r := Record{Line: p.line}
	p.token('{')
	for p.err == nil && p.decoder.PeekKind() != '}' {
		p.member(&r, p.text())
	}
	p.token('}')
	switch {
	case errors.Is(p.err, io.ErrUnexpectedEOF) && strings.HasPrefix(p.line, opening):
		return Record{}, errTorn
	case p.err != nil, strings.TrimSpace(p.line[p.decoder.InputOffset():]) != "", len(r.Hash) != hashLength, !isHex(r.Hash):
		return Record{}, errForeign
	}
	return r, nil
}

func (p *parser) member(r *Record, key string) {
	if text := r.textMember(key); text != nil {
		*text = p.text()
		return
	}
	if list := r.listMember(key); list != nil {
		*list = p.list()
		return
	}
	switch key {
	case "v":
		r.Version = p.number()
	case "depth":
		r.Depth = p.number()
	case "result_bytes":
		r.ResultBytes = p.number()
	case "duration_us":
		r.DurationUS = p.number()
	case "verdict":
		r.Verdict = p.verdict()
	case "would_be":
		r.WouldBe = p.verdict()
	case "head_lost":
		r.HeadLost = p.value() == "true"
	case "time":
		var err error
		r.Time, err = time.Parse(time.RFC3339, p.text())
		p.fail(err)
	default:
		p.value()
	}
}

func (r *Record) textMember(key string) *string {
	switch key {
	case "host":
		return &r.Host
	case "event":
		return &r.Event
	case "kind":
		return (*string)(&r.Kind)
	case "session":
		return &r.Session
	case "agent":
		return &r.Agent
	case "agent_type":
		return &r.AgentType
	case "project":
		return &r.Project
	case "tool":
		return &r.Tool
	case "call":
		return &r.Call
	case "summary":
		return &r.Summary
	case "error":
		return &r.Error
	case "input_hash":
		return &r.InputHash
	case "parent":
		return &r.Parent
	case "child_type":
		return &r.ChildType
	case "child":
		return &r.Child
	case "outcome":
		return &r.Outcome
	case "inbox":
		return &r.Inbox
	case "prev":
		return &r.Prev
	case "hash":
		return &r.Hash
	}
	return nil
}

func (r *Record) listMember(key string) *[]string {
	switch key {
	case "rules":
		return &r.Rules
	case "excepted":
		return &r.Excepted
	case "opaque":
		return &r.Opaque
	case "targets":
		return &r.Targets
	case "production":
		return &r.Production
	case "fetched":
		return &r.Fetched
	case "sent":
		return &r.Sent
	case "services":
		return &r.Services
	case "labels":
		return &r.Labels
	case "causes":
		return &r.Causes
	case "limits":
		return &r.Limits
	case "marks":
		return &r.Marks
	case "remedies":
		return &r.Remedies
	case "saved":
		return &r.Saved
	}
	return nil
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) token(kind jsontext.Kind) {
	token, err := p.decoder.ReadToken()
	p.fail(err)
	if err == nil && token.Kind() != kind {
		p.fail(errForeign)
	}
}

// value returns the next value as it is written.
func (p *parser) value() string {
	raw, err := p.decoder.ReadValue()
	p.fail(err)
	if err != nil {
		return ""
	}
	return p.line[int(p.decoder.InputOffset())-len(raw):][:len(raw)]
}

func (p *parser) text() string {
	raw := p.value()
	switch {
	case !strings.HasPrefix(raw, `"`):
		p.fail(errForeign)
		return ""
	case strings.IndexByte(raw, '\\') < 0:
		return raw[1 : len(raw)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, []byte(raw)) // the syntax has been checked, and what is not Unicode is replaced
	return string(text)
}

func (p *parser) list() (items []string) {
	p.token('[')
	for p.err == nil && p.decoder.PeekKind() != ']' {
		items = append(items, p.text())
	}
	p.token(']')
	return items
}

func (p *parser) number() int {
	raw := p.value()
	number, err := strconv.Atoi(raw)
	p.fail(err)
	return number
}

func (p *parser) verdict() (verdict event.Verdict) {
	_ = verdict.UnmarshalText([]byte(p.text())) // a later release's verdict is left as none
	return verdict
}
