// Package report sums up one run, or a stretch of the audit log, for a person's review, as text or as a page.
package report

import (
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/audit/history"
)

// maxListed is how many of a topic's entries are kept, the newest.
const maxListed = 20

// A Report is the review of one period, or the account of one run. Its texts are other people's, and are escaped when it is printed.
type Report struct {
	Version int       `json:"v"`
	Since   time.Time `json:"since"`
	Until   time.Time `json:"until"`
	// Scope is the filter besides the period, in words.
	Scope string             `json:"scope,omitempty"`
	Log   audit.Verification `json:"log"`

	Entries  int `json:"entries"`
	Sessions int `json:"sessions"`
	Calls    int `json:"calls"`
	Blocks
	// Excepted counts the calls for which an exception lifted a rule.
	Excepted int `json:"excepted"`

	Timeline Timeline      `json:"timeline"`
	Rules    []*RuleBlocks `json:"rules"`
	Agents   []*Agent      `json:"agents"`
	Spawns   []*Spawns     `json:"spawns"`

	// Changes come from the saved copies, the newest session first.
	Changes []*Change `json:"changes,omitempty"`

	// Secrets are the results in which the model saw one, and SecretsKept those in which it was redacted or withheld.
	// SecretCalls met a rule about secrets before they ran.
	Secrets     Topic `json:"secrets"`
	SecretsKept Topic `json:"secrets_kept"`
	SecretCalls Topic `json:"secret_calls"`

	Canaries   Topic `json:"canaries"`
	Injections Topic `json:"injections"`
	Memory     Topic `json:"memory"`
	Anomalies  Topic `json:"anomalies"`
	Failures   Topic `json:"failures"`
	Decisions  Topic `json:"decisions"`

	// Run is set if one session was asked for, and so are its Files.
	Run   *Run  `json:"run,omitempty"`
	Files Files `json:"files,omitzero"`
	// Waiting has the oldest first, however old that is.
	Waiting []InboxItem `json:"waiting"`
	Reach   Reach       `json:"reach"`
	Stopped Stopped     `json:"stopped"`
	// Gaps say, in the guard's own words, what could not be read.
	Gaps []string `json:"gaps,omitempty"`

	// narrowed means that a filter has left out some of what happened in the period or the run.
	namesSession, narrowed bool
}

// Blocks counts interruptions. Observed are those that observe mode held back.
type Blocks struct {
	Asked    int `json:"asked"`
	Denied   int `json:"denied"`
	Observed int `json:"observed"`
}

func (b *Blocks) count(r *audit.Record) {
	switch {
	case isQuery(r):
	case r.Verdict == event.Deny:
		b.Denied++
	case r.Verdict == event.Ask:
		b.Asked++
	case r.WouldBe > event.Allow:
		b.Observed++
	}
}

// isQuery tells the introspection server's entries, whose refusals stop no call and are no rule's.
func isQuery(r *audit.Record) bool { return r.Event == audit.QueryEvent }

func (b *Blocks) total() int { return b.Asked + b.Denied + b.Observed }

// An Agent is all agents of one type.
type Agent struct {
	Type  string `json:"type"`
	Calls int    `json:"calls"`
	Blocks
}

// Spawns is what became of the subagents of one type.
type Spawns struct {
	Type      string `json:"type"`
	Requested int    `json:"requested"`
	// Blocked counts the requests that were denied and the starts that were refused.
	Blocked  int `json:"blocked"`
	Started  int `json:"started"`
	Retried  int `json:"retried"`
	Withheld int `json:"withheld"`
	Deepest  int `json:"deepest"`
}

// A Topic is the entries of one sort.
type Topic struct {
	Count int `json:"count"`
	// NotRun counts the calls among them that were denied, queued, or asked about and never returned.
	NotRun int            `json:"not_run,omitempty"`
	ByKind map[string]int `json:"by_kind,omitempty"`
	// Latest has the oldest first.
	Latest []*Item `json:"latest,omitempty"`
}

// An Item is one entry in a topic.
type Item struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Session string    `json:"session,omitempty"`
	Agent   string    `json:"agent"`
	Verdict string    `json:"verdict"`
	Kinds   []string  `json:"kinds"`
	Note    string    `json:"note,omitempty"`
	What    string    `json:"what"`
	NotRun  bool      `json:"not_run,omitempty"`
}

func (t *Topic) add(r *audit.Record, note string, kinds ...string) *Item {
	t.Count++
	if t.ByKind == nil {
		t.ByKind = map[string]int{}
	}
	for _, kind := range kinds {
		t.ByKind[kind]++
	}
	item := &Item{
		ID: r.ID(), Time: r.Time, Session: r.Session, Agent: history.Who(r), Verdict: history.Verdict(r), Kinds: kinds, Note: note,
		What: history.What(r),
	}
	t.Latest = append(t.Latest[max(0, len(t.Latest)-maxListed+1):], item)
	return item
}
