package undo

import (
	"fmt"
	"maps"
	"slices"
)

// journalsOf returns a step for each journal of a database, from the database's own save.
func (p *planner) journalsOf(database *Step) (journals []*Step) {
	if !database.Database {
		return nil
	}
	for _, ending := range JournalEndings() {
		journal := &Step{File: File{Path: database.Path + Path(ending), Kind: Absent}, Save: database.Save}
		if i := slices.IndexFunc(database.Save.Files, func(f *File) bool { return f.Path == journal.Path }); i >= 0 {
			journal.File = *database.Save.Files[i]
		}
		journal.compare(p.Store)
		journals = append(journals, journal)
	}
	return journals
}

// keepJournalsWithDatabases takes both from one save. A journal from another time would corrupt the database.
func (p *planner) keepJournalsWithDatabases() {
	for _, database := range slices.Collect(maps.Values(p.chosen)) {
		database.compare(p.Store)
		journals := p.journalsOf(database)
		for _, journal := range journals {
			if database.Fault == nil && journal.Fault != nil {
				database.Action, database.Fault = Replace, fmt.Errorf("its journal cannot be restored with it: %w", journal.Fault)
			}
		}
		for _, journal := range journals {
			if p.chosen[journal.Path] = journal; database.Fault != nil {
				delete(p.chosen, journal.Path)
			}
		}
	}
}
