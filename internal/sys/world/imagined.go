package world

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/unpack"
)

// The folders of the Example world.
const (
	ExampleHome    = "/home/dev"
	ExampleProject = ExampleHome + "/project"
)

// Imagined is a world that exists only in memory. Folders are implied by what they hold.
type Imagined struct {
	Env      map[string]string
	Files    map[string]string
	Links    map[string]string
	Dirty    []string // files with uncommitted work
	FoldCase bool
}

// Example is the world in which the built-in rules' examples are judged, so that they mean the same on every
// machine: a home, and in it a repository with a remote, a credential file and uncommitted work in src.
func Example() *Imagined {
	return &Imagined{
		Env:   map[string]string{"HOME": ExampleHome, "USER": "dev", "SHELL": "/bin/bash"},
		Links: map[string]string{},
		Dirty: []string{ExampleProject + "/src/main.py"},
		Files: map[string]string{
			ExampleHome + "/.ssh/config":       "Host staging\n  HostName staging.acme.example\n",
			ExampleHome + "/.gitconfig":        "[include]\n\tpath = .gitconfig.local\n",
			ExampleProject + "/.git/HEAD":      "ref: refs/heads/main\n",
			ExampleProject + "/.git/config":    "[remote \"origin\"]\n\turl = https://github.com/acme/shop.git\n[branch \"main\"]\n\tmerge = refs/heads/main\n",
			ExampleProject + "/.gitignore":     ".env\ndist\n",
			ExampleProject + "/.env":           "PORT=3000\nDB_PASSWORD=imagined\n",
			ExampleProject + "/README.md":      "# Shop\n",
			ExampleProject + "/src/main.py":    "print(2)\n",
			ExampleProject + "/dist/bundle.js": "",
			"/tmp/.keep":                       "",
		},
	}
}

// Getenv implements World.
func (w *Imagined) Getenv(name string) string { return w.Env[name] }

// Environ implements World.
func (w *Imagined) Environ() []string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(w.Env)) {
		pairs = append(pairs, name+"="+w.Env[name])
	}
	return pairs
}

// Now implements World.
func (*Imagined) Now() time.Time { return time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC) }

// Executable implements World.
func (*Imagined) Executable() string { return ExampleHome + "/go/bin/agent-guard" }

// IgnoresCase implements World.
func (w *Imagined) IgnoresCase(string) bool { return w.FoldCase }

// Head implements World.
func (w *Imagined) Head(path string) string { return w.Files[path][:min(headSize, len(w.Files[path]))] }

// Open implements World.
func (w *Imagined) Open(path string, use func(*io.SectionReader) error) error {
	text, ok := w.Files[path]
	if !ok {
		return &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	return use(unpack.InMemory(text))
}

// Readlink implements World.
func (w *Imagined) Readlink(path string) string { return w.Links[path] }

// ReadFile implements World.
func (w *Imagined) ReadFile(path string, limit int64) (string, error) {
	text, ok := w.Files[path]
	switch {
	case ok && int64(len(text)) > limit:
		return "", disk.ErrTooLarge
	case ok:
		return text, nil
	case w.Lstat(filepath.Dir(path)) == File:
		return "", syscall.ENOTDIR
	}
	return "", fs.ErrNotExist
}

// Lstat implements World.
func (w *Imagined) Lstat(path string) Kind {
	if _, ok := w.Files[path]; ok {
		return File
	}
	if w.Links[path] != "" {
		return Link
	}
	if len(w.ReadDir(path)) > 0 {
		return Folder
	}
	return Absent
}

// ReadDir implements World.
func (w *Imagined) ReadDir(path string) []Entry {
	var entries []Entry
	for kind, paths := range map[Kind]map[string]string{File: w.Files, Link: w.Links} {
		for known := range paths {
			if rest, ok := strings.CutPrefix(known, strings.TrimSuffix(path, "/")+"/"); ok {
				entry := Entry{Name: rest, Kind: kind}
				if name, _, deeper := strings.Cut(rest, "/"); deeper {
					entry = Entry{Name: name, Kind: Folder}
				}
				entries = append(entries, entry)
			}
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(entries)
}

// Stat implements World.
func (w *Imagined) Stat(path string) (Stat, error) {
	return Stat{Kind: w.Lstat(path), Size: int64(len(w.Files[path]))}, nil
}

// Status implements World, for pathspecs without wildcards. Each file that is not ignored is tracked.
func (w *Imagined) Status(repo *git.Repo, folder string, pathspecs ...string) (*git.Status, error) {
	status := &git.Status{Head: "head", Files: map[string]git.File{}}
	for file := range w.Files {
		names := func(pathspec string) bool {
			return strings.HasPrefix(file+"/", filepath.Join(folder, strings.TrimPrefix(pathspec, git.Literal("")))+"/")
		}
		name, inside := strings.CutPrefix(file, repo.Root+"/")
		if inside && !strings.HasPrefix(name, ".git/") && !w.Ignored(repo, file) && (pathspecs == nil || slices.ContainsFunc(pathspecs, names)) {
			status.Files[name] = git.File{Blob: "blob", Modified: slices.Contains(w.Dirty, file)}
		}
	}
	return status, nil
}

// Ignored implements World, for the names in .gitignore.
func (w *Imagined) Ignored(repo *git.Repo, path string) bool {
	return slices.ContainsFunc(strings.Fields(w.Files[repo.Root+"/.gitignore"]), func(name string) bool {
		return strings.Contains(path+"/", "/"+name+"/")
	})
}

// Git implements World.
func (*Imagined) Git(*git.Repo, int64, ...string) (string, error) { return "", errors.ErrUnsupported }

// GitConfig implements World.
func (*Imagined) GitConfig(git.Sources, *git.Repo) (git.Config, error) {
	return nil, errors.ErrUnsupported
}
