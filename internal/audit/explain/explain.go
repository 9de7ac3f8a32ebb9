// Package explain puts effects and verdicts into words. All that came from a call is masked, escaped and
// clipped, so that it can neither leak a secret nor pass for the guard's own words.
package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/scan/passwords"
	"agent-guard/internal/text/printable"
)

const maxQuoted = 160

// A Writer explains one call.
type Writer struct {
	mask func(string) string
	// carries means that the call holds a secret or a canary, perhaps in a form that mask would not know.
	carries bool
}

// New returns the Writer for a call's effects. mask takes secrets out of text.
func New(mask func(string) string, effects []*event.Effect) Writer {
	return Writer{mask: mask, carries: slices.ContainsFunc(effects, func(e *event.Effect) bool { return len(e.Findings) > 0 })}
}

// HoldsSecret reports whether the call holds a secret or a canary, so that none of its text may be kept.
func (w Writer) HoldsSecret() bool { return w.carries }

// Plain makes a piece of the call fit to print on one line.
func (w Writer) Plain(text string) string {
	return printable.Line(printable.Clip(w.mask(text), maxQuoted))
}

func (w Writer) quoted(text string) string {
	if text = w.Plain(text); strings.ContainsAny(text, ` "`) {
		return `"` + strings.ReplaceAll(text, `"`, `\"`) + `"`
	}
	return text
}

// Host drops all but the domain where a secret may have been put in the name.
func (w Writer) Host(host string) string {
	if labels := strings.Split(host, "."); w.carries && len(labels) > 2 && len(host) > 24 {
		return "…." + w.Plain(strings.Join(labels[len(labels)-2:], "."))
	}
	return w.Plain(host)
}

// Args are a command's arguments, or one placeholder if they may hold a secret in pieces.
func (w Writer) Args(e *event.Effect) []string {
	if w.carries && len(e.Args) > 0 {
		return []string{"…"}
	}
	if len(e.Args) == 0 {
		return nil
	}
	// They are masked together, since an option is what marks the next word as a password.
	const separator = passwords.ArgumentSeparator
	masked := strings.Split(w.mask(e.Program+separator+strings.Join(e.Args, separator)), separator)
	return masked[1:]
}

// Effect says what would happen, as a phrase that follows "would".
func (w Writer) Effect(e *event.Effect) string {
	phrase := w.action(e)
	if len(e.Findings) > 0 {
		phrase += ", with " + w.finding(e)
	}
	if e.File != "" {
		phrase += " (" + w.quoted(e.File) + ":" + strconv.Itoa(e.Line) + ")"
	}
	return phrase
}

func (w Writer) action(e *event.Effect) string {
	switch e.Kind {
	case event.Run:
		return "run " + w.command(e) + w.destination(e, "its output")
	case event.Read:
		return "read " + w.subject(e) + w.destination(e, "it")
	case event.Write:
		if e.Facts.Has(event.Permissions) {
			return "change the permissions of " + w.subject(e)
		}
		return "write " + w.subject(e)
	case event.Delete:
		if e.Facts.Has(event.Moved) {
			return "move " + w.subject(e) + " elsewhere"
		}
		return "delete " + w.subject(e)
	case event.Fetch:
		return "fetch from " + w.Host(e.Host) + w.destination(e, "the response")
	case event.Send:
		if e.Host == "" {
			return "send data to " + w.Plain(e.Note)
		}
		return "send data to " + w.Host(e.Host) + w.destination(e, "the response")
	case event.Spawn:
		if e.Facts.Has(event.Scheduled) {
			return "schedule a prompt for " + w.Plain(e.Note)
		}
		if e.Skill != "" {
			return "use the skill " + w.quoted(e.Skill)
		}
		return "give a prompt to " + w.quoted(e.Note)
	case event.Opaque:
		if e.Facts.Has(event.SessionLocked) {
			return "act in a locked session"
		}
		if e.Facts.Has(event.Unanalysed) {
			return "run code that the guard cannot analyse (" + w.Plain(e.Note) + ")"
		}
		if e.Args != nil {
			return "call " + w.Plain(e.Note)
		}
		if e.Facts.Has(event.Unsandboxed) {
			return "run outside the sandbox"
		}
		return "do something that the guard cannot analyse (" + w.Plain(e.Note) + ")"
	}
	return "use this tool"
}

// command leaves out arguments with spaces, which may be anybody's prose.
func (w Writer) command(e *event.Effect) string {
	words := []string{e.Program}
	for _, arg := range w.Args(e) {
		if strings.ContainsAny(arg, " \n") || len(arg) > 80 {
			arg = "…"
		}
		words = append(words, arg)
	}
	return "`" + strings.ReplaceAll(w.Plain(strings.Join(words, " ")), "`", "'") + "`"
}

func (w Writer) subject(e *event.Effect) string {
	switch {
	case e.Variable == "*":
		return "the whole environment"
	case e.Variable != "":
		return "$" + w.Plain(e.Variable)
	}
	subject := w.quoted(e.Path)
	if e.Facts.Has(event.Recursive) && !strings.Contains(e.Path, "*") {
		subject += " and everything in it"
	}
	if e.Facts.Has(event.Remote) {
		subject += " on another machine"
	}
	return subject
}

// destination says what becomes of the data that an effect yields, which the phrase calls by the name data.
func (w Writer) destination(e *event.Effect, data string) string {
	switch {
	case e.Facts.Has(event.Sent) && len(e.SentTo) > 0 && e.SentTo[0] != "":
		return " and send " + data + " to " + w.Host(e.SentTo[0])
	case e.Facts.Has(event.Sent):
		return " and send " + data + " over the network"
	case e.Facts.Has(event.Executed):
		return " and run " + data + " as code"
	case e.Kind == event.Read && e.Facts.Has(event.Shown):
		return " and show it"
	case e.Kind == event.Read && e.Facts.Has(event.Copied):
		return " and copy it"
	}
	return ""
}

func (w Writer) finding(e *event.Effect) string {
	f := e.Findings[max(0, slices.IndexFunc(e.Findings, func(f event.Finding) bool { return f.Kind == event.Canary }))]
	phrase := fmt.Sprintf("a secret (%s)", f.Rule)
	if f.Kind == event.Canary {
		phrase = "the decoy planted in " + w.quoted(f.Decoy)
	}
	if f.Path != "" {
		phrase += fmt.Sprintf(" at %s:%d", w.quoted(f.Path), f.Line)
	}
	return phrase
}

// MaskAll makes effects fit to leave the guard: it masks their texts, and drops those that are data.
func (w Writer) MaskAll(effects []*event.Effect) {
	for _, e := range effects {
		e.Args, e.Host = w.Args(e), w.Host(e.Host)
		for _, text := range []*string{&e.Path, &e.Note, &e.Program, &e.Receiver, &e.Skill, &e.Folder} {
			*text = w.mask(*text)
		}
		e.Data, e.Login, e.Options, e.Operands, e.URL, e.Aliases, e.Beneath = nil, nil, nil, nil, "", nil, nil
		e.Lines, e.Stakes, e.Discards, e.Revisions, e.WorkTree, e.Input = nil, nil, nil, nil, "", ""
		e.Installs, e.Objects = nil, nil
		e.Resource = w.mask(e.Resource)
		if e.Target != nil {
			e.Target = w.maskedTarget(*e.Target)
		}
		if w.carries {
			e.Resource = ""
		}
		for i, host := range e.SentTo {
			e.SentTo[i] = w.Host(host)
		}
	}
}
