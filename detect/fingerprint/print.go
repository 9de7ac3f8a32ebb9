package fingerprint

import (
	"encoding/binary"

	"agent-guard/internal/state"
)

// The lengths of a value that can be fingerprinted.
const (
	Window    = 8
	MaxLength = 1<<15 - 1
)

// A Print stands for one value.
type Print struct {
	anchor uint32
	length uint16
	atEnd  bool // the anchor covers the last eight bytes, not the first
	check  uint8
	sum    uint64
}

// An Entry is a group of prints with a note that says whose they are.
type Entry struct {
	// Note is stored in the clear. No field may hold a NUL.
	Note   []string
	Prints []Print
}

// A Scheme says where a table is kept and how it matches.
type Scheme struct {
	// Name is the file's name in the state folder.
	Name state.Name
	// Loose tables see only letters and digits, and no case. They are meant for long random values, of which eight
	// characters can be spared, and keep a wider anchor in return for fewer chance hits among many prints.
	Loose bool
}

func (s Scheme) anchorBits() uint {
	if s.Loose {
		return 24
	}
	return 16
}

// Print fingerprints a value of Window to MaxLength bytes; a loose scheme counts only letters and digits, and takes at
// most 128. It reports false for any other length.
func (s Scheme) Print(key *Key, value string) (Print, bool) { return s.print(key, value, false) }

// PrintReversed fingerprints value written backwards. Its anchor covers the same characters as that of Print,
// so the two together tell no more of the value than one.
func (s Scheme) PrintReversed(key *Key, value string) (Print, bool) {
	return s.print(key, Reverse(value), true)
}

func (s Scheme) print(key *Key, value string, atEnd bool) (Print, bool) {
	limit := MaxLength
	if s.Loose {
		value, limit = string(fold(make([]byte, len(value)+1), 0, value)), maxLoose
	}
	if len(value) < Window || len(value) > limit {
		return Print{}, false
	}
	window := value
	if atEnd {
		window = value[len(value)-Window:]
	}
	return Print{
		anchor: uint32(word(window) * key.multiplier >> (64 - s.anchorBits())),
		length: uint16(len(value)), atEnd: atEnd, check: key.check(value), sum: key.Sum(value),
	}, true
}

// Reverse returns the bytes of text backwards.
func Reverse(text string) string {
	reversed := make([]byte, len(text))
	for i := range reversed {
		reversed[i] = text[len(text)-1-i]
	}
	return string(reversed)
}

// A record is a print on disk, with the number of its entry. Records are sorted by anchor and searched in place.
const recordSize = 16

func (p Print) appendRecord(data []byte, entry int) []byte {
	length := p.length
	if p.atEnd {
		length |= MaxLength + 1
	}
	data = binary.LittleEndian.AppendUint32(data, p.anchor<<8|uint32(p.check))
	data = binary.LittleEndian.AppendUint16(data, length)
	data = binary.LittleEndian.AppendUint16(data, uint16(entry))
	return binary.LittleEndian.AppendUint64(data, p.sum)
}

func (t *Table) count() int { return len(t.records) / recordSize }

func (t *Table) anchor(i int) uint32 {
	return binary.LittleEndian.Uint32(t.records[i*recordSize:]) >> 8
}

func (t *Table) record(i int) (p Print, entry int) {
	data := t.records[i*recordSize:][:recordSize]
	length := binary.LittleEndian.Uint16(data[4:])
	return Print{
		anchor: t.anchor(i), check: data[0], length: length & MaxLength, atEnd: length > MaxLength,
		sum: binary.LittleEndian.Uint64(data[8:]),
	}, int(binary.LittleEndian.Uint16(data[6:]))
}
