package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/printable"
)

const (
	formatVersion = 1
	// MaxInWindow is how many messages each occasion gets in a window, so that a flood of one kind drowns no other.
	MaxInWindow = 5
	window      = 15 * time.Minute
	// repeatAfter is how long a message that only repeats one is dropped.
	repeatAfter = time.Hour
	// Patience is how long a command may run.
	Patience = 30 * time.Second
)

// A record is what the state keeps.
type record struct {
	Version int      `json:"v"`
	Sent    []sent   `json:"sent,omitempty"`
	Skipped int      `json:"skipped,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
}

type sent struct {
	Occasion Occasion  `json:"event"`
	Key      string    `json:"key"`
	Time     time.Time `json:"time"`
}

// A Failure is the last delivery's, until one succeeds.
type Failure struct {
	Time  time.Time `json:"time"`
	Cause string    `json:"cause"`
}

func read(store state.Folder) (r record, err error) {
	data, err := disk.ReadVersioned(store.Path(state.Notified), 1<<20, formatVersion)
	if errors.Is(err, disk.ErrNewer) {
		return r, err
	}
	if json.Unmarshal(data, &r) != nil {
		r = record{} // at worst, a message comes twice
	}
	return r, nil
}

func update(store state.Folder, change func(*record)) error {
	lock, err := store.Lock(state.NotifiedLock)
	if err != nil {
		return err
	}
	defer lock.Close()
	r, err := read(store)
	if err != nil {
		return err
	}
	change(&r)
	r.Version = formatVersion
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return store.Replace(state.Notified, append(data, '\n'))
}

// LastFailure is nil if the last message was delivered, or there has been none.
func LastFailure(store state.Folder) *Failure {
	r, _ := read(store)
	return r.Failure
}

// NoteResult keeps a failure for doctor, and clears it with a nil error.
func NoteResult(store state.Folder, now time.Time, failure error) error {
	return update(store, func(r *record) {
		if r.Failure = nil; failure != nil {
			r.Failure = &Failure{now, failure.Error()}
		}
	})
}

// admit reports whether a message is due, and gives it the number of those that were held back.
func (r *record) admit(request *Request) bool {
	now := request.Time
	r.Sent = slices.DeleteFunc(r.Sent, func(s sent) bool { return now.Sub(s.Time).Abs() > repeatAfter })
	recent := 0
	for _, s := range r.Sent {
		if s.Occasion == request.Occasion && s.Key == request.Key {
			return false
		} else if s.Occasion == request.Occasion && now.Sub(s.Time) < window {
			recent++
		}
	}
	if recent >= MaxInWindow {
		r.Skipped++
		return false
	}
	r.Sent, request.Skipped, r.Skipped = append(r.Sent, sent{request.Occasion, request.Key, now}), r.Skipped, 0
	return true
}

// A Courier delivers messages.
type Courier struct {
	Store    state.Folder
	Commands [][]string
	Home     string
	// Mask takes secrets out of what a failed command has said.
	Mask     func(string) string
	Patience time.Duration
}

// Deliver runs each command with a message, unless the rate holds it back. A test is never held back.
func (c Courier) Deliver(ctx context.Context, request Request) error {
	due := true // where the rate cannot be kept, too many messages are better than none
	if request.Occasion != Test {
		_ = update(c.Store, func(r *record) { due = r.admit(&request) })
	}
	if !due {
		return nil
	}
	request.Version, request.Text = formatVersion, request.sentence()
	data, err := json.Marshal(request.Message)
	if err != nil {
		return err
	}
	for _, command := range c.Commands {
		err = errors.Join(err, c.run(ctx, command, append(data, '\n')))
	}
	return errors.Join(err, NoteResult(c.Store, request.Time, err))
}

func (c Courier) run(ctx context.Context, command []string, input []byte) error {
	program, err := Program(command, c.Home)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, c.Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program)
	for _, arg := range command[1:] {
		cmd.Args = append(cmd.Args, places.Expand(arg, c.Home))
	}
	var complaint lastWords
	cmd.Stdin, cmd.Stderr, cmd.Dir, cmd.Env = bytes.NewReader(input), &complaint, c.Home, environment(os.Getenv)
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	switch err := cmd.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // it has left something running, as it may
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s did not end within %s, and was killed", program, c.Patience)
	default:
		said := printable.Clip(strings.Join(strings.Fields(c.Mask(string(complaint))), " "), 300)
		return fmt.Errorf("%s: %w%s", program, err, strings.TrimSuffix(": "+said, ": "))
	}
}

// lastWords keeps the end of what a command prints, however much that is.
type lastWords []byte

func (w *lastWords) Write(data []byte) (int, error) {
	const most = 4 << 10
	*w = append(*w, data...)
	*w = (*w)[max(0, len(*w)-most):]
	return len(data), nil
}
