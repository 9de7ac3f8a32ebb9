package stakes

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/undo"
)

// MaxWalked is how many names one call looks at beneath folders.
const MaxWalked = 250_000

// MaxExamined is how many committed files are looked at for their modes. Further ones are taken to have git's.
const MaxExamined = 10_000

var errTooMany = errors.New("there are too many files to look through")

// A survey lists the files of one save.
type survey struct {
	*Stakes
	occasion undo.Occasion
	// note is added to the call's summary.
	note   string
	items  []*undo.Item
	byPath map[undo.Path]*undo.Item
	causes map[*undo.Item]*event.Effect
	repos  map[*git.Repo]undo.Repo
	// named are the paths that the call names, and taking the effects that take the person's work.
	named    []undo.Path
	taking   []*event.Effect
	walked   int
	compared int64
	examined int
	byOthers map[*event.Effect][]effects.Change

	// partial and previous are for a checkpoint.
	partial  bool
	previous *undo.Save
}

func (s *Stakes) newSurvey(occasion undo.Occasion) *survey {
	if s.lists == nil {
		s.lists, s.state = s.Policy.FileLists(s.Home), undo.Path(world.Resolve(s.World, s.Store.State.Root()))
		s.calls = sync.OnceValue(func() []*undo.Call { return s.Store.Calls(s.Event.Session) })
		s.repos, s.known, s.marked = map[string]*git.Repo{}, map[*git.Repo]*knowledge{}, map[string]bool{}
	}
	return &survey{
		Stakes: s, occasion: occasion,
		byPath: map[undo.Path]*undo.Item{}, causes: map[*undo.Item]*event.Effect{}, repos: map[*git.Repo]undo.Repo{},
	}
}

// isState keeps the store from saving itself, where it lies in a project.
func (s *Stakes) isState(name string) bool { return s.state != "/" && undo.Path(name).Within(s.state) }

// A blow is what one effect does to the files that it reaches.
type blow struct {
	effect *event.Effect
	roots  []string
	need   undo.Need
	// leaves is that of undo.Item. loses means a delete or a discard, and wholesale one that must not take the person's work.
	leaves, loses, wholesale bool
	// picks is nil if it reaches all that is beneath a folder.
	picks func(path string) bool
	// from and to are those of a move.
	from, to string
}

func (b blow) reaches(path string) bool { return b.picks == nil || b.picks(path) }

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

// maxWalkedForWanted keeps a rename or a chmod of a large folder quick.
const maxWalkedForWanted = 20_000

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
	return stat.Kind != world.File || s.compared > budget || s.hasContent(name, blob)
}

// weighOwner marks a blow that takes the person's work, which goes by one file and is known by another name.
func (s *survey) weighOwner(file, name string, b blow) {
	if !b.wholesale || b.effect.Facts.Has(event.LosesWork) {
		return
	}
	if stat, err := s.World.Stat(file); err != nil || !s.owners().isOwnFile(file, stat) {
		s.takes(b.effect, name)
	}
}

func (s *survey) takes(e *event.Effect, name string) {
	if !e.Facts.Has(event.LosesWork) {
		e.Facts.Add(event.LosesWork)
		e.Why = joined(e.Why, "Among that is "+s.quoted(undo.Path(name))+".")
		s.taking = append(s.taking, e)
	}
}

func (s *survey) addCommitted(name string, stat world.Stat, repo *git.Repo, blob string) {
	if item := s.item(name, stat); item != nil && item.Need == undo.Noted {
		if item.Kind == undo.Regular {
			item.Blob = blob
		}
		s.noteRepo(repo)
	}
}

func (s *survey) addUnexamined(name string, at place) {
	if s.byPath[undo.Path(name)] == nil {
		file := at.file(name)
		s.items = append(s.items, &undo.Item{File: undo.FileOf(undo.Path(name), git.Blob{ID: file.Blob, Mode: file.Mode}, undo.Repo{})})
		s.noteRepo(at.repo)
	}
}

func (s *survey) noteRepo(repo *git.Repo) {
	if _, noted := s.repos[repo]; !noted {
		s.repos[repo] = undo.Repo{Root: undo.Path(repo.Root), Store: undo.Path(repo.Common)}
	}
}

// item returns the one item of a path, or nil for what is no file.
func (s *survey) item(name string, stat world.Stat) *undo.Item {
	item := s.byPath[undo.Path(name)]
	if item == nil {
		file := undo.Describe(s.World, name, stat)
		if file == nil {
			return nil
		}
		item = &undo.Item{File: *file, Leaves: true}
		s.items, s.byPath[item.Path] = append(s.items, item), item
	}
	return item
}

// add is for what git cannot give back.
func (s *survey) add(name string, stat world.Stat, b blow) {
	item := s.item(name, stat)
	if item == nil {
		return
	}
	if b.need > item.Need || b.loses && !item.Lost {
		item.Need, s.causes[item] = max(item.Need, b.need), b.effect
	}
	if rest, isMoved := strings.CutPrefix(name, b.from); isMoved && b.to != "" {
		item.MovedTo = undo.Path(b.to + rest)
	}
	item.Blob, item.Leaves = "", item.Leaves && b.leaves
	item.Lost = item.Lost || b.loses && (item.Kind == undo.Regular || item.Kind == undo.Link)
	if item.Kind == undo.Regular && !item.Database && s.isDatabase(name, stat) {
		item.Database = true
		s.addJournals(name, b)
	}
	for _, ending := range undo.JournalEndings() {
		if database, isJournal := strings.CutSuffix(name, ending); isJournal && s.byPath[undo.Path(database)] == nil && b.effect != nil {
			if stat, _ := s.World.Stat(database); stat.Kind == world.File {
				s.add(database, stat, blow{effect: b.effect, need: undo.Wanted, leaves: true})
			}
		}
	}
}

func (s *survey) isDatabase(name string, stat world.Stat) bool {
	const smallestPage = 512
	return slices.Contains([]string{".db", ".db3", ".sqlite", ".sqlite3"}, path.Ext(name)) ||
		stat.Size > 0 && stat.Size%smallestPage == 0 && strings.HasPrefix(s.World.Head(name), "SQLite format 3\x00")
}

// addJournals copies them even if the database is linked, since a program that has them open goes on writing.
func (s *survey) addJournals(database string, b blow) {
	b.leaves, b.loses = false, false
	for _, ending := range undo.JournalEndings() {
		if stat, _ := s.World.Stat(database + ending); stat.Kind == world.File {
			s.add(database+ending, stat, b)
		}
	}
}

// fail records a path that could not be looked at.
func (s *survey) fail(name string, b blow, cause error) {
	if b.need == undo.Needed {
		item := &undo.Item{File: undo.File{Path: undo.Path(name), Kind: undo.Regular, Lost: b.loses}, Need: b.need, Fault: cause}
		s.items, s.causes[item] = append(s.items, item), b.effect
	}
}
