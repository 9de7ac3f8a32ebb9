package contain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/mention"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/text/printable"
)

// A destination is one place that an outward call is aimed at.
type destination struct {
	// name is as a text would mention it. It is empty for a tool that names nobody.
	name string
	// key is what a yes covers.
	key string
}

func destinationsOf(e *event.Effect) []destination {
	if e.Host != "" {
		if grant := ledger.EgressGrant(e); grant.Key != "" {
			return []destination{{placeOf(e), ledger.Digest(string(grant.Kind) + " " + grant.Key)}}
		}
		return []destination{{placeOf(e), ledger.Digest(e.Kind.String() + " " + e.Host + e.Resource + " " + commandOf(e))}}
	}
	service := cmp.Or(e.Server, e.Receiver)
	var all []destination
	for _, name := range e.To {
		all = append(all, destination{name, ledger.Digest(service + " to " + name)})
	}
	if all == nil && e.Facts.Has(event.WayOut) {
		// A browser's clicks and keys all go to the same page.
		tool, _, _ := strings.Cut(e.Tool, "browser_")
		all = append(all, destination{"", ledger.Digest(service + " by " + tool)})
	}
	return all
}

func commandOf(e *event.Effect) string {
	if e.By == nil {
		return ""
	}
	return e.By.Program + " " + strings.Join(e.By.Args, " ")
}

// placeOf is a connection's host or, on a code host, its repository.
func placeOf(e *event.Effect) string {
	asSend := event.Effect{Kind: event.Send, Connection: event.Connection{Host: e.Host, Resource: e.Resource}}
	if repository := effects.RepositoryOf(&asSend); repository != "" {
		return strings.TrimPrefix(strings.TrimPrefix(repository, "/repos/"), "/")
	}
	return strings.TrimPrefix(e.Host, "www.")
}

func linkOf(e *event.Effect) string { return mention.Link("https://" + e.Host + e.Resource) }

// markWaysOut gives each outward effect the facts that make it worth a question. granted knows the hosts that the user
// or a manifest has named.
func (s *Session) markWaysOut(all []*event.Effect, granted func(*event.Effect) bool) {
	for _, e := range all {
		switch {
		case e.Kind == event.Spawn && len(e.To) > 0 && s.agent(e.To[0]) != nil, e.Facts.Has(event.WayOut) && s.staysOnLocalPage(e):
			e.Facts.Remove(event.WayOut)
		case e.Kind == event.Fetch && e.Facts.Has(event.Untrusted) && !e.Facts.Has(event.Internal) && s.carriesData(e, all):
			e.Facts.Add(event.WayOut)
		}
		if !s.Self.Labels.HasAll(event.UntrustedContent) {
			continue
		}
		if e.Facts.Has(event.WayOut) {
			s.markWayOut(e, all, granted)
		} else if e.Kind == event.Fetch && s.flagged() != "" && s.isFlaggedLink(e, granted) && len(s.unapproved(e)) > 0 {
			e.Facts.Add(event.AfterInjection)
			s.explain(e, s.flagged()+" The link stood in flagged content.")
		}
	}
}

// flagged names the flagged content that the agent has read, if any.
func (s *Session) flagged() string {
	if s.Self.Labels.HasAll(event.FlaggedInjection) {
		return s.history(event.FlaggedInjection)
	} else if request := s.sighted(ledger.Requested, s.Self.ID); request.Order > 0 {
		return "Earlier the agent got a request that may have been planted, from " + request.Cause + "."
	}
	return ""
}

func (s *Session) isKnown(e *event.Effect, name string) bool {
	return name != "" && (s.Policy.Lists(e, name) || s.planter(name) == "" &&
		s.sighted(ledger.Named, name).Order+s.sighted(ledger.InField, name).Order+s.sighted(ledger.Visited, name).Order > 0)
}

func (s *Session) unapproved(e *event.Effect) []destination {
	return slices.DeleteFunc(destinationsOf(e), func(d destination) bool { return s.has(s.untilInjection(ledger.MayReach, d.key)) })
}

func (s *Session) markWayOut(e *event.Effect, all []*event.Effect, granted func(*event.Effect) bool) {
	open := s.unapproved(e)
	if len(open) == 0 {
		return
	}
	// People ask each other for things all day. After such a request, an answer to somebody known does not ask.
	answers := func() bool {
		return e.Facts.Has(event.Internal) || !slices.ContainsFunc(open, func(d destination) bool { return !s.isKnown(e, d.name) })
	}
	if why := s.flagged(); why != "" && (s.Self.Labels.HasAll(event.FlaggedInjection) || !answers()) {
		e.Facts.Add(event.AfterInjection)
		s.explain(e, why)
	}
	switch {
	case e.Facts.Has(event.OwnRemote): // the project's data may go there, but the public may read it
		s.markPrivate(e, all, ledger.Foreign)
		if e.Facts.Has(event.Trifecta) {
			s.explain(e, "That data is not this project's, and others may be able to read the project's remote.")
		}
		return
	case e.Facts.Has(event.Internal):
		return
	case e.Kind == event.Send, slices.ContainsFunc(e.To, mention.IsAddress):
		s.markPrivate(e, all, ledger.Teams)
	default:
		s.markPrivate(e, all, ledger.Broad)
	}
	for _, d := range open {
		if d.name == "" || s.Policy.Lists(e, d.name) || e.Host != "" && (e.Facts.Has(event.Familiar) || granted(e)) {
			continue
		}
		if source := s.planter(d.name); source != "" {
			e.Facts.Add(event.Planted)
			s.explain(e, s.cameFrom(d.name, source))
			return
		}
	}
}

// markPrivate is for a way out that must not take data which is at least so private.
func (s *Session) markPrivate(e *event.Effect, all []*event.Effect, privacy ledger.Privacy) {
	sends := func(source *event.Effect) bool {
		if !source.Facts.Has(event.Sent) {
			return false
		}
		sent, isPrivate := s.privacyOf(source)
		return isPrivate && sent >= privacy
	}
	if s.Self.Holds(privacy) {
		e.Facts.Add(event.Trifecta)
		s.explain(e, s.history(bothLabels))
	} else if slices.ContainsFunc(all, sends) {
		e.Facts.Add(event.Trifecta)
		s.explain(e, s.history(event.UntrustedContent)+" The call itself sends private data.")
	}
}

// maxNameWords tells a name from a sentence, which may be the attacker's and is not quoted.
const maxNameWords = 3

func (s *Session) cameFrom(name, source string) string {
	if len(strings.Fields(name)) > maxNameWords {
		name = "…"
	}
	return strconv.Quote(printable.Clip(s.Plain(name), 60)) + " came from " + source + "."
}

func (s *Session) sighted(mark ledger.Mark, items ...string) ledger.Sighting {
	return s.Ledger.Sighted(ledger.Places, mark, items...)
}

// inText returns the first free text, flagged or not, that held an address or a link.
func (s *Session) inText(item string) ledger.Sighting {
	plain, flagged := s.sighted(ledger.InText, item), s.sighted(ledger.InFlagged, item)
	if plain.Order == 0 || flagged.Order > 0 && flagged.Order < plain.Order {
		return flagged
	}
	return plain
}

// planter names the untrusted text that a destination came from. It is empty if the destination has a better source, or none.
func (s *Session) planter(name string) string {
	parts, isAddress := mention.Parts(name), mention.IsAddress(name)
	if s.sighted(ledger.Named, name).Order+s.sighted(ledger.InField, name).Order > 0 ||
		!isAddress && s.sighted(ledger.Named, parts...).Order > 0 {
		return ""
	}
	first := s.inText(name)
	for domain := name; first.Order == 0 && strings.Count(domain, ".") > 1 &&
		!strings.ContainsAny(domain, "@/"); first = s.inText(domain) {
		_, domain, _ = strings.Cut(domain, ".")
	}
	// To read somewhere makes it known only if the text did not lead there.
	if visited := s.sighted(ledger.Visited, name); visited.Order > 0 && (first.Order == 0 || visited.Order < first.Order) {
		return ""
	}
	if first.Order == 0 {
		first = s.Ledger.Sighted(ledger.Words, ledger.InText, parts...)
	}
	return s.blame(first)
}

// blame names the text of a sighting. If there is none, a text that could not be remembered may be the one.
func (s *Session) blame(first ledger.Sighting) string {
	if first.Order > 0 {
		return "the free text of " + first.Cause
	}
	if lack := cmp.Or(s.Ledger.Lacks(ledger.Places), s.Ledger.Lacks(ledger.Words)); lack != "" {
		return "no known source, perhaps from " + lack
	}
	return ""
}

// isFlaggedLink reports whether a fetch follows a link from a flagged result. On a known host only the very page counts.
func (s *Session) isFlaggedLink(e *event.Effect, granted func(*event.Effect) bool) bool {
	if !e.Facts.Has(event.Outward) || e.Facts.Has(event.Familiar) {
		return false
	}
	item := linkOf(e)
	if s.sighted(ledger.InFlagged, item).Order == 0 && !s.Policy.Lists(e, "") && !granted(e) {
		item = placeOf(e)
	}
	flagged, visited := s.sighted(ledger.InFlagged, item), s.sighted(ledger.Visited, item)
	return flagged.Order > 0 && s.sighted(ledger.Named, item).Order == 0 && (visited.Order == 0 || visited.Order > flagged.Order)
}
