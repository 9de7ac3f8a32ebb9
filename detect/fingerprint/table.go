package fingerprint

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

const maxFileSize = 16 << 20

// A Table is a stored set of entries, ready for searching. It is safe for concurrent use.
//
// On disk it is the header line, a checksum of the rest, the key's id, the number of records, the records, and each
// entry's note after its length. Numbers are little-endian.
type Table struct {
	scheme  Scheme
	key     *Key
	records []byte
	notes   []string
	// filter has a bit for each anchor, cut down to filterBits. It is built for the first long text.
	filtered   sync.Once
	filter     []uint64
	filterBits uint
}

// Open reads a table. One that was never written is empty, and costs one failed system call.
func (s Scheme) Open(store state.Folder) (*Table, error) {
	path := store.Path(s.Name)
	data, err := disk.ReadFile(path, maxFileSize)
	if disk.IsAbsent(err) {
		return &Table{scheme: s}, nil
	} else if err != nil {
		return nil, err
	}
	body, err := afterHeader(path, data)
	if err != nil {
		return nil, err
	}
	t, keyID, ok := s.parse(body)
	if !ok {
		return nil, damaged(path)
	}
	t.key, err = readKey(store)
	if disk.IsAbsent(err) || err == nil && t.key.id != keyID {
		return nil, fmt.Errorf("%s was made with a key that is no longer in %s; restore the key, or delete %s to start afresh",
			path, store.Path(state.FingerprintKey), s.Name)
	}
	return t, err
}

// Update changes a table under its lock, and returns it as it then is. change reports whether there is anything to write.
func (s Scheme) Update(store state.Folder, change func(*Key, []Entry) ([]Entry, bool, error)) (*Table, error) {
	path := store.Path(s.Name)
	lock, err := store.Lock(s.Name + ".lock") // the table itself is replaced, so it cannot hold the lock
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	t, err := s.Open(store)
	if err != nil {
		return nil, err
	}
	if t.key == nil {
		if t.key, err = ensureKey(store); err != nil {
			return nil, err
		}
	}
	entries, changed, err := change(t.key, t.entries())
	if err != nil || !changed {
		return t, err
	}
	body := encode(t.key, entries)
	if len(entries) > math.MaxUint16 || len(body) > maxFileSize-len(header(s.Name)) {
		return nil, fmt.Errorf("%s is full; remove some of its entries", path)
	}
	if err := store.Replace(s.Name, append(header(s.Name), body...)); err != nil {
		return nil, err
	}
	updated, _, _ := s.parse(body)
	updated.key = t.key
	return updated, nil
}

// Len is the number of entries.
func (t *Table) Len() int { return len(t.notes) }

// Note returns the note of an entry.
func (t *Table) Note(entry int) []string { return strings.Split(t.notes[entry], "\x00") }

func (t *Table) entries() []Entry {
	entries := make([]Entry, t.Len())
	for i := range entries {
		entries[i].Note = t.Note(i)
	}
	for i := range t.count() {
		p, entry := t.record(i)
		entries[entry].Prints = append(entries[entry].Prints, p)
	}
	return entries
}

func encode(key *Key, entries []Entry) []byte {
	type owned struct {
		Print
		entry int
	}
	var all []owned
	for i, entry := range entries {
		for _, p := range entry.Prints {
			all = append(all, owned{p, i})
		}
	}
	slices.SortStableFunc(all, func(a, b owned) int { return cmp.Compare(a.anchor, b.anchor) })

	body := binary.LittleEndian.AppendUint64(make([]byte, 8), key.id)
	body = binary.LittleEndian.AppendUint32(body, uint32(len(all)))
	for _, p := range all {
		body = p.appendRecord(body, p.entry)
	}
	for _, entry := range entries {
		note := strings.Join(entry.Note, "\x00")
		body = append(binary.LittleEndian.AppendUint32(body, uint32(len(note))), note...)
	}
	binary.LittleEndian.PutUint64(body, checksum(body[8:]))
	return body
}

func (s Scheme) parse(body []byte) (t *Table, keyID uint64, ok bool) {
	if len(body) < 20 || binary.LittleEndian.Uint64(body) != checksum(body[8:]) {
		return nil, 0, false
	}
	size, rest := uint64(binary.LittleEndian.Uint32(body[16:]))*recordSize, body[20:]
	if size > uint64(len(rest)) {
		return nil, 0, false
	}
	t = &Table{scheme: s, records: rest[:size]}
	notes := string(rest[size:])
	for at, rest := 0, rest[size:]; at < len(rest); {
		at += 4
		if at > len(rest) || uint64(binary.LittleEndian.Uint32(rest[at-4:])) > uint64(len(rest)-at) {
			return nil, 0, false
		}
		end := at + int(binary.LittleEndian.Uint32(rest[at-4:]))
		t.notes, at = append(t.notes, notes[at:end]), end
	}
	return t, binary.LittleEndian.Uint64(body[8:]), t.isSound()
}

func (t *Table) isSound() bool {
	for i := range t.count() {
		if p, entry := t.record(i); entry >= t.Len() || p.length < Window || p.anchor>>t.scheme.anchorBits() != 0 {
			return false
		}
	}
	return true
}

func (t *Table) buildFilter() {
	// One bit in 256 is set at most, until the filter would outgrow the processor's first cache.
	t.filterBits = min(uint(bits.Len(uint(t.count())))+9, t.scheme.anchorBits(), 18)
	t.filter = make([]uint64, 1<<t.filterBits/64)
	for i := range t.count() {
		slot := t.anchor(i) >> (t.scheme.anchorBits() - t.filterBits)
		t.filter[slot/64] |= 1 << (slot % 64)
	}
}

// checksum notices damage, which would otherwise pass for "nothing found". It is FNV-1a over words, with a rotation.
func checksum(data []byte) uint64 {
	const prime = 0x100000001b3
	sum := uint64(0xcbf29ce484222325)
	for ; len(data) >= 8; data = data[8:] {
		sum = bits.RotateLeft64(sum^binary.LittleEndian.Uint64(data), 29) * prime
	}
	for _, c := range data {
		sum = (sum ^ uint64(c)) * prime
	}
	return sum
}
