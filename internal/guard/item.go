package guard

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"agent-guard/event"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/session/memory"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/printable"
	"agent-guard/internal/undo"
	"agent-guard/internal/undo/stakes"
	"agent-guard/rules"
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
		if p := proposals[0]; len(p.After) <= inbox.MaxContent && utf8.ValidString(p.After) && mask(p.After) == p.After {
			item.Kind, item.Stakes, item.Proposal = inbox.Write, nil, g.proposal(p, outcome.Effects)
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

func (g *guard) proposal(p *memory.Proposal, all []*event.Effect) inbox.Proposal {
	amends := slices.ContainsFunc(g.event.Actions, func(a event.Action) bool { return a.Kind == event.EditFile }) ||
		slices.ContainsFunc(all, func(e *event.Effect) bool { return e.Facts.Has(event.Appends) })
	proposal := inbox.Proposal{Path: p.Path, Before: inbox.Digest(p.Before), Content: p.After, Rewrites: !amends}
	if len(p.Before) <= inbox.MaxContent && utf8.ValidString(p.Before) && g.scanners.Mask(p.Before) == p.Before {
		proposal.Base = p.Before
	}
	return proposal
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

func countingRules(outcome event.Outcome) []string {
	var rules []string
	for _, m := range outcome.Matches {
		if m.Counts() {
			rules = append(rules, m.Rule)
		}
	}
	return rules
}

// claimOf is the call as an approval must cover it. atStake is nil for one that cannot be approved.
func (g *guard) claimOf(outcome event.Outcome, proposals []*memory.Proposal, atStake *stakes.Stakes) inbox.Claim {
	writer := explain.New(g.scanners.Mask, outcome.Effects)
	claim := inbox.Claim{Key: g.callKey(outcome.Effects, proposals), Session: writer.Plain(g.event.Session), Rules: countingRules(outcome)}
	if atStake == nil {
		return claim
	}
	var causes []*event.Effect
	var reach []string
	for _, m := range outcome.Matches {
		for _, one := range append([]event.Match{m}, m.Others...) {
			if m.Counts() {
				causes = append(causes, one.Effect)
			}
		}
	}
	// Which rules a call meets can change with the session. What it touches, and where it lands, must not.
	for _, e := range outcome.Effects {
		if e.Kind != event.Opaque && e.Kind != event.Read || e.Target != nil {
			reach = append(append(reach, e.Path, e.Host, e.Resource), rules.TargetNames(e)...)
		}
	}
	claim.Stakes = inbox.Stakes{Reach: inbox.Digest(reach...), Files: g.filesOf(atStake.DestroyedBy(causes), writer)}
	return claim
}

func (g *guard) filesOf(items []*undo.Item, writer explain.Writer) (files inbox.Files) {
	const named = 10
	var versions []string
	for _, item := range items {
		versions = append(versions, string(item.Path), fmt.Sprint(item.Size, item.Modified, item.Blob, item.Target))
		files.Count, files.Bytes = files.Count+1, files.Bytes+item.Size
		if item.Fault != nil {
			files.Unsaved++
		}
		if len(files.Names) < named {
			files.Names = append(files.Names, writer.Plain(strings.TrimPrefix(string(item.Path), g.event.Project+"/")))
		}
	}
	if versions != nil {
		files.Digest = inbox.Digest(versions...)
	}
	return files
}

// Reweigh gives a queued command the files that it would destroy now, since the agent has worked on since it tried.
// An item that cannot be judged again keeps those that it had.
func Reweigh(item inbox.Item) inbox.Item {
	input, _ := jsontree.Parse([]byte(item.Input))
	command := cmp.Or(input.Get("command").Text, input.Get("cmd").Text)
	where, err := places.Find(os.Getenv)
	if item.Kind != inbox.Call || command == "" || err != nil {
		return item
	}
	ev := hosts.Command(item.Host, command, os.Getenv)
	ev.Tool, ev.Session, ev.Project, ev.Cwd, ev.Unattended = item.Tool, item.Session, item.Project, item.Cwd, true
	g := &guard{world: world.Real{}, places: where, store: state.At(where.State).ReadOnly(), event: ev}
	if _, err := g.handle(); err == nil && g.claim.Key == item.Key {
		item.Stakes = &inbox.Stakes{Reach: cmp.Or(item.Stakes, &inbox.Stakes{}).Reach, Files: g.claim.Stakes.Files}
	}
	return item
}
