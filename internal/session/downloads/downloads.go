// Package downloads remembers, beyond a session, which files and folders an agent has fetched from strangers.
// One stays a stranger's until it is committed, or the person changes it. docs/limits.md describes the records.
package downloads

import (
	"cmp"
	"errors"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"agent-guard/internal/session/ledger"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/jsontree"
)

const (
	formatVersion = 1
	maxDigested   = 4 << 20
	maxRecord     = 64 << 10
	// settled is how old a record must be before a session's start looks at it.
	settled = 24 * time.Hour
)

// A Store has one small file for each download, so that a question about a path reads no other.
type Store struct {
	state state.Folder
	world world.World
	// IsEmpty reports whether nothing had ever been downloaded when it was first asked. That spares most users every other system call.
	IsEmpty func() bool
	records map[string]record
}

type record struct {
	exists, isNewer bool
	path            string
	// until is when the agent last wrote there, in Unix nanoseconds. It is 0 if that is not known.
	until int64
	// digest is that of a file's content, unless it is large. A stash or a backup gives the same content a new date.
	digest string
}

// Open reads nothing yet.
func Open(folder state.Folder, w world.World) *Store {
	isEmpty := sync.OnceValue(func() bool { return disk.IsGone(folder.Path(state.Downloads)) })
	return &Store{state: folder, world: w, IsEmpty: isEmpty, records: map[string]record{}}
}

func nameOf(file string) state.Name { return state.Downloads.File(ledger.Digest(file) + ".json") }

func (s *Store) read(name state.Name) record {
	data, err := disk.ReadVersioned(s.state.Path(name), maxRecord, formatVersion)
	fields, _ := jsontree.Parse(data) // a damaged record says only that there is one
	until, _ := strconv.ParseInt(fields.Get("until").Text, 10, 64)
	return record{
		exists: !disk.IsAbsent(err), isNewer: errors.Is(err, disk.ErrNewer), path: fields.Get("path").Text, until: until,
		digest: fields.Get("digest").Text,
	}
}

func (s *Store) digestOf(file string) string {
	content, err := s.world.ReadFile(file, maxDigested)
	if err != nil {
		return ""
	}
	return ledger.Digest(content)
}

func (s *Store) recordOf(file string) record {
	r, known := s.records[file]
	if !known && !s.IsEmpty() {
		r = s.read(nameOf(file))
		s.records[file] = r
	}
	return r
}

// Has reports whether there is a record of a path, whatever has become of it.
func (s *Store) Has(file string) bool { return s.recordOf(file).exists }

// Note records what an agent has just written at a path.
func (s *Store) Note(file string) error {
	if s.recordOf(file).isNewer {
		return nil
	}
	stat, _ := s.world.Stat(file) // what is not there yet is dated when it is first seen
	until := stat.Changed
	if stat.Kind == world.Folder {
		until = time.Now().UnixNano() // its files are dated by the system's clock
	}
	var line jsontree.Writer
	line.Int("v", formatVersion)
	line.String("path", file)
	line.Int("until", until)
	s.records[file] = record{exists: true, path: file, until: until, digest: s.digestOf(file)}
	line.String("digest", s.records[file].digest)
	return s.state.Write(nameOf(file), append(line.Bytes(), '\n'))
}

// Covers reports whether a file is still a stranger's by the record of a path, which is its own or that of a folder above it.
func (s *Store) Covers(download, file string) bool {
	r := s.recordOf(download)
	if !r.exists {
		return false
	}
	if r.until == 0 {
		_ = s.Note(download) // if that fails, it goes on covering
		return true
	}
	stat, _ := s.world.Stat(file) // one that has just been moved or deleted was the download
	if stat.Kind != world.File {
		return true
	}
	// An archive may date its files ahead, but cannot set when they were last changed.
	untouched := min(stat.Modified, stat.Changed) <= r.until || r.digest != "" && r.digest == s.digestOf(file)
	repo := git.Find(s.world, path.Dir(file))
	if repo != nil && places.Within(repo.Root, download) { // a clone, whose commits are the stranger's too
		return untouched || s.isCommitted(repo, file)
	}
	return untouched && (repo == nil || !s.isCommitted(repo, file))
}

func (s *Store) isCommitted(repo *git.Repo, file string) bool {
	name := strings.TrimPrefix(file, repo.Root+"/")
	if blob, known := repo.ReadIndex(s.world).Blob(name); known && blob == "" {
		return false
	}
	status, err := s.world.Status(repo, repo.Root, git.Literal(name))
	if err != nil {
		return false
	}
	entry := status.Files[name]
	return entry.Blob != "" && !cmp.Or(entry.Staged, entry.Modified, entry.Unwatched)
}

// Release drops the record of a file that is a stranger's no longer.
func (s *Store) Release(file string) {
	if s.Has(file) && !s.Covers(file, file) && s.state.Forget(nameOf(file)) == nil {
		s.records[file] = record{}
	}
}

// Prune drops the records of what has gone, or has been committed or changed. Age alone ends none.
func (s *Store) Prune(now time.Time) {
	s.state.Prune(state.Downloads, now.Add(-settled), func(name state.Name) bool {
		file := s.read(name).path
		stat, err := s.world.Stat(file)
		return file != "" && err == nil && (stat.Kind == world.Absent || !s.Covers(file, file))
	})
}
