package rules

import (
	"slices"

	"agent-guard/detect"
	"agent-guard/rules/manifest"
)

// A comparison sets the project's layer beside the version that was trusted. Each has all its files pooled,
// so that moving something from one file to another is no change.
type comparison struct {
	former, current layer
	// now is the policy with the current version.
	now *Policy
	// stopping has the lists and environments that a rule names.
	stopping map[string]bool
	// alone means that no lower layer or preset has a manifest.
	alone bool
}

func newComparison(below, was, now *Policy) *comparison {
	c := &comparison{former: was.pooled(), current: now.pooled(), now: now, stopping: map[string]bool{}}
	for _, pattern := range c.former.namedToStop() {
		c.stopping[pattern] = true
	}
	for _, one := range below.lists() { // the guard itself uses some that no rule names
		c.stopping[listPrefix+one.name] = !one.loosens()
	}
	c.alone = !slices.ContainsFunc(now.layers, func(l *loaded) bool { return len(l.manifests) > 0 && (l.Scope != Project || l.isPreset) })
	return c
}

// allowsBy reports whether an exception or a manifest names a list or an environment, and so allows more as that grows.
func (c *comparison) allowsBy(name string) bool {
	return slices.ContainsFunc(c.now.layers, func(l *loaded) bool { return l.Scope != Builtin && slices.Contains(l.namedToAllow(), name) })
}

// spares reports whether a person's rule leaves an environment alone. It unpacks every rule, so it is asked last.
func (c *comparison) spares(environment string) bool {
	for l, r := range c.now.everyRule() {
		if l.Scope != Builtin && slices.Contains(r.environment, "!"+environment) {
			return true
		}
	}
	return false
}

func (c *conditions) patterns() (all []string) {
	for _, one := range c.all() {
		all = append(all, *one.patterns...)
	}
	return all
}

// namedToStop lists the patterns of the layer's rules.
func (l *layer) namedToStop() (patterns []string) {
	for i := range l.rules {
		patterns = append(patterns, l.rules[i].unpacked().patterns()...)
	}
	return patterns
}

// namedToAllow lists those of its exceptions and manifests.
func (l *layer) namedToAllow() (patterns []string) {
	for _, x := range l.exceptions {
		patterns = append(patterns, x.patterns()...)
	}
	for _, m := range l.manifests {
		patterns = append(patterns, slices.Concat(m.Lists[:]...)...)
	}
	return patterns
}

// pooled is all that the files of the project's layer list.
func (p *Policy) pooled() (all layer) {
	for _, l := range p.layers {
		if l.Scope != Project || l.isPreset {
			continue
		}
		for i := range l.rules {
			l.rules[i].unpacked()
		}
		all.fetch, all.send = append(all.fetch, l.fetch...), append(all.send, l.send...)
		all.recipients, all.servers = append(all.recipients, l.recipients...), append(all.servers, l.servers...)
		all.rules, all.exceptions = append(all.rules, l.rules...), append(all.exceptions, l.exceptions...)
		all.lists, all.environments = slices.Concat(all.lists, l.lists, l.labels()), append(all.environments, l.environments...)
		all.detectors, all.manifests = append(all.detectors, l.detectors...), append(all.manifests, l.manifests...)
	}
	return all
}

// labels gives the keys private and untrusted as lists.
func (l *layer) labels() []list { return []list{{"=private", l.private}, {"=untrusted", l.untrusted}} }

// parts are the shares of a current file. The first three are laid on the policy, and the others only shown.
type parts struct {
	accepted  layer // the trusted version allows as much
	tightened layer // it is new, and only restricts
	granted   layer // it is new, and would allow more
	weakened  layer // the rules that now stop less
	reworded  layer // the rules with new words for the model
}

func (c *comparison) splitCurrent(l *layer) *parts {
	s, former := &parts{}, &c.former
	for _, setting := range orderedSettings() {
		*setting.in(&s.accepted) = *setting.in(l)
	}
	s.accepted.preset, s.accepted.queryLimits, s.accepted.private, s.accepted.untrusted = l.preset, l.queryLimits, l.private, l.untrusted
	s.accepted.fetch, s.granted.fetch = siftHosts(l.fetch, slices.Concat(former.fetch, former.send))
	s.accepted.send, s.granted.send = siftHosts(l.send, former.send)
	s.accepted.recipients, s.granted.recipients = siftNames(l.recipients, former.recipients, nameCovers)
	s.accepted.exceptions, s.granted.exceptions = sift(l.exceptions, coveredBy(former.exceptions, exceptionCovers))

	var added []list
	s.accepted.lists, added = siftLists(l.lists, former.lists)
	s.granted.lists, s.tightened.lists = sift(added, func(one list) bool { return one.loosens() || c.allowsBy(listPrefix+one.name) })
	s.accepted.environments, added = siftLists(l.environments, former.environments)
	s.granted.environments, s.tightened.environments = sift(added, func(one list) bool {
		return one.vouches() || c.allowsBy(one.name) || c.spares(one.name)
	})
	s.accepted.detectors, s.granted.detectors = sift(l.detectors, func(d detect.Detector) bool {
		return d.Hosts == nil || slices.ContainsFunc(former.detectors, func(old detect.Detector) bool {
			return detectorCovers(old, d) && isSubset(d.Hosts, old.Hosts)
		})
	})
	for _, e := range l.rules {
		c.placeRule(s, e)
	}
	for _, one := range l.servers {
		c.placeServer(s, one)
	}
	for _, m := range l.manifests {
		share := c.shareOf(s, m)
		share.manifests = append(share.manifests, m)
	}
	return s
}

// siftNames looks for the same name first, so that a long list which has hardly changed is quick.
func siftNames(names, wide []string, covers func(wide, narrow string) bool) (covered, rest []string) {
	sorted, isCovered := slices.Sorted(slices.Values(wide)), coveredBy(wide, covers)
	return sift(names, func(name string) bool {
		_, found := slices.BinarySearch(sorted, name)
		return found || isCovered(name)
	})
}

// siftHosts sets apart the entries of an allow-list that allow more than the wide ones do.
func siftHosts(hosts, wide []string) (covered, rest []string) {
	others, exclusions := signed(hosts)
	covered, rest = siftNames(others, wide, hostCovers)
	return append(covered, exclusions...), rest
}

func droppedExclusions(former, current []string) []string {
	_, exclusions := signed(former)
	return slices.DeleteFunc(exclusions, func(host string) bool { return slices.Contains(current, host) })
}

func (c *comparison) placeRule(s *parts, e entry) {
	i := slices.IndexFunc(c.former.rules, func(old entry) bool { return old.rule.id == e.rule.id })
	if i < 0 {
		s.tightened.rules = append(s.tightened.rules, e)
		return
	}
	switch old := c.former.rules[i].rule; {
	case ruleCovers(e.rule, old):
		if e.rule.reason != old.reason || e.rule.instead != old.instead {
			s.reworded.rules = append(s.reworded.rules, e)
		}
		worded := *e.rule
		worded.reason, worded.instead = old.reason, old.instead
		s.accepted.rules = append(s.accepted.rules, entry{programs: e.programs, rule: &worded})
	case ruleCovers(old, e.rule):
		s.weakened.rules = append(s.weakened.rules, e)
	default:
		s.granted.rules = append(s.granted.rules, e)
	}
}

// server is all that the pooled tables say of a name.
func (l *layer) server(name string) server {
	all := server{name: name}
	for _, one := range l.servers {
		if manifest.Loose(one.name) == manifest.Loose(name) {
			all.internal, all.private, all.trusted = all.internal || one.internal, all.private || one.private, all.trusted || one.trusted
			all.reads, all.changes = append(all.reads, one.reads...), append(all.changes, one.changes...)
		}
	}
	return all
}

func (c *comparison) placeServer(s *parts, one server) {
	old := c.former.server(one.name)
	added := server{name: one.name, internal: one.internal && !old.internal, trusted: one.trusted && !old.trusted}
	one.internal, one.trusted = one.internal && old.internal, one.trusted && old.trusted
	one.reads, added.reads = siftNames(one.reads, old.reads, nameCovers)
	s.accepted.servers = append(s.accepted.servers, one)
	if added.loosens() {
		s.granted.servers = append(s.granted.servers, added)
	}
}

func (c *comparison) narrows(old, m manifest.Manifest) bool {
	return sameTable(old, m) && manifestCovers(old, m, c.alone)
}

func (c *comparison) shareOf(s *parts, m manifest.Manifest) *layer {
	wasBound := slices.ContainsFunc(c.former.manifests, func(old manifest.Manifest) bool {
		return sameTable(old, m) || m.Name != "" && manifest.Loose(old.Name) == manifest.Default
	})
	switch {
	case coveredBy(c.former.manifests, c.narrows)(m):
		return &s.accepted
	case !wasBound && c.alone && manifestCovers(manifest.Manifest{Inherit: true}, m, true):
		return &s.tightened
	}
	return &s.granted
}

// splitFormer takes from a trusted file what it allowed and the current layer allows in wider words,
// and what it restricted and the current layer does not.
func (c *comparison) splitFormer(l *layer) (held, dropped *layer) {
	held, dropped, current := &layer{}, &layer{}, &c.current
	stillAllowed := func(names, wide []string, covers func(wide, narrow string) bool) []string {
		_, gone := siftNames(names, wide, func(string, string) bool { return false })
		covered, _ := siftNames(gone, wide, covers)
		return covered
	}
	held.fetch = append(stillAllowed(l.fetch, current.fetch, hostCovers), stillAllowed(l.send, current.fetch, hostCovers)...)
	if sent, _ := siftNames(l.fetch, current.send, hostCovers); sent != nil { // what may be sent to may also be read from
		held.fetch = append(held.fetch, sent...)
	}
	held.send, held.recipients = stillAllowed(l.send, current.send, hostCovers), stillAllowed(l.recipients, current.recipients, nameCovers)
	_, widened := sift(current.exceptions, coveredBy(c.former.exceptions, exceptionCovers))
	held.exceptions, _ = sift(l.exceptions, coveredBy(widened, exceptionCovers))

	dropped.fetch, dropped.send = droppedExclusions(l.fetch, current.fetch), droppedExclusions(l.send, current.send)
	_, dropped.rules = sift(l.rules, coveredBy(current.rules, func(wide, narrow entry) bool { return ruleCovers(wide.rule, narrow.rule) }))
	_, dropped.detectors = sift(l.detectors, coveredBy(current.detectors, detectorCovers))
	for i := range dropped.detectors {
		dropped.detectors[i].Hosts = nil
	}
	_, dropped.manifests = sift(l.manifests, coveredBy(current.manifests, func(m, old manifest.Manifest) bool { return c.narrows(old, m) }))
	_, gone := siftLists(l.lists, current.lists)
	dropped.lists, _ = sift(gone, func(one list) bool { return c.stopping[listPrefix+one.name] })
	_, gone = siftLists(l.environments, current.environments)
	dropped.environments, _ = sift(gone, func(one list) bool { return !one.vouches() || c.stopping[one.name] })
	for i, labelled := range []*[]string{&dropped.private, &dropped.untrusted} {
		if _, gone = siftLists(l.labels()[i:i+1], current.lists); gone != nil {
			*labelled = gone[0].patterns
		}
	}
	for _, old := range l.servers {
		now := current.server(old.name)
		lost := server{name: old.name, private: old.private && !now.private}
		if _, lost.changes = siftNames(old.changes, now.changes, nameCovers); lost.private || lost.changes != nil {
			dropped.servers = append(dropped.servers, lost)
		}
	}
	return held, dropped
}
