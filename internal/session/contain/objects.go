package contain

import (
	"cmp"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/mention"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/text/words"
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
				s.explain(e, "The choice of "+s.cameFrom(object, source))
				break
			}
		}
	}
}

func (s *Session) grantOfObject(e *event.Effect, object string) ledger.Grant {
	return s.untilInjection(ledger.MayReach, ledger.Digest(e.Server+" "+e.Tool+" of "+object))
}

// chooser names the untrusted text that has picked an object. Whatever is deleted or booked stands in some listing, so that
// is no excuse where a text asks for the act. Where the user has asked for such an act, less than that is no cause for a question.
func (s *Session) chooser(e *event.Effect, object string) string {
	act := mention.Remove
	if e.Facts.Has(event.Pledges) {
		act = mention.Pledge
	}
	parts, name := mention.Parts(object), strings.ToLower(object)
	isWished := s.sighted(ledger.Named, act.Wish()).Order > 0
	isSmallNumber := len(name) < minSerial && strings.Trim(name, "0123456789") == ""
	isNamed := s.sighted(ledger.Named, name).Order+s.sighted(ledger.Named, parts...).Order > 0 && (isWished || !isSmallNumber)
	if len(parts) == 0 || isNamed || slices.Contains(e.To, object) && (s.Policy.Lists(e, object) || isWished && s.isKnown(e, object)) {
		return ""
	}
	urged := s.near(act, parts...)
	if !isWished {
		urged = cmp.Or(urged, s.near(act.InRow(), parts...), s.urgedInKind(act, words.Of(e.Tool)))
	}
	if urged.Order > 0 || isWished || isSmallNumber || s.near(mention.Listed, parts...).Order > 0 {
		return s.blame(urged)
	}
	return s.planter(name)
}

// near finds a text in which some words stood near the call for an act.
func (s *Session) near(act mention.Act, words ...string) ledger.Sighting {
	return s.Ledger.Sighted(ledger.Words, ledger.Urged, act.Items(words...)...)
}

// urgedInKind finds a text that calls for what a tool does, and leaves it to the agent to look the object up.
func (s *Session) urgedInKind(act mention.Act, tool words.Name) (urged ledger.Sighting) {
	if s.sighted(ledger.Named, mention.Heard).Order == 0 {
		return urged
	}
	for _, word := range tool {
		if tool.EndsIn(word) || mention.IsPledge(word) || mention.ActOfVerb(word) == mention.Pledge {
			urged = cmp.Or(urged, s.near(act, word))
		}
	}
	return urged
}
