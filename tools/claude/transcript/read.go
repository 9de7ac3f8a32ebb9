package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
)

// A Step is one event of a session.
type Step struct {
	Time time.Time
	Path string
	Line int
	// ID is the same in each file that has this step: a fork begins with a copy of the conversation.
	ID string
	// Refused marks a call that a person, a permission rule or a hook stopped at the time.
	Refused bool
	Payload []byte

	entrypoint string
}

// A Gap is a line, or with Line 0 a file, that could not be used.
type Gap struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func (g Gap) String() string {
	if g.Line == 0 {
		return g.Path + ": " + g.Message
	}
	return fmt.Sprintf("%s:%d: %s", g.Path, g.Line, g.Message)
}

// A Conversation is a session as a hook would have seen it.
type Conversation struct {
	// ID is the session's, and Project the folder in which it began.
	ID, Project string
	Steps       []*Step
	Agents      int
	Gaps        []Gap
}

// Getenv is the environment of the hook for a step.
func (c *Conversation) Getenv(step *Step) func(string) string {
	return func(name string) string {
		switch {
		case name == "CLAUDE_PROJECT_DIR":
			return c.Project
		case name == "CLAUDE_CODE_ENTRYPOINT":
			return step.entrypoint
		case name == "CLAUDE_CODE_SESSION_ATTENDED" && step.entrypoint == "sdk-cli":
			return "0"
		}
		return ""
	}
}

// Read puts the steps of all of a session's agents in the order in which they happened.
func (s *Session) Read() *Conversation {
	c := &Conversation{}
	var threads []*thread
	// The main thread comes first: it names the project, and it owns a call that a forked subagent has a copy of.
	calls := map[string]*call{}
	for _, path := range slices.SortedFunc(slices.Values(s.files), func(a, b string) int { return cmp.Or(s.rank(a)-s.rank(b), strings.Compare(a, b)) }) {
		t := newThread(path, path != s.Main, calls)
		t.read(c)
		threads = append(threads, t)
	}
	c.ID = cmp.Or(c.ID, strings.TrimSuffix(filepath.Base(s.Main), ending))
	for _, t := range threads {
		if t.agent != "" && len(t.moments) > 0 {
			c.Agents++
		}
		c.Steps = append(c.Steps, t.steps(c, s.Main, threads)...)
	}
	slices.SortStableFunc(c.Steps, func(a, b *Step) int { return a.Time.Compare(b.Time) })
	return c
}

func (s *Session) rank(path string) int {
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
		reader := bufio.NewReaderSize(io.NewSectionReader(file, 0, file.Size()), 256<<10)
		for number := 1; err == nil; number++ {
			var l line
			if l.source, err = reader.ReadBytes('\n'); err != nil && !errors.Is(err, io.EOF) {
				yield(0, line{err: errors.Unwrap(err)})
				return
			}
			if l.source = bytes.TrimSpace(bytes.TrimPrefix(l.source, []byte("\xef\xbb\xbf"))); len(l.source) == 0 {
				continue
			}
			l.Value, l.err = jsontree.Parse(l.source)
			if !yield(number, l) {
				return
			}
		}
	}
}
