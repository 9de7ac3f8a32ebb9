package stakes

import (
	"path"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/undo"
)

// maxWalkedForWanted keeps a rename or a chmod of a large folder quick.
const maxWalkedForWanted = 20_000

// folder adds all that a blow reaches beneath one.
func (s *survey) folder(name string, b blow) {
	if at := s.placeOf(name); at.holdsTracked(name) || !s.isBeneathMark(name, b.roots) {
		s.walk(name, at, b)
	}
}

func (s *survey) walk(folder string, at place, b blow) {
	entries := s.World.ReadDir(folder)
	s.walked += len(entries)
	switch {
	case b.need == undo.Wanted && s.walked > maxWalkedForWanted:
		return
	case s.walked > MaxWalked:
		s.fail(folder, b, errTooMany)
		return
	case time.Now().After(s.until):
		s.fail(folder, b, undo.ErrSlow)
		return
	}
	if inner := s.enter(folder, entries, at); inner.repo != at.repo {
		// Its history may be the only one, unless the work tree around it has given it up as ignored.
		if inner.repo.Dir == folder+"/.git" && b.reaches(inner.repo.Dir) && at.standingOf(s, folder) != ignored {
			s.weighOwner(inner.repo.Dir+"/objects/info", folder, b)
		}
		at, b.roots = inner, append(slices.Clip(b.roots), folder)
	} else if s.isDisposable(folder, entries, at, b.roots) {
		return
	}
	if stat, err := s.World.Stat(folder + "/."); err != nil {
		s.fail(folder, b, err)
	} else if b.reaches(folder) {
		s.add(folder, stat, b)
	}
	for _, entry := range entries {
		switch name := strings.TrimSuffix(folder, "/") + "/" + entry.Name; {
		case entry.Kind != world.Folder && !b.reaches(name), entry.Name == ".git" && !b.reaches(name):
		case entry.Kind == world.File && s.examined >= MaxExamined && at.standingOf(s, name) == committed && !s.isDoomed(at.repo):
			s.addUnexamined(name, at)
		case entry.Kind != world.Folder:
			stat, _ := s.World.Stat(name) // the folder can be searched
			s.file(name, stat, at, b)
		case !s.isState(name) && !s.lists.IsRebuildable(name, b.roots):
			s.walk(name, at, b)
		}
	}
}

// file adds one whose standing with git is known.
func (s *survey) file(name string, stat world.Stat, at place, b blow) {
	standing := at.standingOf(s, name)
	switch {
	case stat.Kind == world.Absent:
	case standing == committed && !s.isDoomed(at.repo) && s.isVerbatim(name, stat, at.file(name).Blob):
		s.examined++
		s.addCommitted(name, stat, at.repo, at.file(name).Blob)
	case s.lists.IsRebuildable(name, b.roots):
	case standing == ignored && !strings.Contains(name, "/.git/") && s.lists.IsBuildOutput(name, b.roots):
	default:
		looksBuilt := standing == unversioned && s.lists.IsBuildOutput(name, b.roots)
		isOnlyCopy := standing != committed || s.isDoomed(at.repo)
		isPointer := path.Base(name) == ".git"
		b.loses = b.loses && isOnlyCopy && !looksBuilt && !isPointer
		s.add(name, stat, b)
		if standing == uncommitted || standing == unversioned && !looksBuilt {
			s.weighOwner(name, name, b)
		}
	}
}

// isVerbatim reports whether git has a committed file's very bytes, and not a converted form. Past some files, git's word will do.
func (s *survey) isVerbatim(name string, stat world.Stat, blob string) bool {
	const budget, perFile = 64 << 20, 32 << 10
	s.compared += stat.Size + perFile
	return stat.Kind != world.File || s.compared > budget || world.HasBlob(s.World, name, blob)
}

// weighOwner marks a blow that takes the person's work, which goes by one file and is known by another name.
func (s *survey) weighOwner(file, name string, b blow) {
	if !b.wholesale || b.effect.Facts.Has(event.LosesWork) {
		return
	}
	if stat, err := s.World.Stat(file); err != nil || !isPlaceholder(stat) && !s.owners().isOwnFile(file, stat) {
		s.takes(b.effect, name)
	}
}

func (s *survey) takes(e *event.Effect, name string) {
	if !e.Facts.Has(event.LosesWork) {
		e.Facts.Add(event.LosesWork)
		e.Why = joined(e.Why, "That includes "+s.quoted(undo.Path(name))+".")
		s.taking = append(s.taking, e)
	}
}
