package guard

import (
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/session/memory"
	"agent-guard/internal/undo/stakes"
)

// A question is a call that needs a person's yes.
type question struct {
	event.Outcome
	proposals []*memory.Proposal
	claim     inbox.Claim
	// whyQueued is empty if the host's dialog will do.
	whyQueued string
}

// questionOf works out the stakes only if the inbox has a part in the call.
func (g *guard) questionOf(outcome event.Outcome, proposals []*memory.Proposal, atStake *stakes.Stakes) question {
	q := question{Outcome: outcome, proposals: proposals, claim: g.claimOf(outcome, proposals), whyQueued: g.whyQueued(outcome)}
	if q.whyQueued != "" || g.inbox().Standing(q.claim) != inbox.NotApproved {
		q.claim.Stakes = g.stakesOf(outcome, atStake)
	}
	return q
}

func (g *guard) inbox() inbox.Inbox { return inbox.In(g.store).At(g.world.Now()) }

// refuse words a deny. One of an attack-shaped write goes into the inbox too, to be seen.
func (g *guard) refuse(outcome event.Outcome, proposals []*memory.Proposal) event.Outcome {
	grounds := explain.New(g.scanners.Mask, outcome.Effects).Grounds(g.event, outcome)
	outcome.Reason = "agent-guard denied this call.\n" + grounds
	if slices.ContainsFunc(proposals, func(p *memory.Proposal) bool { return slices.Contains(p.Marks, memory.MarkAttack) }) {
		item := g.item(question{Outcome: outcome, proposals: proposals, claim: g.claimOf(outcome, proposals)}, grounds)
		item.Kind, item.Stakes = inbox.Refused, nil
		_, _ = g.enqueue(item) // it is denied either way, and the log has it
	}
	return outcome
}

// refer brings a question before a person: in the host's dialog, or else in the inbox. One that they have approved there passes.
func (g *guard) refer(q question) event.Outcome {
	outcome, writer := q.Outcome, explain.New(g.scanners.Mask, q.Effects)
	g.claim = q.claim
	twin := g.event.Firing
	if g.session.Repeats() > 1 {
		twin = g.event.CallID
	}
	if g.inbox().Use(q.claim, twin) {
		outcome.Verdict, g.session.Log.Inbox = event.Allow, inbox.IDOf(q.claim.Key)
		return outcome
	}
	grounds, outgrown := writer.Grounds(g.event, outcome), ""
	if g.inbox().Standing(q.claim) == inbox.Outgrown {
		outgrown = " It was approved in the inbox, but what it would affect has changed since."
	}
	if q.whyQueued == "" {
		outcome.Reason = "agent-guard asks before this call." + outgrown + "\n" + grounds + marksOf(q.proposals)
		return outcome
	}
	item, err := g.enqueue(g.item(q, grounds))
	fate := "It waits in their inbox (agent-guard inbox approve " + item.ID + "), so do not retry it or work around it."
	if err != nil {
		fate = "It could not be queued (" + writer.Plain(err.Error()) + ")."
	} else if item.Kind == inbox.Write {
		fate += " Your change is pending: the file stays as it is until they approve." +
			" Further edits are added to the pending change. If you write the whole file again, include this change."
	}
	outcome.Verdict = event.Deny
	outcome.Reason = "agent-guard denied this call: it needs a person's yes, and " + q.whyQueued + "." + outgrown + " " + fate +
		" Carry on with other work, and mention this in your final message.\n" + grounds
	return outcome
}

// mayRun reports whether a question is about to be put to a person, or has been approved by one.
func (g *guard) mayRun(q question) bool {
	return q.whyQueued == "" || g.inbox().Standing(q.claim) == inbox.Approved
}

func (g *guard) enqueue(item inbox.Item) (inbox.Item, error) {
	item, err := g.inbox().Add(item)
	if err == nil {
		g.session.Log.Inbox, g.queued = item.ID, &item
	}
	return item, err
}

// isAttended reports whether a question would reach a person.
func (g *guard) isAttended() bool {
	hasDialog := !g.event.Unattended || g.event.InApp && g.policy.AsksInApps()
	return hasDialog && !g.session.Unattended() && !g.world.Now().Before(inbox.AwayUntil(g.store)) && !g.host().RunsAlone()
}

// tellOfApprovals is the notice, given once, that has an agent make the calls again which a person has approved.
func (g *guard) tellOfApprovals() string {
	var ids []string
	for _, grant := range g.inbox().ApprovedFor(g.event.Session) {
		if key := grant.ID + " " + grant.Time.Format(time.RFC3339Nano); !g.session.Ledger.Has(ledger.Told, key) {
			g.session.Ledger.Add(ledger.Told, key)
			ids = append(ids, grant.ID)
		}
	}
	if ids == nil {
		return ""
	}
	return "agent-guard: the user has approved what waited in their inbox as " + strings.Join(ids, ", ") +
		". If you still need those calls, repeat them exactly as before, ahead of other changes. Each is allowed once."
}

// whyQueued is empty if the host's dialog will do. That shows what would be written, but may not show the guard's warning.
func (g *guard) whyQueued(outcome event.Outcome) string {
	if !g.isAttended() {
		return "nobody is there to answer"
	}
	changesMemory := slices.ContainsFunc(outcome.Matches, func(m event.Match) bool {
		return m.Counts() && m.Effect.Facts.Has(event.Unreviewed)
	})
	if changesMemory && g.event.HidesReason && g.session.Self.Labels.HasAll(event.FlaggedInjection) {
		return "the permission dialog would not warn them that this agent has read a likely prompt injection"
	}
	return ""
}

func marksOf(proposals []*memory.Proposal) string {
	text := ""
	for _, mark := range [...][2]string{
		{memory.MarkQuote, "words that read like an attack, and may only be a quotation"}, {memory.MarkInstall, "a line that downloads a script and runs it"},
		{memory.MarkURL, "a URL"}, {memory.MarkCommand, "a command"},
	} {
		if slices.ContainsFunc(proposals, func(p *memory.Proposal) bool { return slices.Contains(p.Marks, mark[0]) }) {
			text += "\nFor the reviewer: the new text contains " + mark[1] + "."
		}
	}
	return text
}
