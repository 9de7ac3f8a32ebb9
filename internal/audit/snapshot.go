package audit

import (
	"errors"
	"os"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

// A snapshot is the log at one moment. Its files are open, so rotation and retention do not disturb a reader.
type snapshot struct {
	files []segment
	head  head
	// hasHead means that the head could be read.
	hasHead bool
	// end is where the next entry will stand.
	end Position
}

// A segment is one of the log's files.
type segment struct {
	*disk.File
	name   state.Name
	number int
}

// takeSnapshot holds the lock only while it opens the files, and creates nothing.
func takeSnapshot(store state.Folder) (*snapshot, error) {
	s, headPath := &snapshot{}, store.Path(state.LogHead)
	headFile, headErr := disk.Open(headPath)
	if headErr == nil {
		defer headFile.Close()
		_ = headFile.Lock() // a stuck lock must not hide the log from the person who is looking into it
		if err := checkHeadVersion(headFile, store); err != nil {
			return nil, err
		}
		s.head, s.hasHead = readHead(headFile)
	}
	if err := s.open(store); err != nil {
		s.close()
		return nil, err
	}
	if disk.IsAbsent(headErr) {
		if _, err := os.Stat(headPath); err == nil { // the first writer came meanwhile
			s.close()
			return takeSnapshot(store)
		}
	}
	return s, nil
}

func (s *snapshot) open(store state.Folder) error {
	if _, err := os.ReadDir(store.Root()); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	rotated := rotatedNumbers(store)
	live := liveNumber(rotated, s.head)
	s.end = Position{File: live}
	for _, number := range append(rotated, live) {
		name := state.RotatedLog(number)
		if number == live {
			name = state.Log
		} else if number < s.head.firstFile {
			continue
		}
		if file, err := disk.Open(store.Path(name)); err == nil {
			s.files = append(s.files, segment{file, name, number})
			if number == live {
				s.end.Offset = file.Size()
			}
		} else if !disk.IsAbsent(err) {
			return err
		}
	}
	return nil
}

func (s *snapshot) close() {
	for _, file := range s.files {
		file.Close()
	}
}

// span is the part of the file that lies between a filter's positions.
func (s segment) span(f *Filter) (from, to int64) {
	clamp := func(p Position) int64 {
		switch {
		case p.File < s.number:
			return 0
		case p.File > s.number:
			return s.Size()
		}
		return min(max(p.Offset, 0), s.Size())
	}
	from, to = clamp(f.From), s.Size()
	if f.Before != (Position{}) {
		to = max(from, clamp(f.Before))
	}
	return from, to
}
