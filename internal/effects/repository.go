package effects

import (
	"slices"

	"agent-guard/internal/flow"
	"agent-guard/internal/git"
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

// Staging says which files a git command puts into the index.
type Staging uint8

// The kinds of staging.
const (
	StageTracked   Staging = iota // changes to files that git knows
	StageUnignored                // and new files
	StageForced                   // and ignored ones
)

// Stage notes that paths would be in the index by the time of a later commit in this call.
func (r *Recorder) Stage(site Site, paths []flow.Value, how Staging) {
	c := r.pendingCommit(site)
	if c == nil {
		return
	}
	list := map[Staging]*[]string{StageTracked: &c.Tracked, StageUnignored: &c.Added, StageForced: &c.Forced}[how]
	for _, word := range paths {
		name := r.Resolve(site, word.Text)
		if !word.Known() || word.Text == ":/" || !within(name, c.Repo.Root) {
			name = c.Repo.Root
		}
		*list = append(*list, name)
	}
}

func (r *Recorder) pendingCommit(site Site) *Commit {
	repo := r.Repo(site)
	if repo == nil {
		return nil
	}
	if r.staged[repo.Root] == nil {
		r.staged[repo.Root] = &Commit{Repo: repo}
	}
	return r.staged[repo.Root]
}

// Commit records that the index, with all that was staged, would be committed.
func (r *Recorder) Commit(site Site) {
	if c := r.pendingCommit(site); c != nil {
		c.By, c.Written = site.By, r.writtenBeneath(slices.Concat(c.Tracked, c.Added, c.Forced))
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
