package effects

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/world"
)

// A Scope is the work that a git command throws away.
type Scope uint8

// The scopes.
const (
	Unstaged   Scope = iota // what the work tree has and the index has not
	Tracked                 // all changes to files that git knows
	Unadded                 // files that are staged, and in no commit
	Untracked               // what git clean removes
	Stashes                 // the one that Target names, or else all
	Worktree                // the whole folder
	Submodules              // all changes to tracked files in those that Paths name
	InTheWay                // only ignored files whose names Target has
	Shelved                 // nothing: changes go into a stash
)

// A Discard is a git command that changes a work tree. Which files that reaches is left to package stakes.
type Discard struct {
	By    *event.Effect
	Scope Scope
	Repo  *git.Repo
	// Folder is where git runs, and where the pathspecs in Paths start. With no Paths it is about the whole work tree.
	Folder string
	Paths  []string
	// Target is the commit from which files are taken, if not from the index or the last commit.
	Target string
	// Options are those of git clean that choose what goes.
	Options []string
	// Nested means that it reaches into submodules, and AlsoUntracked that it takes untracked files too.
	Nested, AlsoUntracked bool
	// Unsure means that it may take more than can be seen before the call.
	Unsure bool
}

// Discard records a git command at site. One whose repository cannot be found gets no fact that would let it pass.
func (r *Recorder) Discard(site Site, d Discard) {
	folder, ok := r.locate(site, ".", true)
	if !ok || folder.remote {
		site.By.Discards = append(site.By.Discards, "…")
		return
	}
	d.By, d.Repo, d.Folder = site.By, r.Repo(Site{Dir: folder.path, GitDir: site.GitDir}), folder.path
	place := d.Folder
	if d.Repo != nil {
		place = d.Repo.Root
	}
	if site.GitDir == "" && r.isNobodys(place) {
		d.By.Facts.Add(event.LosesNothing)
		return
	}
	r.Unfollowed(site)
	if slices.ContainsFunc(d.Paths, func(pathspec string) bool { return strings.Contains(pathspec, flow.Hole) }) {
		d.Paths, d.Unsure = nil, true
	}
	if strings.HasPrefix(d.Target, "-") || strings.Contains(d.Target, flow.Hole) {
		d.Target = ""
	}
	d.By.Discards, d.By.Vague = append(d.By.Discards, d.reach()...), d.By.Vague || d.isVague()
	if d.Repo != nil && r.Step(stepsPerGit) {
		r.result.Discards = append(r.result.Discards, d)
	}
}

// isVague reports whether paths cannot tell what the command takes, as with a stash, a wildcard or git's magic.
func (d Discard) isVague() bool {
	return d.Unsure || d.Scope == Stashes || slices.ContainsFunc(d.Paths, func(pathspec string) bool {
		return strings.ContainsAny(pathspec, `*?\`) || strings.HasPrefix(pathspec, ":")
	})
}

// reach names what the command is confined to.
func (d Discard) reach() (paths []string) {
	switch {
	case d.Repo == nil:
		return []string{"…"}
	case len(d.Paths) == 0 || d.isVague():
		return []string{d.Repo.Root}
	}
	for _, pathspec := range d.Paths {
		if !path.IsAbs(pathspec) {
			pathspec = d.Folder + "/" + pathspec
		}
		paths = append(paths, path.Clean(pathspec))
	}
	return paths
}

// isNobodys reports whether a folder is temporary, and no part of the project.
func (r *Recorder) isNobodys(folder string) bool {
	return r.isScratch(folder) && r.roots(folder) == nil
}

// RemoveWorktree records that git removes one, which is named by its path or by the end of that.
func (r *Recorder) RemoveWorktree(site Site, name string) {
	folder, own := r.Resolve(site, name), r.Repo(site)
	known := r.worktreesOf(own)
	if i := slices.IndexFunc(known, func(root string) bool { return strings.HasSuffix(root, "/"+path.Clean(name)) }); i >= 0 &&
		!slices.Contains(known, folder) {
		folder = known[i]
	}
	switch {
	case site.Machine != nil:
	case own != nil && folder == own.Root && own.Dir == own.Common, // git refuses
		slices.Contains(known, folder) && r.kindOnDisk(folder) == world.Absent,
		slices.Contains(r.worktrees, folder), r.isNobodys(folder):
		site.By.Facts.Add(event.LosesNothing)
	case slices.Contains(known, folder):
		r.Discard(Site{Dir: folder, By: site.By}, Discard{Scope: Worktree})
	}
}

func (r *Recorder) worktreesOf(repo *git.Repo) (roots []string) {
	if repo == nil {
		return nil
	}
	for _, entry := range r.list(repo.Common + "/worktrees") {
		if root := repo.Worktree(r.World, entry.Name); root != "" {
			root, _ = r.resolve(root, true)
			roots = append(roots, root)
		}
	}
	return roots
}

// HasChanged reports whether the call has so far changed a file of some name.
func (r *Recorder) HasChanged(name string) bool {
	return !r.Step(len(r.result.Changes)/16) ||
		slices.ContainsFunc(r.result.Changes, func(c Change) bool { return path.Base(c.Path) == name })
}

// HasShelved reports whether the call has so far made a stash.
func (r *Recorder) HasShelved() bool {
	return slices.ContainsFunc(r.result.Discards, func(d Discard) bool { return d.Scope == Shelved })
}
