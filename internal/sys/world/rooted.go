package world

import (
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"agent-guard/internal/sys/git"
)

// Rooted is a machine whose whole disk is one folder of this one. Its paths can be the user's own, so that patterns
// which spell them out still match, while none of the user's files is seen.
type Rooted struct {
	// Root is absolute, with symlinks resolved.
	Root string
	Env  map[string]string
}

// OnDisk returns where a world's file really is.
func OnDisk(w World, path string) string {
	if elsewhere, ok := w.(interface{ OnDisk(string) string }); ok {
		return elsewhere.OnDisk(path)
	}
	return path
}

// OnDisk returns where a file really is.
func (r Rooted) OnDisk(path string) string { return filepath.Join(r.Root, filepath.Join("/", path)) }

// Getenv implements World.
func (r Rooted) Getenv(name string) string { return r.Env[name] }

// Environ implements World.
func (r Rooted) Environ() []string {
	names := slices.Sorted(maps.Keys(r.Env))
	for i, name := range names {
		names[i] += "=" + r.Env[name]
	}
	return names
}

// Now implements World.
func (Rooted) Now() time.Time { return time.Now() }

// Executable implements World.
func (Rooted) Executable() string { return Real{}.Executable() }

// ReadFile implements World.
func (r Rooted) ReadFile(path string, limit int64) (string, error) {
	return Real{}.ReadFile(r.OnDisk(path), limit)
}

// Lstat implements World.
func (r Rooted) Lstat(path string) Kind { return Real{}.Lstat(r.OnDisk(path)) }

// Head implements World.
func (r Rooted) Head(path string) string { return Real{}.Head(r.OnDisk(path)) }

// Open implements World.
func (r Rooted) Open(path string, use func(*io.SectionReader) error) error {
	return Real{}.Open(r.OnDisk(path), use)
}

// Readlink implements World.
func (r Rooted) Readlink(path string) string { return Real{}.Readlink(r.OnDisk(path)) }

// ReadDir implements World.
func (r Rooted) ReadDir(path string) []Entry { return Real{}.ReadDir(r.OnDisk(path)) }

// IgnoresCase implements World.
func (r Rooted) IgnoresCase(folder string) bool { return Real{}.IgnoresCase(r.OnDisk(folder)) }

// Stat implements World.
func (r Rooted) Stat(path string) (Stat, error) { return Real{}.Stat(r.OnDisk(path)) }

// Status implements World.
func (r Rooted) Status(repo *git.Repo, folder string, pathspecs ...string) (*git.Status, error) {
	return Real{}.Status(r.repo(repo), r.OnDisk(folder), pathspecs...)
}

// Ignored implements World.
func (r Rooted) Ignored(repo *git.Repo, path string) bool {
	return Real{}.Ignored(r.repo(repo), r.OnDisk(path))
}

// Git implements World.
func (r Rooted) Git(repo *git.Repo, limit int64, args ...string) (string, error) {
	args = slices.Clone(args)
	for i, arg := range args {
		if filepath.IsAbs(arg) {
			args[i] = r.OnDisk(arg)
		}
	}
	return Real{}.Git(r.repo(repo), limit, args...)
}

// GitConfig implements World.
func (Rooted) GitConfig(git.Sources, *git.Repo) (git.Config, error) {
	return nil, errors.ErrUnsupported
}

func (r Rooted) repo(repo *git.Repo) *git.Repo {
	moved := *repo
	moved.Root, moved.Dir, moved.Common = r.OnDisk(repo.Root), r.OnDisk(repo.Dir), r.OnDisk(repo.Common)
	return &moved
}
