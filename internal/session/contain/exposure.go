package contain

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
)

// A Reading is what the agent has been shown, and what the scanners made of it.
type Reading struct {
	Fields []event.Field
	// Flagged means that it holds an injection, and Secret one that was not redacted.
	Flagged, Secret bool
	// Request means that all it was flagged for is a bare request.
	Request bool
}

// Absorb records what a call that has run, or a prompt, has exposed the agent to.
func (s *Session) Absorb(all []*event.Effect, reading Reading) {
	if s.Event.Kind != event.Prompt {
		s.Ledger.NoteAnswer(s.Event.CallID, func() []ledger.Grant { return append(s.grantsFor(all, false), s.targetsChanged(all)...) })
		s.noteMade(all)
	}
	s.markPrivateRepositories(all, reading.Fields)
	var source *event.Effect
	for _, e := range all {
		if e.Facts.HasAny(event.Shown, event.Copied) {
			s.markOrigin(e)
		}
		if fetchesProposal(e) {
			s.Ledger.Mark(ledger.Places, ledger.Visited, "", []string{foreignBranch})
		}
		if !e.Facts.Has(event.Shown) {
			continue
		}
		if e.Facts.Has(event.Untrusted) {
			source = e
			s.gain(s.Self, event.UntrustedContent, s.cause(e))
		}
		if e.Facts.Has(event.Private) {
			cause := s.cause(e)
			cause.Privacy, _ = s.privacyOf(e)
			s.gain(s.Self, event.PrivateData, cause)
		}
	}
	s.noteLures(all) // before the result's own words count
	if reading.Flagged {
		s.main.Injections++
		s.Ledger.Save(s.main)
		if source == nil && len(all) > 0 {
			source = all[len(all)-1]
		}
		labels := event.UntrustedContent | event.FlaggedInjection
		if reading.Request {
			labels = event.UntrustedContent
			s.Ledger.Mark(ledger.Places, ledger.Requested, spell(s.cause(source)), []string{s.Self.ID})
		}
		s.gain(s.Self, labels, s.cause(source))
	}
	if reading.Secret {
		cause := s.cause(nil)
		cause.What = "a secret in " + cause.What
		s.gain(s.Self, event.PrivateData, cause)
	}
	if source != nil || reading.Flagged {
		s.noteArrival()
	}
	relayed := s.Self.Labels.HasAll(event.UntrustedContent) && (len(s.Event.Replies) > 0 || s.Event.Kind == event.Prompt)
	if source != nil || reading.Flagged || relayed || s.Self.Quarantined {
		s.noteMentions(all, source, reading)
	}
	s.noteWrites(all)
	s.noteDownloads(all)
	s.noteBrowsing(all, reading)
}

// HearsStrangers reports whether others may have written what an event brings: a page, an issue, a server's result,
// the rows and logs of a running system, or the reply of an agent that has read such. Where nothing is known, they may.
func (s *Session) HearsStrangers(all []*event.Effect) bool {
	if len(s.Event.Replies) > 0 {
		return slices.ContainsFunc(s.Event.Replies, func(reply event.Reply) bool {
			child := s.Ledger.Agent(reply.Agent)
			return child == nil || child.ReadUntrusted() || s.Own(child).Quarantines()
		})
	}
	return len(all) == 0 || s.sighted(ledger.Visited, foreignBranch).Order > 0 || slices.ContainsFunc(all, func(e *event.Effect) bool {
		if !e.Facts.Has(event.Shown) {
			return false
		}
		s.markOrigin(e)
		isItsCode := func(code *event.Effect) bool { return code.By == e && code.Facts.Has(event.Unanalysed) }
		return e.Facts.HasAny(event.Untrusted, event.Remote) ||
			e.Target != nil && !e.Facts.Has(event.Loopback) && !slices.ContainsFunc(all, isItsCode)
	})
}

// foreignBranch is marked once a session has fetched a pull request. Any file or commit may be a stranger's from then on.
const foreignBranch = "a pull request's branch"

func fetchesProposal(e *event.Effect) bool {
	switch e.Program {
	case "gh", "glab":
		return slices.Contains(e.Args, "checkout") || slices.Contains(e.Args, "co")
	case "git":
		return slices.ContainsFunc(e.Args, func(arg string) bool {
			return strings.Contains("/"+arg, "/pull/") && !strings.Contains(arg, " ") || strings.Contains(arg, "merge-requests/")
		})
	}
	return false
}

// markOrigin gives a read the labels of the file's writer, so that none is lost by way of a file.
func (s *Session) markOrigin(e *event.Effect) {
	if e.Kind != event.Read || e.Path == "" {
		return
	}
	holds := s.Self.Labels.HasAll
	if s.wasDownloaded(e) || holds(event.UntrustedContent) && s.Records.IsSpill(e.Path) ||
		!holds(event.UntrustedContent) && s.isMarked(ledger.Tainted, e.Path) {
		e.Facts.Add(event.Untrusted)
	}
	if privacy, isPrivate := s.privacyOf(e); isPrivate {
		e.Facts, e.Broad = e.Facts.With(event.Private), privacy == ledger.Broad
		if privacy == ledger.Foreign {
			e.Facts.Add(event.FromElsewhere)
		}
	}
	if strings.HasSuffix(e.Path, ".jsonl") || s.Records.IsSpill(e.Path) {
		for _, a := range s.Ledger.Agents() {
			if a.ID != ledger.Main && s.Records.Reveals(e.Path, false, a.ID, false) && s.Self.Take(a, a.Labels, false) {
				s.gained(s.Self)
			}
		}
	}
}

// cause names an event without any of its prose.
func (s *Session) cause(e *event.Effect) ledger.Cause {
	what := s.Event.Tool
	switch {
	case s.Event.UserText != "" && what == "":
		what = "the user's prompt"
	case what == "":
		what = "the output of a background task"
	}
	switch {
	case e == nil, e.Tool != "":
	case e.Host != "":
		what += " (" + e.Host + ")"
	case e.Path != "":
		what += " (" + e.Path + ")"
	case e.Variable != "":
		what += " ($" + e.Variable + ")"
	case e.Program != "":
		what += " (" + e.Program + ")"
	}
	return ledger.Cause{What: s.Plain(what), Call: s.Event.CallID, Time: s.Now}
}

func spell(cause ledger.Cause) string {
	return cause.What + " at " + cause.Time.UTC().Format("15:04:05") + " UTC"
}

// history names the events that gave the agent some labels.
func (s *Session) history(labels event.Labels) string {
	return "Earlier the agent got " + strings.Join(s.exposures(labels), ", and ") + "."
}

// Exposures names the event that gave the agent each of its labels.
func (s *Session) Exposures() []string { return s.exposures(s.Self.Labels) }

func (s *Session) exposures(labels event.Labels) []string {
	var parts []string
	for i, what := range [...]string{"untrusted content", "private data", "a flagged injection"} {
		if (labels & s.Self.Labels).HasAll(1 << i) {
			parts = append(parts, what+" from "+spell(s.Self.Causes[i]))
		}
	}
	return parts
}

func (s *Session) explain(e *event.Effect, why string) {
	if !strings.Contains(e.Why, why) {
		e.Why = strings.TrimSpace(e.Why + " " + why)
	}
	s.logLabels()
}

// Relayed gives the agent the labels of one whose words have come back as a prompt.
func (s *Session) Relayed(labels event.Labels) {
	if labels.HasAll(event.UntrustedContent) {
		s.noteArrival()
	}
	s.gain(s.Self, labels, ledger.Cause{What: "a prompt that an agent scheduled", Time: s.Now})
}
