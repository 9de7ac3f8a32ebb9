package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

var errDanglingLink = errors.New("a link that leads nowhere")

// Unreachable takes the error with which path could not be opened, and returns nil if path has merely not been made yet.
// Unlike IsAbsent, it does not take a file in a folder's place or a link that leads nowhere for that.
func Unreachable(path string, err error) error {
	if !IsMissing(err) {
		return err
	}
	for path != filepath.Dir(path) && syscall.Lstat(path, &syscall.Stat_t{}) != nil {
		path = filepath.Dir(path)
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return &fs.PathError{Op: "open", Path: path, Err: errDanglingLink}
	}
	return nil
}

// IsGone reports whether nothing is at a path for certain. What cannot be examined may still be there.
func IsGone(path string) bool {
	_, err := os.Lstat(path)
	return IsAbsent(err)
}
