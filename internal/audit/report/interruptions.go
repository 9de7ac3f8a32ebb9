package report

import (
	"maps"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/audit/history"
)

// How many different exceptions are counted for a rule, and how many of them are offered.
const maxCounted, maxOffered = 500, 3

// RuleBlocks is how often a rule interrupted, and what would quiet it.
type RuleBlocks struct {
	Rule string `json:"rule"`
	Blocks
	// Approved counts the questions after which the call ran.
	Approved int `json:"approved"`
	// Latest is the id of its newest entry.
	Latest     string       `json:"latest"`
	Exceptions []*Exception `json:"exceptions"`
	counted    map[string]*Exception
}

// An Exception is a command, or several joined by &&, with the number of blocks that it would lift.
type Exception struct {
	Command string `json:"command"`
	Blocks  int    `json:"blocks"`
}

type interruptions struct {
	rules map[string]*RuleBlocks
	// open are the questions whose calls have not returned.
	open map[pair][]*RuleBlocks
}

func newInterruptions() interruptions {
	return interruptions{map[string]*RuleBlocks{}, map[pair][]*RuleBlocks{}}
}

func (in interruptions) add(r *audit.Record) {
	call := pair{r.Session, r.Call}
	if r.Kind.IsResult() {
		for _, rule := range in.open[call] {
			rule.Approved++
		}
		delete(in.open, call)
	}
	if r.Strictest() <= event.Allow || isQuery(r) {
		return
	}
	var rules []*RuleBlocks
	for _, id := range r.Rules {
		if rule := lookup(in.rules, id, RuleBlocks{Rule: id}); !slices.Contains(rules, rule) {
			rule.add(r)
			rules = append(rules, rule)
		}
	}
	if r.Verdict == event.Ask && r.Call != "" {
		remember(in.open, call, rules)
	}
}

func (b *RuleBlocks) add(r *audit.Record) {
	b.count(r)
	b.Latest = r.ID()
	if b.counted == nil {
		b.counted = map[string]*Exception{}
	}
	// A call runs only if all that stopped it is lifted, so its exceptions are offered together.
	remedies := history.Remedies(r)
	if len(remedies) == 0 || slices.ContainsFunc(r.Rules, audit.IsVital) {
		return
	}
	key := r.Project + "\n" + strings.Join(remedies, "\n")
	if b.counted[key] == nil {
		if len(b.counted) >= maxCounted { // the rarer half makes room, so that one that becomes common later is still found
			maps.DeleteFunc(b.counted, rarerHalf(b.counted))
		}
		commands := make([]string, len(remedies))
		for i, remedy := range remedies {
			commands[i] = history.Exception(r, remedy)
		}
		b.counted[strings.Clone(key)] = &Exception{Command: strings.Join(slices.Compact(commands), " && ")}
	}
	b.counted[key].Blocks++
}

func blocksOf(x *Exception) int { return x.Blocks }

func rarerHalf(counted map[string]*Exception) func(string, *Exception) bool {
	rarer := ranked(counted, blocksOf)[len(counted)/2:]
	return func(_ string, x *Exception) bool { return slices.Contains(rarer, x) }
}

func (in interruptions) ranked() []*RuleBlocks {
	for _, rule := range in.rules {
		rule.Exceptions = ranked(rule.counted, blocksOf)[:min(len(rule.counted), maxOffered)]
	}
	return ranked(in.rules, (*RuleBlocks).total)
}
