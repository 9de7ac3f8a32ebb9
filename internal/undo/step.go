package undo

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/unpack"
	"agent-guard/internal/sys/world"
)

// An Action is what it takes to put a file back.
type Action string

// The actions.
const (
	None     Action = ""
	Recreate Action = "recreate"
	Replace  Action = "replace"
	SetMode  Action = "set-mode"
	// SetAside is for a database's journal that was not there.
	SetAside Action = "set-aside"
)

// A Step puts one file back.
type Step struct {
	File
	Save   *Save
	Action Action
	// Fault is why it cannot be done, or was not.
	Fault error
	// Aside is the name that was given to what stood in its place, if that could not be saved.
	Aside Path

	// Later means that this is not the session's first version, of which no copy is kept.
	Later bool

	// movedTo holds its content, if the store does not.
	movedTo  Path
	compared bool
	// implied means that it is a folder which only holds a commit's files.
	implied bool
	// unchanged means that git has found its content to be the same.
	unchanged bool
}

// FileOf describes a file of a commit, with the modes that are usual in its work tree.
func FileOf(path Path, blob git.Blob, repo Repo) File {
	file := File{Path: path, Kind: Regular, Mode: cmp.Or(repo.Mode, 0o644), Blob: blob.ID}
	switch blob.Mode {
	case git.ExecutableMode:
		file.Mode = cmp.Or(repo.ExecutableMode, 0o755)
	case git.LinkMode:
		file.Kind = Link
	}
	return file
}

// compare finds the step's Action.
func (t *Step) compare(s Store) {
	if t.compared {
		return
	}
	t.compared = true
	now, err := machine.Stat(string(t.Path))
	switch kind := kindOf(now); {
	case t.Kind == Absent && kind != Absent:
		t.Action = SetAside
	case t.Kind == Absent:
	case kind == Absent:
		t.Action = Recreate
	case t.Fault != nil, kind != t.Kind, !t.hasSameContent(s, now), t.liesBehindLink():
		t.Action = Replace
	case now.Mode != t.Mode && kind != Link && !t.modeUnknown(now):
		t.Action = SetMode
	}
	if t.Kind == Regular && strings.HasPrefix(t.Copy, linkPrefix) && t.Action == None && StampOf(now).Identity != t.Identity &&
		errors.Is(s.verify(&t.File), errRewritten) { // the two are the same only because they are one file
		t.Action, t.Fault = Replace, errRewritten
	}
	if (t.Action == Recreate || t.Action == Replace) && !t.isHeld(s) {
		t.Fault = t.whyNotHeld()
	}
	t.Fault = cmp.Or(t.Fault, err)
}

func (f *File) whyNotHeld() error {
	switch {
	case f.Copy != "":
		return errNotKept
	case f.Unsaved:
		return errors.New("it could not be saved, as the question before the call said")
	case f.Private:
		return errors.New("it is a credential, of which a checkpoint makes no copy")
	case f.Inode == 0:
		return errors.New("its copy has been forgotten")
	}
	return errors.New("no call was known to destroy it, and it was too large, or one of too many, to be copied in case")
}

// isOnlyInGit reports whether all that is known of a file is what a commit says, which has no size and hardly a mode.
func (f *File) isOnlyInGit() bool { return f.Blob != "" && f.Inode == 0 }

// modeUnknown is true of a committed file that was not looked at, unless it has lost or gained its x.
func (t *Step) modeUnknown(now world.Stat) bool {
	if t.Kind == Folder {
		return t.implied && t.Save.Unexamined
	}
	return t.isOnlyInGit() && t.Save.Unexamined && now.Mode&0o100 == t.Mode&0o100
}

// liesBehindLink reports whether a folder on its way has been replaced by a symlink. Saves have none in their paths.
func (t *Step) liesBehindLink() bool {
	return !t.unchanged && t.Path.Parent() != "" && resolve(string(t.Path.Parent())) != t.Path.Parent()
}

func kindOf(stat world.Stat) Kind {
	return map[world.Kind]Kind{world.Absent: Absent, world.File: Regular, world.Folder: Folder, world.Link: Link}[stat.Kind]
}

func (t *Step) hasSameContent(s Store, now world.Stat) (same bool) {
	switch path := string(t.Path); {
	case t.Kind == Folder, t.unchanged:
		return true
	case t.Kind == Link && t.Blob != "":
		return git.HasID(unpack.InMemory(machine.Readlink(path)), t.Blob)
	case t.Kind == Link:
		return machine.Readlink(path) == string(t.Target)
	case StampOf(now).Identity == t.Identity && (t.Size > SmallFile || !s.Holds(&t.File)):
		return true
	case t.Blob != "":
		return world.HasBlob(machine, path, t.Blob) || StampOf(now) == t.Stamp // a checkout may have converted it
	default:
		return now.Size == t.Size && areEqual(t.source(s), path)
	}
}

func (t *Step) isHeld(s Store) bool { return t.movedTo != "" || s.Holds(&t.File) }

// source is the file that has its content.
func (t *Step) source(s Store) string { return cmp.Or(string(t.movedTo), s.pathOf(t.Copy)) }

// IsBlob reports whether a saved file had a blob's content.
func (s Store) IsBlob(f *File, id string) bool {
	return f.Blob == id || f.Copy != "" && world.HasBlob(machine, s.pathOf(f.Copy), id)
}

var errDiffers = errors.New("the content differs")

// IsCopyOf reports whether a file on disk has the content of a saved one's copy.
func (s Store) IsCopyOf(f *File, path string) bool { return areEqual(s.pathOf(f.Copy), path) }

// areEqual is false of what is no regular file, or cannot be read.
func areEqual(first, path string) bool {
	const part = 64 << 10
	err := machine.Open(first, func(saved *io.SectionReader) error {
		return machine.Open(path, func(current *io.SectionReader) error {
			a, b := make([]byte, min(part, saved.Size()+1)), make([]byte, min(part, saved.Size()+1))
			for left := saved.Size(); left >= 0; left -= int64(len(a)) {
				n, _ := io.ReadFull(saved, a) // what fails comes out short
				m, _ := io.ReadFull(current, b)
				if int64(n) != min(left, int64(len(a))) || !bytes.Equal(a[:n], b[:m]) {
					return errDiffers
				}
			}
			return nil
		})
	})
	return err == nil
}

// AwaitsGit reports whether the step has failed for want of its repository.
func (t *Step) AwaitsGit() bool { return errors.Is(t.Fault, errNoRepo) }
