package guard

import (
	"fmt"
	"slices"
	"strconv"

	"agent-guard/event"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/session/memory"
	"agent-guard/internal/text/printable"
)

// maxShownInput is how much of a call an item holds. A file's content has a member of its own.
const maxShownInput = 64 << 10

// refer brings a call that is not allowed before a person: in the host's dialog, or else in the inbox.
// One that they have approved there passes.
func (g *guard) refer(outcome event.Outcome, proposals []*memory.Proposal) event.Outcome {
	writer, box := explain.New(g.scanners.Mask, outcome.Effects), inbox.In(g.store)
	grounds := writer.Grounds(g.event, outcome)
	if outcome.Verdict == event.Deny {
		outcome.Reason = "agent-guard denied this call.\n" + grounds
		if slices.ContainsFunc(proposals, func(p *memory.Proposal) bool { return slices.Contains(p.Marks, memory.MarkAttack) }) {
			item := g.item(outcome, grounds, proposals)
			item.Kind, item.Content = inbox.Refused, ""
			_ = g.enqueue(item) // it is denied either way, and the log has it
		}
		return outcome
	}
	key := g.callKey(outcome.Effects, proposals)
	if g.isApproved(box, key, countingRules(outcome)) {
		outcome.Verdict, g.session.Log.Inbox = event.Allow, inbox.IDOf(key)
		return outcome
	}
	why := g.whyQueued(outcome)
	if why == "" {
		outcome.Reason = "agent-guard asks before this call.\n" + grounds + marksOf(proposals)
		return outcome
	}
	item := g.item(outcome, grounds, proposals)
	outcome.Verdict, outcome.Reason = event.Deny, "agent-guard denied this call: it needs a person's yes, and "+why+". "
	if err := g.enqueue(item); err != nil {
		outcome.Reason += "It could not be queued (" + writer.Plain(err.Error()) + "), so tell the user."
	} else {
		outcome.Reason += "It waits in their inbox (agent-guard inbox approve " + inbox.IDOf(item.Key) +
			"), so do not try it another way."
	}
	outcome.Reason += " Carry on with other work.\n" + grounds
	return outcome
}

// mayRun reports whether a call is allowed, or about to be put to a person, or has been approved by one.
func (g *guard) mayRun(outcome event.Outcome, proposals []*memory.Proposal) bool {
	return outcome.Verdict == event.Allow || outcome.Verdict == event.Ask && (g.whyQueued(outcome) == "" ||
		inbox.In(g.store).Granted(g.callKey(outcome.Effects, proposals), countingRules(outcome), g.world.Now()))
}

func (g *guard) isApproved(box inbox.Inbox, key string, rules []string) bool {
	twin := g.event.Firing
	if g.session.Repeats() > 1 {
		twin = g.event.CallID
	}
	return box.Use(key, rules, twin, g.world.Now())
}

// whyQueued is empty if the host's dialog will do. That shows what would be written, but may not show the guard's warning.
func (g *guard) whyQueued(outcome event.Outcome) string {
	if g.event.Unattended || g.session.Unattended() || g.world.Now().Before(inbox.AwayUntil(g.store)) {
		return "nobody is attending"
	}
	changesMemory := slices.ContainsFunc(outcome.Matches, func(m event.Match) bool {
		return m.Counts() && m.Effect.Facts.Has(event.Unreviewed)
	})
	if changesMemory && g.event.HidesReason && g.session.Self.Labels.HasAll(event.FlaggedInjection) {
		return "the host's dialog would not tell them of the flagged injection"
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
			text += "\nFor the reviewer: the new text holds " + mark[1] + "."
		}
	}
	return text
}

func countingRules(outcome event.Outcome) []string {
	var rules []string
	for _, m := range outcome.Matches {
		if m.Counts() {
			rules = append(rules, m.Rule)
		}
	}
	return rules
}

// callKey covers what a call does and not how the model describes it, so that the model can make it again.
// What it takes from the disk counts too: an approved script or upload must not be changed before it runs.
func (g *guard) callKey(all []*event.Effect, proposals []*memory.Proposal) string {
	parts := []string{g.event.Tool, g.event.Cwd}
	for _, a := range g.event.Actions {
		parts = append(parts, fmt.Sprint(a.Kind, a.All, a.Remote, a.Durable, a.Unsandboxed), a.Server, a.Target, a.Text, a.Old, a.Dir)
	}
	if slices.ContainsFunc(g.event.Actions, func(a event.Action) bool { return a.Kind == event.CallTool }) {
		parts = append(parts, g.event.Input) // its numbers are in no action
	}
	for _, e := range all {
		if e.File != "" || e.Facts.Has(event.Unvetted) {
			parts = append(append(parts, strconv.Itoa(len(e.Args)), e.Kind.String(), e.Program, e.Path, e.Host), e.Args...)
		}
		if e.Kind == event.Read && e.Path != "" && e.Facts.HasAny(event.Sent, event.Copied) {
			parts = append(parts, g.digestOf(append([]string{e.Path}, e.Beneath...)))
		}
	}
	for _, p := range proposals {
		parts = append(parts, p.Path, p.After)
	}
	return inbox.Digest(parts...)
}

// digestOf covers the names of files, and as much of their content as can be read in good time.
func (g *guard) digestOf(files []string) string {
	parts, budget := slices.Clone(files), int64(64<<20)
	for _, file := range files[:min(len(files), 10_000)] {
		text, _ := g.world.ReadFile(file, budget) // a folder has none
		parts, budget = append(parts, inbox.Digest(text)), budget-int64(len(text))
	}
	return inbox.Digest(parts...)
}

func (g *guard) item(outcome event.Outcome, grounds string, proposals []*memory.Proposal) inbox.Item {
	writer, mask := explain.New(g.scanners.Mask, outcome.Effects), g.scanners.Mask
	item := inbox.Item{
		Kind: inbox.Call, Key: g.callKey(outcome.Effects, proposals), Time: g.world.Now(),
		Host: g.event.Host, Session: writer.Plain(g.event.Session), Agent: writer.Plain(g.event.AgentID),
		AgentType: writer.Plain(g.event.AgentType),
		Project:   g.event.Project, Cwd: g.event.Cwd, Tool: writer.Plain(g.event.Tool), Summary: writer.Summary(g.event, outcome.Effects),
		Rules: countingRules(outcome), Reason: grounds, Remedies: writer.Remedies(g.event, outcome),
		Origin: g.session.Exposures(), Marks: g.session.Log.Marks,
	}
	if writer.HoldsSecret() {
		return item
	}
	if outcome.Verdict == event.Ask && len(item.Rules) == 1 && onlyWrites(outcome.Effects, proposals) {
		if p := proposals[0]; len(p.After) <= inbox.MaxContent && mask(p.After) == p.After {
			item.Kind, item.Path, item.Before, item.Content = inbox.Write, p.Path, inbox.Digest(p.Before), p.After
			item.Key = inbox.Digest(item.Path, item.Before, item.Content)
			return item
		}
	}
	item.Input = printable.Clip(mask(printable.Clip(g.event.Input, 2*maxShownInput)), maxShownInput)
	for _, p := range proposals {
		if !p.Whole && p.Path != "" {
			item.Marks = append(slices.Clip(item.Marks), "the new content cannot be worked out")
		} else if p.Whole && len(p.Before)+len(p.After) <= 2*inbox.MaxContent {
			item.Diff += "--- " + mask(p.Path) + "\n" + inbox.DiffOf(mask(p.Before), mask(p.After))
		}
	}
	return item
}

// onlyWrites reports whether all that a call does is to give one memory file a content that is known to the byte.
func onlyWrites(all []*event.Effect, proposals []*memory.Proposal) bool {
	return len(proposals) == 1 && proposals[0].Whole && !slices.ContainsFunc(all, func(e *event.Effect) bool {
		if e.Kind == event.Run {
			return !slices.Contains([]string{"echo", "printf", "cat", "tee", "mkdir", "cd"}, e.Program)
		}
		return e.Kind != event.Read && (e.Kind != event.Write || e.Path != proposals[0].Path)
	})
}

func (g *guard) enqueue(item inbox.Item) error {
	err := inbox.In(g.store).Add(item)
	if err == nil {
		g.session.Log.Inbox = inbox.IDOf(item.Key)
	}
	return err
}
