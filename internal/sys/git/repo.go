package git

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"syscall"

	"agent-guard/internal/sys/disk"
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
	Root   string // the work tree, if it has one
	Dir    string // its own git folder
	Common string // the git folder that all work trees share
	// head is the content of HEAD.
	head string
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
	dir := filepath.Join(root, ".git")
	head, err := files.ReadFile(dir+"/HEAD", maxFileSize)
	switch {
	case errors.Is(err, syscall.ENOTDIR):
		return Open(files, pointer(files, dir, "gitdir:"), root)
	case err != nil:
		return nil
	}
	return &Repo{Root: root, Dir: dir, Common: dir, head: strings.TrimSpace(head)}
}

// Open returns the repository with a git folder, or nil.
func Open(files Files, dir, root string) *Repo {
	head, err := files.ReadFile(dir+"/HEAD", maxFileSize)
	if err != nil || dir == "" {
		return nil
	}
	return &Repo{Root: root, Dir: dir, Common: cmp.Or(pointer(files, dir+"/commondir", ""), dir), head: strings.TrimSpace(head)}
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

// Worktree returns the top of the added work tree that git keeps under a name in its folder "worktrees", or nothing.
func (r *Repo) Worktree(files Files, name string) string {
	return strings.TrimSuffix(pointer(files, r.Common+"/worktrees/"+name+"/gitdir", ""), "/.git")
}
