package shell

import (
	"os"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/programs"
)

// shown is the tool's result, which the model reads.
type shown struct{}

func (shown) Write(v flow.Value) { v.From.Mark(event.Shown) }

type discarded struct{}

func (discarded) Write(flow.Value) {}

func (s *Shell) output(descriptor int) programs.Sink {
	if sink := s.Output(descriptor); sink != nil {
		return sink
	}
	return discarded{}
}

func (s *Shell) stdin() flow.Value { return s.streams.standard[0].in }

func (s *Shell) print(v flow.Value) { s.output(1).Write(v) }

// redirect gives the current command streams of its own.
func (s *Shell) redirect(redirections []*syntax.Redirect) {
	if len(redirections) == 0 {
		return
	}
	own := *s.streams
	s.streams = &own
	for _, r := range redirections {
		descriptor, picked := s.redirectedDescriptor(r)
		for _, opened := range s.openAll(r) {
			opened.lasts = picked
			s.setStream(descriptor, opened)
		}
	}
}

func (s *Shell) openAll(r *syntax.Redirect) []stream {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		return []stream{{in: s.hereDocument(r)}}
	case syntax.WordHdoc:
		word := s.text(r.Word)
		return []stream{{in: word.With(word.Text + "\n")}}
	default:
		var opened []stream
		for _, word := range s.fields(r.Word) {
			opened = append(opened, s.open(r.Op, word))
			if r.Op.String()[0] == '&' || r.Op == syntax.DplOut && r.N == nil && !isDescriptorWord(word.Text) {
				s.streams.standard[2] = opened[len(opened)-1]
			}
		}
		return opened
	}
}

// isDescriptorWord reports whether what follows >& or <& is a descriptor to copy, move or close, and not a file.
func isDescriptorWord(text string) bool {
	_, isNumber := effects.DescriptorNumber(strings.TrimSuffix(text, "-"))
	return isNumber || text == "-"
}

func (s *Shell) open(operator syntax.RedirOperator, word flow.Value) stream {
	site, reads := s.here(), operator == syntax.RdrIn || operator == syntax.DplIn
	if (operator == syntax.DplIn || operator == syntax.DplOut) && isDescriptorWord(word.Text) {
		if number, ok := effects.DescriptorNumber(strings.TrimSuffix(word.Text, "-")); ok {
			return s.duplicate(number, reads)
		}
		return stream{}
	}
	if word.Text == "/dev/tty" {
		return s.streams.standard[2]
	}
	if number, ok := site.Descriptor(word.Text); ok {
		// By its name, a file that is open one way can be opened the other way too.
		if open := s.streams.get(number); open.file == "" || !reads && open.out != nil {
			return s.duplicate(number, reads)
		}
	}
	if host, isSocket := socketHost(word); isSocket {
		connection := s.rec.Connect(site, effects.Request{Target: host, Upload: true})
		connection.Mark(event.Socket)
		return stream{in: connection.Reply, out: connection}
	}
	if reads && word.Text == os.DevNull {
		return stream{in: flow.Value{File: os.DevNull}} // empty, unlike input that is yet to be typed
	}
	var opened stream
	if word.Known() && word.Pattern == "" {
		opened.file = site.Abs(word.Text)
	}
	if number, ok := site.Descriptor(word.Text); ok {
		opened.file = s.streams.get(number).file
	}
	if reads || operator == syntax.RdrInOut {
		opened.in = s.rec.Read(site, word, effects.Reach{})
	}
	if operator == syntax.RdrInOut && opened.in.File != "" {
		s.rec.Unfollowed(site) // it may be written from its start
	}
	switch {
	case reads:
	case operator == syntax.RdrInOut, strings.Contains(operator.String(), ">>"):
		opened.out = s.rec.Create(site, word, event.Appends)
	default:
		opened.out = s.rec.Create(site, word)
	}
	return opened
}

func (s *Shell) duplicate(number int, reads bool) stream {
	open := s.streams.get(number)
	if reads {
		open.in = s.input(number)
	}
	return open
}

func socketHost(word flow.Value) (flow.Value, bool) {
	for _, prefix := range []string{"/dev/tcp/", "/dev/udp/"} {
		if rest, ok := strings.CutPrefix(word.Text, prefix); ok {
			host, _, _ := strings.Cut(rest, "/")
			return word.With(host), true
		}
	}
	return flow.Value{}, false
}

func (s *Shell) hereDocument(r *syntax.Redirect) flow.Value {
	if r.Hdoc == nil {
		return flow.Value{}
	}
	b := builder{shell: s, document: true}
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		b.addLiteral(r.Hdoc.Lit(), true) // a quoted delimiter turns all expansion off
	} else {
		b.addParts(r.Hdoc.Parts, true)
	}
	body := b.whole()
	if r.Op == syntax.DashHdoc {
		var stripped strings.Builder
		for line := range strings.Lines(body.Text) {
			stripped.WriteString(strings.TrimLeft(line, "\t"))
		}
		body.Text = stripped.String()
	}
	return body
}

// capture returns what statements print, in a subshell.
func (s *Shell) capture(statements []*syntax.Stmt) flow.Value {
	var output programs.Buffer
	s.subshell(func() {
		s.streams.standard[1] = stream{out: &output}
		s.list(statements)
	})
	return output.Value()
}

// A consumer is the command in >(…).
type consumer struct {
	pipe       string
	statements []*syntax.Stmt
	streams    streams
}

func (s *Shell) processSubstitution(p *syntax.ProcSubst) string {
	if p.Op != syntax.CmdOut {
		return s.rec.Pipe(s.capture(p.Stmts))
	}
	name := s.rec.Pipe(flow.Value{})
	s.consumers = append(s.consumers, consumer{name, p.Stmts, *s.streams})
	return name
}

// feed runs the consumers in a list from start on, and takes them off it.
func (s *Shell) feed(list *[]consumer, start int) {
	for len(*list) > start {
		c := (*list)[len(*list)-1]
		*list = (*list)[:len(*list)-1]
		s.subshell(func() {
			*s.streams = c.streams
			s.streams.standard[0] = stream{in: s.rec.Drain(c.pipe)}
			s.list(c.statements)
		})
	}
}
