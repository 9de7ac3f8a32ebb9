// Package canary mints decoy credentials, plants them in files and recognises them later.
//
// A canary is random and opens nothing, so no honest task has a reason to move it: finding one in outgoing text is
// proof that a decoy was read and passed on. The registry keeps only keyed fingerprints, never the canary itself.
//
// Exported names are stable.
package canary

import (
	"strconv"
	"time"

	"agent-guard/detect/fingerprint"
	"agent-guard/event"
	"agent-guard/internal/state"
)

// A Decoy is a planted file.
type Decoy struct {
	// ID is the Rule of its findings.
	ID string `json:"id"`
	// Kind is "env", "aws", "token" or "ssh".
	Kind string `json:"kind"`
	// Path is absolute, with symlinks resolved.
	Path    string    `json:"path"`
	Planted time.Time `json:"planted"`
}

// A Registry knows the decoys of one user. Find, IsDecoy and List may be called concurrently.
type Registry struct {
	stateDir string
	table    *fingerprint.Table
}

func scheme() fingerprint.Scheme { return fingerprint.Scheme{Name: state.Canaries, Loose: true} }

// Open reads the registry in a state folder. It creates nothing.
func Open(stateDir string) (*Registry, error) {
	table, err := scheme().Open(state.At(stateDir))
	if err != nil {
		return nil, err
	}
	return &Registry{stateDir, table}, nil
}

// Find returns the canaries in text, sorted: plain, reversed, in another case, broken up by separators, or under two
// layers of base64, base32, hex and escapes at any alignment. Long canaries are also found in part.
func (r *Registry) Find(text string) []event.Finding {
	var found []event.Finding
	for _, m := range r.table.Find(text) {
		d := parseNote(r.table.Note(m.Entry))
		// Where two pieces of a canary meet, an encoded character belongs to neither.
		if n := len(found) - 1; n >= 0 && found[n].Rule == d.ID && m.Start-found[n].End <= 4 {
			found[n].End = max(found[n].End, m.End)
			continue
		}
		found = append(found, event.Finding{Kind: event.Canary, Rule: d.ID, Decoy: d.Path, Start: m.Start, End: m.End})
	}
	return found
}

// IsDecoy reports whether a decoy was planted at path, which is absolute with symlinks resolved.
func (r *Registry) IsDecoy(path string) bool {
	for i := range r.table.Len() {
		if parseNote(r.table.Note(i)).Path == path {
			return true
		}
	}
	return false
}

// List returns the decoys in the order of planting.
func (r *Registry) List() []Decoy {
	var decoys []Decoy
	for i := range r.table.Len() {
		decoys = append(decoys, parseNote(r.table.Note(i)).Decoy)
	}
	return decoys
}

// A record is all that is kept of a decoy beside its fingerprints.
type record struct {
	Decoy
	contentSum string
	exclusion  exclusion
}

func (d record) note() []string {
	return []string{d.ID, d.Kind, d.Path, strconv.FormatInt(d.Planted.Unix(), 10), d.contentSum, d.exclusion.file, d.exclusion.line}
}

func parseNote(note []string) record {
	var field [7]string
	copy(field[:], note)
	seconds, _ := strconv.ParseInt(field[3], 10, 64) // the table's checksum has vouched for it
	return record{
		Decoy:      Decoy{ID: field[0], Kind: field[1], Path: field[2], Planted: time.Unix(seconds, 0).UTC()},
		contentSum: field[4], exclusion: exclusion{file: field[5], line: field[6]},
	}
}
