package ledger

import (
	"math/bits"
	"strconv"
	"time"

	"agent-guard/event"
	"agent-guard/internal/text/jsontree"
)

// Main stands for the main thread, as an agent's id and as its type.
const Main = "main"

// A Status is how far an agent has come.
type Status string

// The statuses. The first two are of a record that holds a place for an agent that a call is about to start.
const (
	Reserved Status = "reserved"
	Released Status = "released"
	Running  Status = "running"
	Ended    Status = "ended"
)

// A Fit says how a quarantined agent's last reply fitted its schema.
type Fit string

// The fits. An agent that has not replied has none.
const (
	Right Fit = "right"
	Wrong Fit = "wrong"
)

// An Agent is the main thread, a subagent, or a place that is held for one.
type Agent struct {
	ID, Type string
	Status   Status
	Started  time.Time
	// Stopped is set by Save, for as long as it has ended.
	Stopped time.Time
	// Call started it. Ancestors are ids, and Lineage types, from the main thread down to the parent.
	Call               string
	Ancestors, Lineage []string
	// Guessed means that it may as well be another call's, and is bound by the lineages of all those.
	Guessed bool
	// Waits means that its parent gets its reply as the call's result. Many is set on a place for any number of agents.
	Waits, Many bool
	// Refused says which limit it was started beyond.
	Refused string
	// Untraced is set on the main thread of a fork, until its origin has been looked for.
	Untraced bool
	// Hooks is set on the main thread: how many times the host starts the guard for each event, if it is wired in twice.
	Hooks int
	// Arrivals is set on the main thread: how often untrusted content has reached the session since its first yes that lapses.
	Arrivals int
	// Injections is set on the main thread: how many of the session's results have been flagged.
	Injections int

	Labels event.Labels
	// Causes has one for each label, in their order.
	Causes [3]Cause

	Quarantined bool
	Fit         Fit
	Retries     int
	Usage       event.Usage
}

// Depth is 0 for the main thread.
func (a *Agent) Depth() int { return len(a.Ancestors) }

// Parent is empty for the main thread.
func (a *Agent) Parent() string {
	if len(a.Ancestors) == 0 {
		return ""
	}
	return a.Ancestors[len(a.Ancestors)-1]
}

// Gain adds labels, and reports whether any was new or has a new cause.
func (a *Agent) Gain(labels event.Labels, cause Cause) bool {
	gained := false
	for i := range a.Causes {
		if label := event.Labels(1 << i); labels.HasAll(label) && (!a.Labels.HasAll(label) || replaces(label, a.Causes[i], cause)) {
			a.Labels, a.Causes[i], gained = a.Labels|label, cause, true
		}
	}
	return gained
}

// ReadUntrusted reports whether the agent has met untrusted content itself, and not only in its prompt.
func (a *Agent) ReadUntrusted() bool {
	return a.Labels.HasAll(event.UntrustedContent) && !a.Causes[0].Inherited
}

// Privacy is that of the most private data that the agent holds, if it holds any.
func (a *Agent) Privacy() Privacy {
	return a.Causes[bits.TrailingZeros8(uint8(event.PrivateData))].Privacy
}

// Holds reports whether the agent holds data that is at least so private.
func (a *Agent) Holds(privacy Privacy) bool {
	return a.Labels.HasAll(event.PrivateData) && a.Privacy() >= privacy
}

// Take adds those of another agent's labels that pass, with their causes.
func (a *Agent) Take(from *Agent, passing event.Labels, inherited bool) bool {
	gained := false
	for i, cause := range from.Causes {
		cause.Inherited = inherited
		gained = a.Gain(from.Labels&passing&(1<<i), cause) || gained
	}
	return gained
}

type textField struct {
	key  string
	text *string
}

type flagField struct {
	key  string
	flag *bool
}

type countField struct {
	key   string
	count *int
}

// fields serves both writing and reading.
func (a *Agent) fields() ([]textField, []flagField, []countField) {
	return []textField{
			{"type", &a.Type}, {"status", (*string)(&a.Status)}, {"call", &a.Call}, {"refused", &a.Refused}, {"fit", (*string)(&a.Fit)},
		},
		[]flagField{
			{"guessed", &a.Guessed}, {"waits", &a.Waits}, {"many", &a.Many}, {"untraced", &a.Untraced}, {"quarantined", &a.Quarantined},
		},
		[]countField{
			{"hooks", &a.Hooks}, {"arrivals", &a.Arrivals}, {"injections", &a.Injections}, {"retries", &a.Retries},
			{"input_tokens", &a.Usage.Input}, {"cache_read_tokens", &a.Usage.CacheRead}, {"cache_write_tokens", &a.Usage.CacheWrite},
		}
}

func agentPrefix(id string) *jsontree.Writer {
	var line jsontree.Writer
	line.Int("v", formatVersion)
	line.String("id", id)
	return &line
}

func (a *Agent) write() *jsontree.Writer {
	line := agentPrefix(a.ID)
	texts, flags, counts := a.fields()
	for _, field := range texts {
		line.String(field.key, *field.text)
	}
	for _, field := range flags {
		line.Flag(field.key, *field.flag)
	}
	for _, field := range counts {
		if *field.count != 0 {
			line.Int(field.key, int64(*field.count))
		}
	}
	line.Int("started", a.Started.UnixMilli())
	if !a.Stopped.IsZero() {
		line.Int("stopped", a.Stopped.UnixMilli())
	}
	line.Strings("ancestors", a.Ancestors)
	line.Strings("lineage", a.Lineage)
	for i, cause := range a.Causes {
		if label := event.Labels(1 << i); a.Labels.HasAll(label) {
			var member jsontree.Writer
			member.String("what", cause.What)
			member.String("call", cause.Call)
			member.Int("time", cause.Time.UnixMilli())
			member.Flag("inherited", cause.Inherited)
			for _, degree := range privacyFlags {
				member.Flag(degree.key, cause.Privacy == degree.privacy)
			}
			line.Raw(label.Names()[0], member.Bytes())
		}
	}
	return line
}

func readAgent(line jsontree.Value) *Agent {
	a := &Agent{
		ID: line.Get("id").Text, Started: moment(line.Get("started")), Ancestors: line.Get("ancestors").Texts(),
		Lineage: line.Get("lineage").Texts(),
	}
	if stopped := line.Get("stopped"); stopped.Kind != jsontree.Missing {
		a.Stopped = moment(stopped)
	}
	texts, flags, counts := a.fields()
	for _, field := range texts {
		*field.text = line.Get(field.key).Text
	}
	for _, field := range flags {
		*field.flag = line.Get(field.key).IsTrue()
	}
	for _, field := range counts {
		*field.count, _ = strconv.Atoi(line.Get(field.key).Text) // one that is left out is 0
	}
	for i := range a.Causes {
		label := event.Labels(1 << i)
		if cause := line.Get(label.Names()[0]); cause.Kind == jsontree.Object {
			a.Gain(label, readCause(cause))
		}
	}
	return a
}

func moment(v jsontree.Value) time.Time {
	milliseconds, _ := strconv.ParseInt(v.Text, 10, 64) // the line's checksum vouches for it
	return time.UnixMilli(milliseconds)
}
