package undo

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"

	"agent-guard/internal/sys/world"
)

// draftFile is where a file is written before it gets its name. After a kill, the next restore writes over it.
const draftFile = ".agent-guard-undo-draft"

// A restoring is one run of a plan.
type restoring struct {
	Store
	id string
	// saved holds what is replaced, and has been saved.
	saved map[Path]bool
	// folders holds those known to be real, with the mode that each is to have in the end.
	folders map[Path]uint32
	// opened lists the folders that were made, or made writable.
	opened []Path
	// written has the first file that was put back for each inode, to which its other names are linked.
	written map[Identity]Path
}

// Restore carries out a plan, and notes in each step how it went. It returns the id under which what it replaced is saved,
// if it replaced anything. reader is the agent's session, or empty for a person.
func (s Store) Restore(plan Plan, reader, summary string) (replaced string) {
	steps := slices.DeleteFunc(slices.Clone(plan.Steps), func(step *Step) bool {
		if step.Fault == nil && step.Copy != "" && step.movedTo == "" && step.Action != SetMode {
			step.Fault = s.verify(&step.File)
		}
		return step.Fault != nil && (step.Action != Recreate || !errors.Is(step.Fault, errRewritten))
	})
	if len(steps) == 0 {
		return ""
	}
	r := &restoring{Store: s, saved: map[Path]bool{}, folders: map[Path]uint32{}, written: map[Identity]Path{}}
	save := &Save{
		Occasion: BeforeRestore, Session: cmp.Or(reader, personsJournal), Project: steps[0].Save.Project, Summary: summary,
		Call: strconv.FormatInt(time.Now().UnixNano(), 16),
	}
	save.Name(nil)
	r.id, save.Call = save.ID, ""
	if r.saveReplaced(save, steps) {
		replaced = save.ID
	}
	// A file that was moved is copied back before anything takes its place.
	slices.SortStableFunc(steps, func(a, b *Step) int { return cmp.Compare(min(len(b.movedTo), 1), min(len(a.movedTo), 1)) })
	// The copies come first, since git's own folder may be among them.
	fromGit := map[Repo][]*Step{}
	for _, step := range steps {
		if repo := step.Save.repoOf(step.Path); step.Blob != "" && step.Action != SetMode && repo != nil {
			fromGit[Repo{Root: repo.Root, Store: repo.Store}] = append(fromGit[Repo{Root: repo.Root, Store: repo.Store}], step)
		} else if err := r.carryOut(step); err != nil {
			step.Fault = err
		} else if step.Fault != nil {
			step.Fault = fmt.Errorf("%w, and that has been put back", step.Fault)
		}
	}
	for repo, steps := range fromGit {
		r.checkOut(repo, steps)
	}
	r.closeFolders()
	done := &Save{ID: save.ID, Occasion: Restored, Session: save.Session, Project: save.Project}
	for _, step := range steps {
		done.From = append(done.From, step.Save.ID)
	}
	slices.Sort(done.From)
	done.From = slices.Compact(done.From)
	s.Keep(done, nil, nil, time.Now()) // without it, "last" only passes over this restore
	return replaced
}

// saveReplaced reports whether it has saved anything. What it cannot save is later renamed, and not replaced.
func (r *restoring) saveReplaced(save *Save, steps []*Step) bool {
	const patience = time.Hour
	var items []*Item
	var spared []string
	for _, step := range steps {
		spared = append(spared, step.Copy)
		now, _ := machine.Stat(string(step.Path))
		if (now.Kind == world.File || now.Kind == world.Link) && !step.liesBehindLink() {
			item := &Item{File: *Describe(machine, string(step.Path), now), Need: Needed}
			item.Leaves, item.Database = step.Action != SetMode && !step.Shared, step.Database
			items = append(items, item)
		}
	}
	r.Foresee(items, len(items))
	if len(items) == 0 || !r.keep(save, items, nil, time.Now().Add(patience), spared) {
		return false
	}
	for _, item := range items {
		r.saved[item.Path] = item.Fault == nil
	}
	return slices.ContainsFunc(items, func(item *Item) bool { return item.Fault == nil })
}

// carryOut is for what does not come from git.
func (r *restoring) carryOut(step *Step) error {
	path := string(step.Path)
	switch {
	case step.Kind == Folder:
		if err := r.makeFolder(step.Path, step); err != nil {
			return err
		}
		r.folders[step.Path], r.opened = step.Mode, append(r.opened, step.Path)
		chown(path, step.Owner)
		return syscall.Chmod(path, step.Mode|0o700)
	case step.Action == SetMode:
		return syscall.Chmod(path, step.Mode)
	case step.Action == SetAside && r.saved[step.Path]:
		return os.Remove(path)
	case step.Action == SetAside:
		return r.setAside(step.Path, step)
	case step.Kind == Link:
		return r.write(step, func(draft string) error { return os.Symlink(string(step.Target), draft) })
	}
	held, _ := machine.Stat(step.source(r.Store))
	if step.movedTo != "" && StampOf(held).Identity != step.Identity {
		return fmt.Errorf("it was moved to %s, and is no longer there", step.movedTo)
	}
	return r.write(step, func(draft string) error { return cloneOrCopy(step.source(r.Store), draft, held.Size, time.Time{}) })
}

// write gives a path its content in one step.
func (r *restoring) write(step *Step, fill func(draft string) error) error {
	if err := r.makeFolder(cmp.Or(step.Path.Parent(), "/"), step); err != nil {
		return err
	}
	path, draft := string(step.Path), string(step.Path.Parent())+"/"+draftFile
	_ = os.Remove(draft) // there is seldom one
	defer func() { _ = os.Remove(draft) }()
	if twin, linked := r.written[step.Identity]; !linked || os.Link(string(twin), draft) != nil {
		if err := fill(draft); err != nil {
			return err
		}
	}
	now, _ := machine.Stat(path)
	if step.Shared && now.Inode == step.Inode && now.Device == step.Device && now.Names > 1 && r.saved[step.Path] {
		// It was written in place, and its other names must get the old content too.
		return cmp.Or(syscall.Chmod(path, 0o600), overwrite(path, draft), syscall.Chmod(path, step.Mode))
	}
	if err := step.dress(draft); err != nil {
		return err
	}
	if now.Kind != world.Absent && !r.saved[step.Path] {
		if err := r.setAside(step.Path, step); err != nil {
			return err
		}
	}
	if step.Shared {
		r.written[step.Identity] = step.Path
	}
	return os.Rename(draft, path)
}

func overwrite(path, source string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer func() { _ = from.Close() }()
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// dress gives a draft its owner and mode. Only a file that was gone gets its date too, or a build would miss the change.
func (t *Step) dress(draft string) error {
	chown(draft, t.Owner)
	if t.Kind == Link {
		return nil
	}
	if t.Action == Recreate && t.Modified != 0 {
		_ = os.Chtimes(draft, time.Time{}, time.Unix(0, t.Modified)) // the content is what counts
	}
	return syscall.Chmod(draft, t.Mode)
}

func chown(path string, owner []uint32) {
	if len(owner) == 2 {
		_ = os.Lchown(path, int(owner[0]), int(owner[1])) // only root may
	}
}

// setAside renames what is in the way. An empty folder holds nothing to keep.
func (r *restoring) setAside(path Path, step *Step) error {
	const longest = 200 // a name has room for 255 bytes
	if syscall.Rmdir(string(path)) == nil {
		return nil
	}
	step.Aside = path[:min(len(path), len(path.Parent())+longest)] + Path(".replaced-"+r.id)
	if !isMissing(step.Aside) {
		return fmt.Errorf("%s is in the way", step.Aside)
	}
	return os.Rename(string(path), string(step.Aside))
}

// makeFolder never follows a symlink, which may have been put there to lead the restore somewhere else.
func (r *restoring) makeFolder(folder Path, step *Step) error {
	if _, known := r.folders[folder]; known || folder == "" {
		return nil
	}
	if err := r.makeFolder(folder.Parent(), step); err != nil {
		return err
	}
	now, err := machine.Stat(string(folder))
	project := resolve(string(step.Save.Project))
	switch {
	case err != nil:
		return err
	case now.Kind == world.Folder:
		r.folders[folder] = now.Mode
		return nil
	case now.Kind == world.Absent:
	case folder != step.Path && (!folder.Within(project) || folder == project):
		return fmt.Errorf("%s is no longer a folder", folder)
	default:
		if err := r.setAside(folder, step); err != nil {
			return err
		}
	}
	// A folder that no save lists is as open as its parent.
	mode := r.folders[folder.Parent()]
	if mode&0o1000 != 0 || mode == 0 { // but not that of /tmp
		mode = 0o700
	}
	if err := os.Mkdir(string(folder), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	r.folders[folder], r.opened = mode, append(r.opened, folder)
	return syscall.Chmod(string(folder), mode|0o700)
}

// closeFolders gives folders their modes last, since one may be read-only.
func (r *restoring) closeFolders() {
	for _, folder := range slices.Backward(r.opened) {
		_ = syscall.Chmod(string(folder), r.folders[folder]) // it has just been possible
	}
}
