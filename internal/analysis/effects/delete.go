package effects

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

// Delete records that the files a word names are removed.
func (r *Recorder) Delete(site Site, word flow.Value, recursive bool) {
	for _, t := range r.targets(site, word, false) {
		r.deleteTarget(site, t, recursive)
	}
}

func (r *Recorder) deleteTarget(site Site, t target, recursive bool) {
	if d := r.draftOf(t); d != nil && d.moved && recursive {
		// Moving a folder to a temporary place first does not make it temporary.
		d.moved = false
		r.deleteTarget(site, target{path: d.origin}, true)
	}
	e := r.pathEffect(site, event.Delete, t)
	picked := t.only != "" && !matchesAll(t.only)
	switch kind := r.kindOnDisk(t.path); {
	case picked:
		e.Facts = e.Facts.Without(event.Vital).With(event.Recursive)
		if !t.remote && r.isScratch(t.path+"/x") {
			e.Facts.Add(event.Temporary)
		}
		r.narrowToName(e, t)
	case t.only != "", t.sweep != "" && !e.Facts.Has(event.InProject):
		e.Facts.Add(event.Recursive)
	case !t.remote && !t.globbed && (kind == world.Link || kind == world.File && e.Facts.Has(event.InProject)):
		// "rm -r" of one file is a plain delete.
	case recursive:
		e.Facts.Add(event.Recursive)
	}
	deep := e.Facts.Has(event.Recursive) && !picked
	if deep && !e.Facts.HasAny(event.Remote, event.Vital, event.Temporary) && !isDependencyFolder(path.Base(t.path)) {
		e.Beneath, _ = r.walk(t.path, maxSampled, nil)
	}
	r.markGuarded(e, deep)
	r.markRemoval(e)
	r.markRepository(e, deep)
	if e.Facts.Has(event.Recursive) && mayBeAnyOf(e.Roots, t.path) {
		e.Facts.Add(event.UnknownTarget)
	}
	r.change(t, Change{Effect: e, Manner: Removes, Deep: e.Facts.Has(event.Recursive)})
	if site.Machine != nil && site.Machine.Container && t.remote && isInContainersProject(t.path) {
		e.Facts.Add(event.InProject)
	}
}

// mayBeAnyOf reports whether all of the first name beneath one of some folders is computed.
func mayBeAnyOf(folders []string, name string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		first, _, _ := strings.Cut(strings.TrimPrefix(name, folder+"/"), "/")
		return strings.Contains(first, flow.Hole) && matchesAll(strings.ReplaceAll(first, flow.Hole, "*"))
	})
}

// maxRemoved keeps IsRemoved quick. What it forgets is taken to be still there.
const maxRemoved = 32

// NoteRemoved says that a delete asks nobody first. It holds for the next command only, since any may bring the file back.
func (r *Recorder) NoteRemoved(site Site, word flow.Value, recursive bool) {
	t, ok := r.locate(site, word.Text, false)
	if ok && !site.Conditional && !t.remote && (recursive || r.kindOnDisk(t.path) == world.File) && len(r.removed) < maxRemoved {
		r.removed = append(r.removed, t.path)
	}
	r.runsSinceRemoval = 0
}

// IsRemoved reports whether the command before has removed a file.
func (r *Recorder) IsRemoved(file string) bool { return withinAny(file, r.removed) }

// containerFolder stands for a container's working folder, which is where its copy of the project is.
const containerFolder = "/workdir"

func isInContainersProject(name string) bool {
	return slices.ContainsFunc([]string{containerFolder, "/app", "/usr/src/app", "/workspace", "/code", "/src"},
		func(folder string) bool {
			return strings.HasPrefix(name, folder+"/")
		})
}

// InContainer returns the site of a command that is run in a container.
func (s Site) InContainer(machine Machine, dir string) Site {
	machine.Container = true
	s.Machine, s.Dir, s.EnvFiles = &machine, dir, nil
	if !path.IsAbs(dir) {
		s.Dir = path.Join(containerFolder, dir)
	}
	return s
}

// markRemoval notes whether a host's, git's or a package manager's settings, or a folder that holds them, would go.
func (r *Recorder) markRemoval(e *event.Effect) {
	r.markGitsOwn(e)
	r.markLostDefences(e)
	var files []string
	if r.isHostSettings(e) {
		files = append(files, e.Path)
	}
	files = append(files, r.hookFilesIn(e)...)
	for _, name := range e.Beneath {
		// The settings of a worktree or of a copy beneath are not this session's.
		if below := name[len(e.Path):]; strings.Count(strings.TrimPrefix(below, "/hooks"), "/") == 1 && r.Settings.Owns(name) {
			files = append(files, name)
		}
	}
	for _, file := range files {
		e.Facts.Add(event.HostSettings)
		if r.Settings.Unhooks(r.contentOnDisk(file), "") {
			e.Facts.Add(event.Unhooks)
		}
	}
}

// markRepository notes whether history would go: a .git folder, its store, or a folder above the project's.
func (r *Recorder) markRepository(e *event.Effect, deep bool) {
	name := e.Path
	if e.Facts.Has(event.IgnoresCase) {
		name = strings.ToLower(name)
	}
	owner, inside, ok := strings.Cut(name+"/", "/.git/")
	if r.drafts[owner] != nil && r.kindOnDisk(owner) == world.Absent && !r.drafts[owner].moved {
		return // the call has just cloned it
	}
	first, _, _ := strings.Cut(inside, "/")
	if ok && !strings.HasSuffix(name, ".lock") &&
		slices.Contains([]string{"", "*", "objects", "refs", "HEAD", "head", "packed-refs", "logs"}, first) {
		e.Facts.Add(event.Repository)
	}
	if own := r.ProjectRepo(); deep && own != nil && !e.Facts.Has(event.Remote) && places.Within(own.Common, e.Path) {
		e.Facts.Add(event.Repository)
	}
}
