package ledger

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"agent-guard/internal/disk"
	"agent-guard/internal/jsontree"
	"agent-guard/internal/manifest"
)

// A lock is a file of its own, so that a person can set it at once, whoever holds the ledger.
const (
	lockEnding = ".locked"
	// agentLocks starts the name of an agent's lock. A session's id is never stored with this character.
	agentLocks = "agent="
)

// A Lock denies every call of one agent, of one session, or with Session set to AllSessions, of all.
type Lock struct {
	Session string `json:"session,omitempty"`
	// Agent is a subagent's id or an agent's type.
	Agent string `json:"agent,omitempty"`
	Time  string `json:"time"`
	// Decoy is set if a canary caused it, and not a person.
	Decoy string `json:"decoy,omitempty"`
}

func (k Lock) path(state string) string {
	if k.Agent != "" {
		return filepath.Join(state, "sessions", agentLocks+filepath.Base(sessionPath(state, manifest.Loose(k.Agent)))) + lockEnding
	}
	return sessionPath(state, k.Session) + lockEnding
}

// IsOn reports whether this is the lock that a person means. The start of a session's id will do.
func (k Lock) IsOn(named Lock) bool {
	return k.path("") == named.path("") || named.Session != "" && k.Session != AllSessions && strings.HasPrefix(k.Session, named.Session)
}

// Set locks, until Lift. Only a canary's lock, which exceptions can lift, is replaced, and only by a person's.
func (k Lock) Set(state string, now time.Time) error {
	if old, locked := readLock(k.path(state)); locked && (k.Decoy != "" || old.Decoy == "") {
		return nil
	}
	var line jsontree.Writer
	line.Int("v", formatVersion)
	line.String("time", now.UTC().Format(time.RFC3339))
	line.String("agent", k.Agent)
	line.String("decoy", k.Decoy)
	err := disk.Replace(k.path(state), append(line.Bytes(), '\n'), 0o600)
	if err != nil && disk.WriteFile(k.path(state), nil) == nil {
		return nil // a full disk has room for an empty file, which locks too
	}
	return err
}

// Lift removes a lock.
func (k Lock) Lift(state string) error { return os.Remove(k.path(state)) }

func readLock(file string) (Lock, bool) {
	if syscall.Lstat(file, &syscall.Stat_t{}) != nil {
		return Lock{}, false
	}
	// A file that cannot be read locks all the same, and must be possible to remove.
	data, _ := disk.ReadVersioned(file, 1<<20, formatVersion)
	line, _ := jsontree.Parse(data)
	lock := Lock{Session: strings.TrimSuffix(filepath.Base(file), lockEnding), Time: line.Get("time").Text, Decoy: line.Get("decoy").Text}
	if agent, ok := strings.CutPrefix(lock.Session, agentLocks); ok {
		if lock.Session, lock.Agent = "", line.Get("agent").Text; lock.Agent == "" {
			lock.Agent = agent
		}
	}
	return lock, true
}

func (l *Ledger) state() string { return filepath.Dir(filepath.Dir(l.path)) }

// SessionLock returns the lock on this session alone.
func (l *Ledger) SessionLock() (Lock, bool) { return readLock(l.sibling(lockEnding)) }

// LockOn returns a lock that holds for an agent: on all, on its session, on itself, or on one above it.
func (l *Ledger) LockOn(a *Agent) (Lock, bool) {
	if lock, ok := readLock(Lock{Session: AllSessions}.path(l.state())); ok {
		return lock, true
	}
	for _, names := range [][]string{{a.ID, a.Type}, a.Ancestors, a.Lineage} {
		for _, name := range names {
			if name == Main {
				continue
			}
			if lock, ok := readLock(Lock{Agent: name}.path(l.state())); ok {
				return lock, true
			}
		}
	}
	return l.SessionLock()
}

// Lock locks the session because of a decoy.
func (l *Ledger) Lock(decoy string) {
	if !l.readOnly {
		l.fail(Lock{Session: filepath.Base(l.sibling("")), Decoy: decoy}.Set(l.state(), l.now))
	}
}

// Locks lists them all.
func Locks(state string) ([]Lock, error) {
	entries, err := os.ReadDir(filepath.Join(state, "sessions"))
	if err != nil && !disk.IsAbsent(err) {
		return nil, err
	}
	var locks []Lock
	for _, entry := range entries {
		if lock, ok := readLockNamed(state, entry.Name()); ok {
			locks = append(locks, lock)
		}
	}
	return locks, nil
}

func readLockNamed(state, name string) (Lock, bool) {
	if !strings.HasSuffix(name, lockEnding) {
		return Lock{}, false
	}
	return readLock(filepath.Join(state, "sessions", name))
}

// Sessions lists the ids of those that have a ledger.
func Sessions(state string) []string {
	files, _ := os.ReadDir(filepath.Join(state, "sessions")) // without the folder there are none
	var ids []string
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), ".jsonl"); ok && id != AllSessions && id != prunedSessions {
			ids = append(ids, id)
		}
	}
	return ids
}
