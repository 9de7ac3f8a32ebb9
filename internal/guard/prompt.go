package guard

import (
	"cmp"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/undo"
)

// hearPrompt takes the destinations in a prompt as the user's choice, unless an agent wrote it.
func (g *guard) hearPrompt() event.Outcome {
	if isAlways(g.event.UserText) {
		return g.makeLasting()
	}
	all := g.lower().Effects
	report := g.scanners.Result(g.event.Result, false, g.excuses(all))
	session := g.openSession()
	g.endTurn(undo.Store.NewTurn)
	if text := g.event.UserText; text != "" {
		if labels, scheduled := g.scheduledBy(text); scheduled {
			session.Relayed(labels)
		} else {
			session.Heard(text)
		}
	}
	outcome := g.deliver(all, report, g.scanners.Mask(g.event.UserText) != g.event.UserText)
	if outcome.Verdict == event.Allow {
		outcome.Notice = joinSentences(outcome.Notice, g.tellOfApprovals())
	}
	return outcome
}

// scheduledBy reports whether an agent wrote a prompt, and the labels that it held then. In doubt, one did.
func (g *guard) scheduledBy(prompt string) (labels event.Labels, scheduled bool) {
	shared, key := ledger.Open(g.store.ReadOnly(), ledger.AllSessions, "", g.world.Now()), ledger.PromptKey(prompt)
	defer shared.Close()
	if !shared.Has(ledger.Scheduled, key) {
		g.session.Ledger.Err = cmp.Or(g.session.Ledger.Err, shared.Err)
		return 0, shared.Err != nil
	}
	for label := event.UntrustedContent; label <= event.FlaggedInjection; label <<= 1 {
		if shared.Has(ledger.Scheduled, key+" "+label.Names()[0]) {
			labels |= label
		}
	}
	return labels, true
}

// noteScheduled fingerprints the prompts that will arrive as if a person had typed them, in this session or another.
func (g *guard) noteScheduled(all []*event.Effect) {
	var keys []string
	for _, e := range all {
		for i := 0; e.Facts.Has(event.Scheduled) && i < len(e.Data); i++ {
			key := ledger.PromptKey(e.Data[i])
			keys = append(keys, key)
			for _, label := range g.session.Self.Labels.Names() {
				keys = append(keys, key+" "+label)
			}
		}
	}
	if keys == nil || g.event.Session == ledger.AllSessions {
		return
	}
	shared := g.openLedger(ledger.AllSessions)
	defer shared.Close()
	shared.Add(ledger.Scheduled, keys...)
	if g.session.Ledger.Err == nil {
		g.session.Ledger.Err = shared.Err
	}
}
