package undo

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"agent-guard/internal/state"
)

// A Choice is the saves and the paths that a person wants dropped.
type Choice struct {
	// Files counts their versions.
	Files int
	ids   []string
	paths []Path
}

func (c Choice) takes(save *Save, file *File) bool {
	return slices.Contains(c.ids, save.ID) || slices.ContainsFunc(c.paths, file.Path.Within)
}

// Choose reads each name as an id, or else as a path from a folder.
func (s Store) Choose(folder string, names []string) (Choice, error) {
	saves, unread := s.Saves("")
	var c Choice
	for _, name := range names {
		save, err := Find(saves, name)
		path := Resolve(folder, name)
		lists := func(save *Save) bool {
			return slices.ContainsFunc(save.Files, func(file *File) bool { return file.Path.Within(path) })
		}
		switch {
		case err != nil:
			return c, err
		case save != nil:
			c.ids = append(c.ids, save.ID)
		case slices.ContainsFunc(saves, lists):
			c.paths = append(c.paths, path)
		default:
			return c, errors.Join(fmt.Errorf("nothing is saved with the id or the path %s; see what is with: agent-guard undo", name), unread)
		}
	}
	for _, save := range saves {
		for _, file := range save.Files {
			if file.Kind != Absent && file.Kind != Folder && c.takes(save, file) {
				c.Files++
			}
		}
	}
	return c, nil
}

// Forget drops what was chosen. A save keeps a file's name, or its commit's version would pass for the saved one.
func (s Store) Forget(chosen Choice) error {
	c, err := s.begin()
	if err != nil {
		return err
	}
	defer c.end()
	defer c.recount()
	for _, journal := range s.journals() {
		saves, fault := s.read(journal, "")
		var kept []byte
		changed := false
		for _, save := range saves {
			if slices.Contains(chosen.ids, save.ID) {
				changed = true
				continue
			}
			for _, file := range save.Files {
				if chosen.takes(save, file) && file.Kind != Absent && file.Kind != Folder {
					*file, changed = File{Path: file.Path, Kind: Regular, Stamp: Stamp{Changed: file.Changed}}, true
				}
			}
			kept = append(kept, save.line()...)
		}
		if changed {
			fault = s.State.Replace(journal, kept)
		}
		err = errors.Join(err, fault)
	}
	return err
}

// ForgetAll empties the store, whatever is in it.
func (s Store) ForgetAll() error {
	lock, err := s.State.Lock(state.UndoSize)
	if err != nil {
		return err
	}
	defer lock.Close()
	err = lock.Overwrite(nil)
	for _, name := range []state.Name{state.UndoSaves, state.UndoCopies, state.UndoLinks} {
		err = errors.Join(err, os.RemoveAll(s.State.Path(name)))
	}
	return err
}
