package effects

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

// ground is the lie of the land, with symlinks resolved. It is looked up only for a call that touches a path.
type ground struct {
	home    string
	project string
	// foldsCase is for the project's file system, and homeFoldsCase for all else.
	foldsCase, homeFoldsCase bool
}

func (r *Recorder) grounds() *ground {
	if r.ground == nil {
		g := &ground{}
		g.home, _ = r.resolve(r.Places.Home, true)
		g.project, _ = r.resolve(r.Project, true)
		g.foldsCase, g.homeFoldsCase = r.World.IgnoresCase(g.project), r.World.IgnoresCase(g.home)
		r.ground = g
	}
	return r.ground
}

// pathEffect records an effect on a target, with the facts of its place.
func (r *Recorder) pathEffect(site Site, kind event.EffectKind, t target, facts ...event.Fact) *event.Effect {
	e := r.Add(site, event.Effect{
		Kind:   kind,
		Facts:  event.FactsOf(facts...),
		Object: event.Object{Path: t.path, Aliases: t.aliases},
	})
	g := r.grounds()
	switch {
	case strings.HasPrefix(t.path, flow.Hole):
		e.Facts.Add(event.UnknownTarget)
	case t.remote:
		if isTemporary(t.path) {
			e.Facts.Add(event.Temporary)
		}
	default:
		if g.homeFoldsCase || g.foldsCase && places.Within(t.path, g.project) {
			e.Facts.Add(event.IgnoresCase)
			e.Path = respelled(respelled(e.Path, g.home), g.project)
		}
		if e.Roots = r.roots(e.Path); e.Roots != nil {
			e.Facts.Add(event.InProject)
		} else if r.isScratch(e.Path) {
			e.Facts.Add(event.Temporary)
		}
		if r.kindOnDisk(t.path) != world.Absent {
			e.Facts.Add(event.Exists)
		}
	}
	if t.remote {
		e.Facts.Add(event.Remote)
	}
	if r.isVital(e.Path, e.Facts) || t.sweep != "" && r.isVital(t.sweep, e.Facts) {
		e.Facts.Add(event.Vital)
	}
	return e
}

// respelled gives a path's leading folder its proper case.
func respelled(name, folder string) string {
	if len(name) >= len(folder) && strings.EqualFold(name[:len(folder)], folder) {
		return folder + name[len(folder):]
	}
	return name
}

// roots returns the project's folders that hold a path. A session that began in home or above has no project.
func (r *Recorder) roots(name string) []string {
	var roots []string
	add := func(root string) {
		if !r.isVital(root, event.Facts{}) && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	if project := r.grounds().project; places.Within(name, project) {
		add(project)
	}
	for _, worktree := range r.worktrees {
		if places.Within(name, worktree) {
			add(worktree)
		}
	}
	if own := r.ProjectRepo(); own != nil {
		if places.Within(name, own.Root) {
			add(own.Root)
		}
		if repo := r.repoAt(name); repo != nil && repo.Common == own.Common {
			add(repo.Root)
		}
	}
	return roots
}

// ProjectRepo returns the work tree in which the session began, or nil.
func (r *Recorder) ProjectRepo() *git.Repo { return r.repoAt(r.grounds().project) }

// Repo returns the work tree that holds the site's folder, or nil.
func (r *Recorder) Repo(site Site) *git.Repo {
	if site.Machine != nil || r.Kind(site, ".") != world.Folder {
		return nil
	}
	folder := r.Resolve(site, ".")
	if site.GitDir != "" {
		return git.Open(r.World, r.Resolve(site, site.GitDir), folder)
	}
	if strings.HasSuffix(folder, ".git") { // as bare repositories are named
		if bare := git.Open(r.World, folder, folder); bare != nil {
			return bare
		}
	}
	return r.repoAt(folder)
}

func (r *Recorder) repoAt(name string) *git.Repo {
	repo, ok := r.repos[name]
	if ok || len(name) > maxPathLength {
		return repo
	}
	if r.kindOnDisk(name) == world.Folder {
		repo = git.At(r.World, name)
	}
	if parent := path.Dir(name); repo == nil && parent != name {
		repo = r.repoAt(parent)
	} else if repo != nil {
		repo.Common, _ = r.resolve(repo.Common, true)
	}
	r.repos[name] = repo
	return repo
}

// isScratch reports whether a path lies inside a temporary folder. A home or project that was put there is not scratch.
func (r *Recorder) isScratch(name string) bool {
	g := r.grounds()
	if places.Within(g.project, name) || places.Within(g.home, name) {
		return false
	}
	// TMPDIR is one of the few variables that a project cannot set.
	if own := r.World.Getenv("TMPDIR"); path.IsAbs(own) {
		own, _ = r.resolve(own, true)
		isInside := name != own && places.Within(name, own)
		if isInside && !r.isVital(own, event.Facts{}) && (places.Within(own, g.home) || !places.Within(name, g.home)) {
			return true
		}
	}
	return isTemporary(name) && !places.Within(name, g.home)
}

func isTemporary(name string) bool {
	name = withoutPrivate(name)
	return strings.HasPrefix(name, "/tmp/") || strings.HasPrefix(name, "/var/tmp/") || strings.HasPrefix(name, "/dev/shm/") ||
		strings.HasPrefix(name, "/var/folders/") && strings.Count(name, "/") > 5
}

// isVital reports whether a folder is a home, the root or one of the system's.
func (r *Recorder) isVital(name string, facts event.Facts) bool {
	if places.Within(r.grounds().home, name) && withoutPrivate(name) != "/tmp" || name == r.Places.Home {
		return true
	}
	name = withoutPrivate(name)
	if len(name) > 2 && name[2] == ':' { // a Windows drive
		name = strings.ToLower(path.Clean("/" + name[3:]))
		facts.Add(event.IgnoresCase)
	}
	equal := func(known string) bool {
		return name == known || facts.Has(event.IgnoresCase) && strings.EqualFold(name, known)
	}
	if slices.ContainsFunc(systemFolders[:], equal) {
		return true
	}
	name = path.Dir(name)
	return equal("/home") || equal("/Users")
}

var systemFolders = [...]string{
	"/", "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib32", "/lib64", "/media", "/mnt", "/nix", "/opt", "/proc",
	"/root", "/run", "/sbin", "/snap", "/srv", "/sys", "/usr", "/var", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local",
	"/usr/sbin", "/usr/share", "/var/lib", "/nix/store", "/Applications", "/Library", "/System", "/Users", "/Volumes",
	"/private", "/var/root", "/var/db", "/mnt/c", "/windows", "/windows/system32", "/program files",
}

// markGuarded notes whether a change touches the guard's own files. With deep, a folder above them counts.
func (r *Recorder) markGuarded(e *event.Effect, deep bool) {
	if e.Facts.Has(event.Remote) {
		return
	}
	fold := func(name string) string {
		if e.Facts.Has(event.IgnoresCase) {
			return strings.ToLower(name)
		}
		return name
	}
	for _, name := range append([]string{e.Path}, e.Aliases...) {
		name = fold(name)
		// A project's hook entry looks for the binary in several folders, so a new one there would take over.
		shadows := strings.HasSuffix(strings.TrimSuffix(name, "-mcp"), "/bin/agent-guard") && !e.Facts.Has(event.InProject)
		if !e.Facts.Has(event.Temporary) && (shadows || strings.Contains(name+"/", "/"+places.ProjectFolder+"/")) {
			e.Facts.Add(event.GuardFile)
		}
		for _, own := range r.guardPaths() {
			if places.Within(name, fold(own)) || deep && places.Within(fold(own), name) && r.kindOnDisk(own) != world.Absent {
				e.Facts.Add(event.GuardFile)
			}
		}
	}
	// A link on the way to one of them is guarded too, but not what else lies behind it.
	for _, link := range r.guardLinks {
		if fold(link) == fold(e.Path) || deep && places.Within(fold(link), fold(e.Path)) {
			e.Facts.Add(event.GuardFile)
		}
	}
}

// guardPaths are resolved too, since people keep their policy in a repository of dotfiles and link to it.
func (r *Recorder) guardPaths() []string {
	if r.guarded == nil {
		project, binary := r.grounds().project+"/"+places.ProjectFolder, r.World.Executable()
		files := []string{
			r.Places.System, r.Places.State, r.Places.Config, r.Places.Config + "/" + places.PolicyName,
			project, project + "/" + places.PolicyName, binary,
			r.Places.Config + "/" + places.DropInFolder, project + "/" + places.DropInFolder,
		}
		if r.Guarded != nil {
			files = append(files, r.Guarded()...)
		}
		for _, own := range files {
			if own != "" {
				resolved, aliases := r.resolve(own, true)
				r.guarded, r.guardLinks = append(r.guarded, own, resolved), append(r.guardLinks, r.linksIn(aliases)...)
			}
		}
		if binary != "" {
			binary, _ = r.resolve(binary, true)
			r.guarded = append(r.guarded, path.Dir(binary)+"/agent-guard-mcp")
			exists := func(file string) bool { return r.kindOnDisk(file) != world.Absent }
			r.guarded = append(r.guarded, r.Settings.PluginFiles(binary, exists)...)
		}
		r.guarded = slices.Compact(r.guarded)
	}
	return r.guarded
}
