package shell

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/programs"
)

// A stream is what one descriptor is open on.
type stream struct {
	in  flow.Value
	out programs.Sink
	// file is its path, if it has one. Opening /dev/fd/N opens that file anew.
	file string
	// lasts means that it stays open after the command that opened it.
	lasts bool
}

func (t stream) isOpen() bool { return t.in != flow.Value{} || t.out != nil || t.file != "" }

// streams are the file descriptors. A copy shares others, which is therefore replaced and never changed.
type streams struct {
	standard [3]stream
	others   map[int]stream
}

func (t *streams) get(number int) stream {
	if number == effects.AnyDescriptor {
		return t.anyOther()
	}
	if number < len(t.standard) {
		return t.standard[number]
	}
	return t.others[number]
}

// anyOther stands for whichever of the further descriptors is meant.
func (t *streams) anyOther() stream {
	var joined stream
	var inputs []flow.Value
	var outputs sinks
	for _, number := range slices.Sorted(maps.Keys(t.others)) {
		other := t.others[number]
		if other.in.Text != "" {
			inputs = append(inputs, other.in)
		}
		if other.out != nil {
			outputs = append(outputs, other.out)
			joined.out = outputs
		}
	}
	joined.in = flow.Concat(inputs, "\n")
	return joined
}

type sinks []programs.Sink

func (all sinks) Write(v flow.Value) {
	for _, sink := range all {
		sink.Write(v)
	}
}

// Behind implements effects.Descriptors.
func (t *streams) Behind(number int) (string, flow.Value) {
	open := t.get(number)
	return open.file, open.in
}

func (s *Shell) setStream(number int, to stream) {
	t := s.streams
	if number >= 0 && number < len(t.standard) {
		t.standard[number] = to
	} else if s.rec.Step(len(t.others)) {
		others := map[int]stream{}
		maps.Copy(others, t.others)
		others[number] = to
		t.others = others
	}
}

// Output implements programs.Shell.
func (s *Shell) Output(number int) programs.Sink {
	if s.streams == nil { // a program in another language, run without a shell
		return nil
	}
	return s.streams.get(number).out
}

// input returns what a descriptor yields by now.
func (s *Shell) input(number int) flow.Value {
	open := s.streams.get(number)
	switch {
	case open.file != "" && s.rec.Drafted(s.rec.Resolve(s.site, open.file)):
		return s.rec.Read(s.here(), flow.Literal(open.file), effects.Reach{})
	case !open.isOpen() && (number < 0 || number >= len(s.streams.standard)):
		// An earlier call may have left it open.
		return flow.Value{Text: flow.Hole, File: "/dev/fd/" + strconv.Itoa(number)}
	}
	return open.in
}

// freeDescriptor returns the number that the shell picks for {name}<file.
func (s *Shell) freeDescriptor() int {
	number := 10
	for s.streams.get(number).isOpen() {
		number++
	}
	return number
}

// redirectedDescriptor returns the descriptor that a redirection is for, and whether the shell picked it.
func (s *Shell) redirectedDescriptor(r *syntax.Redirect) (number int, picked bool) {
	if r.N == nil && strings.HasPrefix(r.Op.String(), "<") {
		return 0, false
	}
	if r.N == nil {
		return 1, false
	}
	name, named := strings.CutPrefix(strings.TrimSuffix(r.N.Value, "}"), "{")
	if named && r.Word.Lit() != "-" {
		number = s.freeDescriptor()
		s.setValue(name, flow.Literal(strconv.Itoa(number)))
		return number, true
	}
	if named {
		name = s.value(name).Text
	}
	if number, ok := effects.DescriptorNumber(name); ok {
		return number, false
	}
	return effects.AnyDescriptor, false
}

// keepStreams makes the current command's redirections the shell's own, as exec does.
func (s *Shell) keepStreams(outer *streams) {
	for number, open := range s.streams.others {
		before := outer.get(number).in
		if open.lasts {
			continue
		}
		if s.branches > 0 && open.in.Text != "" && before.From != nil && open.in != before { // either may be open
			open.in.From, open.file = flow.Join(open.in.From, before.From), ""
		}
		open.lasts = true
		s.setStream(number, open)
	}
	*outer = *s.streams
}

// restoreStreams ends a command's redirections, but for the descriptors that were opened to last.
func (s *Shell) restoreStreams(outer *streams) {
	inner := s.streams
	s.streams = outer
	if inner == outer || !s.rec.Step(len(inner.others)/4) {
		return
	}
	for number, open := range inner.others {
		before := outer.get(number)
		if open.lasts && open.isOpen() && (!before.isOpen() || open.in != before.in || open.file != before.file) {
			s.setStream(number, open)
		}
	}
}

// coprocess starts a job whose output can be read from a descriptor.
func (s *Shell) coprocess(c *syntax.CoprocClause) {
	var output flow.Value
	s.background(func() { output = s.capture([]*syntax.Stmt{c.Stmt}) })
	s.print(output) // zsh's ways of reading it are not followed
	number, name := s.freeDescriptor(), "COPROC"
	if c.Name != nil {
		name = c.Name.Lit()
	}
	s.setStream(number, stream{in: output, lasts: true})
	s.setValue(name, flow.Literal(strconv.Itoa(number)))
}
