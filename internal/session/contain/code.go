package contain

import (
	"path"
	"slices"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
)

// anyCode is the key of the one yes that covers unanalysed code.
const anyCode = "code"

// namesOf are the items under which a written file is marked: its path, and the pattern of its kind.
func namesOf(file string) []string { return []string{file, "*" + path.Ext(file)} }

func isWritten(e *event.Effect) bool {
	return e.Kind == event.Write && !e.Facts.HasAny(event.Permissions, event.Remote, event.UnknownTarget)
}

// noteWrites remembers which files may hold what an attacker wanted there, and which may hold private data.
func (s *Session) noteWrites(all []*event.Effect) {
	copied := func(fact event.Fact) bool {
		return slices.ContainsFunc(all, func(e *event.Effect) bool { return e.Facts.Has(event.Copied) && e.Facts.Has(fact) })
	}
	copiedNamed := slices.ContainsFunc(all, func(e *event.Effect) bool {
		return e.Facts.Has(event.Copied) && e.Facts.Has(event.Private) && !e.Broad
	})
	named := s.Self.HoldsNamedPrivate() || copiedNamed
	for mark, holds := range map[ledger.Mark]bool{
		ledger.Tainted:    s.Self.Labels.HasAll(event.UntrustedContent) || s.Self.Quarantined || copied(event.Untrusted),
		ledger.Sensitive:  named,
		ledger.Derived:    !named && (s.Self.Labels.HasAll(event.PrivateData) || copied(event.Private)),
		ledger.Downloaded: copied(event.Untrusted),
	} {
		var names []string
		for _, e := range all {
			if holds && isWritten(e) && (len(e.Beneath) > 0 || s.Ledger.Sighted(ledger.Files, mark, e.Path).Order == 0) {
				names = append(append(names, namesOf(e.Path)...), e.Beneath[:min(len(e.Beneath), ledger.MaxMarked/2)]...)
			}
		}
		s.Ledger.Mark(ledger.Files, mark, "", names)
	}
}

// markFreshCode finds code that cannot be judged, and that an attacker may have dictated.
// What is private only by a preset does not count, or no unattended run that has read an issue could test its fix.
func (s *Session) markFreshCode(all []*event.Effect) {
	if !s.Self.Labels.HasAll(event.UntrustedContent) || !s.Self.HoldsNamedPrivate() {
		return
	}
	written := map[string]bool{}
	isFresh := func(source string) bool {
		return written[source] || s.Ledger.Sighted(ledger.Files, ledger.Tainted, source).Order > 0 || s.Ledger.Lacks(ledger.Files) != ""
	}
	for _, e := range all {
		if isWritten(e) {
			for _, name := range namesOf(e.Path) {
				written[name] = true
			}
		}
		if e.Facts.Has(event.Unanalysed) && (len(e.Sources) == 0 || slices.ContainsFunc(e.Sources, isFresh)) &&
			!s.Ledger.Has(ledger.MayRun, anyCode) {
			e.Facts.Add(event.FreshCode)
			s.explain(e, s.history(bothLabels))
		}
	}
}
