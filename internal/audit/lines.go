package audit

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"

	"agent-guard/internal/sys/disk"
)

const chunk = 64 << 10

// A line is valid until the next is read.
type line struct {
	// text lacks the line break. Of a line longer than maxLine it is tooLong.
	text       []byte
	start, end int64
}

// tooLong is neither an entry nor the beginning of one.
const tooLong = "too long"

// linesForward reads the lines between two offsets.
func linesForward(file io.ReaderAt, from, to int64) iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		reader := bufio.NewReaderSize(io.NewSectionReader(file, from, to-from), chunk)
		var long []byte
		for start, end := from, from; ; {
			text, err := reader.ReadSlice('\n')
			end += int64(len(text))
			if err != nil || len(long) > 0 {
				if len(long) <= maxLine {
					long = append(long, text...)
				}
				text = long
			}
			switch {
			case errors.Is(err, bufio.ErrBufferFull):
				continue
			case err != nil && !errors.Is(err, io.EOF):
				yield(line{}, err)
				return
			}
			if end == start || !yield(newLine(text, start, end), nil) {
				return
			}
			start, long = end, long[:0]
		}
	}
}

// linesBackward reads the lines before an offset, the last first.
func linesBackward(file io.ReaderAt, to int64) iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		var held []byte // from the offset at to the end of the line, or less if that is too long
		for at, end := to, to; end > 0; {
			cut := bytes.LastIndexByte(held[:max(0, len(held)-1)], '\n') + 1
			if cut > 0 || at == 0 {
				start := at + int64(cut)
				if !yield(newLine(held[cut:], start, end), nil) {
					return
				}
				held, end = held[:cut], start
				continue
			}
			if len(held) > maxLine {
				held = held[:1]
			}
			length := min(at, int64(max(chunk, len(held))))
			at -= length
			more := make([]byte, length, int(length)+len(held))
			if _, err := file.ReadAt(more, at); err != nil {
				yield(line{}, err)
				return
			}
			held = append(more, held...)
		}
	}
}

func newLine(text []byte, start, end int64) line {
	if end-start > maxLine {
		text = []byte(tooLong)
	}
	return line{bytes.TrimSuffix(text, []byte{'\n'}), start, end}
}

// recordsBackward reads the entries of one file, the newest first.
func recordsBackward(file *disk.File) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		var p parser
		for line, err := range linesBackward(file, file.Size()) {
			if err != nil {
				yield(Record{}, err)
				return
			}
			if record, err := p.parse(line.text); err == nil && !yield(record, nil) {
				return
			}
		}
	}
}
