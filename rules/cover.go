package rules

import (
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/internal/text/wildcard"
	"agent-guard/rules/manifest"
)

// The functions here report whether one part of a policy holds wherever another does. In doubt, they say no.

func isSubset(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(item string) bool { return !slices.Contains(whole, item) })
}

func signed(patterns []string) (positive, negative []string) {
	return sift(patterns, func(pattern string) bool { return pattern[0] != '!' })
}

func sift[T any](items []T, passes func(T) bool) (passed, failed []T) {
	for _, item := range items {
		if passes(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}

// coveredBy gives the test of whether one of some items covers another item.
func coveredBy[T any](wide []T, covers func(wide, narrow T) bool) func(T) bool {
	return func(narrow T) bool {
		return slices.ContainsFunc(wide, func(one T) bool { return covers(one, narrow) })
	}
}

// patternsCover is for patterns of which any may match, and none with "!".
func patternsCover(wide, narrow []string) bool {
	widePositive, wideNegative := signed(wide)
	narrowPositive, narrowNegative := signed(narrow)
	return isSubset(narrowPositive, widePositive) && isSubset(wideNegative, narrowNegative)
}

// nameCovers reads the narrow pattern as text, which is sound while both have no wildcard but a star.
func nameCovers(wide, narrow string) bool {
	return wide == narrow || !strings.ContainsAny(wide+narrow, `?[{\`) && wildcard.Match(wide, narrow)
}

func hostCovers(wide, narrow string) bool {
	wideHost, widePath, isScoped := strings.Cut(wide, "/")
	narrowHost, narrowPath, hasPath := strings.Cut(narrow, "/")
	return nameCovers(wideHost, narrowHost) && (!isScoped || hasPath && (widePath == narrowPath || nameCovers(widePath+"/*", narrowPath)))
}

func (wide *conditions) cover(narrow *conditions) bool {
	if len(wide.unless) > 0 && wide.isAboutCommands() != narrow.isAboutCommands() { // unless is then about something else
		return false
	}
	theirs := narrow.all()
	for i, one := range wide.all() {
		own, other := *one.patterns, *theirs[i].patterns
		positive, _ := signed(own)
		otherPositive, _ := signed(other)
		allMustHold := one.key == "args_all" || one.key == "unless" || one.key == "when" || positive == nil
		covered := allMustHold && isSubset(own, other) || !allMustHold && otherPositive != nil && patternsCover(own, other)
		if !covered {
			return false
		}
	}
	return true
}

// ruleCovers also needs the same kind of effect, since an exception is matched against that effect.
func ruleCovers(wide, narrow *rule) bool {
	return wide.id == narrow.id && wide.verdict >= narrow.verdict && wide.subject() == narrow.subject() &&
		wide.isAboutCommands() == narrow.isAboutCommands() && wide.cover(&narrow.conditions)
}

func exceptionCovers(wide, narrow exception) bool {
	theirs := narrow.each()
	for i, one := range wide.each() {
		own, other := *one.patterns, *theirs[i].patterns
		if len(own) > 0 && (len(other) == 0 || !isSubset(other, own) || one.key == "target" && !isSubset(own, other)) {
			return false
		}
	}
	lastsAsLong := wide.expires == 0 || narrow.expires != 0 && narrow.expires <= wide.expires
	return lastsAsLong && nameCovers(wide.rule, narrow.rule) && wide.cover(&narrow.conditions)
}

// detectorCovers is about what they find, and not about the hosts that they allow.
func detectorCovers(wide, narrow detect.Detector) bool {
	return wide.ID == narrow.ID && wide.Pattern == narrow.Pattern && wide.Entropy <= narrow.Entropy &&
		isSubset(narrow.Keywords, wide.Keywords)
}

// siftLists splits each list into the patterns that a list of the same name among wide has too, and the others.
// Both halves keep its "!" entries.
func siftLists(lists, wide []list) (covered, rest []list) {
	for _, one := range lists {
		positive, negative := signed(one.patterns)
		known := map[string]bool{}
		for _, other := range wide {
			if theirs, excluded := signed(other.patterns); other.name == one.name && isSubset(excluded, negative) {
				for _, pattern := range theirs {
					known[pattern] = true
				}
			}
		}
		shared, own := sift(positive, func(pattern string) bool { return known[pattern] })
		if shared != nil {
			covered = append(covered, list{one.name, append(shared, negative...)})
		}
		if own != nil {
			rest = append(rest, list{one.name, append(own, negative...)})
		}
	}
	return covered, rest
}

func sameTable(a, b manifest.Manifest) bool {
	return manifest.Loose(a.Table()) == manifest.Loose(b.Table())
}

// manifestCovers reports whether wide lets an agent do all that narrow does. A manifest is laid over those of lower
// layers, so a list or a limit that is new can widen them. alone means that there are none.
func manifestCovers(wide, narrow manifest.Manifest, alone bool) bool {
	for c := range manifest.Capabilities {
		vouches := c == manifest.Fetch || c == manifest.Send || c == manifest.Inspect
		isNewRestriction := alone && !wide.Restricts(c) && !vouches
		if wide.Restricts(c) && !narrow.Restricts(c) || !isNewRestriction && !patternsCover(wide.Lists[c], narrow.Lists[c]) {
			return false
		}
	}
	for limit, own := range wide.Numbers {
		other := narrow.Numbers[limit]
		if own == 0 && other != 0 && !alone || own != 0 && (other == 0 || other > own) {
			return false
		}
	}
	return (wide.Inherit || !narrow.Inherit) && (narrow.Unattended || !wide.Unattended) &&
		wide.Output == narrow.Output && wide.Prompt == narrow.Prompt && wide.Variables == narrow.Variables
}
