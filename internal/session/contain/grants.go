package contain

import (
	"fmt"
	"strconv"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
)

// grantsFor lists what a yes to a call gives. Before the call it is only what was asked about.
func (s *Session) grantsFor(all []*event.Effect, asked bool) []ledger.Grant {
	var grants []ledger.Grant
	if !asked {
		grants = append(grants, ledger.Grant{Kind: ledger.Answered, Of: s.callDigest()})
	}
	sourcesRunBy := s.sourcesIn(all)
	for _, e := range all {
		if e.Host != "" && (!asked || e.Facts.Has(event.Unlisted)) {
			grants = append(grants, ledger.EgressGrant(e))
		}
		if !asked || e.Facts.HasAny(event.Trifecta, event.Planted, event.AfterInjection) {
			for _, d := range destinationsOf(e) {
				grants = append(grants, s.untilInjection(ledger.MayReach, d.key))
			}
		}
		if !asked || e.Facts.HasAny(event.PlantedObject, event.Planted) {
			for _, object := range e.Objects {
				grants = append(grants, s.grantOfObject(e, object))
			}
		}
		if !asked || e.Facts.Has(event.PlantedCode) {
			for _, source := range sourcesRunBy(e) {
				grants = append(grants, s.grantOfSource(source))
			}
		}
		if e.Facts.Has(event.FreshCode) || !asked && e.Facts.Has(event.Unanalysed) {
			grants = append(grants, s.untilInjection(ledger.MayRun, anyCode))
		}
		if !asked && e.Path != "" {
			grants = append(grants, ledger.Grant{Kind: ledger.MayWrite, Of: ledger.Digest(e.Path)})
		}
	}
	return grants
}

// untilInjection returns a grant whose key changes with each flagged result, since the person's yes has not seen that one.
func (s *Session) untilInjection(kind ledger.Kind, key string) ledger.Grant {
	if s.main.Injections > 0 {
		key = ledger.Digest(key + "\n" + strconv.Itoa(s.main.Injections))
	}
	return ledger.Grant{Kind: kind, Key: key}
}

func (s *Session) has(grant ledger.Grant) bool { return s.Ledger.Has(grant.Kind, grant.Key) }

// callDigest tells the call that has run from the one that was asked about, if a person or another hook has changed it.
func (s *Session) callDigest() string {
	text := s.Event.Tool
	for _, a := range s.Event.Actions {
		text += fmt.Sprintf("%q %q %q", a.Target, a.Text, a.Args)
	}
	return ledger.Digest(text)
}
