package undo

import (
	"slices"
)

// Lost returns the saved files whose only copy a call that has returned did delete or discard, and the ids of their saves.
// Of a stash, and of a call that goes on, that cannot be seen: they count unless the call failed.
func (s Store) Lost(session string, call *Call, failed bool) (files []*File, ids []string) {
	for _, id := range call.Losses {
		saves, _ := s.read(journalOf(session), `"id":"`+id+`"`) // what cannot be read cannot be brought back either
		if len(saves) == 0 {
			continue
		}
		save := saves[len(saves)-1]
		lost := slices.DeleteFunc(save.Files, func(file *File) bool {
			if !file.Lost || file.Unsaved || save.Occasion == Shelf || call.Lasting {
				return !file.Lost || file.Unsaved || failed
			}
			now, _ := machine.Stat(string(file.Path))
			return StampOf(now).Identity == file.Identity
		})
		if len(lost) > 0 {
			files, ids = append(lost, files...), append([]string{id}, ids...)
		}
	}
	return files, ids
}
