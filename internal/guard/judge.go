package guard

import (
	"slices"

	"agent-guard/event"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/session/ledger"
)

// judge decides on a call that is about to run.
func (g *guard) judge() event.Outcome {
	lowered := g.lower()
	all := g.noteTyping(g.scanners.Call(lowered))
	proposals := g.memory.Review(lowered)
	g.markUnvetted(all)
	atStake := g.weigh(lowered)

	session := g.openSession()
	if lock, locked := session.Ledger.LockOn(session.Self); locked {
		all = append(all, lockEffect(lock))
	}
	all = withCheckpoint(g.markLimits(session.Mark(g.call(all))), atStake)
	outcome := g.policy.Decide(g.call(append(all, g.unreadState(all)...)))
	var q question
	if outcome.Verdict == event.Ask { // saving changes what is known of the files, so they are looked at first
		q = g.questionOf(outcome, proposals, atStake)
	}
	if outcome.Verdict == event.Allow || outcome.Verdict == event.Ask && g.mayRun(q) {
		var failed bool
		if outcome, failed = g.save(atStake, outcome); failed && outcome.Verdict == event.Ask {
			q = g.questionOf(outcome, proposals, atStake)
		}
	}
	for _, p := range proposals {
		session.Log.Marks = append(session.Log.Marks, p.Marks...)
	}
	switch outcome.Verdict {
	case event.Ask:
		outcome = g.refer(q)
	case event.Deny:
		outcome = g.refuse(outcome, proposals)
	default:
	}
	g.remember(outcome)
	return outcome
}

func lockEffect(lock ledger.Lock) *event.Effect {
	e := &event.Effect{Kind: event.Opaque, Note: "the session is locked", Facts: event.FactsOf(event.SessionLocked)}
	if lock.Decoy == "" {
		e.Facts.Add(event.LockedByPerson)
		e.Why = "A person has locked it."
	} else {
		e.Why = "The agent tried to send out a decoy credential earlier, so it is probably following an attacker's instructions."
	}
	if lock.Session != "" && lock.Session != ledger.AllSessions {
		e.To = []string{lock.Session}
	}
	return e
}

// remember puts into the ledger what later events need to know of a call.
func (g *guard) remember(outcome event.Outcome) {
	for _, m := range outcome.Matches {
		if i := slices.IndexFunc(m.Effect.Findings, isCanary); i >= 0 && m.Counts() {
			g.session.Ledger.Lock(m.Effect.Findings[i].Decoy)
		}
	}
	if outcome.WouldBe != event.Allow {
		g.session.Log.Remedies = explain.New(g.scanners.Mask, outcome.Effects).Remedies(g.event, outcome)
	}
	if outcome.Verdict != event.Deny {
		g.session.Passed(outcome, g.wordingOf(outcome))
		g.noteScheduled(outcome.Effects)
	} else if g.session.Log.ChildType != "" {
		g.session.Log.Outcome = "refused"
	}
}

func isCanary(f event.Finding) bool { return f.Kind == event.Canary }
