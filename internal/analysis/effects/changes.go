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

// A Manner says what a change does to what is at a path.
type Manner uint8

// The manners.
const (
	Replaces Manner = iota // the old content is lost
	Amends                 // it stays, as in an append or a chmod
	Removes
	Moves // it goes to To
)

// A Change is a path of this machine, outside the temporary folders, that a call would leave other than it is.
// What that puts at stake is left to package stakes.
type Change struct {
	Effect *event.Effect
	Manner Manner
	Path   string
	// Roots are those of event.Object.
	Roots []string
	// Deep means all that is beneath Path, or with Only whatever bears such a name there.
	Deep bool
	Only string
	// Guessed means that it is one of the paths which a computed name may stand for.
	Guessed bool
	// To is empty for a move to where nothing is looked after.
	To string
}

// TakesAway reports whether nothing is left at the path.
func (c Change) TakesAway() bool { return c.Manner == Removes || c.Manner == Moves }

// Picks reports whether the change reaches a path at or beneath its own.
func (c Change) Picks(name string) bool {
	return c.Only == "" || slices.ContainsFunc(strings.Split(name[len(c.Path):], "/"), func(part string) bool {
		return part != "" && nameMatches(c.Only, part)
	})
}

// Unseen is what a call may do beyond its changes.
type Unseen struct {
	// Programs means that one runs which may change files that the call does not name.
	Programs bool
	// Lasting means that one may go on after the call has returned.
	Lasting bool
	// Returns means that the call brings back earlier work, so that what it writes is not its own.
	Returns bool
}

// Unfollowed notes that files may change which the call does not name.
func (r *Recorder) Unfollowed(site Site) {
	if m := site.Machine; m == nil || len(m.Mounts) > 0 {
		r.result.Unseen.Programs = true
	}
	const most = 16
	if site.Machine == nil && path.IsAbs(site.Dir) && len(r.result.Folders) < most && !slices.Contains(r.result.Folders, site.Dir) {
		r.result.Folders = append(r.result.Folders, site.Dir)
	}
}

// Detach notes that a command may outlast the call.
func (r *Recorder) Detach() { r.result.Unseen.Lasting = true }

// BringBack notes that the call restores earlier work, which is not its own.
func (r *Recorder) BringBack() { r.result.Unseen.Returns = true }

// Restore records that the guard itself writes files, which saves what it replaces.
func (r *Recorder) Restore(site Site, files []string) {
	r.BringBack()
	before := len(r.result.Changes)
	for _, file := range files {
		if r.Step(1) {
			r.Edit(site, flow.Literal(file), flow.Unknown())
		}
	}
	r.result.Changes = r.result.Changes[:before]
}

// Alter notes a change that no rule needs to know of, such as a program's writing to the database that it opens.
func (r *Recorder) Alter(site Site, word flow.Value, manner Manner) {
	for _, t := range r.targets(site, word, true) {
		if !r.isNobodys(t.path) {
			r.changeContent(t, site.By, manner)
		}
	}
}

// changeContent counts a link to the file too, which a program that writes by renaming would replace.
func (r *Recorder) changeContent(t target, e *event.Effect, manner Manner) {
	r.change(t, Change{Effect: e, Manner: manner})
	if len(t.aliases) > 0 && r.kindOnDisk(t.aliases[0]) == world.Link && !t.remote {
		link, _ := r.resolve(t.aliases[0], false)
		r.change(target{path: link}, Change{Effect: e, Manner: Amends})
	}
}

// change notes what an effect does to its target.
func (r *Recorder) change(t target, c Change) {
	c.Path, c.Only, c.Roots = t.path, t.only, c.Effect.Roots
	if c.Effect.Path != t.path && !t.remote {
		c.Roots = r.roots(t.path)
	}
	c.Deep = c.Deep || t.only != ""
	if c.Effect.Facts.Has(event.IgnoresCase) {
		c.Path = r.asOnDisk(c.Path) // git tells one case from another
	}
	switch {
	case t.remote, c.Deep && t.only == "" && c.Effect.Facts.Has(event.Vital):
	case withinAny(t.path, []string{"/dev", "/proc", "/sys"}) && !places.Within(t.path, "/dev/shm"):
	case c.Effect.Kind != event.Run && c.Effect.Facts.Has(event.Temporary):
		r.changeWorktreesBeneath(c)
	case strings.Contains(c.Path, flow.Hole):
		r.Unfollowed(Site{})
		r.guess(c)
	default:
		r.result.Changes = append(r.result.Changes, c)
	}
}

// changeWorktreesBeneath finds the only thing of worth that a temporary folder can hold.
func (r *Recorder) changeWorktreesBeneath(c Change) {
	if folder := c.Path; c.Deep && r.kindOnDisk(folder) == world.Folder {
		for _, c.Path = range r.worktreesOf(r.ProjectRepo()) {
			if c.Roots = []string{c.Path}; places.Within(c.Path, folder) {
				r.result.Changes = append(r.result.Changes, c)
			}
		}
	}
}

// guess takes a path with a computed part for each name that fits.
func (r *Recorder) guess(c Change) {
	before, _, _ := strings.Cut(c.Path, flow.Hole)
	if before == "" {
		return
	}
	folder := path.Dir(before + "x")
	name, rest, _ := strings.Cut(strings.TrimPrefix(c.Path[len(folder):], "/"), "/")
	if strings.Contains(rest, flow.Hole) {
		rest = ""
	}
	if !c.Deep && mayBeAnyOf(c.Roots, c.Path) {
		return // that is what a checkpoint is for
	}
	c.Guessed = true
	for _, entry := range r.list(folder) {
		if c.Path = path.Join(folder, entry.Name, rest); nameMatches(strings.ReplaceAll(name, flow.Hole, "*"), entry.Name) &&
			r.kindOnDisk(c.Path) != world.Absent && entry.Name != ".git" {
			r.result.Changes = append(r.result.Changes, c)
		}
	}
}

// asOnDisk spells a path as its folders list it.
func (r *Recorder) asOnDisk(name string) string {
	if name == "/" || name == r.grounds().project || !path.IsAbs(name) {
		return name
	}
	folder, base := r.asOnDisk(path.Dir(name)), path.Base(name)
	for _, entry := range r.list(folder) {
		if entry.Name == path.Base(name) {
			return path.Join(folder, entry.Name)
		} else if strings.EqualFold(entry.Name, base) {
			base = entry.Name
		}
	}
	return path.Join(folder, base)
}
