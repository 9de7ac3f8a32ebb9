package undo

import (
	"cmp"
	"maps"
	"slices"

	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/world"
	"agent-guard/rules"
)

// maxSearched is how many names are looked at in search of a session's new files.
const maxSearched = 50_000

// A Change is what has become of a file since before a session.
type Change string

// The changes.
const (
	Deleted  Change = "deleted"
	Moved    Change = "moved"
	Modified Change = "changed"
	Created  Change = "created"
)

// A Difference is a file that is not as it was before a session.
type Difference struct {
	Path    Path
	Change  Change
	MovedTo Path
	// Keeping and Size are those of the earlier version.
	Keeping Keeping
	Size    int64
}

// Differences is what a session has left behind.
type Differences struct {
	// Project has its symlinks resolved, as the files' paths have.
	Project Path
	// Files are in the order of their paths.
	Files []Difference
	// Reverted counts the files that its calls changed by name, and that are as they were again.
	Reverted int
	// Shelves has the ids of the saves of what it dropped from git's stash or index.
	Shelves []string
	// Partial means that not every file of the project was looked at.
	Partial bool
}

// DifferencesOf compares the disk with the saves of one session, as a restore of that session would. It changes nothing.
// The result is nil if the session has no saves.
func (s Store) DifferencesOf(session string, lists *rules.FileLists) (*Differences, error) {
	saves, err := s.Saves(session)
	saves = slices.DeleteFunc(saves, func(save *Save) bool { return save.Occasion == BeforeRestore || save.Occasion == Restored })
	if len(saves) == 0 {
		return nil, err
	}
	plan, err := s.Plan(Request{Reader: session, Session: session})
	if err != nil {
		return nil, err
	}
	c := comparison{
		planner:     &planner{Store: s, saves: saves, calls: callIndex{}, trees: trees{map[part][]git.Blob{}, map[part]*git.Status{}}},
		Differences: Differences{Project: resolve(string(saves[0].Project))},
		lists:       lists, sessionCalls: s.Calls(session), found: map[Path]Difference{}, existed: map[Path]bool{},
	}
	for _, step := range plan.Steps {
		c.addStep(step)
	}
	for _, shelf := range plan.Shelves {
		c.Shelves = append(c.Shelves, shelf.ID)
	}
	c.goThroughSaves()
	c.pairMoves(plan.Steps)
	c.Files = slices.SortedFunc(maps.Values(c.found), func(a, b Difference) int { return cmp.Compare(a.Path, b.Path) })
	return &c.Differences, nil
}

type comparison struct {
	*planner
	Differences
	lists        *rules.FileLists
	sessionCalls []*Call
	found        map[Path]Difference
	// existed says of each path that the saves have had so far whether it was there before the session.
	existed  map[Path]bool
	searched int
}

func (c *comparison) addStep(step *Step) {
	if step.Kind == Folder || step.Kind == Absent {
		return
	}
	d := Difference{Path: step.Path, Change: Modified, Keeping: InStore, Size: step.Size}
	if step.Action == Recreate {
		d.Change = Deleted
	}
	if step.Fault != nil || step.Later {
		d.Keeping = NotKept
	} else if step.Blob != "" {
		d.Keeping = InGit
	}
	c.found[d.Path] = d
}

// goThroughSaves finds what a restore has no step for: the files that are new, and those that are as they were.
func (c *comparison) goThroughSaves() {
	named, searchedRoots := map[Path]bool{}, map[Path]bool{}
	for _, save := range c.saves {
		switch {
		case save.Occasion == Checkpoint:
			c.addMadeByPrograms(save, searchedRoots)
		case save.Occasion == BeforeCall && c.mayHaveRun(save, c.stepsOf(save, "/")):
			for _, file := range save.Files {
				named[file.Path] = named[file.Path] || file.Kind == Regular || file.Kind == Link
				if c.meet(file.Path, file.Kind) && file.Kind == Absent {
					c.search(file.Path, c.isRebuildable, c.addCreated)
				}
			}
		}
	}
	for path, isFile := range named {
		if _, differs := c.found[path]; isFile && !differs && !isMissing(path) {
			c.Reverted++
		}
	}
}

// meet notes how a path was, and reports whether that is the first that is heard of it.
func (c *comparison) meet(path Path, kind Kind) bool {
	_, known := c.existed[path]
	if !known {
		c.existed[path] = kind != Absent
	}
	return !known
}

func (c *comparison) addCreated(path Path) {
	if !c.existed[path] {
		c.found[path] = Difference{Path: path, Change: Created, Keeping: New}
	}
}

// addMadeByPrograms adds the files that a folder's first checkpoint lacks, and that were written during one of the session's calls.
func (c *comparison) addMadeByPrograms(save *Save, searchedRoots map[Path]bool) {
	repos := save.Repos
	if project := resolve(string(save.Project)); save.repoOf(project) == nil && topOf(string(project)) == "" {
		repos = append(slices.Clip(repos), Repo{Root: project})
	}
	for _, repo := range repos {
		if searchedRoots[repo.Root] {
			continue
		}
		searchedRoots[repo.Root] = true
		for _, step := range c.stepsOf(save, repo.Root) {
			c.meet(step.Path, step.Kind)
		}
		switch {
		case repo.Store != "":
			for name := range c.trees.filesOf(repo.Root, "/") {
				c.addIfWritten(repo.Root + "/" + Path(name))
			}
		case save.Partial: // what it does not list may have been there all along
			c.Partial = true
		default:
			c.search(repo.Root, c.isDerived, c.addIfWritten)
		}
	}
}

func (c *comparison) isRebuildable(path Path) bool {
	return c.lists.IsRebuildable(string(path), []string{string(c.Project)})
}

// isDerived is for a project in which no git says what is ignored.
func (c *comparison) isDerived(path Path) bool {
	return c.isRebuildable(path) || c.lists.IsBuildOutput(string(path), []string{string(c.Project)})
}

func (c *comparison) addIfWritten(path Path) {
	if c.existed[path] || c.isRebuildable(path) {
		return
	}
	now, _ := machine.Stat(string(path)) // what cannot be seen is not listed
	wrote := func(call *Call) bool { return call.mayHaveChanged([]Path{path}, now.Changed) }
	if (now.Kind == world.File || now.Kind == world.Link) && slices.ContainsFunc(c.sessionCalls, wrote) {
		c.addCreated(path)
	}
}

// search visits the files at or beneath a path. It follows no link.
func (c *comparison) search(path Path, skips func(Path) bool, visit func(Path)) {
	if c.searched++; c.searched > maxSearched {
		c.Partial = true
		return
	}
	switch machine.Lstat(string(path)) {
	case world.File, world.Link:
		visit(path)
	case world.Folder:
		for _, entry := range machine.ReadDir(string(path)) {
			inner := path + "/" + Path(entry.Name)
			if entry.Name != ".git" && !skips(inner) {
				c.search(inner, skips, visit)
			}
		}
	default:
	}
}

// pairMoves makes one difference of a file that is gone and a new one: a call moved it there, or git has the same content for both.
func (c *comparison) pairMoves(steps []*Step) {
	staged := map[string]Path{}
	for part, status := range c.trees.statuses {
		for name, file := range status.Files {
			path := part.root + "/" + Path(name)
			if file.Blob != "" && c.found[path].Change == Created {
				staged[file.Blob] = min(path, cmp.Or(staged[file.Blob], path))
			}
		}
	}
	for _, step := range steps {
		gone, to := c.found[step.Path], cmp.Or(step.MovedTo, staged[step.Blob])
		if gone.Change == Deleted && c.found[to].Change == Created {
			gone.Change, gone.MovedTo = Moved, to
			c.found[step.Path] = gone
			delete(c.found, to)
		}
	}
}
