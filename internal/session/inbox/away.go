package inbox

import (
	"errors"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
)

func readAway(store state.Folder) ([]byte, error) {
	return disk.ReadVersioned(store.Path(state.Away), 1<<20, formatVersion)
}

// AwayUntil returns when the user expects to be back. It is in the past if they are not away.
func AwayUntil(store state.Folder) time.Time {
	data, _ := readAway(store) // without it, questions are put to the user as usual
	away, _ := jsontree.Parse(data)
	until, _ := time.Parse(time.RFC3339, away.Get("until").Text)
	return until
}

// SetAway has questions queued until a time.
func SetAway(store state.Folder, until time.Time) error {
	if _, err := readAway(store); errors.Is(err, disk.ErrNewer) {
		return err
	}
	var line jsontree.Writer
	line.Int("v", formatVersion)
	line.String("until", until.UTC().Format(time.RFC3339))
	return store.Replace(state.Away, append(line.Bytes(), '\n'))
}

// SetBack ends that.
func SetBack(store state.Folder) error { return store.Forget(state.Away) }
