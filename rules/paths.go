package rules

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"agent-guard/event"
)

// anyPart reports whether patterns, or one layer's part of a list that they name, pass a test.
func (d *decision) anyPart(patterns []string, test func(part []string) bool) bool {
	for _, pattern := range patterns {
		name, ok := strings.CutPrefix(pattern, listPrefix)
		if !ok {
			continue
		}
		for _, l := range d.layers {
			for _, one := range l.lists {
				// An untrusted layer's additions may widen a rule, and so must not widen an exception or spare a file.
				if one.name == name && (l.trusted || !d.narrow && !one.loosens()) && test(one.patterns) {
					return true
				}
			}
		}
	}
	return test(patterns)
}

// selects reports whether one of part's patterns matches, and none that starts with "!".
func selects(part []string, matches func(pattern string) bool) bool {
	positive := func(pattern string) bool {
		return pattern[0] != '!' && !strings.HasPrefix(pattern, listPrefix) && matches(pattern)
	}
	negative := func(pattern string) bool { return pattern[0] == '!' && matches(pattern[1:]) }
	return slices.ContainsFunc(part, positive) && !slices.ContainsFunc(part, negative)
}

// touches reports whether an effect's path fits patterns. For a rule, any of its names counts, and so does what a
// recursive effect reaches. For an exception only the real path does, so that a symlink cannot borrow one.
func (d *decision) touches(patterns []string, e *event.Effect) bool {
	if e.Path == "" {
		return false
	}
	return d.anyPart(patterns, func(part []string) bool {
		fits := func(name string) bool {
			spelt := spellingOf(name, e)
			return selects(part, func(pattern string) bool { return d.pathMatches(pattern, spelt, e) })
		}
		if d.narrow {
			return fits(e.Path)
		}
		// A list may have "!" beside it in the rule.
		wanted := func(name string) bool {
			return fits(name) && !slices.ContainsFunc(patterns, func(p string) bool {
				return p[0] == '!' && d.pathMatches(p[1:], spellingOf(name, e), e)
			})
		}
		return wanted(e.Path) || slices.ContainsFunc(e.Aliases, wanted) || slices.ContainsFunc(d.namesBeneath(part, e), wanted) ||
			e.Facts.Has(event.Recursive) && slices.ContainsFunc(part, func(pattern string) bool { return d.liesBeneath(pattern, e) })
	})
}

func (d *decision) pathMatches(pattern string, spelt spelling, e *event.Effect) bool {
	pattern, name := spelt.like(pattern), spelt.name
	switch {
	case pattern == "**":
		return true
	case strings.HasPrefix(pattern, "**/"), pattern[0] == '/':
		return globMatches(pattern, name)
	case pattern[0] == '~':
		rest, ok := strings.CutPrefix(name, spelt.like(d.Home))
		return ok && globMatches(pattern[1:], rest)
	case !strings.Contains(pattern, "/"): // a bare name counts at any depth, as in .gitignore
		pattern = "{" + pattern + ",**/" + pattern + ",**/" + pattern + "/**}"
	}
	return slices.ContainsFunc(e.Roots, func(root string) bool {
		root = spelt.like(root)
		rest, ok := strings.CutPrefix(name, root+"/")
		return ok && globMatches(strings.TrimPrefix(pattern, "./"), rest) || name == root && pattern == "./**"
	})
}

// A spelling is a name in the one form in which it is compared. An accent may be part of its letter, as keyboards
// type it, or follow it, as macOS stores it.
type spelling struct {
	name           string
	fold, accented bool
}

func spellingOf(name string, e *event.Effect) spelling {
	s := spelling{fold: e.Facts.Has(event.IgnoresCase), accented: utf8.RuneCountInString(name) != len(name)}
	s.name = s.like(name)
	return s
}

// like gives a text the same form.
func (s spelling) like(text string) string {
	if s.fold {
		text = strings.ToLower(text)
	}
	if s.accented {
		text = norm.NFC.String(text)
	}
	return text
}

// globMatches takes a pattern without wildcards to cover what lies beneath it too.
func globMatches(pattern, name string) bool {
	rest := strings.TrimPrefix(pattern, "**/")
	special := firstWildcard(rest)
	switch {
	case special < 0 && len(rest) == len(pattern):
		below, ok := strings.CutPrefix(name, pattern)
		return ok && (below == "" || below[0] == '/' || pattern == "/")
	case special < 0:
		return strings.HasSuffix(name, rest) && doublestar.MatchUnvalidated(pattern, name)
	}
	// Most patterns fail on their literal start, which is far cheaper to test.
	return strings.Contains(name, strings.TrimSuffix(rest[:special], "/")) && doublestar.MatchUnvalidated(pattern, name)
}

// firstWildcard is strings.IndexAny without the set that it builds on each call.
func firstWildcard(pattern string) int {
	for i := range len(pattern) {
		switch pattern[i] {
		case '*', '?', '[', '{', '\\':
			return i
		}
	}
	return -1
}

// liesBeneath reports whether a pattern with a fixed place names something below the effect's folder.
func (d *decision) liesBeneath(pattern string, e *event.Effect) bool {
	switch {
	case pattern[0] == '!', strings.HasPrefix(pattern, "**"), strings.HasPrefix(pattern, listPrefix), !strings.Contains(pattern, "/"):
		return false
	case pattern[0] == '~':
		return leadsThrough(d.Home+pattern[1:], e)
	case pattern[0] == '/':
		return leadsThrough(pattern, e)
	}
	roots := e.Roots
	if roots == nil && !e.Facts.Has(event.Remote) {
		roots = []string{d.Project}
	}
	return slices.ContainsFunc(roots, func(root string) bool { return leadsThrough(root+"/"+strings.TrimPrefix(pattern, "./"), e) })
}

// leadsThrough reports whether the first segments of an absolute pattern match one of the effect's names.
func leadsThrough(pattern string, e *event.Effect) bool {
	leads := func(folder string) bool {
		spelt := spellingOf(folder, e)
		pattern, folder := spelt.like(pattern), spelt.name
		for name := range strings.SplitSeq(strings.TrimSuffix(folder, "/"), "/") {
			segment, rest, more := strings.Cut(pattern, "/")
			if !more || segment == "**" || segment != name && !doublestar.MatchUnvalidated(segment, name) {
				return false
			}
			pattern = rest
		}
		return true
	}
	return leads(e.Path) || slices.ContainsFunc(e.Aliases, leads)
}

// ShownCredential returns an effect by which the call shows a file on the lists of credentials, or nil.
func (p *Policy) ShownCredential(call Call) *event.Effect {
	d := &decision{Policy: p, Call: call}
	for _, e := range call.Effects {
		if e.Kind == event.Read && e.Facts.Has(event.Shown) && d.touches([]string{"list:credentials", "list:credential-stores"}, e) {
			return e
		}
	}
	return nil
}
