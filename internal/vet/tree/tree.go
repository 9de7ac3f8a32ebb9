// Package tree reads a folder or a file once, without following links, so that what is examined is what is hashed.
package tree

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const maxEntries = 200_000

// Kind is what stands at a path.
type Kind uint8

// The kinds.
const (
	Regular Kind = iota
	Link
	Special // a FIFO, a socket or a device
)

// A File is one entry that is not a folder.
type File struct {
	// Name is relative to the tree's Dir, with slashes.
	Name   string
	Kind   Kind
	Size   int64
	Target string // of a link
	// Content is the whole file if Whole is set, and else its start. Load fills it in.
	Content string
	Whole   bool
	digest  string
}

// A Tree is a folder's files in the order of their names, or a single file.
type Tree struct {
	// Root is the folder or file, with symlinks resolved. Dir is the folder in which the names start.
	Root, Dir string
	Files     []*File
	Size      int64
	// Stamp changes whenever a file does, without any being read. Changed is when one last did.
	Stamp   string
	Changed time.Time
}

// List finds the files at root. Of a .git folder it takes only what can make git run something.
func List(ctx context.Context, root string) (*Tree, error) {
	root, err := Resolve(root)
	if err != nil {
		return nil, err
	}
	t, stamp := &Tree{Root: root, Dir: root}, sha256.New()
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case len(t.Files) == maxEntries:
			return fmt.Errorf("%s has more than %d files; vet its parts", root, maxEntries)
		case entry.IsDir() && file != root && isGitData(file):
			return fs.SkipDir
		case entry.IsDir(), file != root && isGitData(file):
			return ctx.Err()
		case file == root:
			t.Dir = filepath.Dir(root)
		}
		var stat unix.Stat_t
		if err := unix.Lstat(file, &stat); err != nil {
			return &fs.PathError{Op: "examine", Path: file, Err: err}
		}
		fmt.Fprintln(stamp, len(file), file, stat.Size, stat.Mode, stat.Ino, stat.Mtim, stat.Ctim)
		if changed := time.Unix(stat.Ctim.Unix()); changed.After(t.Changed) {
			t.Changed = changed
		}
		return t.add(file, entry.Type(), stat.Size)
	})
	t.Stamp = hex.EncodeToString(stamp.Sum(nil))
	return t, err
}

// Resolve returns the absolute path that root leads to.
func Resolve(root string) (string, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(root)
	if onPath := (*fs.PathError)(nil); err != nil && !errors.As(err, &onPath) {
		err = fmt.Errorf("%s: its symlinks go round in a loop", root)
	}
	return resolved, err
}

func (t *Tree) add(file string, mode fs.FileMode, size int64) (err error) {
	f := &File{Name: strings.TrimPrefix(file[len(t.Dir):], "/"), Size: size}
	if mode&fs.ModeSymlink != 0 {
		f.Kind = Link
		f.Target, err = os.Readlink(file)
	} else if !mode.IsRegular() {
		f.Kind = Special
	}
	t.Files, t.Size = append(t.Files, f), t.Size+size
	return err
}

// isGitData reports whether an entry is git's own bookkeeping, which changes with every fetch.
// Anything else in .git may have been put there to be overlooked.
func isGitData(file string) bool {
	if path.Base(path.Dir(file)) != ".git" {
		return strings.HasSuffix(path.Dir(file), "/.git/hooks") && strings.HasSuffix(file, ".sample")
	}
	switch name := path.Base(file); name {
	case "objects", "refs", "logs", "index", "packed-refs", "shallow", "info", "description", "lfs", "worktrees",
		"modules", "rr-cache", "reftable", "gc.log":
		return true
	default:
		return strings.HasSuffix(name, "HEAD") || strings.HasSuffix(name, "MSG")
	}
}

// IsFile reports whether the tree is a single file.
func (t *Tree) IsFile() bool { return t.Root != t.Dir }

// Leaves reports whether a link leads out of the tree, by itself or through others.
func (t *Tree) Leaves(link *File) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(t.Dir, link.Name))
	if err != nil { // it leads nowhere on this machine
		if target = filepath.Clean(link.Target); !filepath.IsAbs(target) {
			target = filepath.Join(t.Dir, path.Dir(link.Name), target)
		}
	}
	return !strings.HasPrefix(target+"/", t.Dir+"/")
}
