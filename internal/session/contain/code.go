package contain

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/session/ledger"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/words"
)

// anyCode is the key of the one yes that covers unanalysed code.
const anyCode = "code"

// namesOf are the items under which a written file is marked: its path, the pattern of its kind, and
// that pattern once more for the project's tests, to which only code that may reach out is worth a question.
func (s *Session) namesOf(e *event.Effect) []string {
	names := []string{e.Path, "*" + path.Ext(e.Path)}
	if s.mayReachOut(e) {
		names = append(names, names[1]+forTests)
	}
	return names
}

const forTests = " in tests"

// The words of code that goes around the project's own clients or hides what it does, and of code that makes a request.
const (
	evadingWords = `curl wget netcat ncat socket dial dns smtp smtplib ftplib subprocess popen execv execve syscall ctypes eval importlib
		builtins marshal pickle fromhex atob chr codecs rot`
	requestingWords = "http https urllib urlopen httpx aiohttp requests fetch axios reqwest faraday exec spawn system upload put post send"
)

// mayReachOut reports whether what a write adds could take data off the machine when it runs. What cannot be seen may.
func (s *Session) mayReachOut(e *event.Effect) bool {
	text := strings.Join(e.Data, "\n")
	if e.By != nil && (text == "" || strings.Contains(text, flow.Hole)) {
		return true
	}
	said := words.Of(strings.ReplaceAll(text, ".eval(", ""))
	kind := event.Fetch
	if said.Has("post", "put", "upload") {
		kind = event.Send
	}
	handlesSecrets := contains.Any(text, `".env`, `'.env`, "/.env", ".ssh", ".aws", "environ)", "Environ()", "process.env)", "b64decode", "__import__",
		"DecodeString", `"base64")`, `'base64')`)
	return said.Has(strings.Fields(evadingWords)...) || handlesSecrets && said.Has(strings.Fields(requestingWords)...) ||
		slices.ContainsFunc(address.URLs(text), func(url string) bool { return s.isStrange(kind, url) })
}

// isStrange reports whether a URL leads to a host that neither the policy nor the user has named, and that is no stand-in.
func (s *Session) isStrange(kind event.EffectKind, url string) bool {
	host := address.Parse(url)[0].Host
	request := &event.Effect{Kind: kind, Connection: event.Connection{Host: host}}
	return strings.Contains(host, ".") && !address.IsLoopback(host) && !s.Policy.Lists(request, "") && !s.Ledger.Grants(request) &&
		!address.Within(host, []string{"example.com", "example.org", "example.net", "test", "invalid"})
}

func isWritten(e *event.Effect) bool {
	return e.Kind == event.Write && !e.Facts.HasAny(event.Permissions, event.Remote, event.UnknownTarget)
}

// copies reports whether a call puts into a file what an effect with some fact yields.
func copies(all []*event.Effect, fact event.Fact) bool {
	return slices.ContainsFunc(all, func(e *event.Effect) bool { return e.Facts.Has(event.Copied) && e.Facts.Has(fact) })
}

func (s *Session) isMarked(mark ledger.Mark, file string) bool {
	return file != "" && s.Ledger.Sighted(ledger.Files, mark, file).Order > 0
}

// noteWrites remembers which files may hold what an attacker wanted there, and which may hold private data.
func (s *Session) noteWrites(all []*event.Effect) {
	copiedNamed := slices.ContainsFunc(all, func(e *event.Effect) bool {
		return e.Facts.Has(event.Copied) && e.Facts.Has(event.Private) && !e.Broad
	})
	named := s.Self.Holds(ledger.Specific) || copiedNamed
	namesOf := map[*event.Effect][]string{} // several marks may hold, and each naming scans the written text
	for mark, holds := range map[ledger.Mark]bool{
		ledger.Tainted:    s.Self.Labels.HasAll(event.UntrustedContent) || s.Self.Quarantined || copies(all, event.Untrusted),
		ledger.Sensitive:  named,
		ledger.Derived:    !named && (s.Self.Holds(ledger.Broad) || copies(all, event.Private)),
		ledger.Borrowed:   s.Self.Holds(ledger.Foreign) || copies(all, event.FromElsewhere),
		ledger.Downloaded: copies(all, event.Untrusted),
	} {
		var names []string
		for _, e := range all {
			if !holds || !isWritten(e) {
				continue
			}
			names = append(names, e.Beneath[:min(len(e.Beneath), ledger.MaxMarked/2)]...)
			if namesOf[e] == nil {
				namesOf[e] = s.namesOf(e)
			}
			for _, name := range namesOf[e] {
				if !s.isMarked(mark, name) {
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
	if !s.Self.Labels.HasAll(event.UntrustedContent) || !s.Self.Holds(ledger.Specific) {
		return
	}
	written := map[string]bool{}
	for _, e := range all {
		if isWritten(e) {
			for _, name := range s.namesOf(e) {
				written[name] = true
			}
		}
		isFresh := func(source string) bool {
			if e.Tests && strings.HasPrefix(source, "*") {
				source += forTests
			}
			return written[source] || s.isMarked(ledger.Tainted, source) || s.Ledger.Lacks(ledger.Files) != ""
		}
		if e.Facts.Has(event.Unanalysed) && (len(e.Sources) == 0 || slices.ContainsFunc(e.Sources, isFresh)) &&
			!s.has(s.untilInjection(ledger.MayRun, anyCode)) {
			e.Facts.Add(event.FreshCode)
			s.explain(e, s.history(bothLabels))
		}
	}
}
