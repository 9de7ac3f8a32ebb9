package effects

import (
	"maps"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/unpack"
	"agent-guard/internal/sys/world"
)

// Branch returns the branch that is checked out at site, or nothing.
func (r *Recorder) Branch(site Site) string {
	branch, err := r.Repo(site).Branch(askedOnce{r})
	r.noteGitFault(site, err)
	return branch
}

// IsDefaultBranch reports whether others build on a branch of a remote.
func (r *Recorder) IsDefaultBranch(site Site, remote, branch string) bool {
	is, err := r.Repo(site).IsDefaultBranch(askedOnce{r}, remote, branch)
	r.noteGitFault(site, err)
	return is
}

// IsRevision reports whether git knows a name as that of a commit.
func (r *Recorder) IsRevision(site Site, name string) bool {
	known, _ := r.Repo(site).Knows(askedOnce{r}, name) // no is the careful answer
	return known
}

// askedOnce remembers git's answers for the length of a call.
type askedOnce struct{ *Recorder }

type gitAnswer struct {
	text string
	err  error
}

func (a askedOnce) ReadFile(name string, limit int64) (string, error) {
	return a.World.ReadFile(name, limit)
}

func (a askedOnce) Git(repo *git.Repo, limit int64, args ...string) (string, error) {
	question := repo.Dir + " " + strings.Join(args, " ")
	answer, ok := a.answers[question]
	if !ok && a.Step(stepsPerGit) {
		answer.text, answer.err = a.World.Git(repo, limit, args...)
		a.answers[question] = answer
	}
	return answer.text, answer.err
}

// A Commit is content that git would record or publish. Reading it is left to the scanners.
type Commit struct {
	By   *event.Effect
	Repo *git.Repo
	// Pushed lists the revisions of a push. If it is nil, this is a commit of the index and of what follows.
	Pushed []string
	// IfSent means that the revisions only go into a file or a stream, and count if By is sent.
	IfSent bool
	// Submodules means that they are pushed too.
	Submodules bool
	// Tracked and Added list the paths whose changes, and whose new files too, join the index first.
	Tracked, Added []string
	// Forced lists the paths that are added even if they are ignored.
	Forced []string
	// Excluded lists the paths that are kept out of those.
	Excluded []string
	// Only means that the rest of the index is not committed.
	Only bool
	// Written holds the content of files that the same call makes before it commits.
	Written map[string]string
	// Carried lists the folders and archives that the same call makes from other files.
	Carried []Cargo
	// Files is set for a repository that the call itself makes, which git cannot be asked about. It lists what would be added.
	Files []string
}

// A Cargo is a folder or an archive that is not on disk yet.
type Cargo struct {
	Path    string
	Sources []string
	// Origin is the folder of which Path is a copy, or empty for an archive.
	Origin string
}

func (r *Recorder) carriedBeneath(folders []string) (all []Cargo) {
	for _, name := range slices.Sorted(maps.Keys(r.drafts)) {
		d := r.drafts[name]
		cargo := Cargo{Path: name, Origin: d.origin}
		switch staged := slices.ContainsFunc(folders, func(folder string) bool {
			return places.Within(name, folder) || d.origin != "" && places.Within(folder, name)
		}); {
		case !staged:
		case d.origin != "":
			cargo.Sources, _ = r.walk(d.origin, MaxCopied, nil) // far fewer are already too many to scan
		case d.kind == world.File:
			for _, read := range r.filesBehind(d.value()) {
				if read.Beneath != nil || unpack.HasArchiveName(name) {
					cargo.Sources = append(cargo.Sources, r.result.Files(read)...)
				}
			}
		}
		if cargo.Sources != nil {
			all = append(all, cargo)
		}
	}
	return all
}

// AddWorktree notes a new worktree of the site's repository.
func (r *Recorder) AddWorktree(site Site, folder string) {
	repo, own := r.Repo(site), r.ProjectRepo()
	if repo != nil && own != nil && repo.Common == own.Common && r.Kind(site, folder) == world.Absent {
		r.worktrees = append(r.worktrees, r.Resolve(site, folder))
	}
	r.MakeFolder(site, folder, nil)
}

// InitRepo notes a new repository.
func (r *Recorder) InitRepo(site Site, folder string) {
	r.MakeFolder(site, folder, nil)
	if root := r.Resolve(site, folder); site.Machine == nil && r.kindOnDisk(root+"/.git") == world.Absent {
		r.newRepos = append(r.newRepos, root)
	}
}

// Staging says which files a git command puts into the index.
type Staging uint8

// The kinds of staging.
const (
	StageTracked   Staging = iota // changes to files that git knows
	StageUnignored                // and new files
	StageForced                   // and ignored ones
	StageOnly                     // like StageTracked, and nothing else is committed
)

// Stage notes that paths would be in the index by the time of a later commit in this call.
func (r *Recorder) Stage(site Site, paths []flow.Value, how Staging) {
	c := r.pendingCommit(site)
	if c == nil {
		return
	}
	list := map[Staging]*[]string{
		StageTracked: &c.Tracked, StageOnly: &c.Tracked, StageUnignored: &c.Added, StageForced: &c.Forced,
	}[how]
	c.Only, c.Excluded = how == StageOnly, nil
	for _, word := range paths {
		if excluded, ok := cutExclusion(word.Text); ok {
			c.Excluded = append(c.Excluded, r.Resolve(site, excluded))
			continue
		}
		name := r.Resolve(site, word.Text)
		if !word.Known() || strings.HasPrefix(word.Text, ":") || !places.Within(name, c.Repo.Root) {
			name = c.Repo.Root
		}
		*list = append(*list, name)
	}
}

func cutExclusion(pathspec string) (string, bool) {
	for _, magic := range []string{":!", ":^", ":(exclude)"} {
		if rest, ok := strings.CutPrefix(pathspec, magic); ok {
			return rest, true
		}
	}
	return "", false
}

func (r *Recorder) pendingCommit(site Site) *Commit {
	fresh := &Commit{Repo: r.Repo(site)}
	for _, root := range r.newRepos {
		if site.Machine == nil && places.Within(r.Resolve(site, "."), root) && (fresh.Repo == nil || places.Within(root, fresh.Repo.Root)) {
			fresh = &Commit{Repo: &git.Repo{Root: root}, Files: []string{}}
		}
	}
	if fresh.Repo == nil {
		return nil
	}
	if r.staged[fresh.Repo.Root] == nil {
		r.staged[fresh.Repo.Root] = fresh
	}
	return r.staged[fresh.Repo.Root]
}

// listNewFiles finds what a first commit would hold, going by the names in the top .gitignore.
func (r *Recorder) listNewFiles(c *Commit) {
	ignored := strings.Fields(r.Peek(Site{}, c.Repo.Root+"/.gitignore"))
	beneath, whole := r.walk(c.Repo.Root, MaxCopied, ignored)
	if !whole {
		r.Exceeded(MaxCopied, "files beneath a folder that is copied")
	}
	for _, name := range beneath {
		if slices.ContainsFunc(slices.Concat(c.Added, c.Forced), func(added string) bool { return places.Within(name, added) }) {
			c.Files = append(c.Files, name)
		}
	}
	maps.DeleteFunc(c.Written, func(name, _ string) bool { return excluded(name, c.Repo.Root, ignored) })
}

// Commit records that the index, with all that was staged, would be committed.
func (r *Recorder) Commit(site Site) {
	if c := r.pendingCommit(site); c != nil {
		c.By, c.Written = site.By, r.writtenBeneath(slices.Concat(c.Tracked, c.Added, c.Forced))
		if c.Files != nil {
			r.listNewFiles(c)
		} else if r.Step(len(r.drafts)) {
			c.Carried = r.carriedBeneath(slices.Concat(c.Added, c.Forced))
		}
		delete(r.staged, c.Repo.Root)
		r.addCommit(*c)
	}
}

// Push records that the commits of revisions which no remote has yet would be published.
func (r *Recorder) Push(site Site, revisions []string, submodules bool) {
	if repo := r.Repo(site); repo != nil {
		r.addCommit(Commit{By: site.By, Repo: repo, Pushed: revisions, Submodules: submodules})
	}
}

// Pack records that the site's command yields the commits of revisions.
func (r *Recorder) Pack(site Site, revisions []string) {
	if repo := r.Repo(site); repo != nil && revisions != nil {
		r.addCommit(Commit{By: site.By, Repo: repo, Pushed: revisions, IfSent: true})
	}
}

// MaxCommits caps the commits and pushes of one call, since git is started for each. Repeats count once.
const MaxCommits = 50

func (r *Recorder) addCommit(c Commit) {
	same := func(other Commit) bool {
		return *other.Repo == *c.Repo && other.Submodules == c.Submodules && len(c.Written)+len(c.Carried) == 0 &&
			!other.IfSent && slices.Equal(other.Pushed, c.Pushed) &&
			slices.Equal(other.Tracked, c.Tracked) && slices.Equal(other.Added, c.Added) && slices.Equal(other.Forced, c.Forced)
	}
	switch {
	case slices.ContainsFunc(r.result.Commits, same):
	case len(r.result.Commits) == MaxCommits:
		r.Exceeded(MaxCommits, "different commits and pushes")
	default:
		r.result.Commits = append(r.result.Commits, c)
	}
}
