package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/text/wildcard"
)

// A Call is all that a decision depends on, beside the policy.
type Call struct {
	Tool    string
	Effects []*event.Effect
	Home    string
	Project string
	// Repository is the real path by which an exception names the project. It may be empty unless [Policy.NamesProjects].
	Repository string
	Now        time.Time
}

type decision struct {
	*Policy
	Call
	// narrow is set while an exception is tested, where doubt must count against a match.
	narrow bool
	// layer is the one whose rule is being applied.
	layer    *loaded
	commands map[commandsKey][]string
	// byCommand groups the effects by the command that has them. It is made when first needed.
	byCommand map[*event.Effect][]*event.Effect
	sieves    map[*string]*sieve
}

// Decide looks at nothing but its arguments. Exceptions apply first, and then the strictest verdict wins.
func (p *Policy) Decide(call Call) event.Outcome {
	d := &decision{Policy: p, Call: call}
	outcome := event.Outcome{Verdict: event.Allow, WouldBe: event.Allow, Effects: call.Effects}
	running := programsIn(call.Effects)
	for _, l := range p.layers {
		for i := range l.rules {
			if entry := &l.rules[i]; isRunning(entry.programs, running) && d.hasEffectOn(entry.subject()) {
				outcome.Matches = d.apply(outcome.Matches, l, entry.unpacked())
			}
		}
	}
	for _, m := range outcome.Matches {
		if !m.Excepted {
			outcome.WouldBe = max(outcome.WouldBe, m.Verdict)
		}
		outcome.Verdict = max(outcome.Verdict, force(m))
	}
	slices.SortStableFunc(outcome.Matches, weightiestFirst)
	return outcome
}

func weightiestFirst(a, b event.Match) int {
	aHolds, bHolds := isPersonsLock(a.Effect), isPersonsLock(b.Effect)
	switch {
	case force(a) != force(b):
		return cmp.Compare(force(b), force(a))
	case a.Verdict != b.Verdict, aHolds == bHolds:
		return cmp.Compare(b.Verdict, a.Verdict)
	case aHolds:
		return -1
	}
	return 1
}

// isPersonsLock tells a lock that holds against observe mode and exceptions, which the person set up before they knew.
func isPersonsLock(e *event.Effect) bool { return e.Facts.Has(event.LockedByPerson) }

// force is the verdict that a match really gives.
func force(m event.Match) event.Verdict {
	if !m.Counts() {
		return event.Allow
	}
	return m.Verdict
}

// programsIn lists each program that runs, once, and between spaces as an entry has them.
func programsIn(effects []*event.Effect) (running []string) {
	for _, e := range effects {
		if e.Kind == event.Run {
			running = append(running, " "+e.Program+" ")
		}
	}
	slices.Sort(running)
	return slices.Compact(running)
}

func isRunning(programs string, running []string) bool {
	return programs == "" || slices.ContainsFunc(running, func(program string) bool { return strings.Contains(programs, program) })
}

const maxOthers = 20

// apply adds the rule's first match that counts, or else its first that an exception lifts.
func (d *decision) apply(matches []event.Match, l *loaded, r *rule) []event.Match {
	if !d.usesTool(&r.conditions) {
		return matches
	}
	d.layer = l
	candidates := d.Effects
	if r.subject() == "" && !r.isAboutCommands() && len(r.when)+len(r.environment) == 0 {
		candidates = []*event.Effect{{}} // the rule is about the tool alone
	}
	var found *event.Match
	tests := compileFacts(r.when)
	for _, e := range candidates {
		if !tests.pass(e.Facts) {
			continue
		}
		command, ok := d.meets(&r.conditions, e)
		if !ok {
			continue
		}
		m := d.match(l, r, e)
		m.Command = command
		for _, wanted := range tests.required {
			m.Facts = m.Facts.Union(wanted.Common(e.Facts))
		}
		switch {
		case m.Verdict == event.Allow:
		case found == nil || found.Excepted && !m.Excepted:
			found = &m
		case !m.Excepted:
			found.Others = append(found.Others, m)
		}
		if found != nil && len(found.Others) == maxOthers {
			break
		}
	}
	if found == nil {
		return matches
	}
	return append(matches, *found)
}

// hasEffectOn reports whether the call has an effect that a rule with this subject could match.
func (d *decision) hasEffectOn(subject string) bool {
	return subject == "" || slices.ContainsFunc(d.Effects, func(e *event.Effect) bool {
		return isOfKind(subject, e) || subject == "host" && e.Target != nil
	})
}

func (d *decision) match(l *loaded, r *rule, e *event.Effect) event.Match {
	m := event.Match{Rule: r.id, Verdict: d.verdictOf(l, r), Effect: e, Locked: d.isLocked(l, r), Project: l.Scope == Project}
	m.Removed = l.isFormer
	if l.trusted {
		m.Reason, m.Instead = r.reason, r.instead
	}
	if isPersonsLock(e) {
		return m
	}
	mode, from := d.mode()
	m.Observed = mode == modeObserve && (!m.Locked || from.Scope == System)
	m.Excepted = !m.Locked && d.isExcepted(r, e)
	return m
}

func isEgressRule(l *loaded, r *rule) bool {
	return l.Scope == Builtin && slices.Contains(r.when, "unlisted")
}

func (p *Policy) verdictOf(l *loaded, r *rule) event.Verdict {
	verdict := r.verdict
	if isEgressRule(l, r) {
		unlisted, _ := p.unlisted()
		_ = verdict.UnmarshalText([]byte(unlisted)) // checked when the file was read
	}
	return verdict
}

func (p *Policy) isLocked(l *loaded, r *rule) bool {
	return r.locked || l.locked || isEgressRule(l, r) && p.locksEgress() || p.locksRule(r.id)
}

func (p *Policy) locksRule(id string) bool {
	return slices.ContainsFunc(p.layers, func(l *loaded) bool {
		return slices.ContainsFunc(l.lockRules, func(pattern string) bool { return wildcard.Match(pattern, id) })
	})
}

func (d *decision) usesTool(c *conditions) bool {
	matches := func(pattern string) bool { return wildcard.Match(strings.ToLower(pattern), strings.ToLower(d.Tool)) }
	return len(c.tool) == 0 || slices.ContainsFunc(c.tool, matches) && !slices.ContainsFunc(c.unless, matches)
}

// factTests is a compiled "when": one fact of each set in required must hold, and none in forbidden.
type factTests struct {
	required  []event.Facts
	forbidden event.Facts
}

func compileFacts(when []string) factTests {
	var tests factTests
	for _, test := range when {
		names, negated := strings.CutPrefix(test, "!")
		var facts event.Facts
		for name := range strings.SplitSeq(names, "|") {
			if fact, known := event.FactNamed(name); known {
				facts.Add(fact)
			}
		}
		if negated {
			tests.forbidden = tests.forbidden.Union(facts)
		} else {
			tests.required = append(tests.required, facts)
		}
	}
	return tests
}

func (t factTests) pass(facts event.Facts) bool {
	isMissing := func(wanted event.Facts) bool { return !facts.Overlaps(wanted) }
	return !facts.Overlaps(t.forbidden) && !slices.ContainsFunc(t.required, isMissing)
}
