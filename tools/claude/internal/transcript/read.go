package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/host"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/textfile"
)

// environment is that of a hook in a project.
func environment(project, entrypoint string) func(string) string {
	return func(name string) string {
		switch {
		case name == "CLAUDE_PROJECT_DIR":
			return project
		case name == "CLAUDE_CODE_ENTRYPOINT":
			return entrypoint
		case name == "CLAUDE_CODE_SESSION_ATTENDED" && entrypoint == "sdk-cli":
			return "0"
		}
		return ""
	}
}

// read puts the steps of all of a session's agents in the order in which they happened.
func (s *session) read() *host.Conversation {
	c := &host.Conversation{}
	var threads []*thread
	// The main thread comes first: it names the project, and it owns a call that a forked subagent has a copy of.
	calls := map[string]*call{}
	for _, path := range slices.SortedFunc(slices.Values(s.files), s.compare) {
		t := newThread(path, path != s.Main, calls)
		t.read(c)
		threads = append(threads, t)
	}
	c.ID = cmp.Or(c.ID, strings.TrimSuffix(filepath.Base(s.Main), ending))
	for _, t := range slices.Clone(threads) {
		for _, p := range t.progress {
			threads = p.join(threads, calls)
		}
	}
	for _, t := range threads {
		if t.agent != "" {
			t.learnFromStarter()
		}
	}
	for _, t := range threads {
		c.Steps = append(c.Steps, t.steps(c, s.Main, threads)...)
	}
	slices.SortStableFunc(c.Steps, func(a, b *host.Step) int {
		return cmp.Or(a.Time.Compare(b.Time), s.compare(a.Path, b.Path), a.Line-b.Line)
	})
	return c
}

func (s *session) compare(a, b string) int {
	return cmp.Or(s.rank(a)-s.rank(b), strings.Compare(a, b))
}

func (s *session) rank(path string) int {
	if path == s.Main {
		return 0
	}
	return 1
}

// A line is one record of a file.
type line struct {
	jsontree.Value
	source []byte
	err    error
}

// raw is a value of the line as it was written.
func (l line) raw(v jsontree.Value) []byte { return bytes.Clone(l.source[v.Start:v.End]) }

// linesOf numbers a file's lines from 1. An error of the whole file has the number 0.
func linesOf(path string) iter.Seq2[int, line] {
	return func(yield func(int, line) bool) {
		file, err := disk.Open(path)
		if err != nil {
			yield(0, line{err: errors.Unwrap(err)})
			return
		}
		defer file.Close()
		reader := bufio.NewReaderSize(textfile.Reader(io.NewSectionReader(file, 0, file.Size())), 256<<10)
		for number := 1; err == nil; number++ {
			var l line
			if l.source, err = reader.ReadBytes('\n'); err != nil && !errors.Is(err, io.EOF) {
				yield(0, line{err: errors.Unwrap(err)})
				return
			}
			if l.source = bytes.TrimSpace(l.source); len(l.source) == 0 {
				continue
			}
			l.Value, l.err = jsontree.Parse(l.source)
			if !yield(number, l) {
				return
			}
		}
	}
}
