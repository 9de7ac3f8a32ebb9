// Package ledger is what the guard remembers of one session. docs/limits.md describes its files. The lock on the
// first, which holds what the session has been granted, covers them all.
package ledger

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
)

const (
	formatVersion = 1
	maxSize       = 64 << 20
	grantsEnding  = ".jsonl"
)

// A Kind says what a record's key is.
type Kind string

// The kinds of record.
const (
	MayFetch  Kind = "may-fetch"  // a host that the user named or said yes to
	MaySend   Kind = "may-send"   // a destination that the user said yes to
	SearchHit Kind = "search-hit" // the digest of a URL that a search returned
	Scheduled Kind = "scheduled"  // the digest of a prompt that an agent wrote, and of that with each of its labels
	MayReach  Kind = "may-reach"  // the digest of a destination that the user said yes to, though the agent was exposed
	MayWrite  Kind = "may-write"  // the digest of something in a file that the user said yes to writing or showing
	MayRun    Kind = "may-run"    // that the user said yes to running unanalysed code, or the code of one source
	MayChange Kind = "may-change" // the digest of a program and a target that the user said yes to
	Made      Kind = "made"       // the digest of a database, namespace or the like that the session has created
	Answered  Kind = "answered"   // a Question that the user said yes to
	Told      Kind = "told"       // an approval in the inbox that the agent has been told of
	Pruned    Kind = "pruned"     // a session that held labels when its ledger was removed
	Unchecked Kind = "unchecked"  // an event that the guard failed on
)

// A Ledger is one session's, held under its lock until Close. Its methods do nothing if it could not be opened.
type Ledger struct {
	// Err is the first thing that went wrong.
	Err error

	unread error
	store  state.Folder
	// stem is the name of each of its files, without the ending.
	stem    state.Name
	file    *disk.File
	content []byte
	loaded  bool
	agent   string
	now     time.Time
	agents  agents
	marks   map[Store]*marks
}

// Open waits for the session's lock. Records that are added name agent and now.
func Open(store state.Folder, session, agent string, now time.Time) *Ledger {
	l := &Ledger{store: store, stem: state.Sessions.OfSession(session), agent: agent, now: now}
	l.file, l.Err = store.Lock(l.name(grantsEnding))
	if l.Err == nil {
		return l
	}
	// One that only cannot be made, written or locked hides nothing.
	readable, err := store.ReadOnly().Lock(l.name(grantsEnding))
	if err == nil {
		readable.Close()
	}
	l.unread = err
	return l
}

// AllSessions stands in for a session's id in the ledger of what outlives one.
const AllSessions = "all-sessions"

// name is that of the session's file with an ending.
func (l *Ledger) name(ending string) state.Name { return l.stem + state.Name(ending) }

func (l *Ledger) path(ending string) string { return l.store.Path(l.name(ending)) }

// appendTo adds to one of the session's other files.
func (l *Ledger) appendTo(ending string, data []byte) {
	file, err := l.store.Lock(l.name(ending))
	if err == nil {
		// What is missing from a list of questions grants nothing. A missing label or mark must not pass for none.
		if err = file.Append(data); err != nil && ending != askedEnding && !strings.HasSuffix(ending, callsSuffix) {
			file.Spoil()
		}
		file.Close()
	}
	l.fail(err)
}

// Digest is the key for text that must not be stored itself.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// Close releases the lock.
func (l *Ledger) Close() {
	if l.file != nil {
		l.file.Close()
	}
}

// record starts a line. All lines with one kind and key start with the same bytes, so finding one needs no parsing.
func record(kind Kind, key string) *jsontree.Writer {
	var line jsontree.Writer
	line.Int("v", formatVersion)
	line.String("kind", string(kind))
	line.String("key", key)
	return &line
}

// Has reports whether there is such a record. A line that is damaged matches nothing, and so grants nothing.
func (l *Ledger) Has(kind Kind, key string) bool {
	if l.file == nil || key == "" {
		return false
	}
	if !l.loaded {
		l.loaded = true
		var err error
		l.content, err = l.file.ReadRange(max(0, l.file.Size()-maxSize), maxSize)
		l.failToRead(err)
		l.failToRead(disk.CheckVersion(l.path(grantsEnding), l.content, formatVersion))
	}
	start := record(kind, key).Bytes()
	start[len(start)-1] = ','
	return bytes.Contains(l.content, start)
}

// Add appends a record for each key that has none yet.
func (l *Ledger) Add(kind Kind, keys ...string) {
	if l.file == nil {
		return
	}
	var lines []byte
	for i, key := range keys[:min(len(keys), maxAdded)] {
		if key != "" && !slices.Contains(keys[:i], key) && !l.Has(kind, key) {
			line := record(kind, key)
			line.String("time", l.now.UTC().Format(time.RFC3339))
			line.String("agent", l.agent)
			lines = append(append(lines, line.Bytes()...), '\n')
		}
	}
	if lines == nil {
		return
	}
	if len(l.content) > 0 && l.content[len(l.content)-1] != '\n' {
		lines = append([]byte{'\n'}, lines...) // after a line that a crash tore
	}
	l.content = append(l.content, lines...)
	l.fail(l.file.Append(lines))
}

// maxAdded bounds the records from one event, such as the hosts in a pasted log.
const maxAdded = 500

// Unread is why a lock or a file of the ledger that was needed so far could not be read. It is nil if all could.
func (l *Ledger) Unread() error { return l.unread }

func (l *Ledger) failToRead(err error) {
	l.unread = cmp.Or(l.unread, err)
	l.fail(err)
}

func (l *Ledger) fail(err error) {
	if l.Err == nil {
		l.Err = err
	}
}
