package contain

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/mention"
	"agent-guard/internal/analysis/packages"
	"agent-guard/internal/session/ledger"
)

// noteMentions remembers the destinations in an untrusted result, and how each stood there.
func (s *Session) noteMentions(all []*event.Effect, source *event.Effect, reading Reading) {
	var visited, given []string
	for _, e := range all {
		if e.Kind == event.Fetch {
			visited = append(visited, placeOf(e), linkOf(e))
		} else if e.Tool != "" && !e.Facts.Has(event.WayOut) {
			visited = append(visited, e.To...)
		}
		given = append(given, e.Args...)
	}
	var found mention.Mentions
	for _, field := range reading.Fields {
		switch {
		case !hasRecords(source):
			found.InText(field.Text)
		case slices.Contains([]string{"", "text", "stdout", "result", "content", "output"}, field.Key),
			len(reading.Fields) == 1 && !mention.IsProse(field.Key):
			found.InData(field.Text)
		default:
			found.InField(field.Key, field.Text)
		}
	}
	// A result that repeats the question vouches for nothing.
	echo := strings.ToLower(strings.Join(given, " "))
	found.Fields = slices.DeleteFunc(found.Fields, func(value string) bool {
		return mention.IsAddress(value) && strings.Contains(echo, value)
	})

	cause := spell(s.cause(source))
	s.Ledger.Mark(ledger.Places, ledger.Visited, "", visited)
	s.Ledger.Mark(ledger.Places, ledger.InField, "", found.Fields)
	mark := ledger.InText
	if reading.Flagged {
		mark = ledger.InFlagged
	}
	s.Ledger.Mark(ledger.Places, mark, cause, append(found.Addresses, found.Links...))
	s.Ledger.Mark(ledger.Words, ledger.InText, cause, found.Words)
	s.Ledger.Mark(ledger.Words, ledger.Urged, cause, found.Urged)
	if len(all) > 0 && all[0].Server != "" && !reading.Flagged {
		var offered []string
		for _, link := range found.Links {
			if !strings.Contains(echo, mention.Site(link)) {
				offered = append(offered, all[0].Server+" "+link)
			}
		}
		s.Ledger.Mark(ledger.Places, ledger.Offered, "", offered)
	}
}

// wasOffered reports whether a server is asked to open a link exactly as it returned it, as a browser's is all day.
// The choice of a link can say something too, so this ends once the agent holds private data.
func (s *Session) wasOffered(e *event.Effect) bool {
	return e.Kind == event.Fetch && e.By != nil && e.By.Server != "" && len(e.Login) == 0 &&
		!s.Self.Holds(ledger.Broad) && !s.Self.Labels.HasAll(event.FlaggedInjection) &&
		!strings.Contains(e.URL, "@") && s.sighted(ledger.Offered, e.By.Server+" "+mention.Exact(e.URL)).Order > 0
}

// hasRecords reports whether a service has given a result its structure. That of a page or a file is its author's.
func hasRecords(source *event.Effect) bool {
	if source == nil || source.Tool == "" {
		return source != nil && source.By != nil && source.By.Program == "gh"
	}
	tool := strings.ToLower(source.Tool)
	return !strings.Contains(tool, "download") && !strings.Contains(tool, "export") && !strings.HasPrefix(tool, "browser") &&
		!strings.HasSuffix(tool, "read_file") && !strings.Contains(tool, "file_content")
}

// Heard takes the destinations in a person's own words as their choice.
func (s *Session) Heard(text string) {
	var found mention.Mentions
	found.InText(text)
	s.Ledger.NoteUserText(text)
	var sources []string
	for _, source := range packages.SourcesIn(text) {
		sources = append(sources, nameOf(source))
	}
	named := slices.Concat(found.Addresses, found.Links, sources, mention.Wishes(text), found.Words)
	s.Ledger.Mark(ledger.Places, ledger.Named, "", named[:min(len(named), ledger.MaxMarked)])
}
