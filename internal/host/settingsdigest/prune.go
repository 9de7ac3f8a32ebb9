package settingsdigest

import (
	"path/filepath"
	"strings"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

// placeEnding is that of the file beside a digest which names its project, since the digest's own name is a digest.
const placeEnding = ".place"

// Prune notes where the digests of a session's files belong, and removes those from before a time whose place has gone.
// Age alone tells nothing: a digest is written only when it changes, and an open session may depend on it.
func Prune(store state.Folder, files []string, before time.Time) {
	for _, file := range files {
		digest := nameOf(file)
		if !disk.IsGone(store.Path(digest)) && disk.IsGone(store.Path(digest+placeEnding)) {
			_ = store.Replace(digest+placeEnding, []byte(filepath.Dir(filepath.Dir(file)))) // it is tried again next time
		}
	}
	store.Prune(state.SettingsDigests, before, func(name state.Name) bool {
		digest := state.Name(strings.TrimSuffix(string(name), placeEnding))
		place, err := store.Read(digest+placeEnding, maxSize)
		return disk.IsGone(store.Path(digest)) || disk.IsAbsent(err) || err == nil && disk.IsGone(string(place))
	})
}
