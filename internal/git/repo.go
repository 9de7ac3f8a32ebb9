package git

import (
	"errors"
	"path/filepath"
	"strings"
	"syscall"

	"agent-guard/internal/disk"
)

const maxFileSize = 1 << 20

// Files is all that this package needs of a file system.
type Files interface {
	ReadFile(path string, limit int64) (string, error)
}

// Disk is the real file system.
type Disk struct{}

// ReadFile returns the content of a regular file of at most limit bytes.
func (Disk) ReadFile(path string, limit int64) (string, error) {
	data, err := disk.ReadFile(path, limit)
	return disk.AsString(data), err
}

// A Repo is one work tree of a repository.
type Repo struct {
	Root   string // the work tree
	Dir    string // its own git folder
	Common string // the git folder that all work trees share
	Branch string // empty when detached
}

// Find returns the work tree that holds dir, or nil.
func Find(files Files, dir string) *Repo {
	for {
		if repo := At(files, dir); repo != nil {
			return repo
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil
		}
		dir = parent
	}
}

// At returns the work tree whose top is root, or nil.
func At(files Files, root string) *Repo {
	repo := Repo{Root: root, Dir: filepath.Join(root, ".git")}
	repo.Common = repo.Dir
	head, err := files.ReadFile(repo.Dir+"/HEAD", maxFileSize)
	if errors.Is(err, syscall.ENOTDIR) {
		if repo.Dir = pointer(files, repo.Dir, "gitdir:"); repo.Dir == "" {
			return nil
		}
		if repo.Common = pointer(files, repo.Dir+"/commondir", ""); repo.Common == "" {
			repo.Common = repo.Dir
		}
		head, err = files.ReadFile(repo.Dir+"/HEAD", maxFileSize)
	}
	if err != nil {
		return nil
	}
	if branch, ok := strings.CutPrefix(strings.TrimSpace(head), "ref: refs/heads/"); ok {
		repo.Branch = branch
	}
	return &repo
}

// pointer reads a file that names a folder, perhaps relative to its own.
func pointer(files Files, file, prefix string) string {
	text, err := files.ReadFile(file, maxFileSize)
	target, ok := strings.CutPrefix(text, prefix)
	if target = strings.TrimSpace(target); err != nil || !ok || target == "" {
		return ""
	}
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(file), target)
}

// IsDefaultBranch reports whether remote's HEAD names branch. The usual names always count.
func (r *Repo) IsDefaultBranch(files Files, remote, branch string) bool {
	if branch == "main" || branch == "master" || branch == "trunk" {
		return true
	}
	if r == nil {
		return false
	}
	head, _ := files.ReadFile(r.Common+"/refs/remotes/"+remote+"/HEAD", maxFileSize) // often there is none
	return strings.TrimSpace(head) == "ref: refs/remotes/"+remote+"/"+branch
}

// HasRef reports whether name is a local branch or a tag.
func (r *Repo) HasRef(files Files, name string) bool {
	if r == nil {
		return false
	}
	packed, _ := files.ReadFile(r.Common+"/packed-refs", 64*maxFileSize) // often there is none
	for _, ref := range []string{"refs/heads/" + name, "refs/tags/" + name} {
		if _, err := files.ReadFile(r.Common+"/"+ref, maxFileSize); err == nil || strings.Contains(packed, " "+ref+"\n") {
			return true
		}
	}
	return false
}
