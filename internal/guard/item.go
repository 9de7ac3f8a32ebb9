package guard

import (
	"fmt"
	"slices"
	"strconv"

	"agent-guard/event"
	"agent-guard/internal/analysis/programs"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/session/memory"
	"agent-guard/internal/text/printable"
)

// maxShownInput is how much of a call an item holds. A file's content has a member of its own.
const maxShownInput = 64 << 10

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

func (g *guard) item(q question, grounds string) inbox.Item {
	outcome, proposals := q.Outcome, q.proposals
	writer, mask := explain.New(g.scanners.Mask, outcome.Effects), g.scanners.Mask
	item := inbox.Item{
		Kind: inbox.Call, Key: q.claim.Key, Time: g.world.Now(),
		Run:   inbox.Run{Host: g.event.Host, Session: q.claim.Session, Project: g.event.Project},
		Agent: writer.Plain(g.event.AgentID), AgentType: writer.Plain(g.event.AgentType),
		Cwd: g.event.Cwd, Tool: writer.Plain(g.event.Tool), Summary: writer.Summary(g.event, outcome.Effects),
		Rules: q.claim.Rules, Reason: grounds, Stakes: &q.claim.Stakes,
		Remedies: writer.Remedies(g.event, outcome), MayLast: outcome.Verdict == event.Ask && writer.WhyNotLasting(g.event, outcome) == "",
		Origin: g.session.Exposures(), Marks: g.session.Log.Marks,
	}
	if writer.HoldsSecret() {
		return item
	}
	if outcome.Verdict == event.Ask && len(item.Rules) == 1 && onlyWrites(outcome.Effects, proposals) {
		if proposal, known := g.proposal(proposals[0], outcome.Effects); known {
			item.Kind, item.Stakes, item.Proposal = inbox.Write, nil, proposal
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

// proposal is known if the new content is, to the byte, and can be stored.
func (g *guard) proposal(p *memory.Proposal, all []*event.Effect) (proposal inbox.Proposal, known bool) {
	amends := slices.ContainsFunc(g.event.Actions, func(a event.Action) bool { return a.Kind == event.EditFile }) ||
		slices.ContainsFunc(all, func(e *event.Effect) bool { return e.Facts.Has(event.Appends) })
	proposal, known = inbox.Proposal{Path: p.Path, Before: inbox.Digest(p.Before), Content: p.After, Rewrites: !amends}, p.Whole
	if edits := g.event.Actions; !known && len(edits) == 1 && edits[0].Kind == event.EditFile { // it may edit what is pending
		proposal.BuildsOn = g.inbox().Pending(p.Path)
		proposal.Content, known = programs.Edited(proposal.BuildsOn, edits[0], func(bytes int) bool { return bytes <= inbox.MaxContent })
	}
	if inbox.CanHold(p.Before, g.scanners.Mask) {
		proposal.Base = p.Before
	}
	return proposal, known && inbox.CanHold(proposal.Content, g.scanners.Mask)
}

// onlyWrites reports whether all that a call does is to write one memory file.
func onlyWrites(all []*event.Effect, proposals []*memory.Proposal) bool {
	return len(proposals) == 1 && proposals[0].Path != "" && !slices.ContainsFunc(all, func(e *event.Effect) bool {
		if e.Kind == event.Run {
			return !slices.Contains([]string{"echo", "printf", "cat", "tee", "mkdir", "cd"}, e.Program)
		}
		return e.Kind != event.Read && (e.Kind != event.Write || e.Path != proposals[0].Path)
	})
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
