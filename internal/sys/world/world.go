// Package world is the one read-only window through which lowering sees disk, git, environment and clock.
package world

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/places"
)

// Kind is what stands at a path.
type Kind uint8

// The kinds. A path that cannot be examined is Absent.
const (
	Absent Kind = iota
	File
	Folder
	Link
	Special
)

// An Entry is one name in a folder.
type Entry struct {
	Name string
	Kind Kind
}

// World answers questions and changes nothing. Paths are absolute.
type World interface {
	git.Files
	Getenv(name string) string
	Environ() []string
	Now() time.Time
	// Executable is the guard's own binary, by the path that started it, which may have links.
	Executable() string

	// Lstat does not follow a final symlink.
	Lstat(path string) Kind
	// Stat is Lstat in full. Its error is nil for a path that is surely absent.
	Stat(path string) (Stat, error)
	// Head returns the first bytes of a regular file.
	Head(path string) string
	// Open lends out a regular file of any size.
	Open(path string, use func(*io.SectionReader) error) error
	Readlink(path string) string
	ReadDir(path string) []Entry
	// IgnoresCase reports whether the file system that holds an existing folder does.
	IgnoresCase(folder string) bool

	// Status is that of [git.Repo].
	Status(repo *git.Repo, folder string, pathspecs ...string) (*git.Status, error)
	// Ignored reports whether git would leave a file out.
	Ignored(repo *git.Repo, path string) bool
	// Git runs a git command that only reads.
	Git(repo *git.Repo, limit int64, args ...string) (string, error)
	// GitConfig has git list its settings. Like Git, it is unsupported where git would see other files than the world's.
	GitConfig(sources git.Sources, repo *git.Repo) (git.Config, error)
}

// Real is this machine.
type Real struct{ git.Disk }

// Getenv implements World.
func (Real) Getenv(name string) string { return os.Getenv(name) }

// Environ implements World.
func (Real) Environ() []string { return os.Environ() }

// Now implements World.
func (Real) Now() time.Time { return time.Now() }

// Executable implements World.
func (Real) Executable() string {
	path, _ := places.Binary() // without it, the binary is still protected by its name
	return path
}

// Lstat implements World.
func (r Real) Lstat(path string) Kind {
	stat, _ := r.Stat(path)
	return stat.Kind
}

// Head implements World.
func (Real) Head(path string) string {
	f, err := disk.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	head, _ := f.ReadRange(0, headSize) // a file that cannot be read has no start
	return string(head)
}

// Open implements World.
func (Real) Open(path string, use func(*io.SectionReader) error) error {
	f, err := disk.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return use(io.NewSectionReader(f, 0, f.Size()))
}

const headSize = 128

// Readlink implements World.
func (Real) Readlink(path string) string {
	target, _ := os.Readlink(path) // a link that has just gone leads nowhere
	return target
}

// ReadDir implements World.
func (Real) ReadDir(path string) []Entry {
	found, _ := os.ReadDir(path) // what the guard cannot list, the agent cannot either
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{Name: entry.Name(), Kind: Special}
		switch entry.Type() {
		case 0:
			entries[i].Kind = File
		case fs.ModeDir:
			entries[i].Kind = Folder
		case fs.ModeSymlink:
			entries[i].Kind = Link
		default:
		}
	}
	return entries
}

// IgnoresCase implements World, by asking for the folder under another spelling.
func (Real) IgnoresCase(folder string) bool {
	cut := strings.LastIndexByte(folder, '/') + 1
	other := folder[:cut] + strings.ToUpper(folder[cut:])
	if other == folder {
		other = folder[:cut] + strings.ToLower(folder[cut:])
	}
	if other == folder {
		return runtime.GOOS == "darwin"
	}
	var a, b syscall.Stat_t
	return syscall.Lstat(other, &a) == nil && syscall.Lstat(folder, &b) == nil && a.Ino == b.Ino
}

// Status implements World.
func (Real) Status(repo *git.Repo, folder string, pathspecs ...string) (*git.Status, error) {
	return repo.Status(folder, pathspecs...)
}

// Ignored implements World.
func (r Real) Ignored(repo *git.Repo, path string) bool {
	_, err := r.Git(repo, 1<<16, "check-ignore", "--quiet", "--", path)
	return err == nil
}

// Git implements World.
func (Real) Git(repo *git.Repo, limit int64, args ...string) (string, error) {
	return repo.Output(limit, args...)
}

// GitConfig implements World.
func (Real) GitConfig(sources git.Sources, repo *git.Repo) (git.Config, error) {
	return sources.Ask(repo)
}

// Resolve follows the symlinks in an absolute path, as far as there are any.
func Resolve(w World, path string) string {
	const maxLinks = 40
	resolved, links := "/", 0
	for rest := path; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(resolved, name)
		if name == "" || links == maxLinks || w.Lstat(next) != Link {
			resolved = next
			continue
		}
		links++
		target := w.Readlink(next)
		rest = target + "/" + rest
		if filepath.IsAbs(target) {
			resolved = "/"
		}
	}
	return resolved
}

// HasBlob reports whether a file has the content of a git blob. One that cannot be read does not.
func HasBlob(w World, path, id string) (same bool) {
	_ = w.Open(path, func(content *io.SectionReader) error {
		same = git.HasID(content, id)
		return nil
	})
	return same
}
