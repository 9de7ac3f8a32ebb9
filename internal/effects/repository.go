package effects

import (
	"maps"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/flow"
	"agent-guard/internal/git"
	"agent-guard/internal/world"
)

// GitConfig returns the user's git settings, and those of repo unless it is nil.
func (r *Recorder) GitConfig(repo *git.Repo) git.Config {
	key := ""
	if repo != nil {
		key = repo.Common
	}
	config, ok := r.configs[key]
	if !ok {
		config = git.ReadConfig(r.World, r.Places.Home, repo)
		r.configs[key] = config
	}
	return slices.Clip(config)
}

// GitConfigAt is GitConfig for the site's folder, with what the call itself has set there.
func (r *Recorder) GitConfigAt(site Site) git.Config {
	return append(r.GitConfig(r.Repo(site)), r.configs[draftedConfig+r.Resolve(site, ".")]...)
}

// SetGitConfig notes a setting that the call makes in the site's folder, for its later commands.
func (r *Recorder) SetGitConfig(site Site, key, value string) {
	folder := draftedConfig + r.Resolve(site, ".")
	config := r.configs[folder]
	config.Set(key, value)
	r.configs[folder] = config
}

const draftedConfig = "drafted in "

// A Commit is content that git would record or publish. Reading it is left to the scanners.
type Commit struct {
	By   *event.Effect
	Repo *git.Repo
	// Pushed lists the revisions of a push. If it is nil, this is a commit of the index and of what follows.
	Pushed []string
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
	// Files is set for a repository that the call itself makes, which git cannot be asked about. It lists what would be added.
	Files []string
}

// AddWorktree notes a new worktree of the site's repository.
func (r *Recorder) AddWorktree(site Site, folder string) {
	if repo, own := r.Repo(site), r.ProjectRepo(); repo != nil && own != nil && repo.Common == own.Common && r.Kind(site, folder) == world.Absent {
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
	list := map[Staging]*[]string{StageTracked: &c.Tracked, StageOnly: &c.Tracked, StageUnignored: &c.Added, StageForced: &c.Forced}[how]
	c.Only, c.Excluded = how == StageOnly, nil
	for _, word := range paths {
		if excluded, ok := cutExclusion(word.Text); ok {
			c.Excluded = append(c.Excluded, r.Resolve(site, excluded))
			continue
		}
		name := r.Resolve(site, word.Text)
		if !word.Known() || strings.HasPrefix(word.Text, ":") || !within(name, c.Repo.Root) {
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
		if site.Machine == nil && within(r.Resolve(site, "."), root) && (fresh.Repo == nil || within(root, fresh.Repo.Root)) {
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
		if slices.ContainsFunc(slices.Concat(c.Added, c.Forced), func(added string) bool { return within(name, added) }) {
			c.Files = append(c.Files, name)
		}
	}
	maps.DeleteFunc(c.Written, func(name, _ string) bool { return excluded(name[len(c.Repo.Root):], ignored) })
}

// Commit records that the index, with all that was staged, would be committed.
func (r *Recorder) Commit(site Site) {
	if c := r.pendingCommit(site); c != nil {
		c.By, c.Written = site.By, r.writtenBeneath(slices.Concat(c.Tracked, c.Added, c.Forced))
		if c.Files != nil {
			r.listNewFiles(c)
		}
		delete(r.staged, c.Repo.Root)
		r.addCommit(*c)
	}
}

// Push records that the commits of revisions which no remote has yet would be published.
func (r *Recorder) Push(site Site, revisions []string) {
	if repo := r.Repo(site); repo != nil {
		r.addCommit(Commit{By: site.By, Repo: repo, Pushed: revisions})
	}
}

// MaxCommits caps the commits and pushes of one call, since git is started for each. Repeats count once.
const MaxCommits = 50

func (r *Recorder) addCommit(c Commit) {
	same := func(other Commit) bool {
		return other.Repo == c.Repo && len(c.Written) == 0 && slices.Equal(other.Pushed, c.Pushed) &&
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
