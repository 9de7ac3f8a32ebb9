package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"time"

	"agent-guard/internal/sys/git"
	"agent-guard/internal/text/amount"
	"agent-guard/internal/text/printable"
)

// The limits of one save.
const (
	// MaxFiles is how many can be linked well within the time that a call may take.
	MaxFiles = 25_000
	// SmallFile is the largest that is copied though the call is not known to destroy it.
	SmallFile = 4 << 20
	// maxWanted and maxCopies bound all such copies together. A delete of more is linked.
	maxWanted = 64 << 20
	maxCopies = 1_000
)

// ErrSlow means that the time was up.
var ErrSlow = errors.New("it would take too long")

// A Need says how much depends on a copy.
type Need uint8

// The needs.
const (
	Noted  Need = iota // none is made
	Wanted             // one is made if the file is small and there is room
	Needed             // the call asks if none can be made
)

// An Item is a file that is to be saved.
type Item struct {
	File
	Need Need
	// Leaves means that the call only takes its name away, so that a hard link keeps it as it is.
	Leaves bool
	// Shelved is the repository from which Blob is copied, for content that git is about to drop.
	Shelved *git.Repo
	// Fault is why what was needed has not been saved.
	Fault error
}

func (i *Item) needsCopy() bool {
	return i.Kind == Regular && i.Need != Noted && i.Fault == nil && (i.Blob == "" || i.Shelved != nil)
}

// isOnlyHere reports whether the journal's entry is needed to bring it back.
func (i *Item) isOnlyHere() bool {
	return i.Need == Needed && (i.Kind == Link || i.Kind == Regular) && (i.Blob == "" || i.Shelved != nil)
}

// A keeping is one save in the making.
type keeping struct {
	*change
	until time.Time
	// allowance is the room that is left for what is only wanted.
	allowance int64
	linked    []*File
}

// Keep copies the items and records the save, unless it is just like previous. Items that fail get a Fault.
func (s Store) Keep(save *Save, items []*Item, previous *Save, until time.Time) (recorded bool) {
	return s.keep(save, items, previous, until, nil)
}

func (s Store) keep(save *Save, items []*Item, previous *Save, until time.Time, spared []string) (recorded bool) {
	if !s.State.Writable() || s.Pretends {
		return false
	}
	k := &keeping{until: until, allowance: s.allowance()}
	var err error
	if k.change, err = s.begin(); err != nil {
		fail(items, err)
		return false
	}
	defer k.end()
	for _, name := range spared {
		k.spared[name] = true
	}
	k.copyAll(items)
	for _, item := range items {
		item.Unsaved = item.Fault != nil
		save.Files = append(save.Files, &item.File)
	}
	if previous != nil && !slices.ContainsFunc(save.Files, func(f *File) bool { return f.Unsaved }) &&
		reflect.DeepEqual(save.Files, previous.Files) && slices.Equal(save.Repos, previous.Repos) {
		return true
	}
	save.Time = time.Now()
	if err := errors.Join(k.noteLinks(save), k.record(save)); err != nil {
		fail(items, err)
		return false
	}
	return true
}

func (s Store) allowance() int64 { return min(maxWanted, s.MaxSize/16) }

// needed returns the items that need a copy, the smallest first, so that a failure costs the fewest files.
func needed(items []*Item) (queue []*Item, size int64) {
	for _, item := range items {
		if item.Need == Needed && item.needsCopy() {
			queue, size = append(queue, item), size+room(item.Size)
		}
	}
	slices.SortStableFunc(queue, func(a, b *Item) int { return cmp.Compare(a.Size, b.Size) })
	return queue, size
}

// Foresee gives a Fault to the items of a save that cannot fit, whatever else is dropped. The smallest few are still tried.
func (s Store) Foresee(items []*Item, maxFiles int) {
	queue, size := needed(items)
	cause := fmt.Errorf("%s would not fit into undo.max_size, which is %s", amount.Size(size), amount.Size(s.MaxSize))
	if size+overhead <= s.MaxSize {
		if len(queue) <= maxFiles {
			return
		}
		cause = fmt.Errorf("more than %s files would have to be saved", printable.Number(maxFiles))
	}
	left := s.allowance()
	for i, item := range queue {
		if left -= room(item.Size); left < 0 || i >= maxCopies {
			item.Fault = cause
		}
	}
}

func fail(items []*Item, cause error) {
	for _, item := range items {
		if item.isOnlyHere() {
			item.Fault = cmp.Or(item.Fault, cause)
		}
	}
}

// copyAll takes what is needed first.
func (k *keeping) copyAll(items []*Item) {
	queue, size := needed(items)
	if len(queue) > 0 && queue[0].Shelved != nil {
		k.copyShelved(queue)
		return
	}
	isLarge := len(queue) > maxCopies || size > maxWanted
	if k.used+size > k.MaxSize {
		k.full = pinnedRoom(k.holdings(time.Now()))+k.missing(queue, isLarge) > k.MaxSize // nothing is dropped in vain
	}
	for _, item := range queue {
		k.copyOne(item, isLarge && item.Leaves)
	}
	wanted := 0
	for _, item := range items {
		if item.Need == Wanted && item.needsCopy() && (item.Size <= SmallFile && wanted < maxCopies || k.isLinked(item)) {
			wanted++
			k.copyOne(item, false)
		}
	}
}

// missing returns the room for those items whose content the store does not have yet.
func (k *keeping) missing(items []*Item, linking bool) (size int64) {
	counted := map[string]bool{}
	for _, item := range items {
		name := cmp.Or(item.Copy, item.name(linkPrefix))
		if item.Copy == "" && (!linking || !item.Leaves) && time.Now().Before(k.until) {
			name, _ = nameOf(string(item.Path), item.Stamp) // the copy will report it
		}
		if !counted[name] && !k.has(name, item.Size) {
			size += room(item.Size)
		}
		counted[name] = true
	}
	return size
}

func (k *keeping) copyOne(item *Item, mayLink bool) {
	var err error
	switch {
	case item.Copy != "" && k.has(item.Copy, item.Size): // an earlier checkpoint made it
	case time.Now().After(k.until):
		err = ErrSlow
	case mayLink && k.link(item):
	default:
		err = k.copy(item)
	}
	if err != nil && isMissing(item.Path) { // it has gone by itself since it was listed, as temporary files do
		item.File = File{Path: item.Path, Kind: Absent}
	} else if err != nil {
		item.Copy = ""
		fail([]*Item{item}, err)
	}
	k.spared[item.Copy] = true
}

// copyShelved is for the items of one stash or index, which come from one repository.
func (k *keeping) copyShelved(items []*Item) {
	ctx, cancel := context.WithDeadline(context.Background(), k.until)
	defer cancel()
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = item.Blob
	}
	err := items[0].Shelved.ReadBlobs(ctx, ids, func(i int, content *io.LimitedReader) {
		if content != nil {
			items[i].Size = content.N
			items[i].Fault = k.copyStream(items[i], content)
		}
	})
	for _, item := range items {
		if item.Copy == "" {
			item.Fault = cmp.Or(item.Fault, err, errors.New("git cannot read it"))
		}
		item.Blob = ""
	}
}

var errNoRoom = errors.New("there is no room for it")

// reserveFor makes room for an item's copy.
func (k *keeping) reserveFor(item *Item) error {
	size := room(item.Size)
	if item.Need != Needed {
		if size > k.allowance {
			return errNoRoom
		}
		k.allowance -= size
	}
	return k.reserve(size)
}
