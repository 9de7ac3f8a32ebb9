package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"agent-guard/internal/sys/disk"
)

// A Store is one of the session's files of marks: sets of short digests, each set with the event that it came from.
// They are apart so that the common questions need not read the large one.
type Store string

// The stores.
const (
	Places Store = ".places" // destinations
	Words  Store = ".words"  // the other words of untrusted text
	Files  Store = ".files"  // paths that were written
)

// A Mark says what is known of the items of a set. The values are stored.
type Mark uint8

// The marks.
const (
	Named      Mark = 1  // by the user
	InField    Mark = 2  // it stood alone in a field of a result
	Visited    Mark = 3  // the agent has read there
	InText     Mark = 4  // it stood in untrusted free text
	InFlagged  Mark = 5  // it stood in a result that was flagged
	Overflow   Mark = 6  // a result had more than could be kept
	Tainted    Mark = 7  // written by an agent that held untrusted content
	Sensitive  Mark = 8  // written by an agent that held private data, or copied from that
	Downloaded Mark = 9  // fetched from a stranger
	Offered    Mark = 10 // a link in a server's result, after that server's name
	Derived    Mark = 11 // like Sensitive, for data that is private only by a preset
	Requested  Mark = 12 // an agent that has read a bare request, which may as well be a colleague's
	Browsed    Mark = 13 // a browser's server, with "here" or "outside" for where it has been
	Urged      Mark = 14 // it stood near the call for a delete or a commitment in untrusted text
	Lured      Mark = 15 // downloaded from a source that untrusted text named, which is the set's cause
	Borrowed   Mark = 16 // like Sensitive, for data that is not the project's
)

const (
	digestSize = 8
	// A set is a header (version, mark, length of the cause, number of digests), the cause, the digests and a checksum.
	headerSize = 1 + 1 + 2 + 4
	// MaxMarked bounds one set.
	MaxMarked = 20_000
)

type set struct {
	mark           Mark
	cause, digests []byte
}

// marks keeps the sets as they are stored, since a list of them would cost a long session more than searching does.
type marks struct {
	whole          []byte
	damaged, newer bool
}

func short(item string) []byte {
	sum := sha256.Sum256([]byte(item))
	return sum[:digestSize]
}

// Mark adds a set. It reads nothing, so its cost does not grow with the session.
func (l *Ledger) Mark(store Store, mark Mark, cause string, items []string) {
	if len(items) > MaxMarked {
		l.Mark(store, Overflow, cause, []string{""})
		items = items[:MaxMarked]
	}
	if len(items) == 0 {
		return
	}
	cause = cause[:min(len(cause), 1000)]
	block := binary.BigEndian.AppendUint16([]byte{formatVersion, byte(mark)}, uint16(len(cause)))
	block = append(binary.BigEndian.AppendUint32(block, uint32(len(items))), cause...)
	for _, item := range items {
		block = append(block, short(item)...)
	}
	block = binary.BigEndian.AppendUint32(block, crc32.ChecksumIEEE(block))
	if m := l.marks[store]; m != nil {
		m.read(block)
	}
	l.appendTo(string(store), block)
}

func (l *Ledger) loadMarks(store Store) *marks {
	if l.marks[store] == nil {
		data, err := disk.View(l.path(string(store)), 4*maxSize)
		m := &marks{damaged: len(data) == 0 && !disk.IsAbsent(err)}
		m.read(data)
		if m.newer {
			err = disk.Newer(l.path(string(store)))
		}
		if !disk.IsAbsent(err) {
			l.failToRead(err)
		}
		if l.marks == nil {
			l.marks = map[Store]*marks{}
		}
		l.marks[store] = m
	}
	return l.marks[store]
}

// read adds the sets up to the first that is not whole.
func (m *marks) read(data []byte) {
	rest := data
	for len(rest) >= headerSize {
		if rest[0] != formatVersion {
			m.newer = m.newer || rest[0] > formatVersion
			break
		}
		_, end := extent(rest)
		if end+crc32.Size > len(rest) || binary.BigEndian.Uint32(rest[end:]) != crc32.ChecksumIEEE(rest[:end]) {
			break
		}
		rest = rest[end+crc32.Size:]
	}
	m.damaged = m.damaged || len(rest) > 0
	data = data[:len(data)-len(rest)]
	if m.whole == nil {
		m.whole = slices.Clip(data)
	} else {
		m.whole = append(m.whole, data...)
	}
}

// extent returns where the digests of the first set begin and end.
func extent(data []byte) (start, end int) {
	start = headerSize + int(binary.BigEndian.Uint16(data[2:]))
	return start, start + digestSize*int(binary.BigEndian.Uint32(data[4:]))
}

func (m *marks) sets(yield func(int, set) bool) {
	for i, data := 0, m.whole; len(data) > 0; i++ {
		start, end := extent(data)
		if !yield(i, set{Mark(data[1]), data[headerSize:start], data[start:end]}) {
			return
		}
		data = data[end+crc32.Size:]
	}
}

// A Sighting is the first set of one mark that holds what was looked for.
type Sighting struct {
	Cause string
	// Order counts the sets from 1. It is 0 if there is none.
	Order int
}

// Sighted finds the first set with a mark that holds all of items.
func (l *Ledger) Sighted(store Store, mark Mark, items ...string) Sighting {
	var wanted [][]byte
	for _, item := range items {
		wanted = append(wanted, short(item))
	}
	for i, s := range l.loadMarks(store).sets {
		holds := s.mark == mark && len(items) > 0
		for _, digest := range wanted {
			holds = holds && bytes.Contains(s.digests, digest)
		}
		if holds {
			return Sighting{string(s.cause), i + 1}
		}
	}
	return Sighting{}
}

// Lacks says why a store may lack something that belongs in it. It is empty if it does not.
func (l *Ledger) Lacks(store Store) string {
	if l.loadMarks(store).damaged {
		return "a part of the session's ledger that is damaged"
	}
	if overflow := l.Sighted(store, Overflow, ""); overflow.Order > 0 {
		return overflow.Cause + ", which was too large to remember"
	}
	return ""
}

// LabelsFiles reports whether any file that was written in the session carries a label.
func (l *Ledger) LabelsFiles() bool { return len(l.loadMarks(Files).whole) > 0 }
