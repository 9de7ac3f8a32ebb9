package undo

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

// A Tally is how much of one session can be brought back.
type Tally struct {
	Session string `json:"session,omitempty"`
	// Files counts each path once, however often it was saved. Those that only a checkpoint holds are left out.
	Files       int `json:"files"`
	Checkpoints int `json:"checkpoints"`
}

// Tally is asked at every refresh of a status bar, and one save may list MaxFiles. So it searches the lists, and decodes none.
func (s Store) Tally(session string) (Tally, error) {
	tally, journal := Tally{Session: session}, journalOf(session)
	data, err := disk.View(s.State.Path(journal), maxJournal)
	if err != nil {
		return tally, s.State.Hidden(journal, err)
	}
	if err := disk.CheckVersion(s.State.Path(journal), data, formatVersion); err != nil {
		return tally, err
	}
	paths, checkpoints := map[string]bool{}, map[string]bool{}
	for line := range bytes.Lines(data) {
		save, lists := headOf(line)
		switch {
		case save == nil || !bytes.HasSuffix(line, []byte("]}\n")): // it lists nothing, or a crash tore it
		case save.Occasion == Checkpoint:
			checkpoints[save.ID] = true
		case s.stillHolds(lists):
			addKeptPaths(paths, lists)
		}
	}
	tally.Files, tally.Checkpoints = len(paths), len(checkpoints)
	return tally, nil
}

// headOf decodes a journal's line up to its lists, and returns those as they are. A quote inside a text is escaped, so no
// text can pass for a key.
func headOf(line []byte) (save *Save, lists []byte) {
	head := line
	for _, key := range []string{`,"files":[`, `,"repos":[`} {
		head, _, _ = bytes.Cut(head, []byte(key))
	}
	if json.Unmarshal(slices.Concat(head, []byte("}")), &save) != nil {
		return nil, nil
	}
	return save, line[len(head):]
}

// stillHolds looks for one copy, since a sweep takes a save as a whole.
func (s Store) stillHolds(lists []byte) bool {
	_, rest, hasCopy := bytes.Cut(lists, []byte(`,"copy":"`))
	name, _, _ := bytes.Cut(rest, []byte(`"`))
	return !hasCopy || s.Holds(&File{Kind: Regular, Copy: string(name)})
}

func addKeptPaths(paths map[string]bool, lists []byte) {
	for file := range bytes.SplitSeq(lists, []byte(`{"path":"`)) {
		path, rest, _ := bytes.Cut(file, []byte(`","kind":`))
		if bytes.Contains(rest, []byte(`"copy":`)) || bytes.Contains(rest, []byte(`"blob":`)) || bytes.Contains(rest, []byte(`"target":`)) {
			paths[string(path)] = true
		}
	}
}

// LatestSession returns the session that last saved something in a folder's project, as Here chooses, or else nothing.
func (s Store) LatestSession(folder string) string {
	var latest []*Save
	for _, journal := range s.journals() {
		if save := s.firstHead(journal); save != nil && save.Session != personsJournal {
			latest = append(latest, save)
		}
	}
	if latest = Here(latest, folder); len(latest) == 0 {
		return ""
	}
	return slices.MaxFunc(latest, func(a, b *Save) int { return a.Time.Compare(b.Time) }).Session
}

// firstHead says whose a journal is. Its Time is when the journal was last written.
func (s Store) firstHead(journal state.Name) *Save {
	const longestHead = 8 << 10
	file, err := disk.Open(s.State.Path(journal))
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := file.ReadRange(0, longestHead) // what cannot be read has no head
	line, _, _ := bytes.Cut(start, []byte("\n"))
	save, _ := headOf(line)
	if info, err := os.Stat(s.State.Path(journal)); save != nil && err == nil {
		save.Time = info.ModTime()
	}
	return save
}
