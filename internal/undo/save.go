// Package undo keeps copies of what calls destroy, and puts them back. docs/undo.md describes its files.
package undo

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

const formatVersion = 1

// An Occasion is why a save was made.
type Occasion string

// The occasions.
const (
	BeforeCall Occasion = "call"
	Checkpoint Occasion = "checkpoint"
	// Shelf is for content that git held outside the work tree, in a stash or in the index.
	Shelf Occasion = "shelf"
	// BeforeRestore is for what a restore replaces. Restored has no files, and says that it came to its end.
	BeforeRestore Occasion = "restore"
	Restored      Occasion = "restored"
)

// A Save is how some files were at one moment.
type Save struct {
	Version  int       `json:"v"`
	ID       string    `json:"id"`
	Occasion Occasion  `json:"occasion"`
	Time     time.Time `json:"time"`
	Session  string    `json:"session,omitempty"`
	Agent    string    `json:"agent,omitempty"`
	Project  Path      `json:"project,omitempty"`
	// Call is the key of the call that it came before. Summary is that call in words, masked.
	Call    string `json:"call,omitempty"`
	Tool    string `json:"tool,omitempty"`
	Summary string `json:"summary,omitempty"`
	// From names the saves that a restore took its files from.
	From []string `json:"from,omitempty"`
	// Partial means that a checkpoint has not looked at all ignored files.
	Partial bool `json:"partial,omitempty"`
	// Unexamined means that the modes of some committed files have not been looked at.
	Unexamined bool    `json:"unexamined,omitempty"`
	Repos      []Repo  `json:"repos,omitempty"`
	Files      []*File `json:"files,omitempty"`
}

// A Repo is a work tree whose git can give back some of a save's files.
type Repo struct {
	Root Path `json:"root"`
	// Store is the git folder that outlasts the work tree.
	Store Path `json:"store"`
	// Commit is set in a checkpoint, where it stands for each tracked file that is not listed, and its folder. Those had these modes.
	Commit         string `json:"commit,omitempty"`
	Mode           uint32 `json:"mode,omitempty"`
	ExecutableMode uint32 `json:"executable_mode,omitempty"`
	FolderMode     uint32 `json:"folder_mode,omitempty"`
}

// A Kind is what stood at a path.
type Kind string

// The kinds.
const (
	Absent  Kind = "absent"
	Regular Kind = "file"
	Folder  Kind = "folder"
	Link    Kind = "link"
)

// A File is what stood at one path. A regular one with neither Copy nor Blob was only noted.
type File struct {
	Path Path   `json:"path"`
	Kind Kind   `json:"kind"`
	Mode uint32 `json:"mode,omitempty"`
	Stamp
	// Owner is the user and the group, if the user is not the guard's own.
	Owner []uint32 `json:"owner,omitempty"`
	// Shared means that it had other hard links.
	Shared bool `json:"shared,omitempty"`

	// Copy is its content's name in the store, and Blob in git. Target is where a link led.
	Copy   string `json:"copy,omitempty"`
	Blob   string `json:"blob,omitempty"`
	Target Path   `json:"target,omitempty"`
	// MovedTo is where the call takes it, which serves in the place of a copy for as long as it stays as it is.
	MovedTo Path `json:"moved_to,omitempty"`

	// Database means that it is restored only together with its journals.
	Database bool `json:"database,omitempty"`
	// Lost means that the call deletes or discards its only copy. Unsaved means that a copy was needed, and not made.
	Lost    bool `json:"lost,omitempty"`
	Unsaved bool `json:"unsaved,omitempty"`
	// Private means that it is a credential or a decoy, of which a checkpoint makes no copy.
	Private bool `json:"private,omitempty"`
}

// JournalEndings turn the name of a SQLite file into those of its journals.
func JournalEndings() []string { return []string{"-wal", "-journal"} }

// A Stamp tells one version of a file from another without reading it.
type Stamp struct {
	Identity
	Changed int64 `json:"changed,omitempty"`
}

// An Identity is the part of a stamp that a rename or a new hard link leaves alone.
type Identity struct {
	Size     int64  `json:"size,omitempty"`
	Modified int64  `json:"modified,omitempty"`
	Device   uint64 `json:"device,omitempty"`
	Inode    uint64 `json:"inode,omitempty"`
}

// StampOf returns a file's.
func StampOf(stat world.Stat) Stamp {
	return Stamp{Identity{stat.Size, stat.Modified, stat.Device, stat.Inode}, stat.Changed}
}

// Describe returns what stands at a path, without its content. It returns nil for a device, a pipe or a socket.
func Describe(w world.World, path string, stat world.Stat) *File {
	file := &File{Path: Path(path), Mode: stat.Mode}
	switch stat.Kind {
	case world.Absent:
		return &File{Path: Path(path), Kind: Absent}
	case world.Folder:
		file.Kind = Folder
	case world.Link:
		file.Kind, file.Stamp, file.Target = Link, StampOf(stat), Path(w.Readlink(path))
	case world.File:
		file.Kind, file.Stamp, file.Shared = Regular, StampOf(stat), stat.Names > 1
	default:
		return nil
	}
	if stat.Owner != ownUser() {
		file.Owner = []uint32{stat.Owner, stat.Group}
	}
	return file
}

// repoOf returns the innermost work tree that holds a path, or nil.
func (s *Save) repoOf(path Path) (found *Repo) {
	for i, repo := range s.Repos {
		if path.Within(repo.Root) && (found == nil || len(repo.Root) > len(found.Root)) {
			found = &s.Repos[i]
		}
	}
	return found
}

// Name gives the save its id. A hook that is started twice for one call arrives at the same one.
func (s *Save) Name(items []*Item) {
	const length = 8
	sum := sha256.New()
	text := fmt.Appendf(nil, "%s %s %s %s", s.Session, s.Call, s.Occasion, s.Summary)
	for _, item := range items[:min(len(items), maxCopies)] {
		text = fmt.Appendf(text, " %s %d %d", item.Path, item.Size, item.Modified)
	}
	_, _ = sum.Write(text) // a hash takes all
	s.ID = hex.EncodeToString(sum.Sum(nil))[:length]
}

// A Path may hold any bytes. JSON cannot, so there "%" and the bytes that are not UTF-8 are written as in a URL.
type Path string

// Within reports whether it is a folder, or lies beneath it.
func (p Path) Within(folder Path) bool { return places.Within(string(p), string(folder)) }

// Parent is empty for the root.
func (p Path) Parent() Path { return p[:max(0, strings.LastIndexByte(string(p), '/'))] }

// MarshalText implements [encoding.TextMarshaler].
func (p Path) MarshalText() ([]byte, error) {
	text := make([]byte, 0, len(p))
	for rest := string(p); rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		if r == '%' || r == utf8.RuneError && size == 1 {
			text = fmt.Appendf(text, "%%%02X", rest[0])
		} else {
			text = append(text, rest[:size]...)
		}
		rest = rest[size:]
	}
	return text, nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Path) UnmarshalText(text []byte) error {
	path, err := url.PathUnescape(string(text))
	*p = Path(path)
	return err
}

func (p Path) encoded() string {
	text, _ := p.MarshalText() // it cannot fail
	return string(text)
}
