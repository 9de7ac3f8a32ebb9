package main

import (
	"slices"
	"strings"

	"agent-guard/internal/audit"
	"agent-guard/internal/audit/report"
	"agent-guard/internal/guard"
	"agent-guard/internal/state"
	"agent-guard/internal/undo"
)

// filesOf compares the disk with what was saved before and during a run. gap says why it could not.
func filesOf(run *report.Run) (files report.Files, gap string) {
	const unreadable = "The saved copies cannot be read from here, so the files that the run changed are not listed."
	copies, err := guard.OpenCopies("/" + strings.TrimPrefix(run.Project, "/"))
	if err != nil {
		return files, unreadable
	}
	found, err := copies.DifferencesOf(run.Session, copies.Lists)
	switch {
	case err != nil:
		return files, unreadable
	case found == nil && run.Saved:
		return files, "The run's saved copies have expired, were forgotten or are hidden here, so the files that it changed are not listed."
	case found == nil:
		return files, ""
	}
	files = report.Files{Root: string(found.Project), Reverted: found.Reverted, Stashes: found.Shelves, Partial: found.Partial}
	lists := map[undo.Change]*[]report.File{
		undo.Deleted: &files.Deleted, undo.Moved: &files.Moved, undo.Modified: &files.Changed, undo.Created: &files.Created,
	}
	for _, d := range found.Files {
		*lists[d.Change] = append(*lists[d.Change], report.File{
			Path: copies.Mask(string(d.Path)), MovedTo: copies.Mask(string(d.MovedTo)), Kept: string(d.Keeping), Size: d.Size,
		})
	}
	return files, ""
}

// changesIn sums up the saves of the period, the project and the session that a filter names.
func changesIn(store state.Folder, filter audit.Filter) (changes []*report.Change) {
	const latest = 3
	copies := undo.Store{State: store}
	saves, _ := copies.Saves("") // doctor reports what cannot be read
	filter = audit.Filter{
		Since: filter.Since, Until: filter.Until, Project: filter.Project, Session: filter.Session, SessionPrefix: filter.SessionPrefix,
	}
	saves = slices.DeleteFunc(saves, func(save *undo.Save) bool {
		return save.Occasion == undo.BeforeRestore ||
			!filter.Match(&audit.Record{Time: save.Time, Project: string(save.Project), Session: save.Session})
	})
	type version struct {
		session, path string
		saved         bool
	}
	bySession, seen := map[string]*report.Change{}, map[version]bool{}
	isNew := func(v version) bool {
		defer func() { seen[v] = true }()
		return !seen[v]
	}
	for _, entry := range copies.List(saves) {
		c := bySession[entry.Session]
		if c == nil {
			c = &report.Change{Session: entry.Session, Project: entry.Project}
			bySession[entry.Session], changes = c, append(changes, c)
		}
		if entry.Occasion == undo.Checkpoint {
			c.Checkpoints++
		}
		for _, file := range entry.Files {
			if file.Keeping == undo.InStore && isNew(version{c.Session, file.Path, true}) {
				c.Saved, c.Bytes = c.Saved+1, c.Bytes+file.Size
			}
			if entry.Occasion != undo.Checkpoint && !entry.Unconfirmed && isNew(version{c.Session, file.Path, false}) {
				if c.Changed++; len(c.Latest) < latest {
					c.Latest = append(c.Latest, strings.TrimPrefix(file.Path, entry.Project+"/"))
				}
			}
		}
	}
	return changes
}
