package guard

import (
	"slices"

	"agent-guard/event"
	"agent-guard/internal/text/printable"
)

// maxCause has room for an error that names two paths.
const maxCause = 600

// unreadState returns an effect for each part of the state that a call's rules need, and that cannot be read.
// It comes after the session has marked the call, which is when the ledger's files are read.
func (g *guard) unreadState(all []*event.Effect) []*event.Effect {
	var unread []*event.Effect
	if g.event.Alias != "" {
		g.session.Ledger.CheckAlias()
	}
	if err := g.session.Ledger.Unread(); err != nil {
		unread = append(unread, g.undetermined("the session's locks or ledger cannot be read", err))
	}
	if len(g.scanners.Faults) > 0 && slices.ContainsFunc(all, mayCarryStoredValue) {
		unread = append(unread, g.undetermined("canaries or remembered secrets cannot be read", g.scanners.Faults[0]))
	}
	return unread
}

func (g *guard) undetermined(what string, cause error) *event.Effect {
	why := "The cause: " + printable.Line(printable.Clip(g.scanners.Mask(cause.Error()), maxCause)) + "."
	return &event.Effect{Kind: event.Opaque, Note: what, Why: why, Facts: event.FactsOf(event.Undetermined)}
}

// mayCarryStoredValue reports whether the scanners look for canaries and remembered secrets in an effect.
func mayCarryStoredValue(e *event.Effect) bool {
	switch e.Kind {
	case event.Fetch, event.Send, event.Spawn:
		return true
	case event.Write:
		return len(e.Data) > 0
	default:
		return e.Facts.HasAny(event.Commits, event.Sent, event.Transmitted, event.Copied)
	}
}
