// Package policyfile finds the policy's files, and keeps what people have decided about them.
package policyfile

import (
	"path/filepath"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/rules"
)

// A Location is where a session's policy comes from.
type Location struct {
	Places places.Places
	// Project is the folder in which the session began.
	Project string
	// File is the main file of the project's policy, if it has a policy or a trusted one has gone. It need not exist.
	File  string
	world world.World
}

// Locate finds a project from the folder that the host names or, for want of that, from the working folder.
// Its policy is the nearest one between there and the top of the repository.
func Locate(w world.World, where places.Places, project, cwd string) Location {
	l := Location{Places: where, Project: filepath.Clean(project), world: w}
	if !filepath.IsAbs(project) {
		l.Project = filepath.Clean(cwd)
		if repo := git.Find(w, l.Project); repo != nil && repo.Root != where.Home {
			l.Project = repo.Root
		}
	}
	l.File = l.nearestFile(func(folder string) bool { return hasPolicy(w, filepath.Join(folder, places.ProjectFolder)) })
	if l.File == "" && w.Lstat(l.State().Path(state.LastTrusted)) != world.Absent {
		l.File = l.nearestFile(l.hadPolicy)
	}
	return l
}

func (l Location) nearestFile(fits func(folder string) bool) string {
	for folder := l.Project; folder != "/" && (folder != l.Places.Home || folder == l.Project); folder = filepath.Dir(folder) {
		if fits(folder) {
			return filepath.Join(folder, places.ProjectFolder, places.PolicyName)
		}
		if l.world.Lstat(folder+"/.git") != world.Absent {
			break
		}
	}
	return ""
}

func hasPolicy(w world.World, folder string) bool {
	return w.Lstat(folder) != world.Absent &&
		(w.Lstat(folder+"/"+places.PolicyName) != world.Absent || w.Lstat(folder+"/"+places.DropInFolder) != world.Absent)
}

// hadPolicy finds a trusted policy that a checkout or a stash may have taken away, and whose rules therefore still hold.
func (l Location) hadPolicy(folder string) bool {
	store, name := l.trustIn(folder).lastCopy()
	return l.world.Lstat(store.Path(name)) != world.Absent
}

func layerIn(scope rules.Scope, folder string) rules.File {
	return rules.File{Scope: scope, Path: filepath.Join(folder, places.PolicyName), DropIns: filepath.Join(folder, places.DropInFolder)}
}

// UserFile is the user's own policy.
func (l Location) UserFile() string { return filepath.Join(l.Places.Config, places.PolicyName) }

// State is the user's.
func (l Location) State() state.Folder { return state.At(l.Places.State) }

// Sources says how a hook loads the policy.
func (l Location) Sources() rules.Sources {
	sources := rules.Sources{State: l.State(), Files: []rules.File{
		layerIn(rules.System, l.Places.System), layerIn(rules.User, l.Places.Config),
	}}
	if l.File != "" {
		sources.Files = append(sources.Files, layerIn(rules.Project, filepath.Dir(l.File)))
		t := l.readTrust()
		sources.Trusted, sources.LastTrusted = t.covers, t.lastCopy
	}
	return sources
}

// LoadReadOnly loads the policy as a hook does, and leaves the cache as it is.
func (l Location) LoadReadOnly() (*rules.Policy, error) {
	sources := l.Sources()
	sources.State = sources.State.ReadOnly()
	return rules.Load(sources)
}

// LoadAfresh reads the files as they are now. No last good version hides a fault, and nothing is written.
func (l Location) LoadAfresh() (*rules.Policy, error) {
	sources := l.Sources()
	sources.State = state.Folder{}
	return rules.Load(sources)
}

// Repository is the name by which an exception knows the project that holds a folder: the real path of its repository's
// main work tree, or else of the folder. A repository of dotfiles does not make all of a home one project.
func Repository(w world.World, home, folder string) string {
	folder = world.Resolve(w, folder)
	switch repo := git.Find(w, folder); {
	case repo == nil || repo.Root == world.Resolve(w, home):
		return folder
	case filepath.Base(repo.Common) == ".git":
		return world.Resolve(w, filepath.Dir(repo.Common))
	default:
		return repo.Root
	}
}
