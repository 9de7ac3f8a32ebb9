package inbox

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
)

func awayPath(state string) string { return filepath.Join(state, "away.json") }

func readAway(state string) ([]byte, error) {
	return disk.ReadVersioned(awayPath(state), 1<<20, formatVersion)
}

// AwayUntil returns when the user expects to be back. It is in the past if they are not away.
func AwayUntil(state string) time.Time {
	data, _ := readAway(state) // without it, questions are put to the user as usual
	away, _ := jsontree.Parse(data)
	until, _ := time.Parse(time.RFC3339, away.Get("until").Text)
	return until
}

// SetAway has questions queued until a time.
func SetAway(state string, until time.Time) error {
	if _, err := readAway(state); errors.Is(err, disk.ErrNewer) {
		return err
	}
	var line jsontree.Writer
	line.Int("v", formatVersion)
	line.String("until", until.UTC().Format(time.RFC3339))
	return disk.Replace(awayPath(state), append(line.Bytes(), '\n'), 0o600)
}

// SetBack ends that.
func SetBack(state string) error {
	if err := os.Remove(awayPath(state)); !disk.IsAbsent(err) {
		return err
	}
	return nil
}
