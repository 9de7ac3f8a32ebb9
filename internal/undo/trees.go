package undo

import (
	"errors"
	"fmt"
	"strings"

	"agent-guard/internal/sys/git"
)

var errNoRepo = errors.New("git had it, and the repository is gone")

// open returns nil if the git folder is gone.
func (r Repo) open() *git.Repo {
	if live := git.At(machine, string(r.Root)); live != nil && resolve(live.Common) == r.Store {
		return live
	}
	return git.Open(machine, string(r.Store), string(r.Root))
}

// trees remembers what git has said of some part of a commit, and of the same part of its work tree.
type trees struct {
	blobs    map[part][]git.Blob
	statuses map[part]*git.Status
}

type part struct {
	root, folder Path
	commit       string
}

// names is empty for the whole work tree.
func (p part) names() []string {
	if p.root.Within(p.folder) {
		return nil
	}
	return []string{string(p.folder[len(p.root)+1:])}
}

func (t *trees) blobsOf(repo Repo, folder Path) (blobs []git.Blob, err error) {
	key := part{repo.Root, folder, repo.Commit}
	if known, asked := t.blobs[key]; asked {
		return known, nil
	}
	opened := repo.open()
	if opened == nil {
		return nil, errNoRepo
	}
	if blobs, err = (&git.Repo{Dir: opened.Common, Common: opened.Common}).Tree(machine, repo.Commit, key.names()...); err == nil {
		t.blobs[key] = blobs
	}
	return blobs, err
}

// filesOf is empty if git cannot say. Each file is then read.
func (t *trees) filesOf(root, folder Path) map[string]git.File {
	key := part{root: root, folder: folder}
	if t.statuses[key] == nil {
		t.statuses[key] = &git.Status{}
		var pathspecs []string
		for _, name := range key.names() {
			pathspecs = append(pathspecs, git.Literal(name))
		}
		if live := git.At(machine, string(root)); live != nil {
			if status, err := live.Status(live.Root, pathspecs...); err == nil {
				t.statuses[key] = status
			}
		}
	}
	return t.statuses[key].Files
}

// steps returns one for each file that a checkpoint's commit has at or beneath a path, or one with a fault.
func (t *trees) steps(save *Save, repo Repo, folder Path) []*Step {
	blobs, err := t.blobsOf(repo, folder)
	if err != nil {
		fault := fmt.Errorf("its committed files cannot be listed: %w", err)
		return []*Step{{File: File{Path: repo.Root + "/.git", Kind: Folder}, Save: save, Action: Recreate, Fault: fault, compared: true}}
	}
	steps := make([]*Step, len(blobs))
	for i, blob := range blobs {
		now := t.filesOf(repo.Root, folder)[blob.Name]
		steps[i] = &Step{File: FileOf(repo.Root+"/"+Path(blob.Name), blob, repo), Save: save}
		steps[i].unchanged = now.Blob == blob.ID && !now.Modified && !now.Unwatched
		steps[i].compared = now.Unwatched && isMissing(steps[i].Path) // a sparse checkout leaves it out
	}
	return steps
}

// isCommitted reports whether a file is as git has it, which is how a discard leaves it.
func (t *trees) isCommitted(path Path) bool {
	repo := git.Find(machine, string(path.Parent()))
	if repo == nil {
		return false
	}
	file := t.filesOf(Path(repo.Root), "/")[strings.TrimPrefix(string(path), repo.Root+"/")]
	return file.Blob != "" && !file.Modified
}
