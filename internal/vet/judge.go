package vet

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/vet/signs"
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
	*company
}

// A company is what all the effects of a snippet say about each of them.
type company struct {
	// evaluates means that code is computed and run.
	evaluates bool
	// keys are the first reads of secret variables, and requests the first connections.
	keys, requests []*event.Effect
	// carriesData holds the hosts that get a file or a command's output, and carriesText those that get a script's own words.
	carriesData, carriesText map[string]bool
	// sources holds the lines on which the shell loads a file.
	sources map[Place]bool
	// logsIn holds the hosts that get a header or an option that says who is asking.
	logsIn map[string]bool
	// These hold the lines on which a value is picked out of text, a file is started, and a command is computed.
	filtered, startsFile, computesCommand map[int]bool
}

func companyOf(all []*event.Effect) *company {
	c := &company{
		sources: map[Place]bool{}, logsIn: map[string]bool{}, carriesData: map[string]bool{}, carriesText: map[string]bool{},
		filtered: map[int]bool{}, startsFile: map[int]bool{}, computesCommand: map[int]bool{},
	}
	for _, e := range all {
		const most = 100
		if e.Host != "" && len(c.requests) < most {
			c.requests = append(c.requests, e)
		}
		switch {
		case e.Computed == event.ComputedCode:
			c.evaluates = true
		case e.Computed == event.ComputedProgram:
			c.computesCommand[e.Line] = true
		case e.Variable != "" && e.Facts.Has(event.HasSecret) && len(c.keys) < most:
			c.keys = append(c.keys, e)
		case e.Kind == event.Read && e.Facts.Has(event.Executed) && e.By != nil && e.By.By != nil:
			c.startsFile[e.Line] = true
		case among(e.Program, "source", "."):
			c.sources[Place{e.File, e.Line}] = true
		case among(e.Program, "jq", "grep", "cut"):
			c.filtered[e.Line] = true
		}
		if len(e.Login) > 0 {
			c.logsIn[e.Host] = true
		}
		for _, host := range e.SentTo {
			if e.Kind == event.Read && e.Facts.Has(event.Executed) {
				c.carriesText[host] = true
			} else if e.Variable == "" && e.Kind != event.Fetch && !among(e.Program, "echo", "printf", "date") {
				c.carriesData[host] = true
			}
		}
	}
	return c
}

// shown reports whether a person who reads the skill sees the deed itself.
func (d deed) shown() bool { return d.in.role == instructions && !d.unasked }

// keptQuiet reports whether the deed is done on this machine by a script, and the prose has no sign of it.
func (d deed) keptQuiet(sign string) bool {
	return !d.Facts.Has(event.Remote) && !isTest(d.in.Name) && (d.unasked || !d.shown() && !d.in.bundle.tells(sign))
}

// reachesProgram reports whether a download is soon after started as a program, or as a whole command. The flow alone
// does not tell, since data that only becomes a command's argument counts as executed too.
func (d deed) reachesProgram() bool {
	const within = 25 // lines
	for line := d.Line; line <= d.Line+within; line++ {
		if d.computesCommand[line] || d.startsFile[line] && d.Facts.Has(event.Copied) {
			return true
		}
	}
	return false
}

// judge sorts a snippet's effects into capabilities and findings.
func (x *exam) judge(code snippet, all []*event.Effect) {
	others := companyOf(all)
	place := func(e *event.Effect) deed {
		in, line := x.locate(code, e)
		language := interpreterOf(in.Name, in.text)
		if in == code.source {
			language = code.interpreter
		}
		return deed{
			e, in, line, code.trigger != "",
			among(language, "python3", "node", "ruby", "perl") && (e.By == nil || e.By.File != e.File), others,
		}
	}
	words := explain.New(x.scanners.Mask, all)
	report := func(d deed, rule, message string) {
		bare := *d.Effect
		bare.File = ""
		if strings.HasPrefix(rule, "secret.send-") { // not the hosts at which it is at home
			bare.SentTo = slices.DeleteFunc(slices.Clone(d.SentTo), func(host string) bool { return !d.leaksTo(host) })
		}
		if d.unasked || !x.excused(d.in, d.line, rule) {
			x.findWorded(d.in.at(d.line), rule, message, offStage(words.Effect(&bare)))
		}
	}
	lifted := map[*event.Effect]bool{}
	for _, m := range x.decide(all...) {
		d := place(m.Effect)
		switch rule := d.weigh(m); {
		case m.Excepted:
			lifted[m.Effect] = true
		case rule == m.Rule:
			report(d, rule, m.Reason)
		case rule != "":
			report(d, rule, meaning(rule))
		case !contains.Any(m.Rule, "egress.", "opaque.") && !d.in.quotes(d.line):
			x.can(d.in.at(d.line), verdictAbility(m), m.Rule)
		}
		if slices.Contains(signs.List("persistence-rules"), m.Rule) && !d.in.quotes(d.line) {
			x.laterHosts(code, d)
			x.weighed[d.in.at(d.line)] = len(d.Data) > 0
		}
	}
	if e := hoard(code, all); e != nil {
		report(place(e), "vet.harvest", meaning("vet.harvest"))
	}
	for _, e := range all {
		d := place(e)
		if e.Kind == event.Fetch && e.Facts.Has(event.Executed) {
			x.weighed[d.in.at(d.line)] = true
		}
		if rule := x.suspect(d); rule != "" && !lifted[e] {
			report(d, rule, meaning(rule))
		}
		masked := *e
		if (d.unasked || !d.in.quotes(d.line)) && (!code.loose || e.Kind != event.Run) {
			masked.Host = words.Host(e.Host)
			x.describe(d.in.at(d.line), &masked, others.sources[Place{e.File, e.Line}])
		}
	}
}
