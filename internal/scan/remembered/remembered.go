// Package remembered remembers the values that an agent has seen in credential files, so that one with no telling shape,
// such as a plain password, is still recognised on its way out. Only keyed fingerprints are stored.
package remembered

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-guard/detect"
	"agent-guard/detect/fingerprint"
	"agent-guard/event"
	"agent-guard/internal/state"
)

// Rule is the rule of every finding.
const Rule = "seen-value"

const (
	maxAge    = 30 * 24 * time.Hour
	maxValues = 1024
	// maxPerText keeps one huge file from pushing out all that was known.
	maxPerText = maxValues / 4
	maxNote    = 32
	// refresh is how stale a value's date may be, which spares a write each time a file is read again.
	refresh = 24 * time.Hour
)

// A Store holds the remembered values of one user.
type Store struct {
	store state.Folder
	table *fingerprint.Table
}

func scheme() fingerprint.Scheme { return fingerprint.Scheme{Name: state.Remembered} }

// Open reads the store in a state folder. It creates nothing.
func Open(store state.Folder) (*Store, error) {
	table, err := scheme().Open(store)
	if err != nil {
		return nil, err
	}
	return &Store{store: store, table: table}, nil
}

// Remember keeps what is worth protecting in text, which a tool printed from the credential file at path.
func (s *Store) Remember(project, path, text string, now time.Time) error {
	values := extract(path, text)
	if len(values) == 0 {
		return nil
	}
	table, err := scheme().Update(s.store, func(key *fingerprint.Key, entries []fingerprint.Entry) ([]fingerprint.Entry, bool, error) {
		before := len(entries)
		entries = slices.DeleteFunc(entries, func(e fingerprint.Entry) bool { return now.Sub(lastSeen(e.Note)) > maxAge })
		changed := len(entries) != before
		date := strconv.FormatInt(now.Unix(), 10)
		for _, v := range values[:min(len(values), maxPerText)] {
			both := prints(key, v.text)
			if both == nil {
				continue
			}
			i := slices.IndexFunc(entries, func(e fingerprint.Entry) bool { return slices.Contains(e.Prints, both[0]) })
			if i < 0 {
				i, entries = len(entries), append(entries, fingerprint.Entry{Note: append([]string{date}, v.hosts...), Prints: both})
				changed = true
			} else if now.Sub(lastSeen(entries[i].Note)) > refresh || len(entries[i].Prints) < len(both) {
				// The hosts stay, or an agent could free a value by writing it down beside a host of its choice.
				entries[i].Note[0], entries[i].Prints, changed = date, both, true
			}
			if note := entries[i].Note; detect.IsForDevelopment(v.text) && !slices.Contains(note, tagOf(project)) && len(note) < maxNote {
				entries[i].Note, changed = append(entries[i].Note, tagOf(project)), true
			}
		}
		slices.SortStableFunc(entries, func(a, b fingerprint.Entry) int { return lastSeen(a.Note).Compare(lastSeen(b.Note)) })
		return entries[max(0, len(entries)-maxValues):], changed, nil
	})
	if err == nil {
		s.table = table
	}
	return err
}

// prints fingerprints a value forwards and backwards. The second is anchored at the value's other end, unlike
// PrintReversed: two short hashes of the same eight bytes would come close to giving them away.
func prints(key *fingerprint.Key, text string) []fingerprint.Print {
	text = text[max(0, len(text)-fingerprint.MaxLength):]
	forwards, ok := scheme().Print(key, text)
	if !ok {
		return nil
	}
	letters := []rune(text)
	slices.Reverse(letters)
	if backwards, ok := scheme().Print(key, string(letters)); ok {
		return []fingerprint.Print{forwards, backwards}
	}
	return []fingerprint.Print{forwards}
}

// Find returns the remembered values in text, plain, reversed or encoded, sorted. Their age is judged by the
// system's clock. Given a project, it leaves out the development passwords that were seen only in others.
func (s *Store) Find(project, text string) []event.Finding {
	var found []event.Finding
	for _, m := range s.table.Find(text) {
		note := s.table.Note(m.Entry)
		isForeign := project != "" && detect.IsForDevelopment(text[m.Start:m.End]) && !slices.Contains(note, tagOf(project))
		if time.Since(lastSeen(note)) <= maxAge && !isForeign {
			hosts := slices.DeleteFunc(append([]string(nil), note[1:]...), func(item string) bool { return strings.HasPrefix(item, "@") })
			found = append(found, event.Finding{Kind: event.Secret, Rule: Rule, Start: m.Start, End: m.End, Hosts: hosts})
		}
	}
	return found
}

func tagOf(project string) string {
	sum := sha256.Sum256([]byte(project))
	return "@" + hex.EncodeToString(sum[:6])
}

// lastSeen reads a note, which is a date followed by hosts and the tags of projects.
func lastSeen(note []string) time.Time {
	seconds, _ := strconv.ParseInt(note[0], 10, 64) // the table's checksum has vouched for it
	return time.Unix(seconds, 0)
}
