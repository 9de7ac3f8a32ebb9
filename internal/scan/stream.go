package scan

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"agent-guard/event"
	"agent-guard/internal/text/textfile"
)

// A long text is scanned in windows that overlap by two margins, so that whatever begins outside a window's margins is
// seen with its name before it and its end after it. Lines play no part, so their length does not matter.
const (
	windowSize = 1 << 20
	margin     = 16 << 10
)

// Stream scans text that is no file, such as standard input, with the baseline of the project that holds dir.
func (s *Scanner) Stream(name, dir string, text io.Reader) error {
	baseline, err := s.baselineAt(projectRoot(dir, dir))
	if err != nil {
		return err
	}
	if err := s.read(source{path: name, key: name, baseline: baseline}, text, NewBuffer()); err != nil {
		return fmt.Errorf("reading %s: %w", name, err)
	}
	return nil
}

// NewBuffer returns room for a window.
func NewBuffer() []byte { return make([]byte, windowSize) }

func (s *Scanner) read(from source, text io.Reader, buffer []byte) error {
	var w *window
	return windows(text, buffer, func(text string, binary, last bool) (int, error) {
		if binary && !from.committed {
			s.skip(Binary)
			return 0, nil
		}
		if w == nil {
			w = &window{at: position{1, 1, "\n"}, binary: binary}
			if head := text[:min(len(text), sniffSize)]; !strings.Contains(head, "\n") && strings.Count(head, "\r") > 1 {
				w.at.lineBreak = "\r"
			}
		}
		done := s.scanWindow(from, w, text, last)
		s.bytes.Add(int64(done))
		if last && !from.committed {
			s.files.Add(1)
		}
		return done, nil
	}, from.committed)
}

// A Piece is a stretch of a file. Its Text is good only during the visit.
type Piece struct {
	Text   string
	Line   int
	Binary bool
}

// Pieces visits a file of any size in pieces that overlap, so a secret may be seen twice.
func Pieces(file io.Reader, buffer []byte, visit func(Piece) error) error {
	line := 1
	return windows(file, buffer, func(text string, binary, last bool) (done int, err error) {
		err = visit(Piece{text, line, binary})
		if !last {
			done = len(text) - 2*margin
			done += strings.IndexByte(text[done:done+margin], '\n') + 1
			line += strings.Count(text[:done], "\n")
		}
		return done, err
	}, true)
}

// windows visits a text in UTF-8. visit returns how much of it the next window does not need.
// Unless binaries are wanted, only the start of one is visited.
func windows(text io.Reader, buffer []byte, visit func(text string, binary, last bool) (done int, err error), binaries bool) error {
	text = textfile.Reader(text)
	n, err := fill(text, buffer[:sniffSize])
	for binary := isBinary(buffer[:n]); ; {
		if err == nil && (binaries || !binary) {
			var more int
			more, err = fill(text, buffer[n:])
			n += more
		}
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return err
		}
		// A finding holds no part of the text, so the buffer can be reused without a copy.
		done, stop := visit(unsafe.String(&buffer[0], n), binary, last)
		if stop != nil || last || binary && !binaries {
			return stop
		}
		n = copy(buffer, buffer[done:n])
	}
}

// A window is what one stretch of a text needs to know of those before it. Offsets are from its start.
type window struct {
	at       position
	binary   bool
	own      int             // what begins before this was the last window's to report
	reported []event.Finding // by the last window, and reaching into this one
}

// scanWindow returns how much of text the next window does not need.
func (s *Scanner) scanWindow(from source, w *window, text string, last bool) (done int) {
	end := len(text)
	if !last {
		end -= margin
	}
	// An encoded blob can begin in the margin and hold its secret after it, so a finding is dropped only if it ends
	// there, or was reported.
	found := slices.DeleteFunc(s.find(text), func(f event.Finding) bool {
		return f.Start >= end || f.End <= w.own || slices.ContainsFunc(w.reported, func(old event.Finding) bool {
			return old.Kind == f.Kind && f.Start < old.End && old.Start < f.End
		})
	})
	if w.binary {
		found = Unmistakable(found)
	}
	s.add(from, w.at, text, found)
	if last {
		return len(text)
	}

	done = end - margin
	if i := strings.LastIndexByte(text[done-margin:done], '\n'); i >= 0 {
		done += i + 1 - margin
	}
	for i := 0; i < utf8.UTFMax && !utf8.RuneStart(text[done]); i++ {
		done--
	}
	w.at, w.own = w.at.after(text[:done]), end-done
	w.reported = slices.DeleteFunc(append(w.reported, found...), func(f event.Finding) bool { return f.End <= done })
	for i := range w.reported {
		w.reported[i].Start -= done
		w.reported[i].End -= done
	}
	return done
}
