package stakes

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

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
	named  []undo.Path
	taking []*event.Effect
	// These count against the limits on looking.
	walked, examined int
	compared         int64
	// byOthers has the changes of all commands but the one whose moves are being looked at.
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
