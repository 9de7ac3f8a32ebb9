package mcp

import (
	"context"
	"slices"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/session/ledger"
	"agent-guard/rules"
	"agent-guard/rules/manifest"
)

// queryKind is the type of the server's own entries, which the log counts among the others.
const queryKind audit.Kind = "query"

type eventsInput struct {
	paged
	Agent string       `json:"agent"`
	Types []audit.Kind `json:"types"`
	Since string       `json:"since"`
	Until string       `json:"until"`
}

type eventsAnswer struct {
	mark
	Events []entry `json:"events"`
	*page
}

// An entry has no tool-use id, since that is what a caller is known by.
type entry struct {
	mark
	ID          string        `json:"id"`
	Time        time.Time     `json:"time"`
	Type        audit.Kind    `json:"type"`
	Agent       name          `json:"agent"`
	Tool        string        `json:"tool,omitempty"`
	Verdict     event.Verdict `json:"verdict,omitempty"`
	WouldBe     event.Verdict `json:"would_be,omitempty"`
	Rules       []string      `json:"rules,omitempty"`
	Labels      []string      `json:"labels,omitempty"`
	Child       *name         `json:"child,omitempty"`
	Outcome     string        `json:"outcome,omitempty"`
	ResultBytes int           `json:"result_bytes,omitempty"`
	Summary     string        `json:"summary,omitempty"`
	// Hidden means that it has a summary which is not for the caller.
	Hidden bool `json:"summary_withheld,omitempty"`
}

func (r *request) events(ctx context.Context, in eventsInput) (answer, error) {
	agents, cuts, err := r.visible(manifest.SeeEvents, in.Agent)
	if err != nil {
		return nil, err
	}
	filter, err := r.filter(in)
	if err != nil {
		return nil, err
	}
	out := &eventsAnswer{mark: guardMark("audit log"), Events: []entry{}}
	if out.page, err = r.newPage('e', in.paged); err != nil {
		return nil, err
	}
	out.Cuts = cuts
	if in.Since == "" && r.Main().Started.Before(filter.Since) {
		out.Cuts = append(out.Cuts, r.cutAt(rules.QueryDays, "The session's older events are left out"))
	}
	filter.Before = audit.Position{File: out.from.file, Offset: out.from.offset}
	for record, err := range audit.ReadBackward(ctx, r.store(), filter) {
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(agents, func(a *ledger.Agent) bool { return a.ID == record.AgentID() })
		if i < 0 || in.Types != nil && !slices.Contains(in.Types, typeOf(&record)) {
			continue
		}
		if out.served() >= r.limits[rules.QueryEvents] {
			out.Cuts = append(out.Cuts, r.cutAt(rules.QueryEvents, "There are older events, which a narrower query can reach"))
			break
		}
		item := r.entryOf(&record, agents[i])
		if !out.fits(item, place{file: record.Next.File, offset: record.Next.Offset}) {
			break
		}
		out.include(&item.mark)
		out.Events = append(out.Events, item)
	}
	return out, nil
}

// filter ends at the moment when the agents' labels were read, since a later event may have come with a new one.
func (r *request) filter(in eventsInput) (filter audit.Filter, err error) {
	filter = audit.Filter{Session: r.Event.Session, AgentID: in.Agent, Until: r.Now}
	if filter.Since, err = r.since(in.Since); err != nil || in.Until == "" {
		return filter, err
	}
	until, err := r.moment("until", in.Until)
	switch {
	case err != nil:
	case until.Before(filter.Since) && in.Since == "":
		err = r.exceeded(rules.QueryDays, "until lies too far back")
	case until.Before(filter.Since):
		err = refuse(badInput, "until is before since.")
	case until.Before(r.Now):
		filter.Until = until
	}
	return filter, err
}

func typeOf(record *audit.Record) audit.Kind {
	if record.Event == audit.QueryEvent {
		return queryKind
	}
	return record.Kind
}

func (r *request) entryOf(record *audit.Record, author *ledger.Agent) entry {
	item := entry{
		mark: guardMark("audit log"), ID: record.ID(), Time: stamp(record.Time), Type: typeOf(record),
		Agent: r.nameOf(author.ID), Tool: r.Plain(record.Tool),
		Verdict: record.Verdict, WouldBe: record.WouldBe, Rules: record.Rules, Outcome: record.Outcome, ResultBytes: record.ResultBytes,
	}
	if record.Labels != nil && r.may(manifest.SeeLabels, author) {
		item.Labels = record.Labels
	}
	if record.Child != "" {
		item.Child = new(r.nameOf(record.Child))
	}
	switch {
	case record.Summary == "":
	case !r.hears(author):
		item.Hidden = true
	default:
		item.mark, item.Summary = wordsMark("audit log", author.Labels), r.mask(record.Summary)
	}
	return item
}

// hears reports whether an agent's own words may reach the caller: it is the caller, or below it with no quarantine between.
func (r *request) hears(author *ledger.Agent) bool {
	for a := author; a != nil; a = r.Ledger.Agent(a.Parent()) {
		if a.ID == r.Self.ID {
			return true
		}
		if a.Quarantined || a.Guessed || r.Own(a).Quarantines() {
			return false
		}
	}
	return false
}
