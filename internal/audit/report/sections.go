package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"agent-guard/internal/audit"
	"agent-guard/internal/audit/history"
	"agent-guard/internal/text/printable"
)

// noisiest is how many rules get their exceptions offered.
const noisiest = 10

// sections has first what needs the person, and leaves out what is empty. The timeline stands between the two lists.
func (r *Report) sections() (account, details []section) {
	canaries, secrets := r.topicSection(r.Canaries, "canaries", "Canary trips"), r.topicSection(r.Secrets, "secrets", "Secrets seen by the model")
	canaries.tone, canaries.foot = alarm, "`agent-guard log ENTRY` shows what led the agent to the decoy."
	secrets.tone, secrets.foot = alarm, "Replace these secrets."
	failures := r.topicSection(r.Failures, "failures", "Failures of the guard")
	failures.tone, failures.foot = attention, "`agent-guard doctor` looks for the cause."
	files := r.changeSection()
	if r.Run != nil {
		files = r.fileSection()
	}
	account = []section{
		r.waitingSection(), canaries, secrets, files, r.Reach.hostSection(), r.Reach.targetSection(), r.stoppedSection(), failures,
	}
	details = []section{
		r.topicSection(r.Injections, "injections", "Injections"),
		r.topicSection(r.SecretsKept, "secrets-kept", "Secrets kept from the model"),
		r.topicSection(r.unlessAllStopped(r.SecretCalls), "secret-calls", "Calls that met a rule about secrets"),
		r.topicSection(r.unlessAllStopped(r.Memory), "memory", "Memory proposals"),
		r.topicSection(r.Anomalies, "anomalies", "Anomalies"),
	}
	// What a run's rules stopped has been listed call by call, unless observe mode let it through.
	if r.Run == nil || r.Observed > 0 {
		details = append(details, r.ruleSection(), r.agentSection(), r.exceptionSection())
	}
	details = append(details, r.spawnSection(), r.topicSection(r.Decisions, "decisions", "People's decisions"))
	return slices.DeleteFunc(account, section.isEmpty), slices.DeleteFunc(details, section.isEmpty)
}

// unlessAllStopped keeps the account of a run from listing the same calls twice.
func (r *Report) unlessAllStopped(t Topic) Topic {
	if r.Run != nil && t.NotRun == t.Count {
		return Topic{}
	}
	return t
}

// moment leaves out the date in a run of less than a day.
func (r *Report) moment(at time.Time) string {
	layout := "Jan 02 15:04"
	if r.Run != nil && r.Run.End.Sub(r.Run.Start) < day && !at.Before(r.Run.Start.Add(-time.Minute)) && !at.After(r.Run.End) {
		layout = "15:04"
	}
	return at.In(r.Until.Location()).Format(layout)
}

func (r *Report) withoutSession(s section) section {
	if r.Run == nil {
		return s
	}
	return s.without("Session")
}

func (r *Report) topicSection(t Topic, id, title string) section {
	if t.Count == 0 {
		return section{}
	}
	s := section{id: id, title: title, open: openRows, total: t.Count, columns: []column{
		{"Entry", word}, {"Time", word}, {"Session", word}, {"Agent", plain}, {"Verdict", verdict}, {"Kind", plain}, {"What", logged},
	}}
	if r.Run == nil || t.Count > openRows { // a run's few entries speak for themselves
		s.lead = t.summary()
	}
	for _, item := range slices.Backward(t.Latest) {
		kind := strings.Join(item.Kinds, ", ")
		if item.Note != "" {
			kind += " (" + item.Note + ")"
		}
		if item.NotRun {
			kind += ", not run"
		}
		s.rows = append(s.rows, []string{
			item.ID, r.moment(item.Time), history.Short(item.Session), item.Agent, item.Verdict, kind, item.What,
		})
	}
	return r.withoutSession(s)
}

func (t Topic) summary() string {
	kinds := slices.SortedFunc(maps.Keys(t.ByKind), func(a, b string) int {
		return cmp.Or(t.ByKind[b]-t.ByKind[a], strings.Compare(a, b))
	})
	for i, kind := range kinds {
		kinds[i] = kind + ": " + printable.Number(t.ByKind[kind])
	}
	text := strings.Join(kinds, ", ") + "."
	if t.NotRun > 0 {
		text += " " + printable.Count(t.NotRun, "call", "calls") + " did not run."
	}
	return text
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

// withoutObserved drops that column unless observe mode held something back.
func (r *Report) withoutObserved(s section) section {
	if r.Observed > 0 {
		return s
	}
	return s.without("Observed")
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
	if r.total() == 0 || len(r.Agents) < 2 {
		return s
	}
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
	if len(r.Rules) == 0 {
		return section{}
	}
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
	case audit.IsVital(rule):
		return noException + "it protects a secret, memory or the guard)"
	}
	return noException + "no narrow one would let its calls run)"
}
