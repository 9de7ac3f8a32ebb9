package rules

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/wildcard"
)

// MarkUnlisted gives the fact "unlisted" to each connection that no list allows. granted reports whether the
// session has been given a destination; it is asked only about those that would otherwise be unlisted.
func (p *Policy) MarkUnlisted(effects []*event.Effect, granted func(*event.Effect) bool) {
	for _, e := range effects {
		if e.Host == "" || e.Facts.HasAny(event.Loopback, event.Familiar) || p.isListed(e) {
			continue
		}
		// A fetch from a host that cannot be worked out is no more than opaque, unless the lists are meant to be all there is.
		if e.Kind == event.Fetch && e.Facts.Has(event.UnknownTarget) {
			if unlisted, _ := p.unlisted(); unlisted != "deny" {
				continue
			}
		}
		if p.locksEgress() || !granted(e) {
			e.Facts.Add(event.Unlisted)
		}
	}
}

// isListed reports whether an allow-list has the destination. What may be sent to may also be read from.
func (p *Policy) isListed(e *event.Effect) bool {
	return p.hasHost(e, func(l *loaded) []string { return l.send }) ||
		e.Kind == event.Fetch && p.hasHost(e, func(l *loaded) []string { return l.fetch })
}

// hasHost looks through one allow-list in every layer. An exclusion only tightens, so it counts in any of them.
func (p *Policy) hasHost(e *event.Effect, list func(*loaded) []string) (listed bool) {
	for _, l := range p.layers {
		counts := p.countsForEgress(l)
		for _, pattern := range list(l) {
			if isExclusion(pattern) && hostMatches(pattern[1:], e.Host, e.Resource) {
				return false
			}
			listed = listed || counts && hostMatches(pattern, e.Host, e.Resource)
		}
	}
	return listed
}

func isExclusion(pattern string) bool { return strings.HasPrefix(pattern, "!") }

func (p *Policy) countsForEgress(l *loaded) bool {
	return l.trusted && (l.Scope <= System || !p.locksEgress())
}

func (p *Policy) locksEgress() bool {
	return p.locksRule("egress.fetch") || p.locksRule("egress.send") ||
		slices.ContainsFunc(p.layers, func(l *loaded) bool { return l.locked && (l.unlisted != "" || len(l.fetch)+len(l.send) > 0) })
}

// hostMatches takes a pattern's path, if it has one, as a prefix of whole segments.
func hostMatches(pattern, host, resource string) bool {
	name, prefix, scoped := strings.Cut(pattern, "/")
	if !wildcard.Match(name, host) {
		return false
	}
	if !scoped {
		return true
	}
	resource = strings.TrimPrefix(strings.ToLower(resource), "/")
	return wildcard.Match(prefix, strings.TrimSuffix(resource, ".git")) || wildcard.Match(prefix+"/*", resource)
}
