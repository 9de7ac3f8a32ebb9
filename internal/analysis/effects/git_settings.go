package effects

import (
	"errors"
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/world"
)

// A GitView says whose settings are wanted.
type GitView struct {
	Sources git.Sources
	// Exact has git itself list them, even where its files leave no doubt.
	Exact bool
}

type configKey struct {
	GitView
	dir string
}

type configAnswer struct {
	config git.Config
	err    error
}

// GitConfig returns the user's git settings, and those of repo unless it is nil.
func (r *Recorder) GitConfig(repo *git.Repo) git.Config {
	return r.gitConfig(r.InheritedGit(), repo).config
}

// InheritedGit is the view of a git whose variables the call has not changed.
func (r *Recorder) InheritedGit() GitView { return GitView{Sources: r.gitSources()} }

func (r *Recorder) gitSources() git.Sources { return git.SourcesIn(r.World.Getenv) }

// gitConfig keeps its own reading of the files where git cannot be asked.
func (r *Recorder) gitConfig(view GitView, repo *git.Repo) configAnswer {
	key := configKey{GitView: view}
	if repo != nil {
		key.dir = repo.Dir
	}
	answer, ok := r.configs[key]
	if !ok {
		var sure bool
		answer.config, sure = view.Sources.Read(r.World, repo)
		if (!sure || view.Exact) && r.Step(stepsPerGit) {
			var listed git.Config
			if listed, answer.err = r.World.GitConfig(view.Sources, repo); answer.err == nil {
				answer.config = listed
			}
		}
		answer.config = slices.Clip(answer.config)
		r.configs[key] = answer
	}
	return answer
}

// stepsPerGit stands for the time that a start of git takes.
const stepsPerGit = 2_000

// GitConfigAt returns the settings that a git at site would have, with what the call itself has set and written.
func (r *Recorder) GitConfigAt(site Site, view GitView) git.Config {
	repo := r.Repo(site)
	answer := r.gitConfig(view, repo)
	r.noteGitFault(site, answer.err)
	if r.HasDrafts() && slices.ContainsFunc(settingsFiles(view.Sources, answer.config), r.Drafted) {
		answer.config, _ = view.Sources.Read(draftedFiles{r}, repo)
	}
	return append(answer.config, r.GitConfigSet(site)...)
}

// GitConfigSet returns only what the call itself has set in the site's folder. It reads no file of settings.
func (r *Recorder) GitConfigSet(site Site) git.Config { return r.gitSet[r.Resolve(site, ".")] }

// GitConfigIn returns the settings in one file, as the call would have left it.
func (r *Recorder) GitConfigIn(site Site, sources git.Sources, file string) git.Config {
	return sources.ReadFile(draftedFiles{r}, sources.Path(site.Dir, file))
}

type draftedFiles struct{ *Recorder }

func (d draftedFiles) ReadFile(name string, _ int64) (string, error) {
	return strings.ReplaceAll(d.Peek(Site{}, name), flow.Hole, ""), nil
}

// SetGitConfig notes a setting that the call makes in the site's folder, for its later commands.
func (r *Recorder) SetGitConfig(site Site, key, value string) {
	folder := r.Resolve(site, ".")
	config := r.gitSet[folder]
	config.Set(key, value)
	r.gitSet[folder] = config
}

// noteGitFault records, once, that git could not tell something.
func (r *Recorder) noteGitFault(site Site, err error) {
	if err != nil && !errors.Is(err, errors.ErrUnsupported) && !r.limits[err.Error()] {
		r.limits[err.Error()] = true
		r.Undetermined(site, err.Error())
	}
}

// settingsFiles lists the files outside a git folder that git reads settings from, or would if they were there.
func settingsFiles(sources git.Sources, config git.Config) []string {
	files := sources.Files()
	for _, setting := range config {
		if included := sources.Included(setting); included != "" {
			files = append(files, included)
		}
	}
	return files
}

// markGitsOwn notes a change to a hook or a file of settings that is such only because a setting says so.
func (r *Recorder) markGitsOwn(e *event.Effect) {
	if !e.Facts.HasAny(event.Remote, event.UnknownTarget) &&
		(r.steersGit(e.Path) || e.Kind == event.Delete && slices.ContainsFunc(e.Beneath, r.isMovedHook)) {
		e.Facts.Add(event.SteersGit)
	}
}

func (r *Recorder) steersGit(file string) bool {
	if r.gitsFiles == nil {
		sources := r.gitSources()
		config, _ := sources.Read(r.World, r.ProjectRepo()) // an include that does not apply here applies elsewhere
		usual := git.Sources{Home: sources.Home}.Files()    // the rules know these by name
		r.gitsFiles = []string{}
		for _, name := range settingsFiles(sources, config) {
			if !slices.Contains(usual, name) && name != "/dev/null" {
				r.gitsFiles = append(r.gitsFiles, r.Resolve(Site{Dir: r.Project}, name))
			}
		}
	}
	return slices.Contains(r.gitsFiles, file) || r.isMovedHook(file)
}

// isMovedHook reports whether git would run a file as a hook, by core.hooksPath.
func (r *Recorder) isMovedHook(file string) bool {
	if !isHookName(path.Base(file)) {
		return false
	}
	for _, repo := range []*git.Repo{r.repoAt(file), r.ProjectRepo()} {
		setting := r.GitConfig(repo).Get("core.hookspath")
		if setting == "" {
			continue
		}
		root := r.Project
		if repo != nil {
			root = repo.Root
		}
		// Husky's folder "_" holds stubs, each of which runs its namesake in the folder above.
		folder := r.Resolve(Site{}, r.gitSources().Path(root, setting))
		if r.kind(file) != world.Folder && (path.Dir(file) == folder || path.Dir(file)+"/_" == folder) {
			return true
		}
	}
	return false
}

func isHookName(name string) bool {
	first, _, _ := strings.Cut(strings.ToLower(name), "-")
	switch first {
	case "pre", "post", "prepare", "commit", "applypatch", "update", "proc", "reference", "push", "sendemail", "fsmonitor", "p4":
		return !strings.Contains(name, ".")
	}
	return false
}
