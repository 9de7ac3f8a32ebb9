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

// nextRun finds the next run of at least minRun digits. It tests a window at a time, without the branches that
// ordinary text would make unpredictable, and moves on past the last byte that is no digit.
func nextRun(text string, at int) (start, end int) {
	for at+minRun <= len(text) {
		s := text[at : at+minRun]
		gaps := gap(s[10])<<10 | gap(s[9])<<9 | gap(s[8])<<8 | gap(s[7])<<7 | gap(s[6])<<6 | gap(s[5])<<5 |
			gap(s[4])<<4 | gap(s[3])<<3 | gap(s[2])<<2 | gap(s[1])<<1 | gap(s[0])
		if gaps == 0 {
			return at, runEnd(text, at+minRun)
		}
		at += bits.Len(gaps)
	}
	return 0, 0
}

// gap is 1 for a byte that is no digit, and 0 for a digit.
func gap(c byte) uint { return uint(base64Digit[c]/inBase64 ^ 1) }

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
	return i == len(text) || strings.IndexByte("\r\n\\\"'`<)| ", text[i]) >= 0
}
