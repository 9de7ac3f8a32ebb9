package fingerprint

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"

	"agent-guard/internal/text/decode"
)

const (
	maxLoose = 128  // the longest loose value, and so the overlap between chunks
	chunk    = 4096 // text is folded a page at a time: fresh memory costs a new process more than the search does
	// leastFiltered is the length of text from which the filter saves more than its pages cost.
	leastFiltered = 256
)

// A Match is a span of text that holds a value of an entry.
type Match struct{ Entry, Start, End int }

// Find returns where text holds the table's values, as they are or under the encodings that package decode undoes.
// Matches are sorted, and those of one entry that touch are joined.
func (t *Table) Find(text string) []Match {
	if t.count() == 0 {
		return nil
	}
	found := t.plain(text)
	decode.Walk(text, func(layer *decode.Layer) {
		for _, m := range t.plain(layer.Text) {
			m.Start, m.End = layer.Span(m.Start, m.End)
			found = append(found, m)
		}
	})
	return join(found)
}

func join(found []Match) []Match {
	slices.SortFunc(found, func(a, b Match) int { return cmp.Or(a.Entry-b.Entry, a.Start-b.Start) })
	joined := found[:0]
	for _, m := range found {
		if n := len(joined) - 1; n >= 0 && joined[n].Entry == m.Entry && m.Start <= joined[n].End {
			joined[n].End = max(joined[n].End, m.End)
		} else {
			joined = append(joined, m)
		}
	}
	slices.SortStableFunc(joined, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return joined
}

func (t *Table) plain(text string) []Match {
	if !t.scheme.Loose {
		return t.search(nil, text, 0)
	}
	var found []Match
	buffer := make([]byte, min(len(text), maxLoose+chunk)+1)
	kept, dropped := 0, 0 // folded characters at the buffer's start, and before it
	for at := 0; at < len(text); at += chunk {
		folded := fold(buffer, kept, text[at:min(at+chunk, len(text))])
		// search keeps no part of its text, so the buffer need not be copied.
		found = t.search(found, unsafe.String(&buffer[0], len(folded)), dropped)
		kept = copy(buffer, folded[max(0, len(folded)-maxLoose):])
		dropped += len(folded) - kept
	}
	return unfold(text, join(found))
}

// search appends the matches in text, moved by offset.
func (t *Table) search(found []Match, text string, offset int) []Match {
	for at := t.nextHit(text, 0); at >= 0; at = t.nextHit(text, at+1) {
		anchor := uint32(word(text[at:]) * t.key.multiplier >> (64 - t.scheme.anchorBits()))
		i := sort.Search(t.count(), func(i int) bool { return t.anchor(i) >= anchor })
		for ; i < t.count() && t.anchor(i) == anchor; i++ {
			p, entry := t.record(i)
			start := at
			if p.atEnd {
				start += Window - int(p.length)
			}
			end := start + int(p.length)
			if start >= 0 && end <= len(text) && t.key.check(text[start:end]) == p.check && t.key.Sum(text[start:end]) == p.sum {
				found = append(found, Match{entry, offset + start, offset + end})
			}
		}
	}
	return found
}

// nextHit returns the first offset from at whose window is in the filter, or -1. Nearly all time is spent here.
func (t *Table) nextHit(text string, at int) int {
	if len(text) < leastFiltered {
		if at > len(text)-Window {
			return -1
		}
		return at
	}
	t.filtered.Do(t.buildFilter)
	filter, multiplier, shift := t.filter, t.key.multiplier, (64-t.filterBits)%64
	hit := func(window string) bool {
		slot := word(window) * multiplier >> shift
		return filter[slot/64]&(1<<(slot%64)) != 0
	}
	for ; at <= len(text)-Window-3; at += 4 {
		if s := text[at : at+Window+3]; hit(s) || hit(s[1:]) || hit(s[2:]) || hit(s[3:]) {
			break
		}
	}
	for ; at <= len(text)-Window; at++ {
		if hit(text[at:]) {
			return at
		}
	}
	return -1
}

// counts has a 1 for each byte that a loose table sees.
const counts = "" +
	"0000000000000000000000000000000000000000000000001111111111000000" +
	"0111111111111111111111111110000001111111111111111111111111100000" +
	"0000000000000000000000000000000000000000000000000000000000000000" +
	"0000000000000000000000000000000000000000000000000000000000000000"

// fold writes the letters, in lower case, and the digits of text to buffer from n on, which needs a byte to spare.
// It has no branch, since none could be predicted, and checks bounds once in eight bytes.
func fold(buffer []byte, n int, text string) []byte {
	for ; len(text) >= 8; text = text[8:] {
		out := (*[8]byte)(buffer[n:])
		k := put(out, put(out, put(out, put(out, 0, text[0]), text[1]), text[2]), text[3])
		n += put(out, put(out, put(out, put(out, k, text[4]), text[5]), text[6]), text[7])
	}
	for i := range len(text) {
		buffer[n] = text[i] | 0x20
		n += int(counts[text[i]] & 1)
	}
	return buffer[:n]
}

// put writes c at k, and steps past it if it counts.
func put(out *[8]byte, k int, c byte) int {
	out[k&7] = c | 0x20
	return k + int(counts[c]&1)
}

// unfold turns offsets into the folded text into offsets into text.
func unfold(text string, found []Match) []Match {
	if len(found) == 0 {
		return nil
	}
	var bounds []*int
	for i := range found {
		found[i].End-- // the last character, so that separators after it stay outside
		bounds = append(bounds, &found[i].Start, &found[i].End)
	}
	slices.SortFunc(bounds, func(a, b *int) int { return *a - *b })
	at, seen := 0, 0
	for _, bound := range bounds {
		for ; seen < *bound || counts[text[at]] == '0'; at++ {
			seen += int(counts[text[at]] & 1)
		}
		*bound = at
	}
	for i := range found {
		found[i].End++
	}
	return found
}
