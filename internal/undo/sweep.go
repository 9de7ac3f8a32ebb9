package undo

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/amount"
)

// A holding is a copy or a journal.
type holding struct {
	name state.Name
	room int64
	// last is the time of the newest save that it belongs to, or zero if it belongs to none.
	last   time.Time
	pinned bool
}

// overhead is the room of the store's folders and of its size file.
const overhead = 4 * 4096

// holdings lists all that the store has, the oldest first, and counts it.
func (c *change) holdings(now time.Time) []*holding {
	var all []*holding
	c.used = overhead
	add := func(name state.Name) *holding {
		stat, _ := machine.Stat(c.State.Path(name))
		h := &holding{name: name, room: room(stat.Size)}
		all, c.used = append(all, h), c.used+h.room
		return h
	}
	copies := map[string]*holding{}
	for _, entry := range c.State.List(state.UndoCopies) {
		copies[entry.Name()] = add(state.UndoCopies.File(entry.Name()))
		copies[entry.Name()].pinned = c.spared[entry.Name()]
	}
	unread := false
	for _, name := range c.journals() {
		journal := add(name)
		saves, err := c.read(name, "")
		journal.pinned = err != nil || c.isRunning(strings.TrimSuffix(name.Base(), journalEnding), now)
		unread = unread || err != nil
		for _, save := range saves {
			journal.last = save.Time
			for _, file := range save.Files {
				if h := copies[file.Copy]; h != nil {
					h.last, h.pinned = later(h.last, save.Time), h.pinned || journal.pinned
				}
			}
		}
	}
	for name, h := range copies {
		h.pinned = h.pinned || unread && h.last.IsZero() && name != draftName // it may belong to a journal that cannot be read
	}
	if machine.Lstat(c.State.Path(state.UndoLinks)) != world.Absent {
		add(state.UndoLinks).pinned = true
	}
	slices.SortStableFunc(all, func(a, b *holding) int { return a.last.Compare(b.last) })
	return all
}

// pinnedRoom is what no sweep can free.
func pinnedRoom(all []*holding) int64 {
	size := int64(overhead)
	for _, h := range all {
		if h.pinned {
			size += h.room
		}
	}
	return size
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// sweep drops what belongs to no save or is from before a time, and then the oldest until the store is down to a size.
func (c *change) sweep(all []*holding, before time.Time, size int64) {
	c.oldest = time.Now()
	for _, h := range all {
		if !h.pinned && (!h.last.After(before) || c.used > size) && c.State.Remove(h.name) == nil {
			c.used, before = c.used-h.room, later(before, h.last) // a save goes as a whole
		} else if !h.last.IsZero() && h.last.Before(c.oldest) {
			c.oldest = h.last
		}
	}
}

func (c *change) recount() {
	all := c.holdings(time.Now())
	c.sweep(all, time.Time{}, c.used)
}

// reserve counts room as used. If that would make it fit, it drops the oldest saves.
func (c *change) reserve(size int64) error {
	if c.used+size > c.MaxSize && !c.full {
		all := c.holdings(time.Now())
		if c.full = pinnedRoom(all)+size > c.MaxSize; !c.full {
			c.sweep(all, time.Time{}, c.MaxSize-size-c.MaxSize/64) // with some to spare, since a sweep reads every journal
		}
	}
	if c.used+size > c.MaxSize {
		return fmt.Errorf("undo.max_size, which is %s, is taken up by what running sessions have saved", amount.Size(c.MaxSize))
	}
	c.used += size
	return nil
}

// Prune drops what is too old, or too much for a limit that has been lowered. Nothing may depend on its success.
func (s Store) Prune(now time.Time) {
	text, err := s.State.Read(state.UndoSize, 1<<10)
	known := change{Store: s}
	// It waits until a little is overdue, so that not every session reads every journal.
	if _, unfinished := known.readSize(text); err != nil || !s.State.Writable() ||
		!unfinished && known.used <= s.MaxSize && now.Sub(known.oldest) < s.KeepFor+s.KeepFor/16 {
		return
	}
	if c, err := s.begin(); err == nil {
		defer c.end()
		c.sweep(c.holdings(now), now.Add(-s.KeepFor), s.MaxSize)
	}
}

// Size returns the room that the store takes.
func (s Store) Size() int64 {
	if machine.Lstat(s.State.Path(state.Undo)) == world.Absent {
		return 0
	}
	c := change{Store: s}
	c.holdings(time.Now())
	return c.used
}

// Check returns why nothing could be saved now, if nothing could.
func (s Store) Check() error {
	// A sandbox shows an empty folder in the store's place, inside one that is read-only.
	if err := unix.Access(s.State.Root(), unix.W_OK); err != nil && !disk.IsAbsent(err) {
		return &fs.PathError{Op: "write", Path: s.State.Root(), Err: err}
	}
	if machine.Lstat(s.State.Path(state.Undo)) == world.Absent {
		return nil
	}
	c, err := s.begin()
	if err == nil {
		c.end()
	}
	return err
}
