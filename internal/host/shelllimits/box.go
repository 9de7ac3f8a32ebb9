package shelllimits

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

const (
	version = 1
	maxSize = 8 << 20
	// startsWithin is how long a shell may take to start after its call has been reported as running in the background.
	startsWithin = time.Minute
	// unlimitedFor is how long the note of an agent without limits waits. No event says that the user has declined a call.
	unlimitedFor = time.Hour
	// takenWithin is how long a call waits for the shell of another, which is about to start.
	takenWithin = time.Second
)

// A Box is the folder of one session's notes. It lies beside the startup file that refers to it, so that the two go together.
type Box string

// BoxBeside returns the box of a session whose shell runs a startup file.
func BoxBeside(startup, session string) Box {
	return Box(filepath.Join(filepath.Dir(startup), "agent-guard-"+Digest(session)[:8]))
}

func (b Box) script() string { return filepath.Join(string(b), "limit.sh") }
func (b Box) notes() string  { return filepath.Join(string(b), "notes.json") }

// A Note tells the shell of one call what its limits are.
type Note struct {
	Call  string `json:"call"`
	Agent string `json:"agent"`
	// Command is a digest.
	Command string `json:"command"`
	Limits
	Left time.Time `json:"left"`
	// Until is set once no event will end the note.
	Until time.Time `json:"until,omitzero"`
	// Taken means that its shell has started. One in a sandbox cannot say so.
	Taken bool `json:"taken,omitempty"`
}

// Digest stands for a command, which may hold a secret.
func Digest(command string) string {
	sum := sha256.Sum256([]byte(command))
	return hex.EncodeToString(sum[:16])
}

// Detach is for a call that has been reported as done while its shell may be yet to start.
func (n *Note) Detach(now time.Time) { n.Until = now.Add(startsWithin) }

func (n *Note) lapsed(now time.Time) bool {
	if n.Until.IsZero() {
		return !n.Any() && now.Sub(n.Left) > unlimitedFor
	}
	return n.Taken || now.After(n.Until)
}

type stored struct {
	Version int    `json:"v"`
	Notes   []Note `json:"notes"`
}

func (b Box) read(now time.Time) ([]Note, error) {
	data, err := disk.ReadFile(b.notes(), maxSize)
	if disk.IsAbsent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var file stored
	if json.Unmarshal(data, &file) != nil {
		return nil, fmt.Errorf("%s is damaged", b.notes())
	} else if file.Version > version {
		return nil, disk.Newer(b.notes())
	}
	return slices.DeleteFunc(file.Notes, func(n Note) bool { return n.lapsed(now) }), nil
}

// change replaces the file in one step, since a shell in a sandbox reads it without the lock.
func (b Box) change(now time.Time, edit func([]Note) []Note) error {
	lock, err := state.At(string(b)).Lock("lock")
	if err != nil {
		return err
	}
	defer lock.Close()
	before, err := b.read(now)
	if err != nil {
		return err
	}
	after := edit(slices.Clone(before))
	if slices.Equal(before, after) {
		return nil
	}
	data, err := json.Marshal(stored{version, after})
	if err != nil {
		return err
	}
	return disk.Replace(b.notes(), data, 0o600)
}

// Leave adds the note of a call that may run.
func (b Box) Leave(note Note) error {
	return b.change(note.Left, func(notes []Note) []Note {
		// A guard that is installed twice hears of each call twice.
		return append(slices.DeleteFunc(notes, func(n Note) bool { return n.Call == note.Call && n.Command == note.Command }), note)
	})
}

// End removes the note of a call that has a result. If the call goes on in the background, the note waits for its shell.
func (b Box) End(call string, background bool, now time.Time) error {
	return b.change(now, func(notes []Note) []Note {
		for i := range notes {
			if notes[i].Call == call && background {
				notes[i].Detach(now)
			}
		}
		return slices.DeleteFunc(notes, func(n Note) bool { return n.Call == call && !background })
	})
}

// Sweep removes the notes of agents that have ended. Their calls were declined, or stopped by the host.
func (b Box) Sweep(now time.Time, ended func(agent string) bool) error {
	return b.change(now, func(notes []Note) []Note {
		return slices.DeleteFunc(notes, func(n Note) bool { return n.Until.IsZero() && ended(n.Agent) })
	})
}

// Empty removes every note.
func (b Box) Empty() error { return os.RemoveAll(b.notes()) }

// ErrTwin means that a shell could not tell a call from another.
var ErrTwin = errors.New("another agent has the same command under way with other limits")

// Admits returns ErrTwin if a note could be mistaken for one whose shell is not known to have started.
func (b Box) Admits(note Note) error {
	const pause = 20 * time.Millisecond
	for waited := time.Duration(0); ; waited += pause {
		notes, err := b.read(note.Left)
		twin := slices.IndexFunc(notes, func(n Note) bool {
			return !n.Taken && n.Command == note.Command && n.Agent != note.Agent && n.Limits != note.Limits
		})
		if twin < 0 {
			return err
		} else if max(0, note.Left.Sub(notes[twin].Left))+waited >= takenWithin {
			return ErrTwin
		}
		time.Sleep(pause)
	}
}

// Take returns the limits of the shell with a command line. A command that has no note may have been rewritten by another
// hook, so it gets the lowest limits of all the calls that are under way.
func (b Box) Take(line string, now time.Time) (Limits, error) {
	notes, err := b.read(now)
	commands := commandsIn(line)
	own := func(n Note) bool { return slices.Contains(commands, n.Command) }
	waiting := func(n Note) bool { return own(n) && !n.Taken }
	for _, fits := range []func(Note) bool{waiting, own, func(Note) bool { return true }} {
		found := slices.DeleteFunc(slices.Clone(notes), func(n Note) bool { return !fits(n) })
		if len(found) == 0 {
			continue
		}
		if len(found) == 1 && waiting(found[0]) { // of two alike, it is not known which has started
			b.markTaken(found[0], now)
		}
		var limits Limits
		for _, n := range found {
			limits = limits.narrowedBy(n.Limits)
		}
		return limits, nil
	}
	return Limits{}, err
}

func (b Box) markTaken(taken Note, now time.Time) {
	_ = b.change(now, func(notes []Note) []Note { // a sandbox forbids it, and the note then stays until its call ends
		for i, n := range notes {
			notes[i].Taken = n.Taken || n.Call == taken.Call && n.Command == taken.Command
		}
		return notes
	})
}
