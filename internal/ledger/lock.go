package ledger

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"agent-guard/internal/disk"
	"agent-guard/internal/jsontree"
)

// A locked session has a file of its own beside its ledger, so that an ordinary call need not read the ledger.
const lockEnding = ".locked"

func (l *Ledger) lockPath() string { return strings.TrimSuffix(l.path, ".jsonl") + lockEnding }

// IsLocked reports whether the session's calls are denied until a person unlocks it.
func (l *Ledger) IsLocked() bool { return syscall.Access(l.lockPath(), syscall.F_OK) == nil }

// Lock locks the session because of a decoy.
func (l *Ledger) Lock(decoy string) {
	if l.readOnly {
		return
	}
	var line jsontree.Writer
	line.Int("v", formatVersion)
	line.String("time", l.now.UTC().Format(time.RFC3339))
	line.String("decoy", decoy)
	l.fail(disk.Replace(l.lockPath(), append(line.Bytes(), '\n'), 0o600))
}

// A Lock is a locked session.
type Lock struct{ Session, Time, Decoy string }

// Locks lists the locked sessions.
func Locks(state string) ([]Lock, error) {
	entries, err := os.ReadDir(filepath.Join(state, "sessions"))
	if err != nil && !disk.IsAbsent(err) {
		return nil, err
	}
	var locks []Lock
	for _, entry := range entries {
		if session, ok := strings.CutSuffix(entry.Name(), lockEnding); ok {
			// A file that cannot be read locks all the same, and must be possible to remove.
			data, _ := disk.ReadFile(filepath.Join(state, "sessions", entry.Name()), 1<<20)
			line, _ := jsontree.Parse(data)
			locks = append(locks, Lock{Session: session, Time: line.Get("time").Text, Decoy: line.Get("decoy").Text})
		}
	}
	return locks, nil
}

// Unlock lifts a session's lock.
func Unlock(state, session string) error {
	err := os.Remove(sessionPath(state, session) + lockEnding)
	if disk.IsAbsent(err) {
		return errors.New("that session is not locked")
	}
	return err
}
