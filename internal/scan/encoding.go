package scan

import (
	"bytes"
	"io"

	"agent-guard/internal/text/textfile"
)

const (
	// sniffSize is how much of a file decides whether it is binary, as in git.
	sniffSize = 8000

	markUTF8         = "\xef\xbb\xbf"
	markLittleEndian = "\xff\xfe"
	markBigEndian    = "\xfe\xff"
)

// isBinary asks for more than git does, so that one stray NUL cannot hide a text file.
func isBinary(data []byte) bool {
	data = data[:min(len(data), sniffSize)]
	if bytes.IndexByte(data, 0) < 0 {
		return false
	}
	controls := 0
	for _, c := range data {
		if c < '\t' || c > '\r' && c < ' ' && c != 0x1b {
			controls++
		}
	}
	return controls > 1 && controls*50 > len(data)
}

// wideMark returns the byte-order mark that fits a file's first bytes, or nothing if it is not in UTF-16.
func wideMark(head []byte) string {
	head = head[:min(len(head), 8)]
	switch {
	case bytes.HasSuffix(head, textfile.UTF8(head)) && !bytes.HasPrefix(head, []byte(markLittleEndian)) && !bytes.HasPrefix(head, []byte(markBigEndian)):
		return ""
	case head[0] == 0 || head[0] == markBigEndian[0]:
		return markBigEndian
	}
	return markLittleEndian
}

// A wideReader turns UTF-16 into UTF-8 a block at a time, so that a file of any size fits in memory.
type wideReader struct {
	from    io.Reader
	mark    string
	decoded []byte
	err     error
}

func (w *wideReader) Read(into []byte) (int, error) {
	for len(w.decoded) == 0 {
		if w.err != nil {
			return 0, w.err
		}
		block := make([]byte, 64<<10)
		var n int
		n, w.err = fill(w.from, block[copy(block, w.mark):])
		w.decoded = textfile.UTF8(block[:len(w.mark)+n])
	}
	n := copy(into, w.decoded)
	w.decoded = w.decoded[n:]
	return n, nil
}

// fill is io.ReadFull, but the end of the input is io.EOF however much came before it.
func fill(from io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = from.Read(buffer[n:])
		n += more
	}
	return n, err
}

// decodeRun returns lines from a diff as UTF-8. Git cuts UTF-16 after each byte 0x0a, so a run from the middle of a
// file has no mark. It reads as big-endian in either byte order, since little-endian lines begin with the NUL left
// over from the line break before them; for the characters of which secrets are made, the result is the same.
func decodeRun(run []byte) []byte {
	if wideMark(run) == "" {
		sample := run[:min(len(run), sniffSize)]
		if bytes.Count(sample, []byte{0})*4 < len(sample) || bytes.Count(sample, []byte{0, 0})*50 > len(sample) {
			return bytes.TrimPrefix(run, []byte(markUTF8))
		}
		return textfile.UTF8(append([]byte(markBigEndian), run...))
	}
	if len(run)%2 != 0 {
		run = append(run, 0)
	}
	return textfile.UTF8(run)
}
