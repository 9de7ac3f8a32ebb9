package undo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/world"
)

const (
	journalEnding = ".jsonl"
	maxJournal    = 1 << 30
	// personsJournal stands in for a session's id in the saves that a person's restores make.
	personsJournal = "person"
)

// A Store is one user's saved copies. With a read-only state it keeps nothing.
type Store struct {
	State   state.Folder
	MaxSize int64
	KeepFor time.Duration
	// Pretends means the same, though it still notes calls and turns.
	Pretends bool
}

// machine is where files are copied from and to.
var machine world.Real

// knownUser is the guard's own user plus one, or 0 until that has been asked for.
var knownUser atomic.Uint32

func ownUser() uint32 {
	if knownUser.Load() == 0 {
		knownUser.Store(uint32(os.Geteuid()) + 1)
	}
	return knownUser.Load() - 1
}

func journalOf(session string) state.Name { return state.UndoSaves.OfSession(session) + journalEnding }

func (s Store) journals() (names []state.Name) {
	for _, entry := range s.State.List(state.UndoSaves) {
		if strings.HasSuffix(entry.Name(), journalEnding) {
			names = append(names, state.UndoSaves.File(entry.Name()))
		}
	}
	return names
}

// read returns the saves of a journal whose lines hold a text. A line that a crash tore is passed over.
func (s Store) read(journal state.Name, holding string) ([]*Save, error) {
	data, err := disk.ReadVersioned(s.State.Path(journal), maxJournal, formatVersion)
	if err != nil {
		return nil, s.State.Hidden(journal, err)
	}
	var saves []*Save
	for line := range bytes.Lines(data) {
		save := &Save{}
		if bytes.Contains(line, []byte(holding)) && json.Unmarshal(line, save) == nil && save.ID != "" && !slices.Contains(save.Files, nil) {
			saves = append(saves, save)
		}
	}
	return saves, nil
}

// Saves returns those of one session, or with an empty one of all, the oldest first.
// With an error it still returns those that could be read.
func (s Store) Saves(session string) (saves []*Save, err error) {
	journals := []state.Name{journalOf(session)}
	if session == "" {
		_, err = os.ReadDir(s.State.Path(state.UndoSaves))
		journals, err = s.journals(), s.State.Hidden(state.UndoSaves, err)
	}
	for _, journal := range journals {
		some, fault := s.read(journal, "")
		saves, err = append(saves, some...), errors.Join(err, fault)
	}
	slices.SortStableFunc(saves, func(a, b *Save) int { return a.Time.Compare(b.Time) })
	return saves, err
}

// LastCheckpoint returns a session's, or nil.
func (s Store) LastCheckpoint(session string) *Save {
	data, _ := disk.View(s.State.Path(journalOf(session)), maxJournal) // without it, files are only read again
	at := bytes.LastIndex(data, []byte(`"occasion":"`+Checkpoint+`"`))
	if at < 0 {
		return nil
	}
	line, _, _ := bytes.Cut(data[bytes.LastIndexByte(data[:at], '\n')+1:], []byte("\n"))
	var save Save
	if json.Unmarshal(line, &save) != nil || save.Version != formatVersion || slices.Contains(save.Files, nil) {
		return nil
	}
	return &save
}

func (s *Save) line() []byte {
	s.Version = formatVersion
	line, _ := json.Marshal(s) // it holds nothing that could fail
	return append(line, '\n')
}

// A change is the store while this process holds its lock.
type change struct {
	Store
	lock *disk.File
	// used is the room that the store takes. oldest is when the first thing in it was saved.
	used   int64
	oldest time.Time
	// spared holds the copies that no sweep may take.
	spared map[string]bool
	// full means that a sweep has been of no use, and is not tried again.
	full bool
}

// sizeFormat has the bytes in use, the time of the oldest save, and whether a change has begun and not ended.
const sizeFormat = "v%d %d %d %t\n"

// begin takes the lock. What a process that was killed has left undone is found by counting afresh.
func (s Store) begin() (*change, error) {
	lock, err := s.State.Lock(state.UndoSize)
	if err != nil {
		return nil, err
	}
	c := &change{Store: s, lock: lock, spared: map[string]bool{}}
	text, _ := lock.ReadRange(0, lock.Size()) // what cannot be read is counted
	version, unfinished := c.readSize(text)
	if version > formatVersion {
		err = disk.Newer(s.State.Path(state.UndoSize))
	} else if err = c.writeSize(true); err == nil && unfinished {
		c.recount()
	}
	if err != nil {
		lock.Close()
		return nil, err
	}
	return c, nil
}

func (c *change) readSize(text []byte) (version int, unfinished bool) {
	var oldest int64
	_, err := fmt.Sscanf(string(text), sizeFormat, &version, &c.used, &oldest, &unfinished)
	c.oldest = time.Unix(oldest, 0)
	return version, unfinished || err != nil
}

func (c *change) writeSize(unfinished bool) error {
	return c.lock.Overwrite(fmt.Appendf(nil, sizeFormat, formatVersion, c.used, c.oldest.Unix(), unfinished))
}

func (c *change) end() {
	_ = c.writeSize(false) // the next process then counts afresh
	c.lock.Close()
}

// room is what a file takes on a disk with the usual blocks, with its entry in a folder.
func room(size int64) int64 {
	const block, entry = 4096, 128
	return (size+block-1)/block*block + entry
}

// record adds a save to its journal.
func (c *change) record(save *Save) error {
	line, journal := save.line(), journalOf(save.Session)
	stat, _ := machine.Stat(c.State.Path(journal))
	growth := room(stat.Size+int64(len(line))+1) - room(stat.Size)
	if stat.Kind == world.Absent {
		growth += room(0)
	}
	c.full = false // a line may fit where a copy did not
	if err := c.reserve(growth); err != nil {
		return err
	}
	return c.State.AppendLines(journal, line)
}
