package undo

import (
	"bytes"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/jsontree"
)

// The files that undo adds to a session's ledger: when its calls could change what, and where this turn has a checkpoint.
const (
	callsEnding = ".changes"
	turnEnding  = ".turn"
)

const (
	// idleLimit is how long a session that has not said that it ended counts as running.
	idleLimit = 24 * time.Hour
	// clockLag is how far a file's time may be behind the clock.
	clockLag = int64(10 * time.Millisecond)
	// maxCalls is far more than the longest session writes, and callsTail is where the start of a call is looked for.
	maxCalls  = 256 << 20
	callsTail = 256 << 10
)

// A Call is a stretch of time in which a session could change files. Times are in Unix nanoseconds.
type Call struct {
	Key     string
	Project Path
	// Paths are what it names, each with all beneath it.
	Paths []Path
	// Programs, Lasting and Returns are those of effects.Unseen.
	Programs, Lasting, Returns bool
	// Asked means that it was put to a person. Hosts report a yes, and never a no.
	Asked bool
	// Losses are the ids of its saves that hold an only copy.
	Losses []string

	// End is 0 if the host has not said that it returned. Over is when its turn or its session ended, or else 0.
	Start, End, Over int64
	// left has a mark of how each of Paths was when it returned.
	left []string
}

// Spans reports whether it was running, for certain, at a file's time.
func (c *Call) Spans(changed int64) bool { return c.Start-clockLag <= changed && changed < c.End }

// seemsRefused reports whether a person was asked, and nothing has been heard of the call since.
func (c *Call) seemsRefused() bool { return c != nil && c.Asked && c.End == 0 }

// mayHaveChanged reports whether it can have changed a file with these names at some time, with the benefit of the doubt.
func (c *Call) mayHaveChanged(names []Path, changed int64) bool {
	if !c.Programs || c.seemsRefused() {
		return c.Spans(changed) && slices.ContainsFunc(names, c.Names)
	}
	end := c.End
	if end == 0 && c.Over != 0 && !c.Lasting {
		end = c.Over
	} else if end == 0 || c.Lasting {
		end = math.MaxInt64
	}
	return c.Start-clockLag <= changed && changed < end
}

// Names reports whether a path is among its own, or beneath one.
func (c *Call) Names(path Path) bool {
	return slices.ContainsFunc(c.Paths, path.Within)
}

// Left reports whether a file may be as the call left it.
func (c *Call) Left(path Path, stamp Stamp) bool {
	for i, own := range c.Paths[:min(len(c.Paths), len(c.left))] {
		if own == path {
			return c.left[i] == stamp.mark()
		}
	}
	return true
}

func (s Stamp) mark() string {
	return strconv.FormatInt(s.Size, 10) + "-" + strconv.FormatInt(s.Changed, 10)
}

func callsOf(session string) state.Name { return state.Sessions.OfSession(session) + callsEnding }

func lineAbout(key string) *jsontree.Writer {
	var line jsontree.Writer
	line.Int("v", formatVersion)
	line.String("call", key)
	return &line
}

// note drops a line that cannot be written: what the call changes is then not taken for the session's own.
func (s Store) note(session string, line *jsontree.Writer) {
	_ = s.State.AppendLines(callsOf(session), append(line.Bytes(), '\n'))
}

// Begin notes that a call is about to run.
func (s Store) Begin(session string, c Call) {
	line, paths := lineAbout(c.Key), make([]string, len(c.Paths))
	for i, path := range c.Paths {
		paths[i] = path.encoded()
	}
	line.Int("start", time.Now().UnixNano())
	line.String("project", c.Project.encoded())
	line.Strings("paths", paths)
	line.Flag("programs", c.Programs)
	line.Flag("lasting", c.Lasting)
	line.Flag("returns", c.Returns)
	line.Flag("asked", c.Asked)
	line.Strings("losses", c.Losses)
	s.note(session, line)
}

// Finish notes that a call has returned, and returns it. It returns nil for one that could change nothing.
func (s Store) Finish(session, key string) *Call {
	data, _ := disk.View(s.State.Path(callsOf(session)), maxCalls) // often there is none
	data = data[max(0, len(data)-callsTail):]
	start := lineAbout(key).Bytes()
	at := bytes.LastIndex(data, start[:len(start)-1])
	if at < 0 {
		return nil
	}
	text, _, _ := bytes.Cut(data[at:], []byte("\n"))
	calls := readCalls(text)
	if len(calls) == 0 {
		return nil
	}
	call, line := calls[0], lineAbout(key)
	for _, path := range call.Paths {
		stat, _ := machine.Stat(string(path))
		call.left = append(call.left, StampOf(stat).mark())
	}
	line.Int("end", time.Now().UnixNano())
	line.Strings("left", call.left)
	s.note(session, line)
	if call.Programs {
		s.advanceFileClock(callsOf(session))
	}
	return call
}

// advanceFileClock keeps what is written next from being dated within the call. Files are dated by a clock that lags,
// which recent Linux brings up to date when a file that has just been looked at is changed again.
func (s Store) advanceFileClock(name state.Name) {
	if path := s.State.Path(name); s.State.Writable() && machine.Lstat(path) == world.File {
		_ = os.Chmod(path, 0o600) // without it, only a few milliseconds are in doubt
	}
}

// Calls returns those of a session, in order.
func (s Store) Calls(session string) []*Call {
	data, _ := s.State.Read(callsOf(session), maxCalls) // without them, nothing is the session's own
	return readCalls(data)
}

func readCalls(data []byte) (calls []*Call) {
	open, turnStart := map[string]*Call{}, 0
	for text := range bytes.Lines(data) {
		line, err := jsontree.Parse(text)
		number := func(key string) int64 {
			n, _ := strconv.ParseInt(line.Get(key).Text, 10, 64) // one that is not there is 0
			return n
		}
		switch key := line.Get("call").Text; {
		case err != nil || number("v") != formatVersion:
		case number("start") != 0:
			open[key] = callIn(line)
			open[key].Start = number("start")
			calls = append(calls, open[key])
		case open[key] != nil:
			open[key].End, open[key].left = number("end"), line.Get("left").Texts()
		case key == "":
			for _, call := range calls[turnStart:] {
				call.Over = max(number("turn"), number("ended"))
			}
			turnStart = len(calls)
		}
	}
	return calls
}

func callIn(line jsontree.Value) *Call {
	c := &Call{
		Key: line.Get("call").Text, Losses: line.Get("losses").Texts(), Asked: line.Get("asked").IsTrue(),
		Programs: line.Get("programs").IsTrue(), Lasting: line.Get("lasting").IsTrue(), Returns: line.Get("returns").IsTrue(),
	}
	// A path that cannot be read names nothing.
	_ = c.Project.UnmarshalText([]byte(line.Get("project").Text))
	for _, text := range line.Get("paths").Texts() {
		var path Path
		_ = path.UnmarshalText([]byte(text))
		c.Paths = append(c.Paths, path)
	}
	return c
}

// A callIndex finds the call that a save came before, and reads each session's calls once.
type callIndex map[string]map[string][]*Call

func (known callIndex) after(s Store, save *Save) *Call {
	if known[save.Session] == nil {
		known[save.Session] = map[string][]*Call{}
		for _, call := range s.Calls(save.Session) {
			known[save.Session][call.Key] = append(known[save.Session][call.Key], call)
		}
	}
	var last *Call // of a call that was announced twice, only the second has an end
	for _, call := range known[save.Session][save.Call] {
		if last = call; call.End >= save.Time.UnixNano() {
			break
		}
	}
	return last
}

// OthersCalls returns those of the other sessions that have made one since a time.
func (s Store) OthersCalls(session string, since time.Time) (calls []*Call) {
	for _, entry := range s.State.List(state.Sessions) {
		other, isCalls := strings.CutSuffix(entry.Name(), callsEnding)
		if !isCalls || callsOf(other) == callsOf(session) {
			continue
		}
		if info, err := entry.Info(); err == nil && info.ModTime().UnixNano() >= since.UnixNano()-clockLag {
			calls = append(calls, s.Calls(other)...)
		}
	}
	return calls
}
