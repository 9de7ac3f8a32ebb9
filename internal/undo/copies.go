package undo

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/world"
)

// A copy is named by the SHA-256 of its content. One that is linked, or too large to be read twice, is named by its stamp.
const (
	maxHashed    = 64 << 20
	linkPrefix   = "link-"
	largePrefix  = "large-"
	draftName    = "draft" // only the holder of the lock writes one
	maxInOnePart = 256 << 10
)

var (
	errNotKept   = errors.New("its copy is no longer kept")
	errRewritten = errors.New("it was saved as a hard link and then written to, so the store has only its later content")
)

func (s Store) pathOf(name string) string { return s.State.Path(state.UndoCopies.File(name)) }

func (i Identity) name(prefix string) string {
	return fmt.Sprintf("%s%x-%x-%x-%x", prefix, i.Device, i.Inode, i.Size, i.Modified)
}

func (s Store) has(name string, size int64) bool {
	stat, _ := machine.Stat(s.pathOf(name))
	return stat.Kind == world.File && stat.Size == size && !strings.Contains(name, "/")
}

// Holds reports whether the store or git should still have a file's content.
func (s Store) Holds(f *File) bool {
	return f.Kind != Regular || f.Blob != "" || f.Copy != "" && machine.Lstat(s.pathOf(f.Copy)) == world.File
}

// copy gives an item its Copy.
func (k *keeping) copy(item *Item) error {
	if k.isLinked(item) { // that copy must not see what the call writes
		item.Copy = item.name(linkPrefix)
		return k.detach(item.Copy, k.until)
	}
	if item.Size <= maxInOnePart {
		if content, err := disk.ReadFile(string(item.Path), maxInOnePart); !errors.Is(err, disk.ErrTooLarge) {
			return k.copySmall(item, content, err)
		}
	}
	name, err := nameOf(string(item.Path), item.Stamp)
	if item.Copy = name; err != nil || k.has(name, item.Size) {
		return err
	}
	if err := k.reserveFor(item); err != nil {
		return err
	}
	return k.publish(item, func(draft string) error {
		if err := cloneOrCopy(string(item.Path), draft, item.Size, k.until); err != nil {
			return err
		}
		if now, _ := machine.Stat(string(item.Path)); StampOf(now) != item.Stamp { // as a log that is being written has
			item.Copy, err = nameOf(draft, item.Stamp)
		}
		return err
	})
}

func nameOf(path string, stamp Stamp) (string, error) {
	if stamp.Size > maxHashed {
		return fmt.Sprintf("%s-%x", stamp.name(largePrefix), stamp.Changed), nil
	}
	sum, err := disk.Digest(path, 2*maxHashed)
	return hex.EncodeToString(sum), err
}

func (k *keeping) copySmall(item *Item, content []byte, err error) error {
	sum := sha256.Sum256(content)
	if item.Copy, item.Size = hex.EncodeToString(sum[:]), int64(len(content)); err != nil || k.has(item.Copy, item.Size) {
		return err
	}
	if err := k.reserveFor(item); err != nil {
		return err
	}
	return k.publish(item, func(draft string) error { return disk.WriteFile(draft, content) })
}

func (k *keeping) copyStream(item *Item, content io.Reader) error {
	if item.Size > maxHashed {
		return fmt.Errorf("git holds it outside the work tree, and it is larger than %d MiB", maxHashed>>20)
	}
	data, err := io.ReadAll(content)
	if err = k.copySmall(item, data, err); err != nil {
		item.Copy = ""
	}
	k.spared[item.Copy] = true
	return err
}

// publish gives a copy its name only once it is whole. Room for it has been reserved.
func (k *keeping) publish(item *Item, write func(draft string) error) error {
	draft := k.pathOf(draftName)
	err := k.inCopies(func() error { return write(draft) })
	if err == nil {
		err = syscall.Rename(draft, k.pathOf(item.Copy))
	}
	if err != nil {
		_ = os.Remove(draft) // the first error is the one to report
		k.used -= room(item.Size)
	}
	return err
}

// inCopies makes the folder of the copies if that is what a step lacks.
func (s Store) inCopies(step func() error) error {
	err := step()
	if errors.Is(err, fs.ErrNotExist) && os.Mkdir(s.State.Path(state.UndoCopies), 0o700) == nil {
		return step()
	}
	return err
}

// cloneOrCopy writes the first bytes of a file into a new one. Where the file system can, the two share their blocks.
func cloneOrCopy(from, to string, size int64, until time.Time) error {
	const part = 32 << 20
	source, err := os.OpenFile(from, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	if clone(source, to) {
		return errors.Join(os.Chmod(to, 0o600), os.Truncate(to, size))
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return err
	}
	for left := size; left > 0 && err == nil; left -= part {
		if !until.IsZero() && time.Now().After(until) {
			err = ErrSlow
		} else if _, err = io.CopyN(target, source, min(left, part)); errors.Is(err, io.EOF) {
			err = errors.New("it was cut short while it was being copied")
		}
	}
	return errors.Join(err, target.Close())
}

// verify reports whether a copy is still what was saved.
func (s Store) verify(f *File) error {
	path := s.pathOf(f.Copy)
	stat, err := machine.Stat(path)
	switch {
	case err != nil:
		return err
	case stat.Kind != world.File || strings.Contains(f.Copy, "/"):
		return errNotKept
	case strings.HasPrefix(f.Copy, linkPrefix):
		if stat.Names == 1 && stat.Mode&0o400 == 0 {
			err = os.Chmod(path, 0o600)
		}
		if stat.Size != f.Size || stat.Modified != f.Modified {
			return errRewritten
		}
		return err
	}
	if name, err := nameOf(path, f.Stamp); err != nil {
		return err
	} else if name != f.Copy || stat.Size != f.Size {
		return fmt.Errorf("its copy is damaged: %s", path)
	}
	return nil
}
