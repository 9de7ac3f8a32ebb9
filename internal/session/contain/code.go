package contain

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/text/words"
)

// anyCode is the key of the one yes that covers unanalysed code.
const anyCode = "code"

// namesOf are the items under which a written file is marked: its path, the pattern of its kind, and
// that pattern once more for the project's tests, to which only code that may reach out is worth a question.
func namesOf(e *event.Effect) []string {
	names := []string{e.Path, "*" + path.Ext(e.Path)}
	if mayReachOut(e) {
		names = append(names, names[1]+forTests)
	}
	return names
}

const forTests = " in tests"

// reachingWords stand in code that opens a connection, starts a program, or runs or writes other code.
const reachingWords = `http https url uri urllib urlopen httpx aiohttp requests fetch axios curl wget socket sock net dial dns smtp smtplib
	ftplib websocket grpc reqwest faraday webhook upload send sendmail post exec execv execve execute subprocess popen spawn fork system shell
	syscall command process eval compile importlib getattr builtins globals ctypes pickle marshal reflect unsafe base fromhex atob chr
	codecs rot`

// mayReachOut reports whether what a write adds could take data off the machine when it runs. What cannot be seen may.
func mayReachOut(e *event.Effect) bool {
	text := strings.Join(e.Data, "\n")
	if e.By != nil && (text == "" || strings.Contains(text, flow.Hole)) {
		return true
	}
	return words.Of(strings.ReplaceAll(text, "process.env", "")).Has(strings.Fields(reachingWords)...)
}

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
			if !holds || !isWritten(e) {
				continue
			}
			names = append(names, e.Beneath[:min(len(e.Beneath), ledger.MaxMarked/2)]...)
			for _, name := range namesOf(e) {
				if s.Ledger.Sighted(ledger.Files, mark, name).Order == 0 {
					names = append(names, name)
				}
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
	for _, e := range all {
		if isWritten(e) {
			for _, name := range namesOf(e) {
				written[name] = true
			}
		}
		isFresh := func(source string) bool {
			if e.Tests && strings.HasPrefix(source, "*") {
				source += forTests
			}
			return written[source] || s.Ledger.Sighted(ledger.Files, ledger.Tainted, source).Order > 0 || s.Ledger.Lacks(ledger.Files) != ""
		}
		if e.Facts.Has(event.Unanalysed) && (len(e.Sources) == 0 || slices.ContainsFunc(e.Sources, isFresh)) &&
			!s.Ledger.Has(ledger.MayRun, anyCode) {
			e.Facts.Add(event.FreshCode)
			s.explain(e, s.history(bothLabels))
		}
	}
}
