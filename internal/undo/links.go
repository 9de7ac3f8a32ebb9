package undo

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/world"
)

// linking lists the files that one call's save has linked. Until their own names have gone, a write in place would reach the copies.
type linking struct {
	Version int     `json:"v"`
	Session string  `json:"session"`
	Call    string  `json:"call"`
	Files   []*File `json:"files"`
}

// link saves a file as a hard link, and reports whether it could. One with a further name would not stay as it is.
func (k *keeping) link(item *Item) bool {
	name := item.name(linkPrefix)
	isLinked := false
	if item.Shared { // its other name may be an earlier save's link, or one that a killed hook left and that has been swept since
		own, _ := machine.Stat(string(item.Path))
		linked, _ := machine.Stat(k.pathOf(name))
		isLinked = linked.Inode == item.Inode && own.Names == 2
		if !isLinked && own.Names != 1 {
			return false
		}
		item.Shared = false
	}
	if !isLinked {
		if k.reserveFor(item) != nil {
			return false
		}
		if err := k.inCopies(func() error { return os.Link(string(item.Path), k.pathOf(name)) }); err != nil {
			k.used -= room(item.Size)
			if !errors.Is(err, fs.ErrExist) { // or it has been linked before, and then detached
				return false
			}
		}
	}
	item.Copy = name
	k.linked = append(k.linked, &File{Path: item.Path, Copy: name})
	return true
}

// isLinked reports whether an earlier save has linked a file.
func (k *keeping) isLinked(item *Item) bool {
	return item.Shared && k.has(item.name(linkPrefix), item.Size)
}

func (k *keeping) noteLinks(save *Save) error {
	if k.linked == nil {
		return nil
	}
	line := linking{formatVersion, save.Session, save.Call, k.linked}.line()
	if err := k.reserve(room(int64(len(line)))); err != nil {
		return err
	}
	return k.State.AppendLines(state.UndoLinks, line)
}

func (l linking) line() []byte {
	line, _ := json.Marshal(l) // it holds nothing that could fail
	return append(line, '\n')
}

// detach puts a copy of its own in a link's place.
func (c *change) detach(name string, until time.Time) error {
	path, draft := c.pathOf(name), c.pathOf(draftName)
	stat, err := machine.Stat(path)
	if err != nil || stat.Names <= 1 {
		return err
	}
	if err = cloneOrCopy(path, draft, stat.Size, until); err == nil {
		err = os.Chtimes(draft, time.Time{}, time.Unix(0, stat.Modified))
	}
	if err == nil {
		return os.Rename(draft, path)
	}
	_ = os.Remove(draft) // the first error is the one to report
	return err
}

// Settle gives the linked files that have survived their call a copy of their own. When time or room for that runs out,
// the link of one that is still in its place is dropped: nothing was destroyed. With atRisk, it does not wait for a call to be over.
func (s Store) Settle(until time.Time, atRisk bool) {
	if !s.State.Writable() || machine.Lstat(s.State.Path(state.UndoLinks)) == world.Absent {
		return
	}
	c, err := s.begin()
	if err != nil {
		return // a restore notices a copy that has changed
	}
	defer c.end()
	data, err := disk.ReadVersioned(s.State.Path(state.UndoLinks), maxJournal, formatVersion)
	if err != nil {
		return
	}
	var open []linking
	awaited := map[string]bool{}
	for line := range bytes.Lines(data) {
		var l linking
		if json.Unmarshal(line, &l) != nil || slices.Contains(l.Files, nil) {
			continue
		}
		open = append(open, l)
		if !s.isOver(l.Session, l.Call) {
			for _, f := range l.Files {
				awaited[f.Copy] = true
			}
		}
	}
	var rest []byte
	allowance := s.MaxSize / 4
	isSettled := func(f *File) bool {
		linked, _ := machine.Stat(s.pathOf(f.Copy))
		if linked.Names <= 1 || awaited[f.Copy] && !atRisk {
			return linked.Names <= 1
		}
		allowance -= linked.Size
		return allowance >= 0 && c.detach(f.Copy, until) == nil || !awaited[f.Copy] && c.unlink(f, linked)
	}
	for _, l := range open {
		l.Files = slices.DeleteFunc(l.Files, isSettled)
		if len(l.Files) > 0 {
			rest = append(rest, l.line()...)
		}
	}
	// What is left undone is tried again. Room is given back when the store is next counted.
	if rest == nil {
		_ = s.State.Remove(state.UndoLinks)
	} else if len(rest) < len(data) {
		_ = s.State.Replace(state.UndoLinks, rest)
	}
}

// unlink reports whether it has dropped a link, which it does only if the file has its own name still.
func (c *change) unlink(f *File, linked world.Stat) bool {
	own, _ := machine.Stat(string(f.Path))
	if own.Inode != linked.Inode || os.Remove(c.pathOf(f.Copy)) != nil {
		return false
	}
	c.used -= room(linked.Size)
	return true
}
