// Package history shows and exports what the audit log holds: entries, what led to one, and a run's agents.
package history

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"agent-guard/internal/audit"
	"agent-guard/internal/text/printable"
)

// shortID is how much of a session's or an agent's id a line shows. Filters accept as little.
const shortID = 8

// Short is the beginning of an id.
func Short(id string) string { return strings.TrimSuffix(printable.Clip(id, shortID), "…") }

// Who names an entry's agent by its type and the beginning of its id.
func Who(r *audit.Record) string {
	if r.Host == audit.Person {
		return audit.Person
	}
	if r.Agent == "" || r.AgentType == "" {
		return Short(r.AgentID())
	}
	return r.AgentType + "/" + Short(r.Agent)
}

// Verdict is the answer, with the one that observe mode held back.
func Verdict(r *audit.Record) string {
	if r.WouldBe > r.Verdict {
		return r.Verdict.String() + " (would " + r.WouldBe.String() + ")"
	}
	return r.Verdict.String()
}

// What says what happened: the tool or the event, and its subject.
func What(r *audit.Record) string {
	name := r.Event
	switch {
	case r.Tool == "":
	case r.Kind == audit.PreTool:
		name = r.Tool
	case r.Kind == audit.PostTool:
		name = r.Tool + " returned"
	case r.Kind == audit.ToolFailed:
		name = r.Tool + " failed"
	default:
		name += " " + r.Tool
	}
	if subject := cmp.Or(r.Error, r.Summary, r.ChildType); subject != "" {
		name += ": " + subject
	}
	return name
}

// Line is an entry in one printable line. What a call could write comes last, so it cannot pass for the guard's part.
func Line(r *audit.Record) string {
	notes := slices.Clone(r.Rules)
	for _, rule := range r.Excepted {
		notes = append(notes, "excepted "+rule)
	}
	if r.WouldBe > r.Verdict {
		notes = append(notes, "would "+r.WouldBe.String())
	}
	if r.Outcome != "" {
		notes = append(notes, r.Outcome)
	}
	if r.Inbox != "" {
		notes = append(notes, "inbox "+r.Inbox)
	}
	what := What(r)
	if len(notes) > 0 {
		what = "[" + strings.Join(notes, ", ") + "] " + what
	}
	return printable.Line(fmt.Sprintf("%s  %s  %-8s  %-5s  %-24s  %s", r.ID(), r.Time.Local().Format(time.DateTime),
		Short(r.Session), r.Verdict, Who(r), what))
}

// JSON is the entry as it was logged, with its id. Characters that could act on a terminal are escaped.
func JSON(r *audit.Record) string {
	_, members, _ := strings.Cut(r.Line, "{")
	return inert(`{"id":"` + r.ID() + `",` + members)
}

// PrintValue writes a value that holds logged text as one line of JSON.
func PrintValue(w io.Writer, value any) error {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(w, inert(line.String())+"\n")
	return err
}

// inert escapes what is not printable in JSON that is on one line, and keeps its meaning.
func inert(line string) string {
	if !strings.ContainsFunc(line, func(r rune) bool { return r < ' ' || r > '~' }) {
		return line
	}
	var escaped strings.Builder
	for _, r := range line {
		switch {
		case r < ' ': // it can only be space between values
		case strconv.IsPrint(r):
			escaped.WriteRune(r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&escaped, `\u%04x`, unit)
			}
		}
	}
	return escaped.String()
}

// Remedies has none for a call that some rule would stop all the same, such as one that carried a canary:
// an exception would gain nothing, and would open the way for the next try.
func Remedies(r *audit.Record) []string {
	if len(r.Unlifted()) > 0 {
		return nil
	}
	return r.Remedies
}

// Exception is the command that adds one of an entry's remedies, for its project.
func Exception(r *audit.Record, text string) string {
	remedy := audit.ParseRemedy(text)
	isWhole := remedy.IsWhole()
	remedy.Conditions = append(remedy.Conditions, audit.Condition{Key: "project", Value: r.Project})
	if command := remedy.Command(); isWhole && !strings.HasPrefix(text, "-") && printable.Line(command) == command {
		return command
	}
	return "agent-guard except " + r.ID() // the other would not be pasted as it is meant
}

func printDetails(w io.Writer, r *audit.Record) {
	field := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				fmt.Fprintf(w, "%-11s %s\n", name, printable.Line(value))
				name = ""
			}
		}
	}
	agent := r.AgentID()
	if r.AgentType != "" {
		agent += " (" + r.AgentType + ")"
	}
	if r.Parent != "" {
		agent += fmt.Sprintf(", started by %s, at depth %d", r.Parent, r.Depth)
	}
	field("Entry", r.ID())
	field("Time", r.Time.Local().Format("2006-01-02 15:04:05.000 MST"))
	field("Event", strings.TrimSpace(r.Host+" "+r.Event))
	field("Project", r.Project)
	field("Session", r.Session)
	field("Agent", agent)
	field("Tool", r.Tool)
	field("Call", r.Call)
	field("Summary", r.Summary)
	field("Verdict", Verdict(r))
	field("Rules", strings.Join(r.Rules, ", "))
	field("Excepted", strings.Join(r.Excepted, ", "))
	field("Error", r.Error)
	field("Targets", r.Targets...)
	field("Production", r.Production...)
	field("Fetched", strings.Join(r.Fetched, ", "))
	field("Sent to", strings.Join(slices.Concat(r.Sent, r.Services), ", "))
	field("Opaque", r.Opaque...)
	field("Labels", strings.Join(r.Labels, ", "))
	field("Limits", strings.Join(r.Limits, " "))
	field("Child", strings.TrimSpace(r.ChildType+" "+r.Child))
	field("Outcome", r.Outcome)
	field("Inbox", r.Inbox)
	field("Marks", strings.Join(r.Marks, ", "))
	if r.ResultBytes > 0 {
		field("Result", printable.Count(r.ResultBytes, "byte", "bytes"))
	}
	var exceptions []string
	for _, remedy := range Remedies(r) {
		exceptions = append(exceptions, Exception(r, remedy))
	}
	field("To allow", exceptions...)
}
