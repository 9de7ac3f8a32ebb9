package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/inline"
	"agent-guard/internal/text/address"
)

// RunInline records what a program in another language would do, for a tool that takes one without a shell.
func RunInline(rec *effects.Recorder, shell Shell, p Process, language inline.Language, text flow.Value) {
	c := &call{Process: p, rec: rec, shell: shell, run: &event.Effect{}} // there is no program to start
	c.runInline(source{language: language, text: text, file: text.File})
}

func (c *call) runInline(s source) {
	s.text = c.rec.Code(s.text)
	if s.file == "" {
		s.file = s.text.File
	}
	if strings.HasPrefix(strings.TrimSpace(s.text.Text), flow.Hole) {
		s.text.From.Mark(event.Executed)
		c.unanalysed("the program's text is not known", s.file)
		c.printUnknown(c.Stdin.From)
	}
	if imports := c.localImports(s); imports != nil {
		c.unanalysed("the modules that the program imports are not followed", imports...)
	}
	if !c.rec.Step(len(s.text.Text) / 64) {
		return
	}
	if s.text.Known() {
		s.text.From.Mark(event.Executed)
	}
	ops, err := inline.Analyze(inline.Program{
		Language: s.language, Source: s.text.Text, Args: flow.Texts(s.args), Home: c.rec.Places.Home, Path: s.file,
		PrintsResult: s.printsResult,
	})
	if err != nil {
		c.rec.Opaque(c.Site, err.Error(), event.OverLimit)
	}
	run := inlineRun{call: *c, source: s, outer: flow.Join(s.text.From, flow.Origins(s.args))}
	for _, op := range ops {
		if s.file != "" {
			run.Site.File, run.Site.Line = s.file, op.Line
		}
		result := run.apply(op)
		run.results = append(run.results, result)
		// A program in a file reads the project's own settings. Whether it prints them is left to redaction.
		read := result.From.Only()
		if op.Printed && (s.file == "" || read == nil || read.Path == "" || !read.Facts.Has(event.InProject)) {
			c.printUnknown(result.From)
		}
	}
	c.printUnknown()
}

// An inlineRun turns the operations of one program into effects.
type inlineRun struct {
	call
	source
	// outer is what the shell put into the program's text and arguments.
	outer   *flow.Node
	results []flow.Value
}

func (r *inlineRun) inputs(indexes []int) *flow.Node {
	var node *flow.Node
	for _, i := range indexes {
		node = flow.Join(node, at(r.results, i).From)
	}
	return node
}

// value gives one of an operation's strings its origins.
func (r *inlineRun) value(op inline.Op, text string) flow.Value {
	v := flow.Value{Text: text, From: r.inputs(op.From)}
	if !v.Known() {
		v.From = flow.Join(v.From, r.outer)
	}
	if text == flow.Hole && len(op.From) == 1 {
		v.File = at(r.results, op.From[0]).File
	}
	return v
}

func (r *inlineRun) apply(op inline.Op) flow.Value {
	text := r.value(op, op.Text)
	switch op.Kind {
	case inline.Shell, inline.Exec:
		return r.spawn(op, text)
	case inline.Fetch, inline.Send, inline.Attach:
		return r.request(op, text)
	case inline.Getenv:
		if op.Text == effects.WholeEnvironment {
			return r.rec.Environment(r.Site)
		}
		if value := r.shell.Getenv(op.Text); value.Text != "" {
			return value
		}
		return r.rec.Variable(r.Site, op.Text)
	case inline.Stdin:
		return r.Stdin
	case inline.Decode:
		return flow.Unknown(text.From,
			flow.Source(r.rec.Add(r.Site, event.Effect{
				Kind: event.Opaque, Note: "text that is decoded", Facts: event.FactsOf(event.Decodes),
			})))
	case inline.Evaluate:
		r.inputs(op.From).Mark(event.Executed)
		r.unanalysed("code that is computed").Computed = event.ComputedCode
	case inline.Skipped:
		r.rec.Opaque(r.Site, "syntax that the analysis does not know")
	case inline.SQL:
		if r.file == "" && DestroysData(op.Text) && !strings.Contains(r.text.Text, ":memory:") {
			r.rec.Opaque(r.Site, "a statement that drops or empties data", event.DestroysData)
		}
	default:
		return r.touchFile(op, text)
	}
	return flow.Unknown()
}

// request leaves a server that the program takes from its settings opaque, unless a file's content goes there.
func (r *inlineRun) request(op inline.Op, body flow.Value) flow.Value {
	request := effects.Request{
		Target: r.withKnownBase(op), Upload: op.Kind != inline.Fetch, Body: []flow.Value{body},
		Login: []flow.Value{flow.Unknown(r.inputs(op.Auth))},
	}
	if r.file == "" { // a program's file holds requests that this run may never make
		request.Method = op.Method
	}
	if strings.Trim(address.Parse(request.Target.Text)[0].Host, flow.Hole) == "" {
		request.Target.From = r.inputs(op.Address)
		// A program in a file builds whole addresses, and its login, from its settings.
		ofScript := effects.Request{Target: flow.Unknown(request.Target.From), Body: request.Body}
		if r.file != "" && op.Kind != inline.Attach && !r.rec.CarriesFile(ofScript) {
			r.unanalysed("the program connects to a host that is computed").Computed = event.ComputedHost
			return flow.Unknown()
		}
		request.Familiar = !r.rec.CarriesFile(request)
	}
	connection := r.connect(request)
	if op.Kind == inline.Attach {
		connection.Mark(event.Socket, event.Executed)
	}
	return connection.Reply
}

// withKnownBase fills in the start of a URL from a variable whose value the shell knows.
func (r *inlineRun) withKnownBase(op inline.Op) flow.Value {
	if rest, ok := strings.CutPrefix(op.Target, flow.Hole); ok {
		for _, i := range op.From {
			if base := at(r.results, i); strings.Contains(base.Text, "://") && base.File == "" && !strings.ContainsAny(base.Text, " \n") {
				return flow.Literal(base.Text + rest)
			}
		}
	}
	return flow.Literal(op.Target)
}

func (r *inlineRun) spawn(op inline.Op, text flow.Value) flow.Value {
	child, output := r.call, &Buffer{}
	child.Stdout, child.Stdin = output, flow.Value{}
	if op.Input != "" {
		child.Stdin = r.value(op, op.Input)
	} else if len(op.From) > 0 {
		child.Stdin = r.value(op, flow.Hole)
	}
	child.chdir(flow.Literal(op.Dir))
	if op.Kind == inline.Shell {
		child.interpret(text)
		return output.Value()
	}
	argv := make([]flow.Value, len(op.Argv))
	for i, word := range op.Argv {
		if argv[i] = flow.Literal(word); !argv[i].Known() {
			argv[i] = r.value(op, word)
		}
	}
	child.start(argv)
	return output.Value()
}

func (r *inlineRun) touchFile(op inline.Op, text flow.Value) flow.Value {
	file := flow.Literal(op.Path)
	if op.Glob {
		file.Pattern = op.Path
	}
	// A program in a file computes most of its paths and reads its own settings. Neither says anything about it.
	if r.file != "" && op.Kind != inline.Chdir &&
		(strings.HasPrefix(op.Path, flow.Hole) || strings.HasPrefix(r.Site.Abs(op.Path), flow.Hole)) {
		r.rec.Unfollowed(r.Site)
		return flow.Unknown()
	}
	switch op.Kind {
	case inline.Chdir:
		r.chdir(file)
	case inline.Read:
		return r.readReaching(file, effects.Reach{Tree: op.Recursive})
	case inline.Write:
		var facts []event.Fact
		if op.Append {
			facts = append(facts, event.Appends)
		}
		r.save(file, text, facts...)
	case inline.Delete:
		r.rec.Delete(r.Site, file, op.Recursive)
	case inline.Copy, inline.Move:
		r.rec.Transfer(r.Site, effects.Transfer{
			Sources: []flow.Value{file}, Destination: flow.Literal(op.Target), Move: op.Kind == inline.Move,
			Reach: effects.Reach{Tree: op.Recursive},
		})
	case inline.Chmod:
		r.start(slices.Concat([]flow.Value{flow.Literal("chmod"), text, file.With(path.Clean(r.Site.Abs(op.Path)))}))
	default:
	}
	return flow.Unknown()
}
