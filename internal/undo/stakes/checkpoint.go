package stakes

import (
	"maps"
	"slices"
	"strings"
	"time"

	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/undo"
)

// MaxIgnored is how many ignored files a checkpoint lists, those nearest to the top first.
const MaxIgnored = 1_000

// A project without git is taken whole up to this size. Of a larger one, only some small files are.
const (
	MaxUnversioned      = 5_000
	maxUnversionedBytes = 256 << 20
)

// surveyProject lists the project for this turn's checkpoint, with the worktrees of it that hold some folders.
func (s *Stakes) surveyProject(folders []string) {
	c := checkpoint{survey: s.newSurvey(undo.Checkpoint), most: MaxUnversioned}
	c.previous = s.Store.LastCheckpoint(s.Event.Session)
	home, project := world.Resolve(s.World, s.Home), world.Resolve(s.World, s.Event.Project)
	roots := []string{project}
	if own := s.repoAt(project); own != nil {
		roots[0], c.most = own.Root, MaxIgnored
		for _, folder := range folders {
			if here := s.repoAt(world.Resolve(s.World, folder)); here != nil && here.Common == own.Common {
				roots = append(roots, here.Root)
			}
		}
	}
	roots = s.Store.WithoutCheckpoint(s.Event.Session, roots...)
	s.covered = slices.Concat(folders, roots)
	for _, root := range roots {
		// A session that began in home or above has no project.
		if !undo.Path(home).Within(undo.Path(root)) && s.World.Lstat(root) == world.Folder {
			c.add(root, undo.Needed)
		}
	}
	c.addTheRest()
	if c.most == MaxUnversioned {
		c.takeWhole()
	}
	c.reuseCopies()
	s.checkpoint = c.survey
}

type checkpoint struct {
	*survey
	// queue holds the folders that are still to be looked through.
	queue []visit
	// ignored counts the files that are only wanted, up to most.
	ignored, most int
	// clean lists the committed files that have been seen, of which only the modes are in no commit.
	clean map[*git.Repo][]cleanFile
}

type visit struct {
	folder string
	at     place
	root   string
}

// A cleanFile may be a folder that holds some.
type cleanFile struct {
	name string
	mode uint32
	// gitMode is one of git's, or empty for a folder.
	gitMode string
}

// add takes a work tree's uncommitted files from git's own list, so that no limit on looking can leave one out.
func (c *checkpoint) add(root string, need undo.Need) {
	var at place
	if repo := c.repoAt(root); repo != nil && repo.Root == root {
		if _, done := c.repos[repo]; done {
			return
		}
		at = c.wholeOf(repo)
		if at.status == nil { // git cannot say, so any file may be an only copy
			c.walk(root, at, blow{roots: []string{root}, need: need, picks: c.mayKeep(root)})
			return
		}
		c.repos[repo] = undo.Repo{Root: undo.Path(root), Store: undo.Path(repo.Common), Commit: at.status.Head}
		c.addUncommitted(at, need)
	}
	c.queue = append(c.queue, visit{folder: root, at: at, root: root})
}

// mayKeep leaves out what no call is known to change and the store should not hold.
func (c *checkpoint) mayKeep(root string) func(string) bool {
	return func(name string) bool {
		return undo.Path(name).Parent()+"/.git" != undo.Path(name) && !c.lists.IsCredential(name, []string{root}) && !c.IsDecoy(name)
	}
}

func (c *checkpoint) addUncommitted(at place, need undo.Need) {
	root := at.repo.Root
	var names []string
	for name, file := range at.status.Files {
		if file.Staged || file.Modified || file.Unwatched || file.Submodule {
			names = append(names, root+"/"+name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		b := blow{roots: []string{root}, need: need}
		if c.isState(name) || c.lists.IsRebuildable(name, b.roots) || at.file(name).Blob == "" && c.isBeneathMark(name, b.roots) {
			continue
		}
		switch stat, err := c.World.Stat(name); {
		case err != nil:
			c.fail(name, b, err)
		case stat.Kind == world.Folder && c.repoAt(name) != at.repo:
			c.add(name, need)
		case stat.Kind == world.Absent && at.file(name).Unwatched, stat.Kind == world.Folder && at.file(name).Submodule:
		case stat.Kind == world.File && at.standingOf(c.survey, name) == committed:
		case len(c.items) > undo.MaxFiles:
			c.fail(root, b, errTooMany)
			return
		default:
			c.addFile(name, stat, b)
		}
	}
}

func (c *checkpoint) addFile(name string, stat world.Stat, b blow) {
	if isPlaceholder(stat) {
		return
	}
	if !c.mayKeep(b.roots[0])(name) {
		b.need = undo.Noted
	}
	c.survey.add(name, stat, b)
	if item := c.byPath[undo.Path(name)]; item != nil {
		item.Private = b.need == undo.Noted
	}
}

// addTheRest looks for small ignored files, for work trees among them, and for what no commit says: modes and empty folders.
func (c *checkpoint) addTheRest() {
	c.clean = map[*git.Repo][]cleanFile{}
	until := time.Now().Add(c.Patience / 4)
	for ; len(c.queue) > 0; c.queue = c.queue[1:] {
		if c.walked > MaxWalked || time.Now().After(until) {
			c.partial = true
			break
		}
		c.look(c.queue[0])
	}
	for _, repo := range slices.SortedFunc(maps.Keys(c.clean), byRoot) {
		c.addOddModes(repo)
	}
}

func (c *checkpoint) look(v visit) {
	roots, inGit := []string{v.root}, v.at.status != nil && !v.at.isAllIgnored(v.folder)
	if !inGit && c.ignored >= c.most {
		c.partial = true
		return
	}
	entries := c.World.ReadDir(v.folder)
	c.walked += len(entries)
	if v.folder != v.root && hasEntry(entries, ".git") && c.repoAt(v.folder) != v.at.repo {
		c.add(v.folder, undo.Wanted)
		return
	}
	if c.isDisposable(v.folder, entries, v.at, roots) || v.at.status == nil && c.lists.IsBuildOutput(v.folder, roots) {
		return
	}
	clean := len(c.clean[v.at.repo])
	for _, entry := range entries {
		switch name := v.folder + "/" + entry.Name; {
		case entry.Name == ".git", c.isState(name):
		case entry.Kind != world.Folder:
			c.lookAt(name, entry.Kind, v)
		case !c.lists.IsRebuildable(name, roots):
			c.queue = append(c.queue, visit{folder: name, at: v.at, root: v.root})
		}
	}
	if own, _ := c.World.Stat(v.folder); len(c.clean[v.at.repo]) > clean && v.folder != v.root {
		c.clean[v.at.repo] = append(c.clean[v.at.repo], cleanFile{name: v.folder, mode: own.Mode})
	} else if c.item(v.folder, own); !inGit {
		c.ignored++
	}
}

func (c *checkpoint) lookAt(name string, kind world.Kind, v visit) {
	b := blow{roots: []string{v.root}, need: undo.Wanted}
	switch standing := v.at.standingOf(c.survey, name); {
	case standing == committed && kind == world.File && c.examined < MaxExamined:
		c.examined++
		stat, _ := c.World.Stat(name)
		c.clean[v.at.repo] = append(c.clean[v.at.repo], cleanFile{name, stat.Mode, v.at.file(name).Mode})
	case standing >= uncommitted, c.lists.IsRebuildable(name, b.roots), c.lists.IsBuildOutput(name, b.roots):
	case c.ignored >= c.most:
		c.partial = true
	default:
		c.ignored++
		if stat, err := c.World.Stat(name); err == nil && stat.Kind != world.Absent {
			c.addFile(name, stat, b)
		}
	}
}

// addOddModes notes the usual modes of a work tree's committed files once, and lists those that have another.
func (c *checkpoint) addOddModes(repo *git.Repo) {
	counts, usual := map[cleanFile]int{}, map[string]uint32{}
	for _, file := range c.clean[repo] {
		file.name = ""
		if counts[file]++; counts[file] > counts[cleanFile{mode: usual[file.gitMode], gitMode: file.gitMode}] {
			usual[file.gitMode] = file.mode
		}
	}
	noted := c.repos[repo]
	noted.Mode, noted.ExecutableMode, noted.FolderMode = usual[git.PlainMode], usual[git.ExecutableMode], usual[""]
	c.repos[repo] = noted
	for _, file := range c.clean[repo] {
		if file.mode != usual[file.gitMode] {
			stat, _ := c.World.Stat(file.name)
			c.addCommitted(file.name, stat, repo, c.wholeOf(repo).file(file.name).Blob)
		}
	}
}

// takeWhole is for a project without git, where every file is an only copy. A folder such as Downloads is too large for that.
func (c *checkpoint) takeWhole() {
	var size int64
	for _, item := range c.items {
		size += item.Size
	}
	if c.partial || size > min(maxUnversionedBytes, c.Store.MaxSize/4) {
		c.partial = true
		return
	}
	for _, item := range c.items {
		if item.Need == undo.Wanted {
			item.Need = undo.Needed
		}
	}
}

// reuseCopies spares the store the reading of files that have not changed since the last checkpoint.
func (c *checkpoint) reuseCopies() {
	if c.previous == nil {
		return
	}
	for _, old := range c.previous.Files {
		// One that had only just been written may have been written again within the same tick of the clock.
		settled := c.previous.Time.Sub(time.Unix(0, old.Changed)) > time.Second
		if item := c.byPath[old.Path]; item != nil && item.Stamp == old.Stamp && item.Need != undo.Noted && settled {
			item.Copy = old.Copy
		}
	}
}

func byRoot(a, b *git.Repo) int { return strings.Compare(a.Root, b.Root) }

// HasCheckpoint reports whether one is due with this call.
func (s *Stakes) HasCheckpoint() bool { return s.checkpoint != nil }
