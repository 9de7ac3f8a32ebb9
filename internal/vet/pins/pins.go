// Package pins remembers, by hash, the skills, plugins and repositories that a person has vetted.
package pins

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
)

const (
	version = 1
	maxSize = 64 << 20
)

// A Pin says that a person accepted what stood at Path when it had this hash.
type Pin struct{ Path, SHA256 string }

// Status is how something relates to the pins.
type Status string

// The statuses.
const (
	Unpinned Status = "unpinned"
	Pinned   Status = "pinned"
	Changed  Status = "changed" // its path was pinned, with other content
)

// A Set is all the pins. The zero value is empty.
type Set struct{ hashes, paths map[string]bool }

// Read returns the pins in a state folder. A line that was cut short, or is of a later version, vouches for nothing.
func Read(store state.Folder) (Set, error) {
	set := Set{hashes: map[string]bool{}, paths: map[string]bool{}}
	data, err := store.Read(state.Pins, maxSize)
	if err != nil && !disk.IsAbsent(err) {
		return set, fmt.Errorf("the pins cannot be read: %w", err)
	}
	for line := range bytes.Lines(data) {
		if record, err := jsontree.Parse(line); err == nil {
			set.paths[withoutVersion(record.Get("path").Text)] = true
			if hash := record.Get("sha256").Text; hash != "" && record.Get("v").Text == strconv.Itoa(version) {
				set.hashes[hash] = true
			}
		}
	}
	return set, nil
}

// Status looks up what is reached by some paths. A pin follows the content, so a copy of what was vetted is pinned too.
func (s Set) Status(hash string, paths ...string) Status {
	switch {
	case s.hashes[hash]:
		return Pinned
	case slices.ContainsFunc(paths, func(path string) bool { return s.paths[withoutVersion(path)] }):
		return Changed
	}
	return Unpinned
}

// withoutVersion makes the releases of a plugin one place. Claude Code keeps each in plugins/cache/MARKET/PLUGIN/VERSION.
func withoutVersion(path string) string {
	const cache, versionAt = "/plugins/cache/", 2
	before, after, _ := strings.Cut(path, cache)
	parts := strings.Split(after, "/")
	if len(parts) <= versionAt {
		return path
	}
	parts[versionAt] = "*"
	return before + cache + strings.Join(parts, "/")
}

// Add stores pins.
func Add(store state.Folder, now time.Time, pins ...Pin) error {
	var lines []byte
	for _, pin := range pins {
		var line jsontree.Writer
		line.Int("v", version)
		line.String("path", pin.Path)
		line.String("sha256", pin.SHA256)
		line.String("time", now.UTC().Format(time.RFC3339))
		lines = append(append(lines, line.Bytes()...), '\n')
	}
	return store.AppendLines(state.Pins, lines)
}
