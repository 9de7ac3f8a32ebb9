package contain

import (
	"cmp"
	"iter"
	"path"
	"slices"

	"agent-guard/event"
	"agent-guard/internal/session/ledger"
)

// maxRecorded bounds the files of one call that are remembered beyond the session.
const maxRecorded = 500

// upFrom yields a path and the folders above it, short of the home and of the project's own.
func (s *Session) upFrom(file string, roots []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := file; len(name) > 1 && name != s.Home && !slices.Contains(roots, name) && yield(name); {
			name = path.Dir(name)
		}
	}
}

// wasDownloaded also knows a folder that a download was unpacked into, unless that is the project itself.
func (s *Session) wasDownloaded(e *event.Effect) bool {
	for name := range s.upFrom(e.Path, e.Roots) {
		if s.isMarked(ledger.Downloaded, name) || s.Downloads.Covers(name, e.Path) {
			return true
		}
	}
	return false
}

// mayHoldDownload reports whether an effect writes a file or a folder that can be marked as a whole.
func (s *Session) mayHoldDownload(e *event.Effect) bool {
	return isWritten(e) && e.Path != s.Home && !slices.Contains(e.Roots, e.Path)
}

// placesWritten returns the files and folders that a call writes, as a download would be recorded.
func (s *Session) placesWritten(all []*event.Effect) (names []string) {
	for _, e := range all {
		if s.mayHoldDownload(e) {
			names = append(names, e.Path)
		} else if isWritten(e) {
			names = append(names, e.Beneath...)
		}
	}
	return names[:min(len(names), maxRecorded)]
}

// settleDownloads comes before a call writes or moves a file. Afterwards the person's change could not be told from the agent's.
func (s *Session) settleDownloads(all []*event.Effect) {
	for _, e := range all {
		if !isWritten(e) && !e.Facts.Has(event.Moved) || !e.Facts.Has(event.Exists) {
			continue
		}
		s.Downloads.Release(e.Path)
		for folder := range s.upFrom(path.Dir(e.Path), e.Roots) {
			if s.Downloads.Covers(folder, e.Path) { // its date is about to change, so it needs a record of its own
				s.noteDownload(e.Path)
				break
			}
		}
	}
}

// noteDownloads makes a file untrusted in later sessions too. The agent's own edit of one leaves it so.
func (s *Session) noteDownloads(all []*event.Effect) {
	isDownload := copies(all, event.Untrusted)
	for _, name := range s.placesWritten(all) {
		if isDownload || s.Downloads.Has(name) {
			s.noteDownload(name)
		}
	}
}

func (s *Session) noteDownload(name string) {
	s.Ledger.Err = cmp.Or(s.Ledger.Err, s.Downloads.Note(name))
}
