package undo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"agent-guard/internal/sys/git"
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

	compared bool
	// fromCommit means that only a commit says what it was, so that its size is not known.
	// unchanged means that git has found its content to be the same.
	fromCommit, unchanged bool
}

// FileOf describes a file of a commit, with the modes that are usual in its work tree.
func FileOf(blob git.Blob, repo Repo) File {
	file := File{Path: repo.Root + "/" + Path(blob.Name), Kind: Regular, Mode: cmp.Or(repo.Mode, 0o644), Blob: blob.ID}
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
	if (t.Action == Recreate || t.Action == Replace) && !s.Holds(&t.File) {
		t.Fault = errNotKept
		if t.Copy == "" {
			t.Fault = errors.New("it has no copy: it was too large, or a credential that no call named, or it has been forgotten")
		}
	}
	t.Fault = cmp.Or(t.Fault, err)
}

// modeUnknown is true of a committed file that a checkpoint had no time to look at, unless it has lost or gained its x.
func (t *Step) modeUnknown(now world.Stat) bool {
	return t.fromCommit && t.Save.Partial && now.Mode&0o100 == t.Mode&0o100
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
		target := machine.Readlink(path)
		return git.HasID(io.NewSectionReader(strings.NewReader(target), 0, int64(len(target))), t.Blob)
	case t.Kind == Link:
		return machine.Readlink(path) == string(t.Target)
	case StampOf(now).Identity == t.Identity && (t.Size > SmallFile || !s.Holds(&t.File)):
		return true
	case t.Blob != "":
		return hasBlob(path, t.Blob) || StampOf(now) == t.Stamp // a checkout may have converted it
	default:
		return now.Size == t.Size && s.IsCopyOf(&t.File, path)
	}
}

func hasBlob(path, id string) (same bool) {
	// One that cannot be read is not the same.
	_ = machine.Open(path, func(content *io.SectionReader) error {
		same = git.HasID(content, id)
		return nil
	})
	return same
}

// IsBlob reports whether a saved file had a blob's content.
func (s Store) IsBlob(f *File, id string) bool {
	return f.Blob == id || f.Copy != "" && hasBlob(s.pathOf(f.Copy), id)
}

var errDiffers = errors.New("the content differs")

// IsCopyOf reports whether a file on disk has the content of a saved one's copy.
func (s Store) IsCopyOf(f *File, path string) bool {
	const part = 64 << 10
	if f.Copy == "" {
		return false
	}
	err := machine.Open(s.pathOf(f.Copy), func(saved *io.SectionReader) error {
		return machine.Open(path, func(current *io.SectionReader) error {
			a, b := make([]byte, min(part, saved.Size()+1)), make([]byte, min(part, saved.Size()+1))
			for {
				n, end := io.ReadFull(saved, a)
				m, _ := io.ReadFull(current, b)
				if !bytes.Equal(a[:n], b[:m]) {
					return errDiffers
				} else if end != nil {
					return nil
				}
			}
		})
	})
	return err == nil
}

// trees remembers what git has said of commits and work trees.
type trees map[Repo]tree

type tree struct {
	blobs  []git.Blob
	status *git.Status
	err    error
}

// steps returns one for each file of a checkpoint's commit, or one with a fault.
func (known trees) steps(save *Save, repo Repo) []*Step {
	t, asked := known[repo]
	if !asked {
		t.err = errNoRepo
		if opened := repo.open(); opened != nil {
			t.blobs, t.err = (&git.Repo{Dir: opened.Common, Common: opened.Common}).Tree(machine, repo.Commit)
		}
		if live := git.At(machine, string(repo.Root)); live != nil {
			t.status, _ = live.Status(live.Root) // without it, each file is read
		}
		known[repo] = t
	}
	if t.err != nil {
		fault := fmt.Errorf("its committed files cannot be listed: %w", t.err)
		return []*Step{{File: File{Path: repo.Root + "/.git", Kind: Folder}, Save: save, Action: Recreate, Fault: fault, compared: true}}
	}
	steps := make([]*Step, len(t.blobs))
	for i, blob := range t.blobs {
		steps[i] = &Step{File: FileOf(blob, repo), Save: save, fromCommit: true}
		if t.status != nil {
			now := t.status.Files[blob.Name]
			steps[i].unchanged = now.Blob == blob.ID && !now.Modified && !now.Unwatched
			if now.Unwatched && isMissing(steps[i].Path) { // a sparse checkout leaves it out
				steps[i].compared = true
			}
		}
	}
	return steps
}

var errNoRepo = errors.New("git had it, and the repository is gone")

// open returns nil if the git folder is gone.
func (r Repo) open() *git.Repo {
	if live := git.At(machine, string(r.Root)); live != nil && resolve(live.Common) == r.Store {
		return live
	}
	return git.Open(machine, string(r.Store), string(r.Root))
}

// AwaitsGit reports whether the step has failed for want of its repository.
func (t *Step) AwaitsGit() bool { return errors.Is(t.Fault, errNoRepo) }
