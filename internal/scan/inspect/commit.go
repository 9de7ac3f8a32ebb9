package inspect

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/scan"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/unpack"
	"agent-guard/internal/sys/world"
)

// maxDiff bounds what is read from git for one commit or push.
const maxDiff = 128 << 20

type commitScan struct {
	*reading
	effects.Commit
	into sink
	// index is read when it is first asked for, which a commit of everything never does.
	index func() git.Index
}

// commit gives the git command the findings in what it would record or publish.
func (r *reading) commit(commit effects.Commit) error {
	baseline, _ := scan.ProjectBaseline(commit.Repo.Root) // one that cannot be read accepts nothing
	c := commitScan{
		reading: r, Commit: commit, into: sink{effect: commit.By, root: commit.Repo.Root, excuses: true, baseline: baseline},
	}
	c.By.Facts.Add(event.Commits)
	var err error
	switch {
	case c.Pushed != nil:
		err = c.unpublished()
	case c.Files != nil:
		err = c.whole(c.Files)
	default:
		c.index = sync.OnceValue(func() git.Index { return commit.Repo.ReadIndex(r.world) })
		added, forced := c.untracked(c.Added, "--exclude-standard"), c.untracked(c.Forced)
		err = errors.Join(c.changes(), c.newFiles(added), c.newFiles(forced), c.carried())
	}
	c.written()
	return err
}

func (c commitScan) unpublished() error {
	revisions := slices.Clone(c.Pushed)
	for i, revision := range revisions {
		if revision[0] == '-' || revision == "HEAD" {
			continue
		}
		known, err := c.Repo.Knows(c.world, revision)
		if err != nil {
			return err
		}
		if !known { // the call makes it first
			revisions[i] = "HEAD"
		}
	}
	err := c.diff(c.isExcluded,
		c.ask([]string{"log", "--ignore-missing"}, scan.LogFlags(), revisions, []string{"--not", "--remotes", "--"}))
	for _, submodule := range c.submodules() {
		inner := c
		inner.Repo, inner.Pushed = submodule, append([]string{"HEAD"}, c.Pushed...)
		err = errors.Join(err, inner.unpublished())
	}
	return err
}

// submodules returns those that are checked out, if they are pushed too.
func (c commitScan) submodules() (repos []*git.Repo) {
	if !c.Submodules {
		return nil
	}
	for _, setting := range (git.Sources{}).ReadFile(c.world, c.Repo.Root+"/.gitmodules") {
		root := world.Resolve(c.world, path.Join(c.Repo.Root, setting.Value))
		if strings.HasSuffix(setting.Key, ".path") && strings.HasPrefix(root, c.Repo.Root+"/") {
			if repo := git.At(c.world, root); repo != nil {
				repos = append(repos, repo)
			}
		}
	}
	return repos
}

// An answer waits for what git printed.
type answer func() (string, error)

// ask starts git at once, so that several run side by side.
func (c commitScan) ask(args ...[]string) answer {
	result := sync.OnceValues(func() (string, error) { return c.world.Git(c.Repo, maxDiff, slices.Concat(args...)...) })
	go func() { _, _ = result() }() // whoever needs it waits for it
	return result
}

// changes scans the index, and the work tree in its place for the paths that are staged first.
func (c commitScan) changes() error {
	restaged := slices.Concat(c.Tracked, c.Added, c.Forced)
	var index answer
	if !c.Only && (!slices.Contains(restaged, c.Repo.Root) || c.Excluded != nil) && !c.Repo.NothingStaged(c.world, c.index()) {
		index = c.ask([]string{"diff", "--cached"}, scan.DiffFlags())
	}
	var err error
	if len(restaged) > 0 && (index != nil || c.Only || !c.holdNothing(restaged)) {
		tree := c.ask([]string{"diff-index"}, scan.DiffFlags(), []string{"HEAD", "--"}, restaged)
		if _, err := tree(); err != nil && !errors.Is(err, git.ErrTooMuch) {
			// Before the first commit there is no HEAD.
			tree = c.ask([]string{"diff-files"}, scan.DiffFlags(), []string{"--"}, restaged)
			restaged = nil
			if index == nil && !c.Only {
				index = c.ask([]string{"diff", "--cached"}, scan.DiffFlags())
			}
		}
		err = c.diff(c.isExcluded, tree)
	}
	if index == nil {
		return err
	}
	return errors.Join(err, c.diff(func(file string) bool { return isWithinAny(file, restaged) && !c.isExcluded(file) }, index))
}

func (c commitScan) isExcluded(file string) bool { return isWithinAny(file, c.Excluded) }

func isWithinAny(file string, paths []string) bool {
	return slices.ContainsFunc(paths, func(name string) bool { return strings.HasPrefix(file+"/", name+"/") })
}

func (c commitScan) diff(skip func(file string) bool, printed answer) error {
	text, err := printed()
	lastBlob := ""
	parsed := scan.Added(strings.NewReader(text), func(run scan.Run) {
		file := c.Repo.Root + "/" + run.Path
		name := strings.TrimPrefix(file, c.into.root+"/")
		switch {
		case skip(file), errors.Is(err, unpack.ErrTooMuch), run.NeedsBlob() && run.Blob == lastBlob:
		case run.NeedsBlob():
			lastBlob, err = run.Blob, errors.Join(err, c.blob(file, name, run.Blob))
		case run.Binary:
			err = errors.Join(err, c.stream(c.into, name, unpack.InMemory(run.Text)))
		default:
			c.text(c.into, name, run.Line, run.Text, false)
		}
	})
	return errors.Join(err, parsed)
}

func (c commitScan) blob(file, name, id string) error {
	content, err := c.world.Git(c.Repo, maxDiff, "cat-file", "blob", id)
	switch {
	case err == nil:
		return c.stream(c.into, name, unpack.InMemory(content))
	case c.Pushed == nil && c.world.Lstat(file) == world.File: // git has not been given it yet
		return c.file(c.into, file)
	}
	return err
}

func (c commitScan) untracked(paths []string, options ...string) answer {
	if len(paths) == 0 || c.fewTracked(paths) != nil {
		return func() (string, error) { return "", nil }
	}
	return c.ask([]string{"ls-files", "--others", "-z"}, options, []string{"--"}, paths)
}

// holdNothing saves a start of git where a few small files are committed: if all their text is harmless, so are their changes.
func (c commitScan) holdNothing(paths []string) bool {
	room := int64(64 << 10) // scanning more takes longer than asking git
	names, trial := c.fewTracked(paths), c.into
	trial.effect = &event.Effect{}
	for _, name := range names {
		file := c.Repo.Root + "/" + name
		stat, err := c.world.Stat(file)
		if room -= stat.Size; err != nil || room < 0 || stat.Kind != world.File || c.file(trial, file) != nil {
			return false
		}
	}
	return names != nil && trial.effect.Findings == nil
}

// fewTracked returns the files if a few are named, or a small folder, and none is new. That too saves a start of git.
func (c commitScan) fewTracked(paths []string) []string {
	const most = 64
	var names []string
	for todo, seen := slices.Clone(paths), 0; len(todo) > 0; todo, seen = todo[1:], seen+1 {
		name, inside := strings.CutPrefix(todo[0], c.Repo.Root+"/")
		if !inside || seen+len(todo) > most || strings.ContainsAny(name, `*?[\`) {
			return nil
		}
		if c.world.Lstat(todo[0]) != world.Folder {
			names = append(names, name)
			continue
		}
		entries := c.world.ReadDir(todo[0])
		if len(entries) == 0 { // or it cannot be listed
			return nil
		}
		for _, entry := range entries {
			todo = append(todo, todo[0]+"/"+entry.Name)
		}
	}
	if !c.index().Tracks(names) {
		return nil
	}
	return names
}

func (c commitScan) newFiles(listed answer) error {
	names, err := listed()
	var files []string
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 }) {
		files = append(files, c.Repo.Root+"/"+name)
	}
	return errors.Join(err, c.whole(files))
}

func (c commitScan) whole(files []string) error {
	return c.each(c.into, slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return c.isExcluded(file) || c.world.Readlink(file) != ""
	}))
}

func (c commitScan) staysOut(file string) bool {
	return c.isExcluded(file) || !isWithinAny(file, c.Forced) && c.world.Ignored(c.Repo, file)
}

func (c commitScan) carried() (err error) {
	for _, cargo := range c.Carried {
		if cargo.Origin == "" {
			if !c.staysOut(cargo.Path) {
				err = errors.Join(err, c.each(c.into, cargo.Sources))
			}
			continue
		}
		if c.staysOut(cargo.Path + "/") {
			continue
		}
		if !c.mayRead(cargo.Sources) {
			return errTooManyFiles
		}
		for _, source := range cargo.Sources {
			trial, landed := c.into, cargo.Path+source[len(cargo.Origin):]
			trial.effect = &event.Effect{}
			fault := c.file(trial, source)
			switch {
			case errors.Is(fault, unpack.ErrTooMuch):
				return fault
			case fault == nil && trial.effect.Findings == nil, !isWithinAny(landed, slices.Concat(c.Added, c.Forced)):
			case !c.staysOut(landed) && !c.isCommitted(source):
				note(c.By, trial.effect.Findings)
				err = errors.Join(err, fault)
			}
		}
	}
	return err
}

// isCommitted reports whether a file is as the last commit has it, so that moving it adds nothing new.
func (c commitScan) isCommitted(file string) bool {
	status, err := c.world.Status(c.Repo, c.Repo.Root, git.Literal(strings.TrimPrefix(file, c.Repo.Root+"/")))
	if err != nil || len(status.Files) == 0 {
		return false
	}
	return !slices.ContainsFunc(slices.Collect(maps.Values(status.Files)), func(f git.File) bool { return f.Staged || f.Modified })
}

func (c commitScan) written() {
	for _, file := range slices.Sorted(maps.Keys(c.Written)) {
		name := strings.TrimPrefix(file, c.Repo.Root+"/")
		if len(c.find(c.into, name, c.Written[file], false)) > 0 && !c.staysOut(file) {
			c.text(c.into, name, 1, c.Written[file], false)
		}
	}
}
