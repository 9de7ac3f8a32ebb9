package audit

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/printable"
)

// maxProblems is how many are listed. The rest are counted.
const maxProblems = 100

// A Damage is a way in which the log is not as it was written.
type Damage string

// The kinds of damage.
const (
	Edited      Damage = "log.edited"
	Removed     Damage = "log.removed"
	Reordered   Damage = "log.reordered"
	FileRemoved Damage = "log.file-removed"
	CutOff      Damage = "log.cut-off"
	HeadLost    Damage = "log.head-lost"
)

// A Problem is damage at one place. Line is 0 if it concerns a whole file.
type Problem struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Rule    Damage `json:"rule"`
	ID      string `json:"id,omitempty"`
	Message string `json:"message"`
	// before and prev are the two hashes that a broken link fails to join.
	before, prev string
}

func (p Problem) String() string {
	if p.Line == 0 {
		return fmt.Sprintf("%s: [%s] %s", p.Path, p.Rule, p.Message)
	}
	return fmt.Sprintf("%s:%d: [%s] %s", p.Path, p.Line, p.Rule, p.Message)
}

// A Verification is what [Verify] found.
type Verification struct {
	Intact  bool      `json:"intact"`
	Entries int       `json:"entries"`
	Files   int       `json:"files"`
	Bytes   int64     `json:"bytes"`
	Oldest  time.Time `json:"oldest,omitzero"`
	Newest  time.Time `json:"newest,omitzero"`
	// Last is the newest entry's hash. Kept elsewhere, it vouches for all before it.
	Last string `json:"last,omitempty"`
	// Torn counts the lines that a crash left half written, and Unanchored the newest entries that the head does not cover yet.
	Torn       int `json:"torn_lines"`
	Unanchored int `json:"unanchored"`
	// Expired counts the files that retention has deleted.
	Expired  int       `json:"expired_files"`
	Problems []Problem `json:"problems"`
	Unlisted int       `json:"unlisted_problems,omitempty"`
}

// Add notes a problem.
func (v *Verification) Add(p Problem) {
	v.Intact = false
	if len(v.Problems) < maxProblems {
		v.Problems = append(v.Problems, p)
	} else {
		v.Unlisted++
	}
}

// Summary is the result in one sentence.
func (v *Verification) Summary() string {
	extent := printable.Count(v.Entries, "entry", "entries") + " in " + printable.Count(v.Files, "file", "files")
	switch {
	case !v.Intact:
		return fmt.Sprintf("The log is not as it was written: %s, among %s.",
			printable.Count(len(v.Problems)+v.Unlisted, "problem", "problems"), extent)
	case v.Entries == 0:
		return "The log is empty."
	}
	return "The log is intact: " + extent + "."
}

type verifier struct {
	Verification
	*snapshot
	store  state.Folder
	parser parser
	// expected is the prev that the next entry must have. It is empty after damage that explains a broken link.
	expected string
	// reachedHead means that the head's entry was met.
	reachedHead bool
	// path and line are where it is reading.
	path string
	line int
}

// Verify checks every entry and link, and both ends of the chain, in constant memory. Writers need not stop for it.
func Verify(store state.Folder) (Verification, error) {
	s, err := takeSnapshot(store)
	if err != nil {
		return Verification{}, err
	}
	defer s.close()
	v := verifier{snapshot: s, store: store, expected: s.head.start, reachedHead: s.hasHead && s.head.last == s.head.start}
	v.Verification = Verification{Intact: true, Files: len(s.files), Expired: max(0, s.head.firstFile-1), Problems: []Problem{}}
	next := v.Expired + 1
	for i, file := range s.files {
		if file.number > next && (i > 0 || s.hasHead) {
			v.missingFiles(next, file.number-1)
		}
		if err := v.checkFile(file); err != nil {
			return Verification{}, err
		}
		next = file.number + 1
	}
	v.findReordered()
	v.checkEnd()
	return v.Verification, nil
}

func (v *verifier) missingFiles(first, last int) {
	message := "this file is missing, and retention did not delete it"
	if last > first {
		message = "the files from this one to " + string(state.RotatedLog(last)) + " are missing, and retention did not delete them"
	}
	v.Add(Problem{Path: v.store.Path(state.RotatedLog(first)), Rule: FileRemoved, Message: message})
	v.expected = ""
}

func (v *verifier) checkFile(file segment) error {
	v.Bytes += file.Size()
	v.path, v.line = v.store.Path(file.name), 0
	for line, err := range linesForward(file, 0, file.Size()) {
		if err != nil {
			return err
		}
		if err := disk.CheckVersion(v.path, line.text, formatVersion); err != nil {
			return err
		}
		v.line++
		switch record, err := v.parser.parse(line.text); {
		case err == nil:
			v.checkEntry(&record)
		case !errors.Is(err, errTorn):
			v.Add(Problem{Path: v.path, Line: v.line, Rule: Edited, Message: "this line is neither an entry nor one that a crash tore"})
			v.expected = ""
		case len(line.text) > 0:
			v.Torn++
		}
	}
	return nil
}

func (v *verifier) checkEntry(r *Record) {
	note := func(damage Damage, message string) {
		v.Add(Problem{Path: v.path, Line: v.line, Rule: damage, ID: r.ID(), Message: message, before: v.expected, prev: r.Prev})
	}
	intact := r.Intact()
	switch {
	case !intact:
		note(Edited, "this entry was changed after it was written")
	case v.expected == "" || r.Prev == v.expected:
	case r.Hash == v.expected:
		note(Reordered, "this entry stands twice")
	default:
		note(Removed, "the entry that came before this one is missing, or was replaced")
	}
	if r.HeadLost {
		note(HeadLost, "the head was missing when this entry was written, so entries before it may have been cut off")
	}
	v.Entries++
	if v.Entries == 1 {
		v.Oldest = r.Time
	}
	v.Unanchored++
	if r.Hash == v.head.last {
		v.reachedHead, v.Unanchored = true, 0
	}
	v.Newest, v.Last, v.expected = r.Time, r.Hash, r.Hash
}

// findReordered looks for the entries that broken links want. One that was only moved now stands before another break, or last.
func (v *verifier) findReordered() {
	for i, p := range v.Problems {
		stands := func(other Problem) bool { return other.Rule != Edited && other.before == p.prev }
		if p.Rule == Removed && (p.prev == v.Last || slices.ContainsFunc(v.Problems, stands)) {
			v.Problems[i].Rule, v.Problems[i].Message = Reordered, "this entry is out of order: the one that came before it stands elsewhere"
		}
	}
}

func (v *verifier) checkEnd() {
	switch {
	case v.hasHead && !v.reachedHead:
		v.Unanchored = 0
		v.Add(Problem{
			Path: v.store.Path(state.Log), Rule: CutOff, ID: v.head.last[:idLength],
			Message: "the end is cut off: the last entry written, " + v.head.last[:idLength] +
				", is missing (a power failure can do that too)",
		})
	case !v.hasHead && v.Entries > 0:
		v.Unanchored = 0
		v.Add(Problem{
			Path: v.store.Path(state.LogHead), Rule: HeadLost, Message: "the head is missing or damaged, so the end may have been cut off",
		})
	}
}
