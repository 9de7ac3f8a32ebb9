package settingsdigest

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"agent-guard/internal/sys/disk"
)

// placeEnding is that of the file beside a stance which names its project, since the stance's own name is a digest.
const placeEnding = ".place"

// Prune notes where the stances of a session's files belong, and removes those from before a time whose place has gone.
// Age alone tells nothing: a stance is written only when it changes, and an open session may depend on it.
func Prune(state string, files []string, before time.Time) {
	for _, file := range files {
		record := pathOf(state, file)
		if !disk.IsGone(record) && disk.IsGone(record+placeEnding) {
			_ = disk.Replace(record+placeEnding, []byte(filepath.Dir(filepath.Dir(file))), 0o600) // it is tried again next time
		}
	}
	for _, path := range disk.Older(filepath.Join(state, "settings"), before, func(string) bool { return true }) {
		record := strings.TrimSuffix(path, placeEnding)
		place, err := disk.ReadFile(record+placeEnding, maxSize)
		if disk.IsGone(record) || disk.IsAbsent(err) || err == nil && disk.IsGone(string(place)) {
			_ = os.Remove(path) // one that stays does no harm
		}
	}
}
