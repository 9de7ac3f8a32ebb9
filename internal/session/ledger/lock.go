package ledger

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
	"agent-guard/rules/manifest"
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

func (k Lock) name() state.Name {
	if k.Agent != "" {
		return state.Sessions.File(agentLocks + state.Sessions.OfSession(manifest.Loose(k.Agent)).Base() + lockEnding)
	}
	return state.Sessions.OfSession(k.Session) + lockEnding
}

// IsOn reports whether this is the lock that a person means. The start of a session's id will do.
func (k Lock) IsOn(named Lock) bool {
	return k.name() == named.name() || named.Session != "" && k.Session != AllSessions && strings.HasPrefix(k.Session, named.Session)
}

// Set locks, until Lift. Only a canary's lock, which exceptions can lift, is replaced, and only by a person's.
func (k Lock) Set(store state.Folder, now time.Time) error {
	if old, err := readLock(store.Path(k.name())); err == nil && (k.Decoy != "" || old.Decoy == "") {
		return nil
	}
	var line jsontree.Writer
	line.Int("v", formatVersion)
	line.String("time", now.UTC().Format(time.RFC3339))
	line.String("agent", k.Agent)
	line.String("decoy", k.Decoy)
	err := store.Replace(k.name(), append(line.Bytes(), '\n'))
	if err != nil && store.Write(k.name(), nil) == nil {
		return nil // a full disk has room for an empty file, which locks too
	}
	return err
}

// Lift removes a lock.
func (k Lock) Lift(store state.Folder) error { return store.Remove(k.name()) }

// readLock fails only if there is no such lock, or if it cannot tell.
func readLock(file string) (Lock, error) {
	if err := syscall.Lstat(file, &syscall.Stat_t{}); err != nil {
		return Lock{}, &fs.PathError{Op: "stat", Path: file, Err: err}
	}
	// A file that cannot be read locks all the same, and must be possible to remove.
	data, _ := disk.ReadVersioned(file, 1<<20, formatVersion)
	line, _ := jsontree.Parse(data)
	lock := Lock{
		Session: strings.TrimSuffix(filepath.Base(file), lockEnding), Time: line.Get("time").Text, Decoy: line.Get("decoy").Text,
	}
	if agent, ok := strings.CutPrefix(lock.Session, agentLocks); ok {
		lock.Session, lock.Agent = "", line.Get("agent").Text
		if lock.Agent == "" {
			lock.Agent = agent
		}
	}
	return lock, nil
}

func (l *Ledger) lockAt(name state.Name) (Lock, bool) {
	lock, err := readLock(l.store.Path(name))
	if !disk.IsMissing(err) { // opening the ledger has shown whether the folder is there
		l.failToRead(l.store.Hidden(name, err))
	}
	return lock, err == nil
}

// SessionLock returns the lock on this session alone.
func (l *Ledger) SessionLock() (Lock, bool) { return l.lockAt(l.name(lockEnding)) }

// LockOn returns a lock that holds for an agent: on all, on its session, on itself, or on one above it.
func (l *Ledger) LockOn(a *Agent) (Lock, bool) {
	if lock, ok := l.lockAt(Lock{Session: AllSessions}.name()); ok {
		return lock, true
	}
	for _, names := range [][]string{{a.ID, a.Type}, a.Ancestors, a.Lineage} {
		for _, name := range names {
			if name == Main {
				continue
			}
			if lock, ok := l.lockAt(Lock{Agent: name}.name()); ok {
				return lock, true
			}
		}
	}
	return l.SessionLock()
}

// Lock locks the session because of a decoy.
func (l *Ledger) Lock(decoy string) {
	l.fail(Lock{Session: l.stem.Base(), Decoy: decoy}.Set(l.store, l.now))
}

// Locks lists them all.
func Locks(store state.Folder) ([]Lock, error) {
	folder := store.Path(state.Sessions)
	entries, err := os.ReadDir(folder)
	if err == nil {
		_, err = os.Stat(folder + "/.") // a folder can be open to listing, and closed to all else
	}
	if err != nil {
		return nil, store.Hidden(state.Sessions, err)
	}
	var locks []Lock
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), lockEnding) {
			continue
		}
		if lock, err := readLock(filepath.Join(folder, entry.Name())); err == nil { // it may just have been lifted
			locks = append(locks, lock)
		}
	}
	return locks, nil
}

// Sessions lists the ids of those that have a ledger.
func Sessions(store state.Folder) []string {
	var ids []string
	for _, file := range store.List(state.Sessions) {
		if id, ok := strings.CutSuffix(file.Name(), grantsEnding); ok && id != AllSessions && id != prunedSessions {
			ids = append(ids, id)
		}
	}
	return ids
}
