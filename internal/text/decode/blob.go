package decode

import (
	"math/bits"
	"sort"
	"strings"
)

const (
	minRun   = (minText*4 + 2) / 3 // base64 digits that hold minText bytes
	minWidth = 16                  // the narrowest wrapping that is followed
	maxGap   = 40                  // indentation and line number between wrapped lines
)

// A blob is a run of base64 digits, hex digits being among them, with any line breaks taken out.
type blob struct {
	digits     string
	start, end int    // in the text; end includes padding
	lines      []line // nil unless wrapped
}

type line struct{ inDigits, inText int }

// span maps bounds in digits to bounds in the text.
func (b *blob) span(from, to int) (int, int) {
	if to >= len(b.digits) {
		return b.offset(from), b.end
	}
	return b.offset(from), b.offset(to-1) + 1
}

func (b *blob) offset(i int) int {
	if b.lines == nil {
		return b.start + i
	}
	l := b.lines[sort.Search(len(b.lines), func(n int) bool { return b.lines[n].inDigits > i })-1]
	return l.inText + i - l.inDigits
}

func (w walker) blobs(text string) {
	for at := 0; ; {
		start, end := nextRun(text, at)
		if start == end {
			return
		}
		b := unwrap(text, start, end)
		w.blob(&b)
		if b.lines != nil && w.block != nil {
			w.block(Block{Digits: b.digits, Width: end - start, Start: start, End: b.end})
		}
		if len(b.lines) == 2 {
			// The second line may be an unrelated word, which would add noise to the end of the first.
			w.blob(&blob{digits: text[start:end], start: start, end: end})
		}
		at = b.end
	}
}

func (w walker) blob(b *blob) {
	w.base64(b)
	w.hex(b)
}

// nextRun finds the next run of at least minRun digits. It works on a bit for each byte of a window, because ordinary
// text would make a branch for each byte unpredictable.
func nextRun(text string, at int) (start, end int) {
	const window = 64
	for ; at+minRun <= len(text); at += window - minRun + 1 {
		var digits uint64
		if at+window <= len(text) {
			s := text[at : at+window]
			digits = digitBits(s)<<48 | digitBits(s[16:])<<32 | digitBits(s[32:])<<16 | digitBits(s[48:])
		} else {
			for i := at; i < len(text); i++ {
				digits |= uint64(digitBit[text[i]]) << (window - 1 - (i - at))
			}
		}
		// Keep the bits that begin 2, 4, 8 and at last minRun digits in a row.
		digits &= digits << 1
		digits &= digits << 2
		digits &= digits << 4
		digits &= digits << (minRun - 8)
		if digits != 0 {
			start = at + bits.LeadingZeros64(digits)
			return start, runEnd(text, start+minRun)
		}
	}
	return 0, 0
}

// digitBits has a bit for each of the first 16 bytes of s, the first being the highest.
func digitBits(s string) uint64 {
	_ = s[15]
	bit := func(i int) uint64 { return uint64(digitBit[s[i]]) }
	return ((bit(0)*2+bit(1))*4+bit(2)*2+bit(3))<<12 | ((bit(4)*2+bit(5))*4+bit(6)*2+bit(7))<<8 |
		((bit(8)*2+bit(9))*4+bit(10)*2+bit(11))<<4 | ((bit(12)*2+bit(13))*4 + bit(14)*2 + bit(15))
}

func runEnd(text string, i int) int {
	for i < len(text) && isBase64(text[i]) {
		i++
	}
	return i
}

// unwrap extends the run text[start:end] over the lines that continue it.
func unwrap(text string, start, end int) blob {
	b := blob{digits: text[start:end], start: start}
	var joined []byte
	for width, last := 0, end-start; last >= max(width, minWidth); {
		from := afterLineBreak(text, end)
		to := runEnd(text, from)
		if from == end || from == to || width > 0 && to-from > width || !endsLine(text, afterPadding(text, to)) {
			break
		}
		if b.lines == nil {
			// The first line may be cut short by a label before it, so the second sets the width.
			b.lines, joined = []line{{0, start}}, []byte(b.digits)
			width = max(to-from, min(last, 60))
		}
		b.lines = append(b.lines, line{len(joined), from})
		joined = append(joined, text[from:to]...)
		last, end = to-from, to
	}
	if b.lines != nil {
		b.digits = string(joined)
	}
	b.end = afterPadding(text, end)
	return b
}

// afterLineBreak steps over a line break, real or escaped, and the indentation or line number after it.
// It returns i if there is none.
func afterLineBreak(text string, i int) int {
	if i == len(text) || text[i] != '\n' && text[i] != '\r' && text[i] != '\\' {
		return i
	}
	for _, lineBreak := range [...]string{"\n", "\r\n", `\n`, `\r\n`, "\\\n"} {
		if !strings.HasPrefix(text[i:], lineBreak) {
			continue
		}
		i += len(lineBreak)
		margin := text[i:min(i+maxGap, len(text))]
		rest := strings.TrimLeft(margin, " \t")
		if after := strings.TrimLeft(rest, "0123456789"); after != rest {
			if strings.HasPrefix(after, "\t") || strings.HasPrefix(after, "→") {
				rest = strings.TrimLeft(strings.TrimPrefix(after, "→"), " \t")
			}
		}
		return i + len(margin) - len(rest)
	}
	return i
}

func afterPadding(text string, i int) int {
	for n := 0; n < 2 && i < len(text) && text[i] == '='; n++ {
		i++
	}
	return i
}

func endsLine(text string, i int) bool {
	return i == len(text) || strings.IndexByte("\r\n\\\"'`<>)]},;&| ", text[i]) >= 0
}
