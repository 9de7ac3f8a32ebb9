package report

import (
	"fmt"
	"slices"
	"strings"

	"agent-guard/internal/audit/history"
	"agent-guard/internal/text/amount"
	"agent-guard/internal/text/printable"
)

// Files is how the disk differs now from what it was before a run.
type Files struct {
	// Root is the project's folder as the paths have it.
	Root    string `json:"root,omitempty"`
	Deleted []File `json:"deleted,omitempty"`
	Moved   []File `json:"moved,omitempty"`
	Changed []File `json:"changed,omitempty"`
	Created []File `json:"created,omitempty"`
	// Reverted counts those that the run changed, and that are as they were again.
	Reverted int `json:"reverted,omitempty"`
	// Stashes has the ids of the saves of what the run dropped from git's stash or index.
	Stashes []string `json:"stashes,omitempty"`
	// Partial means that there may be more.
	Partial bool `json:"partial,omitempty"`
}

// A File is one that differs. Kept and Size are of its earlier version.
type File struct {
	Path    string `json:"path"`
	MovedTo string `json:"moved_to,omitempty"`
	// Kept is "saved", "git", "not-saved" or "new", as in the list of saves.
	Kept string `json:"kept"`
	Size int64  `json:"size,omitempty"`
}

func (f File) isSaved() bool { return f.Kept == "saved" }
func (f File) isLost() bool  { return f.Kept == "not-saved" }

const lostLabel = "NOT SAVED"

func (f File) label() string {
	switch {
	case f.isSaved():
		return "saved, " + amount.Size(f.Size)
	case f.isLost():
		return lostLabel
	case f.Kept == "git":
		return "in git"
	}
	return f.Kept
}

// earlier lists the files that were there before the run, and that a test picks.
func (f Files) earlier(picks func(File) bool) []File {
	return slices.DeleteFunc(slices.Concat(f.Deleted, f.Moved, f.Changed), func(file File) bool { return !picks(file) })
}

// A Change is what one session did to files, as far as its calls named them.
type Change struct {
	Session string `json:"session"`
	Project string `json:"project"`
	// Changed counts the files that it made, changed or deleted. Saved counts those with a copy, its checkpoints' too.
	Changed     int   `json:"changed"`
	Saved       int   `json:"saved"`
	Bytes       int64 `json:"bytes"`
	Checkpoints int   `json:"checkpoints"`
	// Latest names the files that it changed last.
	Latest []string `json:"latest,omitempty"`
}

func (r *Report) fileSection() section {
	f := r.Files
	s := section{id: "files", title: "Files", lead: f.summary()}
	s.add(r.filePart("Deleted", f.Deleted))
	s.add(r.filePart("Moved", f.Moved))
	s.add(r.filePart("Changed", f.Changed))
	s.add(r.filePart("Created", f.Created))
	if len(f.earlier(File.isLost)) > 0 {
		s.tone = alarm
	}
	if len(f.earlier(func(file File) bool { return !file.isLost() })) > 0 {
		undo := "agent-guard undo --session " + printable.ShellWord(r.Run.Session)
		s.commands = []suggestion{{"To compare", undo + " --diff"}, {"To undo", undo}}
		s.foot = "`agent-guard undo PATH` brings back one file."
		if len(f.Created)+len(f.Moved) > 0 {
			s.foot += " An undo leaves new files in place."
		}
	}
	for _, id := range f.Stashes[:min(len(f.Stashes), openRows)] {
		s.commands = append(s.commands, suggestion{"To get a dropped stash back", "agent-guard undo " + printable.ShellWord(id)})
	}
	return s
}

func (f Files) summary() string {
	var sentences []string
	if saved := f.earlier(File.isSaved); len(saved) > 0 {
		var size int64
		for _, file := range saved {
			size += file.Size
		}
		sentences = append(sentences, fmt.Sprintf("The guard saved %s (%s).", printable.Count(len(saved), "file", "files"), amount.Size(size)))
	}
	if lost := len(f.earlier(File.isLost)); lost > 0 {
		sentences = append(sentences, printable.Count(lost, "file", "files")+" cannot be brought back.")
	}
	if f.Reverted > 0 {
		sentences = append(sentences,
			printable.Count(f.Reverted, "file that the run touched is as it was", "files that the run touched are as they were")+" before.")
	}
	if len(f.Stashes) > 0 {
		sentences = append(sentences, "The run dropped work from git's stash or index, and that was saved.")
	}
	if f.Partial {
		sentences = append(sentences, "The project is too large to be looked through whole, so there may be more.")
	}
	return strings.Join(sentences, " ")
}

// filePart has first what is lost, and then what only the guard has a copy of.
func (r *Report) filePart(title string, files []File) section {
	rank := func(f File) int { return slices.Index([]bool{f.isLost(), f.isSaved(), true}, true) }
	part := section{title: title, open: openLines, columns: []column{{style: keeping}, {style: name}}}
	for _, file := range slices.SortedStableFunc(slices.Values(files), func(a, b File) int { return rank(a) - rank(b) }) {
		shown := r.relative(file.Path)
		if file.MovedTo != "" {
			shown += " → " + r.relative(file.MovedTo)
		}
		part.rows = append(part.rows, []string{file.label(), shown})
	}
	return part
}

func (r *Report) changeSection() section {
	s := section{
		id: "changes", title: "Files changed and saved", open: openRows,
		foot:    "`agent-guard report --session ID` names every file of a session.",
		columns: []column{{"Session", word}, {"Changed", number}, {"Saved", number}, {"Size", number}, {"Latest", plain}, {"To undo it", command}},
	}
	for _, c := range r.Changes {
		session := history.Short(c.Session)
		s.rows = append(s.rows, append(numbers(session, c.Changed, c.Saved),
			amount.Size(c.Bytes), strings.Join(c.Latest, ", "), "agent-guard undo --session "+printable.ShellWord(session)))
	}
	return s
}
