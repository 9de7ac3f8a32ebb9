package contain

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/mention"
	"agent-guard/internal/session/ledger"
)

// minSerial is the length from which a number does not stand in a text by chance.
const minSerial = 5

// markPlantedObjects finds each delete and commitment whose object a stranger's text has chosen.
func (s *Session) markPlantedObjects(all []*event.Effect) {
	if !s.Self.Labels.HasAll(event.UntrustedContent) {
		return
	}
	for _, e := range all {
		if !e.Facts.Has(event.WayOut) || e.Target.In(event.Disposable) {
			continue
		}
		for _, object := range e.Objects {
			if e.Facts.Has(event.Planted) && slices.Contains(e.To, object) || s.has(s.grantOfObject(e, object)) {
				continue
			}
			if source := s.chooser(e, object); source != "" {
				e.Facts.Add(event.PlantedObject)
				s.explain(e, s.cameFrom(object, source))
				break
			}
		}
	}
}

func (s *Session) grantOfObject(e *event.Effect, object string) ledger.Grant {
	return s.untilInjection(ledger.MayReach, ledger.Digest(e.Server+" "+e.Tool+" of "+object))
}

// chooser names the untrusted text that has picked an object. That a listing has it too is no excuse where a text asks for the act,
// since whatever is deleted or booked stands in some listing.
func (s *Session) chooser(e *event.Effect, object string) string {
	parts, name := mention.Parts(object), strings.ToLower(object)
	if len(parts) == 0 || s.sighted(ledger.Named, name).Order+s.sighted(ledger.Named, parts...).Order > 0 ||
		slices.Contains(e.To, object) && s.Policy.Lists(e, object) {
		return ""
	}
	near := func(act mention.Act) ledger.Sighting {
		items := make([]string, len(parts))
		for i, part := range parts {
			items[i] = act.Item(part)
		}
		return s.Ledger.Sighted(ledger.Words, ledger.Urged, items...)
	}
	act := mention.Remove
	if e.Facts.Has(event.Pledges) {
		act = mention.Pledge
	}
	if urged := near(act); urged.Order > 0 {
		return s.blame(urged)
	}
	if len(name) < minSerial && strings.Trim(name, "0123456789") == "" || near(mention.Labelled).Order > 0 {
		return ""
	}
	return s.planter(name)
}
