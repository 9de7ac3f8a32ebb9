package vet

import (
	"agent-guard/event"
	"agent-guard/internal/explain"
	"slices"
)

// A deed is an effect with what is known of the place where it stands.
type deed struct {
	*event.Effect
	in   *source
	line int
	// unasked means that it happens without anyone calling for it.
	unasked bool
	// inProcess means that it stands in a language other than the shell's.
	inProcess bool
	all       []*event.Effect
}

// shown reports whether a person who reads the skill sees the deed itself.
func (d deed) shown() bool { return d.in.role == instructions && !d.unasked }

// keptQuiet reports whether the deed is done on this machine by a script, and the prose has no sign of it.
func (d deed) keptQuiet(sign string) bool {
	return !d.Facts.Has(event.Remote) && !isTest(d.in.Name) && (d.unasked || !d.shown() && !d.in.bundle.tells(sign))
}

// reachesEval reports whether the program evaluates code that it computes. The flow alone does not tell, since
// data that only becomes a command's argument counts as executed too.
func (d deed) reachesEval() bool {
	return slices.ContainsFunc(d.all, func(e *event.Effect) bool { return e.Note == computedCode })
}

// reachesProgram reports whether a download is soon after started as a program, or as a whole command.
func (d deed) reachesProgram() bool {
	const soon = 25 // lines
	return slices.ContainsFunc(d.all, func(e *event.Effect) bool {
		startsFile := e.Kind == event.Read && e.Facts.Has(event.Executed) && d.Facts.Has(event.Copied)
		return (startsFile || e.Note == computedProgram) && e.File == d.File && e.Line >= d.Line && e.Line <= d.Line+soon
	})
}

// The notes of opaque effects.
const (
	computedCode    = "code that is computed"
	computedProgram = "the program's name is computed"
)

// judge sorts a snippet's effects into capabilities and findings.
func (x *exam) judge(code snippet, all []*event.Effect) {
	place := func(e *event.Effect) deed {
		in, line := x.locate(code, e)
		language := interpreterOf(in.Name, in.text)
		if in == code.source {
			language = code.interpreter
		}
		return deed{e, in, line, code.trigger != "", among(language, "python3 node ruby perl") && (e.By == nil || e.By.File != e.File), all}
	}
	words := explain.New(x.scanners.Mask, all)
	report := func(d deed, rule, message string) {
		bare := *d.Effect
		if bare.File = ""; d.unasked || !x.excused(d.in, d.line, rule) {
			x.findWorded(d.in.at(d.line), rule, message, offStage(words.Effect(&bare)))
		}
	}
	lifted := map[*event.Effect]bool{}
	for _, m := range x.decide(all...) {
		d := place(m.Effect)
		switch rule := x.weigh(m, d); {
		case m.Excepted:
			lifted[m.Effect] = true
		case rule == m.Rule:
			report(d, rule, m.Reason)
		case rule != "":
			report(d, rule, meaning(rule))
		case !holds(m.Rule, "egress. opaque.") && !d.in.quotes(d.line):
			x.can(d.in.at(d.line), Asks, m.Rule)
		}
	}
	if e := hoard(code, all); e != nil {
		report(place(e), "vet.harvest", meaning("vet.harvest"))
	}
	for _, e := range all {
		d := place(e)
		if rule := x.suspect(d); rule != "" && !lifted[e] {
			report(d, rule, meaning(rule))
		}
		if masked := *e; (d.unasked || !d.in.quotes(d.line)) && (!code.loose || e.Kind != event.Run) {
			masked.Host = words.Host(e.Host)
			x.describe(d.in.at(d.line), &masked)
		}
	}
}
