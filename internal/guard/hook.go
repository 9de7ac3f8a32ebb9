package guard

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"agent-guard/event"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/process"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/textfile"
)

const (
	// deadline is half the timeout that install gives the host, which would let the call run.
	deadline = 5 * time.Second
	// lastAnswer is how long after the start an answer stops waiting for the log.
	lastAnswer = 8 * time.Second
	// maxPayload is far above the largest that a host has been seen to send.
	maxPayload = 64 << 20
)

// Hook answers one event on standard input in the dialect of a host, named as after --host, and ends the process.
// Whatever goes wrong, an unknown host included, it answers: a call is denied with the cause, and any other event gets a warning.
func Hook(host string) {
	h := &hook{
		host: host, world: world.Real{}, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, exit: os.Exit, deadline: deadline,
	}
	h.places, h.fault = places.Find(os.Getenv)
	h.run()
}

// ReadPayload reads the input of a host's hook for [Check].
func ReadPayload(host string, stdin io.Reader) (event.Event, error) {
	payload, err := readPayload(host, stdin, os.Getenv)
	return payload.Event, err
}

// A hook is one run of the process.
type hook struct {
	host           string
	world          world.World
	places         places.Places
	fault          error
	stdin          io.Reader
	stdout, stderr io.Writer
	exit           func(code int)
	deadline       time.Duration
	// patience is how long an answer waits for the log, or zero to wait until lastAnswer.
	patience time.Duration

	start time.Time
	// afterwards runs once a verdict has been written.
	afterwards func(event.Outcome)
	// payload is shared with the timer, and answered says which of the two has the word.
	payload  atomic.Pointer[host.Payload]
	answered atomic.Bool
}

func (h *hook) run() {
	h.start, h.host = h.world.Now(), cmp.Or(h.host, hosts.Default)
	timer := time.AfterFunc(h.deadline, h.miss)
	defer timer.Stop()
	debug.SetPanicOnFault(true) // a mapped file that somebody cuts short is then a failure like any other
	defer func() {
		if cause := recover(); cause != nil {
			h.afterwards = nil
			h.answered.Store(false)
			h.fail(panicError(cause))
		}
	}()
	payload, err := readPayload(h.host, h.stdin, h.world.Getenv)
	h.payload.Store(payload)
	if err = errors.Join(err, h.fault); err != nil {
		h.fail(err)
		return
	}
	g := &guard{world: h.world, places: h.places, store: state.At(h.places.State), deadline: h.deadline, event: payload.Event}
	outcome, err := g.handle()
	switch {
	case err != nil:
		h.fail(err)
	case h.answered.CompareAndSwap(false, true):
		h.afterwards = g.finish
		h.answerAfter(payload, func() event.Outcome { return g.record(outcome, h.start) },
			func() event.Outcome { return g.afterLogging(outcome, errors.New("it takes too long")) })
	default:
		time.Sleep(h.deadline) // the timer is answering, and will end the process
	}
}

// finish comes after the answer. An event that is rare and slow anyway makes the calls that follow it quicker.
func (g *guard) finish(outcome event.Outcome) {
	g.tell(outcome)
	if outcome.Verdict == event.Allow && (g.event.Kind == event.SessionStart || g.tookCheckpoint) {
		process.GatherCode()
	}
}

func readPayload(host string, stdin io.Reader, getenv func(string) string) (*host.Payload, error) {
	data, err := disk.ReadAll(stdin, maxPayload)
	if errors.Is(err, disk.ErrTooLarge) {
		err = fmt.Errorf("the payload is over the limit of %d MiB", maxPayload>>20)
	}
	if !bytes.HasPrefix(data, []byte("{")) { // the decoder costs a fiftieth of a call
		data = textfile.UTF8(data)
	}
	payload, parseErr := hosts.Parse(host, data, getenv)
	if err == nil {
		err = parseErr
	}
	return payload, err
}

// answerAfter answers with what logging returns, or with what late does if that hangs:
// a host that tires of waiting lets the call run.
func (h *hook) answerAfter(payload *host.Payload, logging, late func() event.Outcome) {
	var once sync.Once
	// It ends after the deadline's timer, so the runtime need not wake another thread for it.
	timer := time.AfterFunc(cmp.Or(h.patience, h.start.Add(lastAnswer).Sub(h.world.Now())), func() {
		once.Do(func() { h.answer(payload, late()) })
	})
	defer timer.Stop()
	outcome := logging()
	once.Do(func() { h.answer(payload, outcome) })
}

func (h *hook) answer(payload *host.Payload, outcome event.Outcome) {
	stdout, stderr, code := payload.Reply(outcome)
	if len(stderr) > 0 {
		_, _ = h.stderr.Write(stderr) // the exit code denies all the same
	}
	if len(stdout) > 0 {
		if _, err := h.stdout.Write(stdout); err != nil && outcome.Verdict != event.Allow {
			_, _, code = payload.Reply(event.Outcome{Verdict: event.Deny}) // a question that was not delivered must not pass
		}
	}
	if h.afterwards != nil {
		h.afterwards(outcome)
	}
	h.exit(code)
}
