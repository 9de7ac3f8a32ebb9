package world

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// A Stat is what the file system says of a path.
type Stat struct {
	Kind Kind
	// Mode holds the permissions, as chmod takes them.
	Mode uint32
	Size int64
	// Modified is when the content was last written, in Unix nanoseconds. Changed is when anything of it was, which no program can set.
	Modified, Changed int64
	Device, Inode     uint64
	// Names is how many hard links it has.
	Names        uint64
	Owner, Group uint32
}

// Stat implements World.
//
//nolint:unconvert,errorlint // the fields' types differ between systems, and the error is a bare number
func (Real) Stat(path string) (Stat, error) {
	var raw unix.Stat_t
	switch err := unix.Lstat(path, &raw); {
	case err == nil:
	case err == unix.ENOENT, err == unix.ENOTDIR, err == unix.ELOOP, err == unix.ENAMETOOLONG && len(path) < unix.PathMax:
		return Stat{}, nil
	default:
		return Stat{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	stat := Stat{
		Kind: Special, Mode: uint32(raw.Mode &^ unix.S_IFMT), Size: raw.Size, Modified: raw.Mtim.Nano(), Changed: raw.Ctim.Nano(),
		Device: uint64(raw.Dev), Inode: raw.Ino, Names: uint64(raw.Nlink), Owner: raw.Uid, Group: raw.Gid,
	}
	switch raw.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		stat.Kind = File
	case unix.S_IFDIR:
		stat.Kind = Folder
	case unix.S_IFLNK:
		stat.Kind = Link
	}
	return stat, nil
}
