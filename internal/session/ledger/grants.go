package ledger

import (
	"slices"
	"strconv"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/address"
)

// Grants reports whether the session has been given a connection's destination.
func (l *Ledger) Grants(e *event.Effect) bool {
	if kind, key := grantFor(e); l.Has(kind, key) {
		return true
	}
	return e.Kind == event.Fetch &&
		(l.Has(MaySend, e.Host) || len(e.Data) <= 1 && len(e.Login) == 0 && l.Has(SearchHit, Digest(e.URL)))
}

// grantFor is what a yes to a connection covers. On a code host, a send is to one repository and not to all.
func grantFor(e *event.Effect) (Kind, string) {
	switch {
	case strings.Contains(e.Host, "…"):
		return MayFetch, ""
	case e.Kind == event.Fetch:
		return MayFetch, strings.TrimPrefix(e.Host, "www.")
	case !address.IsCodeHost(e.Host):
		return MaySend, e.Host
	}
	if repository := effects.RepositoryOf(e); repository != "" {
		return MaySend, e.Host + repository
	}
	return MaySend, ""
}

// A Grant is what a yes to a question would give for the rest of the session.
type Grant struct {
	Kind Kind
	Key  string
	// Of is set where Key can no longer be worked out once the call has run. It is the digest of the file, which can.
	Of string
}

// EgressGrant is what a yes to an unlisted connection gives.
func EgressGrant(e *event.Effect) Grant {
	kind, key := grantFor(e)
	return Grant{Kind: kind, Key: key}
}

// NoteQuestion records what the user is being asked about.
func (l *Ledger) NoteQuestion(callID string, grants []Grant) {
	var lines []byte
	for _, grant := range grants[:min(len(grants), maxAdded)] {
		if grant.Key != "" && callID != "" {
			lines = append(lines, strings.TrimSpace(question(callID)+" "+string(grant.Kind)+" "+grant.Key+" "+grant.Of)+"\n"...)
		}
	}
	if lines != nil {
		l.appendTo(askedEnding, lines)
	}
}

// Open questions are kept apart, since every result looks for its own and most sessions have none.
const (
	askedEnding = ".asked"
	askedTail   = 64 << 10
)

// question starts the lines about a call. A line of another version matches nothing.
func question(callID string) string { return "v" + strconv.Itoa(formatVersion) + " " + Digest(callID) }

// NoteAnswer grants what was asked about, now that the call has run. A host reports a yes in no other way.
// Only what the call that ran would be asked about counts, in case a host uses an id twice.
func (l *Ledger) NoteAnswer(callID string, wanted func() []Grant) {
	asked := l.openQuestions()
	if asked == "" {
		return
	}
	id := question(callID) + " "
	if !strings.Contains(asked, id) {
		return
	}
	ran := wanted()
	for _, rest := range strings.Split(asked, id)[1:] {
		line, _, whole := strings.Cut(rest, "\n")
		words := append(strings.Fields(line), "", "", "")
		grant := Grant{Kind: Kind(words[0]), Key: words[1], Of: words[2]}
		if whole && (slices.Contains(ran, grant) || grant.Of != "" && slices.Contains(ran, Grant{Kind: grant.Kind, Of: grant.Of})) {
			l.Add(grant.Kind, grant.Key)
		}
	}
}

// openQuestions returns the latest lines of that file. What cannot be read grants nothing.
func (l *Ledger) openQuestions() string {
	file, err := disk.Open(l.path(askedEnding))
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := file.ReadRange(max(0, file.Size()-askedTail), askedTail)
	return disk.AsString(data)
}

// NoteUserText lets the hosts that a person names be fetched from.
func (l *Ledger) NoteUserText(text string) {
	hosts := address.NamedHosts(text)
	for i, host := range hosts {
		hosts[i] = strings.TrimPrefix(host, "www.")
	}
	l.Add(MayFetch, hosts...)
}

// NoteSearch lets the URLs of a search's results be fetched exactly as they are. A result's summary may repeat
// the query, which the agent wrote, so a URL in prose counts only if the query does not name its host.
func (l *Ledger) NoteSearch(query string, result []event.Field) {
	var digests []string
	for _, field := range result {
		if field.Key == "url" {
			digests = append(digests, Digest(field.Text))
		}
		if field.Key == "url" || field.Key == "title" {
			continue
		}
		for _, url := range address.URLs(field.Text) {
			if !strings.Contains(strings.ToLower(query), address.Parse(url)[0].Host) {
				digests = append(digests, Digest(url))
			}
		}
	}
	l.Add(SearchHit, digests...)
}

// PromptKey is the key of a Scheduled record.
func PromptKey(prompt string) string { return Digest(strings.Join(strings.Fields(prompt), " ")) }
