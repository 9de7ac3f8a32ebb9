package stakes

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/undo"
)

// discard adds the files that a git command throws away, and reports whether they could all be found.
func (s *survey) discard(d effects.Discard) (found bool) {
	if own := s.repoAt(d.Repo.Root); own != nil && own.Dir == d.Repo.Dir {
		d.Repo = own // what is known of it serves again
	}
	b := blow{effect: d.By, roots: []string{d.Repo.Root}, need: undo.Needed, leaves: true, loses: true, wholesale: true}
	switch d.Scope {
	case effects.Worktree:
		b.picks = func(name string) bool { return name != d.Repo.Root+"/.git" } // it would point to nothing
		at := s.wholeOf(d.Repo)
		s.walk(d.Repo.Root, at, b)
		s.shelveStaged(at, b)
		s.named = append(s.named, undo.Path(d.Repo.Root))
		return at.status != nil
	case effects.Stashes:
		return s.dropStashes(d, b) || s.holdsNothing(d.Repo)
	case effects.Untracked:
		return s.clean(d, b) && !d.Unsure
	case effects.InTheWay:
		b.wholesale, b.loses = false, false
		s.overwrite(d, b, nil)
		return true
	case effects.Shelved:
		b = blow{effect: d.By, roots: b.roots, need: undo.Wanted} // a later drop then knows whose work it is
	default:
	}
	return s.revert(d, b) && !d.Unsure
}

// holdsNothing reports whether a repository has no stash, and no change of the person's to a tracked file.
// To drop a stash that is not there then loses nothing, even if a program in the same call makes one first.
func (s *survey) holdsNothing(repo *git.Repo) bool {
	status := s.wholeOf(repo).status
	if status == nil || status.Head == "" {
		return false
	}
	for name, file := range status.Files {
		if !file.Staged && !file.Unwatched && (!file.Modified || file.Blob == "") {
			continue
		}
		stat, err := s.World.Stat(repo.Root + "/" + name)
		if err != nil || stat.Kind != world.Absent && !s.owners().isOwnFile(repo.Root+"/"+name, stat) {
			return false
		}
	}
	stashed, err := repo.Knows(s.World, "refs/stash")
	return err == nil && !stashed
}

// revert is for the commands that put tracked files back as git has them.
func (s *survey) revert(d effects.Discard, b blow) (found bool) {
	var at place
	if len(d.Paths) == 0 {
		at = s.wholeOf(d.Repo)
	} else {
		at = s.ask(d.Repo, d.Folder, d.Paths...)
	}
	if at.status == nil {
		return false
	}
	found = at.status.Head != "" // before the first commit there is nothing to go back to
	for _, name := range slices.Sorted(maps.Keys(at.status.Files)) {
		file, full := at.status.Files[name], d.Repo.Root+"/"+name
		switch isNew := file.Blob == ""; {
		case file.Submodule:
			found = s.intoSubmodule(full, d, b) && found
		case d.Scope == effects.Submodules, isNew && !file.Staged && !d.AlsoUntracked:
		case d.Scope == effects.Unadded && (!file.Staged || s.inHead(d.Repo, name) != ""):
		case file.Modified, file.Staged && d.Scope != effects.Unstaged, file.Unwatched && !world.HasBlob(s.World, full, file.Blob):
			s.replace(full, at, b)
		}
	}
	if d.Scope == effects.Tracked {
		s.shelveStaged(at, b)
	}
	differs := s.overwrite(d, b, &at)
	return found && (len(d.Paths) == 0 || len(at.status.Files) > 0 || differs || s.allPlaced(d))
}

// allPlaced reports whether each path, or the first folder in its name, is there. The guard is then looking in the right place,
// and git refuses a name that it does not know.
func (s *survey) allPlaced(d effects.Discard) bool {
	return !slices.ContainsFunc(d.Paths, func(name string) bool {
		if name = path.Clean(name); !path.IsAbs(name) {
			if first, _, _ := strings.Cut(name, "/"); first != ".." {
				name = first
			}
			name = path.Join(d.Folder, name)
		}
		return s.World.Lstat(name) == world.Absent
	})
}

func (s *survey) intoSubmodule(root string, d effects.Discard, b blow) (found bool) {
	repo := s.repoAt(root)
	if repo == nil || repo.Root != root || !d.Nested && d.Scope != effects.Submodules {
		return true
	}
	inner := effects.Discard{By: b.effect, Scope: effects.Tracked, Repo: repo, Folder: root, Nested: true}
	switch {
	case d.Scope == effects.Submodules && d.AlsoUntracked:
		inner.Scope = effects.Worktree
	case d.Scope == effects.Untracked:
		inner.Scope, inner.Options = d.Scope, d.Options
	case d.Scope == effects.Shelved, d.Scope == effects.Unadded:
		return true
	}
	return s.discard(inner)
}

// replace adds what git removes to put a file at a path: a file, a folder, or a file in the place of a folder above it.
func (s *survey) replace(name string, at place, b blow) {
	stat, err := s.World.Stat(name)
	if stat.Kind == world.Absent && err == nil {
		name = path.Dir(s.firstAbsent(name))
		if stat, err = s.World.Stat(name); stat.Kind == world.Folder {
			return
		}
		at = s.wholeOf(at.repo)
	}
	s.named = append(s.named, undo.Path(name))
	switch {
	case err != nil:
		s.fail(name, b, err)
	case stat.Kind != world.Folder:
		s.file(name, stat, at, b)
	case !s.lists.IsRebuildable(name, b.roots):
		s.walk(name, at, b)
	}
}

// overwrite adds the files that differ in the commit which the command takes them from, and reports whether any do.
// Without a place, git refuses to touch any but ignored files.
func (s *survey) overwrite(d effects.Discard, b blow, at *place) bool {
	if d.Target == "" {
		return false
	}
	more := append([]string{"--"}, d.Paths...)
	if at == nil {
		more = []string{"--diff-filter=A", "--"}
	}
	// A commit that is yet to be fetched cannot be looked at. The checkpoint has the untracked files.
	blobs, _ := d.Repo.Differing(s.World, d.Folder, "HEAD", d.Target, more...)
	for _, blob := range blobs {
		switch name := d.Repo.Root + "/" + blob.Name; {
		case at != nil:
			s.replace(name, *at, b)
		case s.World.Lstat(name) != world.Absent:
			s.replace(name, s.wholeOf(d.Repo), b)
		}
	}
	return len(blobs) > 0
}

// clean has git itself say what would go.
func (s *survey) clean(d effects.Discard, b blow) (found bool) {
	args := slices.Concat([]string{"-C", d.Folder, "clean", "--dry-run"}, d.Options, []string{"--"}, d.Paths)
	listing, err := s.World.Git(d.Repo, git.MaxListing, args...)
	found = err == nil
	for line := range strings.Lines(listing) {
		name, goes := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Would remove ")
		if unquoted, err := unquote(name); err == nil {
			name = unquoted
		}
		if name = path.Join(d.Folder, name); goes {
			if repo := s.repoAt(name); repo != nil && repo.Root == name && repo.Dir == name+"/.git" {
				s.knowledgeOf(repo).doomed = new(true)
			}
			s.replace(name, s.wholeOf(d.Repo), b)
		}
	}
	if d.Nested && s.wholeOf(d.Repo).status != nil {
		for name, file := range s.wholeOf(d.Repo).status.Files {
			found = (!file.Submodule || s.intoSubmodule(d.Repo.Root+"/"+name, d, b)) && found
		}
	}
	return found
}

// unquote reads a name as git quotes it. Go's own reading would replace the bytes that are not UTF-8.
func unquote(text string) (string, error) {
	if !strings.HasPrefix(text, `"`) {
		return text, nil
	}
	var ascii []byte
	for _, b := range []byte(text) {
		if b < 0x80 {
			ascii = append(ascii, b)
		} else {
			ascii = append(ascii, `\x`+strconv.FormatInt(int64(b), 16)...)
		}
	}
	return strconv.Unquote(string(ascii))
}

// shelveStaged saves the versions that only the index has.
func (s *survey) shelveStaged(at place, b blow) {
	if at.status == nil {
		return
	}
	var blobs []git.Blob
	for _, name := range slices.Sorted(maps.Keys(at.status.Files)) {
		if file := at.status.Files[name]; file.Staged && file.Modified && file.Blob != "" && !file.Submodule {
			blobs = append(blobs, git.Blob{Name: name, ID: file.Blob, Mode: file.Mode})
		}
	}
	s.shelve(at.repo, blobs, " (the staged versions)", b)
}

func (s *survey) dropStashes(d effects.Discard, b blow) (found bool) {
	listing, err := s.World.Git(d.Repo, git.MaxListing, "rev-list", "--walk-reflogs", "--parents", "refs/stash", "--")
	stashes := slices.Collect(strings.Lines(listing))
	digits := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(d.Target, "refs/"), "stash@{"), "}")
	if number, err := strconv.Atoi(digits); err == nil && number >= 0 {
		stashes = stashes[min(number, len(stashes)):min(number+1, len(stashes))]
	}
	found = err == nil && len(stashes) > 0 || slices.ContainsFunc(s.lowered.Discards, func(d effects.Discard) bool {
		return d.Scope == effects.Shelved
	})
	for _, line := range slices.Backward(stashes) {
		// A stash's parents are the commit that it was made on, the index, and the untracked files if it has any.
		commits := strings.Fields(line)
		if len(commits) < 3 {
			return false
		}
		blobs, err := d.Repo.Differing(s.World, d.Repo.Root, commits[1], commits[0])
		if len(commits) > 3 && err == nil {
			var untracked []git.Blob
			untracked, err = d.Repo.Tree(s.World, commits[3])
			blobs = append(blobs, untracked...)
		}
		found = found && err == nil
		s.shelve(d.Repo, blobs, " (the stash "+commits[0][:12]+")", b)
	}
	return found
}

// shelve makes a save of its own for content that is in no file, since a file of the same name may be saved too.
func (s *survey) shelve(repo *git.Repo, blobs []git.Blob, note string, b blow) {
	shelf := s.newSurvey(undo.Shelf)
	shelf.note = note
	for _, blob := range blobs {
		name := repo.Root + "/" + blob.Name
		if blob.ID == "" || s.lists.IsRebuildable(name, b.roots) {
			continue
		}
		item := &undo.Item{File: undo.FileOf(undo.Path(name), blob, undo.Repo{}), Need: b.need, Shelved: repo}
		if item.Lost = true; blob.Mode == git.LinkMode {
			target, _ := s.World.Git(repo, git.MaxListing, "cat-file", "blob", blob.ID) // git has just listed it
			item.Kind, item.Target = undo.Link, undo.Path(target)
		}
		shelf.items, shelf.causes[item] = append(shelf.items, item), b.effect
		if !s.owners().isOwnBlob(item.Path, blob.ID) {
			shelf.takes(b.effect, name)
		}
	}
	s.shelves = append(s.shelves, shelf)
}
