package stakes

import (
	"path"
	"slices"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/undo"
)

// change adds the files that a write, a delete or a move reaches.
func (s *survey) change(c effects.Change) {
	b := blow{effect: c.Effect, roots: c.Roots, need: undo.Needed}
	switch {
	case c.Manner == effects.Removes:
		b.leaves, b.loses, b.wholesale = true, true, c.Deep && c.Roots != nil
	case c.Manner == effects.Moves && s.isLeftUnsafe(c):
		// It lives on under another name, so a link would not do.
		if remover := s.removerOf(c); remover != nil {
			b.effect, b.loses, b.wholesale = remover.Effect, true, remover.Deep && remover.Roots != nil && c.Roots != nil
		}
	case c.Manner != effects.Replaces, c.Guessed:
		b.need, b.from, b.to = undo.Wanted, c.Path, c.To
	}
	if c.Only != "" {
		b.picks = c.Picks
	}
	if s.lists.IsRebuildable(c.Path, c.Roots) {
		if c.Path == c.Effect.Path {
			c.Effect.Facts.Add(event.Rebuildable)
		}
		return
	}
	stat, err := s.World.Stat(c.Path)
	switch {
	case err != nil:
		s.fail(c.Path, b, err)
	case s.isState(c.Path), stat.Kind == world.Special, stat.Kind == world.Absent && c.TakesAway():
		return
	case stat.Kind == world.Absent:
		c.Path = s.firstAbsent(c.Path)
		s.add(c.Path, stat, b)
	case stat.Kind == world.Folder && c.Deep:
		s.folder(c.Path, b)
	case stat.Kind == world.Folder:
		s.add(c.Path, stat, b)
	case s.isCopyOfItself(c, stat):
	case b.wholesale:
		s.file(c.Path, stat, s.placeOf(c.Path), b)
	default:
		s.single(c.Path, stat, b)
	}
	s.named = append(s.named, undo.Path(c.Path))
}

// isLeftUnsafe reports whether a move ends where nothing is saved, or where the same call goes on to destroy.
func (s *survey) isLeftUnsafe(move effects.Change) bool {
	if move.To == "" || len(s.lowered.Discards) > 0 || s.lists.IsRebuildable(move.To, move.Roots) ||
		s.lists.IsBuildOutput(move.To, move.Roots) {
		return true
	}
	return s.threatsTo(move) != nil
}

func (s *survey) removerOf(move effects.Change) *effects.Change {
	changes := s.threatsTo(move)
	if i := slices.IndexFunc(changes, func(c effects.Change) bool { return c.Manner == effects.Removes }); i >= 0 {
		return &changes[i]
	}
	return nil
}

// threatsTo returns what the call's other commands destroy at, above or beneath the end of a move.
func (s *survey) threatsTo(move effects.Change) (found []effects.Change) {
	others, known := s.byOthers[move.Effect.By]
	if !known {
		others = slices.DeleteFunc(slices.Clone(s.lowered.Changes), func(c effects.Change) bool {
			return c.Manner == effects.Amends || c.Effect.By == move.Effect.By
		})
		s.byOthers = map[*event.Effect][]effects.Change{move.Effect.By: others} // one command's changes come together
	}
	for _, c := range others {
		if to := undo.Path(move.To); undo.Path(c.Path).Within(to) || c.Deep && to.Within(undo.Path(c.Path)) {
			found = append(found, c)
		}
	}
	return found
}

// isCopyOfItself knows a large file that a mirror is brought up to date with, as rsync does: by its size and its date.
func (s *survey) isCopyOfItself(c effects.Change, stat world.Stat) bool {
	source := s.lowered.Rewrites[c.Effect]
	if stat.Size <= undo.SmallFile || source.File == "" || source.File == c.Path || source.Filtered {
		return false
	}
	other, _ := s.World.Stat(source.File)
	return other.Size == stat.Size && other.Modified == stat.Modified && other.Inode != stat.Inode
}

// firstAbsent returns the outermost folder that would have to be made for a path, or else the path.
func (s *survey) firstAbsent(name string) string {
	for parent := path.Dir(name); parent != name && s.World.Lstat(parent) == world.Absent; parent = path.Dir(name) {
		name = parent
	}
	return name
}

// single adds a file without a look at the whole work tree, which an everyday edit could not afford.
func (s *survey) single(name string, stat world.Stat, b blow) {
	repo := s.repoAt(path.Dir(name))
	blob, tracked := s.committedAs(repo, name, stat)
	switch {
	case blob != "" && !s.isDoomed(repo):
		s.addCommitted(name, stat, repo, blob)
	case !tracked && s.isBeneathMark(name, b.roots):
	case !tracked && repo != nil && s.lists.IsBuildOutput(name, b.roots) && s.World.Ignored(repo, name):
	default:
		s.add(name, stat, b)
	}
}
