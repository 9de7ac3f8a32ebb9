package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"agent-guard/internal/audit/history"
	"agent-guard/internal/text/amount"
	"agent-guard/internal/text/printable"
)

const (
	minuteLayout = "2006-01-02 15:04"
	// openRows is how many of a topic's entries are seen at once. The page folds the rest away.
	openRows = 5
	// noisiest is how many rules get their exceptions offered.
	noisiest = 10
)

// A section is a part of the report as both the terminal and the page lay it out. Its texts are not yet escaped.
type section struct {
	id, title string
	// lead stands above the table and foot below. Without rows there is only the lead.
	lead, foot string
	columns    []column
	rows       [][]string
}

// listsEntries means that each row is an entry, and ends with what was logged.
func (s section) listsEntries() bool { return s.columns[len(s.columns)-1].style == logged }

type column struct {
	name  string
	style style
}

// A style is also the class of the page's cells.
type style string

const (
	plain   style = "plain"
	number  style = "number"
	word    style = "word" // an id or a time, which is never broken
	verdict style = "verdict"
	logged  style = "logged"
	command style = "command"
)

// sections has what is most urgent first, and at most so many entries in each.
func (r *Report) sections(rows int) []section {
	all := []section{
		r.Canaries.section("canaries", "Canary trips", rows),
		r.Secrets.section("secrets", "Secrets seen by the model", rows),
		r.SecretsKept.section("secrets-kept", "Secrets kept from the model", rows),
		r.SecretCalls.section("secret-calls", "Calls that met a rule about secrets", rows),
		r.Injections.section("injections", "Injections", rows),
		r.Memory.section("memory", "Memory proposals", rows),
		r.Anomalies.section("anomalies", "Anomalies", rows),
	}
	if r.Failures.Count > 0 {
		all = append(all, r.Failures.section("failures", "Failures of the guard", rows))
	}
	all = append(all, r.changeSection(rows), r.ruleSection(), r.agentSection(), r.spawnSection(), r.exceptionSection())
	if r.Decisions.Count > 0 {
		all = append(all, r.Decisions.section("decisions", "People's decisions", rows))
	}
	for i := range all {
		if len(all[i].rows) == 0 {
			all[i].lead, all[i].foot = "None.", ""
		}
	}
	return all
}

func (t Topic) section(id, title string, rows int) section {
	s := section{id: id, title: title, columns: []column{
		{"Entry", word}, {"Time", word}, {"Session", word}, {"Agent", plain}, {"Verdict", verdict}, {"Kind", plain}, {"What", logged},
	}}
	kinds := slices.SortedFunc(maps.Keys(t.ByKind), func(a, b string) int {
		return cmp.Or(t.ByKind[b]-t.ByKind[a], strings.Compare(a, b))
	})
	for i, kind := range kinds {
		kinds[i] = kind + ": " + printable.Number(t.ByKind[kind])
	}
	s.lead = strings.Join(kinds, ", ") + "."
	if t.NotRun > 0 {
		s.lead += " " + printable.Count(t.NotRun, "call", "calls") + " did not run."
	}
	for _, item := range slices.Backward(t.Latest[max(0, len(t.Latest)-rows):]) {
		kind := strings.Join(item.Kinds, ", ")
		if item.Note != "" {
			kind += " (" + item.Note + ")"
		}
		if item.NotRun {
			kind += ", not run"
		}
		s.rows = append(s.rows, []string{
			item.ID, item.Time.Local().Format("Jan 02 15:04"), history.Short(item.Session), item.Agent, item.Verdict, kind, item.What,
		})
	}
	if t.Count > len(s.rows) {
		s.foot = fmt.Sprintf("These are the newest %d of %s.", len(s.rows), printable.Number(t.Count))
	}
	return s
}

func (r *Report) changeSection(rows int) section {
	s := section{
		id: "changes", title: "Files changed and saved", foot: "See each save with `agent-guard undo`.",
		columns: []column{{"Session", word}, {"Changed", number}, {"Saved", number}, {"Size", number}, {"Latest", plain}, {"To undo it", command}},
	}
	for _, c := range r.Changes[:min(len(r.Changes), rows)] {
		session := history.Short(c.Session)
		s.rows = append(s.rows, append(numbers(session, c.Changed, c.Saved),
			amount.Size(c.Bytes), strings.Join(c.Latest, ", "), "agent-guard undo --session "+printable.ShellWord(session)))
	}
	if len(r.Changes) > rows {
		s.foot = fmt.Sprintf("These are the newest %d of %s sessions. ", rows, printable.Number(len(r.Changes))) + s.foot
	}
	return s
}

func numbers(name string, values ...int) []string {
	row := []string{name}
	for _, value := range values {
		row = append(row, printable.Number(value))
	}
	return row
}

func numberColumns(first string, names ...string) []column {
	columns := []column{{first, plain}}
	for _, name := range names {
		columns = append(columns, column{name, number})
	}
	return columns
}

// withoutObserved drops the last column unless observe mode held something back.
func (r *Report) withoutObserved(s section) section {
	if r.Observed == 0 {
		s.columns = s.columns[:len(s.columns)-1]
		for i, row := range s.rows {
			s.rows[i] = row[:len(s.columns)]
		}
	}
	return s
}

func (r *Report) ruleSection() section {
	s := section{id: "rules", title: "Blocks by rule", columns: numberColumns("Rule", "Asked", "Then ran", "Denied", "Observed")}
	for _, rule := range r.Rules {
		s.rows = append(s.rows, numbers(rule.Rule, rule.Asked, rule.Approved, rule.Denied, rule.Observed))
	}
	return r.withoutObserved(s)
}

func (r *Report) agentSection() section {
	s := section{id: "agents", title: "Blocks by agent", columns: numberColumns("Agent", "Calls", "Asked", "Denied", "Observed")}
	for _, agent := range r.Agents {
		s.rows = append(s.rows, numbers(agent.Type, agent.Calls, agent.Asked, agent.Denied, agent.Observed))
	}
	return r.withoutObserved(s)
}

func (r *Report) spawnSection() section {
	s := section{
		id: "spawns", title: "Spawns",
		columns: numberColumns("Agent", "Requested", "Blocked", "Started", "Retried", "Reply withheld", "Deepest"),
	}
	for _, of := range r.Spawns {
		s.rows = append(s.rows, numbers(of.Type, of.Requested, of.Blocked, of.Started, of.Retried, of.Withheld, of.Deepest))
	}
	return s
}

func (r *Report) exceptionSection() section {
	s := section{
		id: "exceptions", title: "Rules that interrupt most",
		lead:    "A block may have been right: read its entry with `agent-guard log ID` before you quiet it.",
		foot:    "An exception lasts a day, unless you add --for 30d or --forever.",
		columns: []column{{"Rule", plain}, {"Blocks", number}, {"Latest", word}, {"Would lift", number}, {"Exception", command}},
	}
	for _, rule := range r.Rules[:min(len(r.Rules), noisiest)] {
		lead := []string{rule.Rule, printable.Number(rule.total()), rule.Latest}
		if len(rule.Exceptions) == 0 {
			s.rows = append(s.rows, append(lead, "", withoutException(rule.Rule)))
		}
		for _, x := range rule.Exceptions {
			s.rows = append(s.rows, append(lead, printable.Number(x.Blocks), x.Command))
			lead = []string{"", "", ""}
		}
	}
	return s
}

// noException starts what stands in an exception's place.
const noException = "(none: "

func withoutException(rule string) string {
	switch {
	case strings.HasPrefix(rule, "agent."):
		return noException + "change the agent's manifest)"
	case rule == "session.locked":
		return noException + "see agent-guard unlock)"
	case rule == "guard.failure":
		return noException + "see agent-guard doctor)"
	}
	return noException + "no narrow one would let its calls run)"
}

// A figure is one of the totals at the top.
type figure struct {
	value int
	// name follows the value, and id is the section that has more.
	name, id string
}

func (r *Report) figures() []figure {
	of := func(t Topic, one, many, id string) figure {
		if t.Count == 1 {
			return figure{1, one, id}
		}
		return figure{t.Count, many, id}
	}
	return []figure{
		{r.Asked, "asked", "rules"}, {r.Denied, "denied", "rules"}, of(r.Canaries, "canary trip", "canary trips", "canaries"),
		of(r.Secrets, "secret seen", "secrets seen", "secrets"), of(r.SecretsKept, "secret kept back", "secrets kept back", "secrets-kept"),
		of(r.Injections, "injection", "injections", "injections"),
		of(r.Memory, "memory proposal", "memory proposals", "memory"), of(r.Anomalies, "anomaly", "anomalies", "anomalies"),
	}
}

func (r *Report) period() string {
	return strings.TrimSuffix(r.Since.Format(minuteLayout)+" to "+r.Until.Format(minuteLayout+" MST")+", "+r.Scope, ", ")
}

func (r *Report) headline() string {
	if r.Entries == 0 {
		return "Nothing was logged in this period. If agents ran, `agent-guard doctor` says why the guard did not."
	}
	text := fmt.Sprintf("%s in %s: %s asked, %s denied", printable.Count(r.Calls, "call", "calls"),
		printable.Count(r.Sessions, "session", "sessions"), printable.Number(r.Asked), printable.Number(r.Denied))
	if r.Observed > 0 {
		text += ", " + printable.Number(r.Observed) + " let through by observe mode"
	}
	if r.Excepted > 0 {
		text += ", " + printable.Number(r.Excepted) + " under an exception"
	}
	return text + "."
}

func (r *Report) logState() string {
	switch {
	case !r.Log.Intact:
		return r.Log.Summary() + " Run `agent-guard log verify`."
	case r.Log.Expired > 0 && r.Log.Oldest.After(r.Since):
		return r.Log.Summary() + " Retention has deleted what came before " + r.Log.Oldest.Local().Format(minuteLayout) + "."
	}
	return r.Log.Summary()
}
