package contain

import (
	"slices"
	"strconv"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
)

// markStakes finds the effects on files that earlier answers cover, and the changes of memory that none does.
func (s *Session) markStakes(all []*event.Effect) {
	for _, e := range all {
		if e.Kind == event.Delete && e.Facts.Has(event.Recursive) &&
			!e.Facts.HasAny(event.InProject, event.Remote, event.UnknownTarget, event.Memory, event.HostSettings, event.Temporary) {
			e.Stakes = []event.Stake{{What: "delete " + e.Path, Lapses: true}} // what it holds by then is saved, or asked about
		}
		covered := len(e.Stakes) > 0 && !slices.ContainsFunc(e.Stakes, func(stake event.Stake) bool {
			return !s.Ledger.Has(ledger.MayWrite, s.keyOf(stake))
		})
		switch {
		case covered && !s.storesUntrusted(all):
			e.Facts.Add(event.Approved)
		case e.Facts.Has(event.Memory):
			e.Facts.Add(event.Unreviewed)
			if s.storesUntrusted(all) {
				s.explain(e, "What it stores is a stranger's content, which the call does not show.")
			}
			if s.Self.Labels.HasAll(event.UntrustedContent) {
				s.explain(e, s.history(event.UntrustedContent|event.FlaggedInjection))
			}
		}
	}
}

// storesUntrusted reports whether a call copies a stranger's content somewhere, which no earlier yes has seen.
func (s *Session) storesUntrusted(all []*event.Effect) bool {
	return slices.ContainsFunc(all, func(e *event.Effect) bool {
		return e.Facts.Has(event.Copied) && (e.Facts.Has(event.Untrusted) || e.Path != "" && s.wasDownloaded(e))
	})
}

// keyOf is empty for what no yes covers. The key of a yes that lapses changes as untrusted content arrives.
func (s *Session) keyOf(stake event.Stake) string {
	switch exposed := s.Self.Labels.HasAll(event.UntrustedContent); {
	case stake.What == "":
		return ""
	case stake.Lapses && (s.main.Arrivals > 0 || exposed):
		return ledger.Digest(stake.What + "\n" + strconv.Itoa(s.main.Arrivals) + " " + strconv.FormatBool(exposed))
	}
	return ledger.Digest(stake.What)
}

// stakesAskedAbout returns the grants for the files that a question names.
func (s *Session) stakesAskedAbout(outcome event.Outcome) (grants []ledger.Grant) {
	for _, m := range outcome.Matches {
		if !m.Counts() {
			continue
		}
		for _, one := range m.All() {
			for _, stake := range one.Effect.Stakes {
				if stake.Lapses && s.main.Arrivals == 0 {
					s.main.Arrivals = 1 // most sessions have no such yes, and are spared the counting
					s.Ledger.Save(s.main)
				}
				grants = append(grants, ledger.Grant{Kind: ledger.MayWrite, Key: s.keyOf(stake), Of: ledger.Digest(one.Effect.Path)})
			}
		}
	}
	return grants
}

// noteArrival ends each yes that lasts only until untrusted content arrives.
func (s *Session) noteArrival() {
	if s.main.Arrivals > 0 {
		s.main.Arrivals++
		s.Ledger.Save(s.main)
	}
}
