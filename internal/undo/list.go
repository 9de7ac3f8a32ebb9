package undo

import (
	"slices"
	"time"
)

// A Keeping says where a listed file's content is.
type Keeping string

// The keepings.
const (
	InStore Keeping = "saved"
	InGit   Keeping = "git"
	// New is for a file that the call made, and NotKept for one of which there is no copy.
	New     Keeping = "new"
	NotKept Keeping = "not-saved"
)

// An Entry is a save as people and scripts see it. Its texts are not yet escaped.
type Entry struct {
	Version  int       `json:"v"`
	ID       string    `json:"id"`
	Occasion Occasion  `json:"occasion"`
	Time     time.Time `json:"time"`
	Session  string    `json:"session"`
	Agent    string    `json:"agent,omitempty"`
	Project  string    `json:"project"`
	Tool     string    `json:"tool,omitempty"`
	Summary  string    `json:"summary"`
	// Commit stands for the tracked files that a checkpoint does not list.
	Commit string `json:"commit,omitempty"`
	// Unconfirmed means that a person was asked about the call, and it is not known to have run.
	// Partial means that a checkpoint has not looked at every file that git does not track.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	Partial     bool `json:"partial,omitempty"`
	// Bytes is the size of the files that are in the store.
	Bytes int64        `json:"bytes"`
	Files []ListedFile `json:"files"`
}

// A ListedFile is a file or a link.
type ListedFile struct {
	Path    string  `json:"path"`
	Size    int64   `json:"size"`
	Keeping Keeping `json:"kept"`
}

// Count is the number of its files that are kept in some way.
func (e Entry) Count(keeping Keeping) (n int) {
	for _, file := range e.Files {
		if file.Keeping == keeping {
			n++
		}
	}
	return n
}

// CanRestore reports whether there is anything to put back.
func (e Entry) CanRestore() bool { return e.Commit != "" || e.Count(InStore)+e.Count(InGit) > 0 }

// List describes saves, the newest first, each with the files that matter most first.
func (s Store) List(saves []*Save) (entries []Entry) {
	listed, calls := map[string]bool{}, callIndex{}
	for _, save := range slices.Backward(saves) {
		if save.Occasion != Restored && !listed[save.ID] {
			listed[save.ID] = true
			entry := s.describe(save)
			entry.Unconfirmed = save.Occasion != Checkpoint && calls.after(s, save).seemsRefused()
			entries = append(entries, entry)
		}
	}
	return entries
}

func (s Store) describe(save *Save) Entry {
	e := Entry{
		Version: formatVersion, ID: save.ID, Occasion: save.Occasion, Time: save.Time, Session: save.Session, Agent: save.Agent,
		Project: string(save.Project), Tool: save.Tool, Summary: save.Summary, Partial: save.Partial, Files: []ListedFile{},
	}
	if len(save.Repos) > 0 {
		e.Commit = save.Repos[0].Commit
	}
	for _, file := range save.Files {
		listed := ListedFile{Path: string(file.Path), Size: file.Size, Keeping: InStore}
		switch {
		case file.Kind == Folder, save.Occasion == Checkpoint && (file.Kind == Absent || file.Blob != ""):
			continue
		case file.Kind == Absent:
			listed.Keeping = New
		case file.Blob != "":
			listed.Keeping = InGit
		case !s.Holds(file):
			listed.Keeping = NotKept
		default:
			e.Bytes += file.Size
		}
		e.Files = append(e.Files, listed)
	}
	order := []Keeping{InStore, NotKept, InGit, New}
	slices.SortStableFunc(e.Files, func(a, b ListedFile) int { return slices.Index(order, a.Keeping) - slices.Index(order, b.Keeping) })
	return e
}
