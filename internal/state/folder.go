// Package state owns the folder in which the guard keeps what it learns: the names of its files, their locks, and
// the removal of what is old. Other packages own the formats, and change a file only through a [Folder].
package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"agent-guard/internal/sys/disk"
)

// A Folder is one user's state. The zero value is empty, and keeps nothing.
type Folder struct {
	root     string
	writable bool
}

// At returns the state in a folder, which need not exist yet. An empty path gives the zero value.
func At(root string) Folder { return Folder{root, root != ""} }

// ReadOnly returns the form for a dry run. It reads the same files and takes no lock. Each change succeeds, and is dropped.
func (f Folder) ReadOnly() Folder { return Folder{root: f.root} }

// Writable reports whether changes are kept.
func (f Folder) Writable() bool { return f.writable }

// Root is the folder's own path.
func (f Folder) Root() string { return f.root }

// Path is where a file is, for reading it and for messages.
func (f Folder) Path(name Name) string {
	if f.root == "" {
		return ""
	}
	return filepath.Join(f.root, string(name))
}

// Read returns the content of a file of at most limit bytes.
func (f Folder) Read(name Name, limit int64) ([]byte, error) {
	return disk.ReadFile(f.Path(name), limit)
}

// List returns what a folder holds. One that cannot be read holds nothing.
func (f Folder) List(folder Name) []fs.DirEntry {
	entries, _ := os.ReadDir(f.Path(folder))
	return entries
}

// Hidden takes the error with which a file could not be opened, and returns nil if the file has merely not been made yet.
func (f Folder) Hidden(name Name, err error) error {
	if f.root == "" || errors.Is(err, syscall.ENOTDIR) && disk.IsGone(f.root) { // as with HOME=/dev/null
		return nil
	}
	return disk.Unreachable(f.Path(name), err)
}

// Lock opens a file for reading and appending, makes it if need be, and keeps other processes out until Close.
func (f Folder) Lock(name Name) (*disk.File, error) {
	if f.writable {
		return disk.OpenLocked(f.Path(name))
	}
	file, err := disk.Open(f.Path(name))
	if err := f.Hidden(name, err); err != nil {
		return nil, err
	}
	return disk.DroppingWrites(file), nil
}

// AppendLines adds whole lines to a file, under its lock.
func (f Folder) AppendLines(name Name, lines []byte) error {
	file, err := f.Lock(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.AppendLines(lines)
}

// Replace gives a file new content in one step, so that an interruption leaves the old content whole.
func (f Folder) Replace(name Name, data []byte) error {
	return f.change(func() error { return disk.Replace(f.Path(name), data, 0o600) })
}

// Write gives a file new content in place. Unlike Replace, it needs no room for a draft and waits for no disk.
func (f Folder) Write(name Name, data []byte) error {
	return f.change(func() error {
		if err := os.MkdirAll(filepath.Dir(f.Path(name)), 0o700); err != nil {
			return err
		}
		return disk.WriteFile(f.Path(name), data)
	})
}

// Touch makes an empty file whose date is what it says.
func (f Folder) Touch(name Name, date time.Time) error {
	if err := f.Write(name, nil); err != nil {
		return err
	}
	return f.change(func() error { return os.Chtimes(f.Path(name), date, date) })
}

// Rename succeeds for only one of several processes that try at once.
func (f Folder) Rename(from, to Name) error {
	return f.change(func() error { return os.Rename(f.Path(from), f.Path(to)) })
}

// Remove succeeds for only one of several processes that try at once.
func (f Folder) Remove(name Name) error {
	return f.change(func() error { return os.Remove(f.Path(name)) })
}

// Forget is Remove for a file that is seldom there, which it finds out with one system call.
func (f Folder) Forget(name Name) error {
	err := f.change(func() error { return syscall.Unlink(f.Path(name)) })
	if err == nil || disk.IsAbsent(err) {
		return nil
	}
	return f.Remove(name) // which can take an empty folder too, and names the path in its error
}

// CopyTo gives another state those of some files that exist.
func (f Folder) CopyTo(other Folder, names ...Name) error {
	const largest = 64 << 20
	for _, name := range names {
		data, err := f.Read(name, largest)
		if err == nil {
			err = other.Write(name, data)
		}
		if err != nil && !disk.IsAbsent(err) {
			return err
		}
	}
	return nil
}

func (f Folder) change(do func() error) error {
	if !f.writable {
		return nil
	}
	return do()
}
