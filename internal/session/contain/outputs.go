package contain

import (
	"slices"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
)

// KeepReplies stores the replies that an event has delivered, for the agents below the one that got them.
// clean masks a text, and flagged says that the event held an injection.
func (s *Session) KeepReplies(clean func(string) string, flagged bool) {
	var carried event.Labels
	if flagged {
		carried = event.UntrustedContent | event.FlaggedInjection
	}
	var outputs []ledger.Output
	for _, reply := range s.Event.Replies {
		authors := s.knownAuthors(reply)
		if len(authors) == 0 { // the output of a command, which may pose as any of the others
			carried |= event.UntrustedContent
		}
		if len(authors) == 0 || reply.Pending || reply.Text == "" {
			continue
		}
		output := ledger.Output{
			From: authors[0].ID, To: s.Self.ID, Text: clean(reply.Text), Validated: len(s.Event.Replies) == 1 && !flagged,
		}
		if len(authors) > 1 {
			output.From = "call " + reply.Call
		}
		for _, author := range authors {
			if author.Fit == ledger.Wrong {
				return // observe mode has let through what would be withheld
			}
			labels, validated := s.carriedBy(author, reply.Text)
			carried, output.Validated = carried|labels, output.Validated && validated
		}
		outputs = append(outputs, output)
	}
	// One reply's text may have forged the others, so each carries the labels of all.
	for _, output := range outputs {
		output.Labels = carried
		s.Ledger.KeepOutput(output)
	}
}

// knownAuthors is like authors, for a reply that has been received.
func (s *Session) knownAuthors(reply event.Reply) []*ledger.Agent {
	if child := s.Ledger.Agent(reply.Agent); child != nil {
		return []*ledger.Agent{child}
	}
	return slices.DeleteFunc(s.Ledger.Agents(), func(a *ledger.Agent) bool {
		return isPlace(a) || reply.Call == "" || a.Call != reply.Call
	})
}

// carriedBy gives the labels that passUp does.
func (s *Session) carriedBy(author *ledger.Agent, text string) (labels event.Labels, validated bool) {
	if !author.Quarantined {
		return author.Labels, false
	}
	if free, err := s.check(author, text); err != nil || len(free) > 0 {
		return event.UntrustedContent | author.Labels&event.PrivateData, false
	}
	return 0, true
}

// Main returns the main thread, even before it has been saved.
func (s *Session) Main() *ledger.Agent { return s.main }
