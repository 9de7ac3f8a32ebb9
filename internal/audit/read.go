package audit

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"agent-guard/event"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/printable"
)

// Last stands in place of an id for the newest entry whose verdict is ask or deny.
const Last = "last"

// Why Find fails.
var (
	ErrUnknownID   = errors.New("the log has no such entry")
	ErrAmbiguousID = errors.New("more than one entry begins so")
)

// Read yields the entries that a filter chooses, oldest first, across rotated files and in constant memory.
// It passes over lines that are no entries, which [Verify] reports. It ends after an error, which may be the context's.
// A missing log is an empty one.
func Read(ctx context.Context, store state.Folder, filter Filter) iter.Seq2[Record, error] {
	return read(ctx, store, filter, false)
}

// ReadBackward is like [Read], with the newest entry first.
func ReadBackward(ctx context.Context, store state.Folder, filter Filter) iter.Seq2[Record, error] {
	return read(ctx, store, filter, true)
}

func read(ctx context.Context, store state.Folder, filter Filter, backward bool) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		s, err := takeSnapshot(store)
		if err != nil {
			yield(Record{}, err)
			return
		}
		defer s.close()
		s.scan(ctx, &filter, backward, yield)
	}
}

// scan reports whether it came to the end.
func (s *snapshot) scan(ctx context.Context, filter *Filter, backward bool, yield func(Record, error) bool) bool {
	var p parser
	sieve, files := filter.sieve(), slices.All(s.files)
	if backward {
		files = slices.Backward(s.files)
	}
	for _, file := range files {
		from, to := file.span(filter)
		lines := linesForward(file, from, to)
		if backward {
			lines = linesBackward(file, to)
		}
		for line, err := range lines {
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				yield(Record{}, err)
				return false
			}
			if line.start < from {
				break
			}
			if err := disk.CheckVersion(string(file.name), line.text, formatVersion); err != nil {
				yield(Record{}, err)
				return false
			}
			if !sieve.passes(line.text) {
				continue
			}
			if record, err := p.parse(line.text); err == nil && filter.Match(&record) {
				record.At, record.Next = Position{file.number, line.start}, Position{file.number, line.end}
				if !yield(record, nil) {
					return false
				}
			}
		}
	}
	return true
}

// Follow is like [Read], but then looks for new entries after each pause, until the context is done.
func Follow(ctx context.Context, store state.Folder, filter Filter, pause time.Duration) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for {
			s, err := takeSnapshot(store)
			if err != nil {
				yield(Record{}, err)
				return
			}
			// A log that was moved away, or cut, is followed from the beginning of the file that is now written.
			if s.end.Compare(filter.From) < 0 {
				filter.From = Position{File: s.end.File}
			}
			more := s.scan(ctx, &filter, false, yield)
			filter.From = s.end
			s.close()
			if !more {
				return
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
		}
	}
}

// Find returns the entry whose id begins with the given digits, or the one that [Last] stands for.
func Find(store state.Folder, id string) (Record, error) { return FindInSession(store, "", id) }

// FindInSession is like Find, among the entries of one session. An empty session is any.
func FindInSession(store state.Folder, session, id string) (Record, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	if id == Last {
		return findLast(store, session)
	}
	const fewestDigits = 4
	if len(id) < fewestDigits || !isHex(id) {
		return Record{}, fmt.Errorf("%q is no entry's id: give %d or more of its hex digits, or %q",
			printable.Clip(id, hashLength), fewestDigits, Last)
	}
	var found Record
	for record, err := range Read(context.Background(), store, Filter{Session: session, IDPrefix: id}) {
		if err != nil {
			return Record{}, err
		}
		if found.Hash != "" && found.Hash != record.Hash {
			return Record{}, fmt.Errorf("%s: %w, such as %s and %s; give more digits", id, ErrAmbiguousID, found.ID(), record.ID())
		}
		found = record
	}
	if found.Hash == "" {
		return Record{}, fmt.Errorf("%s: %w; `agent-guard log` shows the ids", id, ErrUnknownID)
	}
	return found, nil
}

func findLast(store state.Folder, session string) (Record, error) {
	stops := Filter{Session: session, Verdicts: []event.Verdict{event.Ask, event.Deny}}
	for record, err := range ReadBackward(context.Background(), store, stops) {
		if err != nil || record.Verdict > event.Allow {
			return record, err
		}
	}
	return Record{}, fmt.Errorf("%s: %w: nothing has been asked or denied", Last, ErrUnknownID)
}
