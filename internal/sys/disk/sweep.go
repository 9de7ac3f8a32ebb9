package disk

import (
	"os"
	"path/filepath"
	"time"
)

// maxSwept bounds the work that one folder costs the start of a session.
const maxSwept = 20_000

// Older lists the paths in a folder that have such a name and have not changed since a time. What cannot be read has none.
func Older(folder string, than time.Time, named func(name string) bool) []string {
	dir, err := os.Open(folder + "/.") // which no FIFO in its place can hold up
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	names, _ := dir.Readdirnames(maxSwept)
	var paths []string
	for _, name := range names {
		if !named(name) {
			continue
		}
		path := filepath.Join(folder, name)
		if info, err := os.Lstat(path); err == nil && info.ModTime().Before(than) {
			paths = append(paths, path)
		}
	}
	return paths
}

// IsGone reports whether nothing is at a path for certain. What cannot be examined may still be there.
func IsGone(path string) bool {
	_, err := os.Lstat(path)
	return IsAbsent(err)
}
