package status

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	maxInput = 1 << 20
	// A script may have inherited a pipe on which nothing ever comes. A bar is about to write.
	scriptPatience = 30 * time.Millisecond
	barPatience    = 250 * time.Millisecond
)

// A Session is what Claude Code tells the command of its status bar. The zero value stands for a script.
type Session struct {
	ID        string `json:"session_id"`
	Cwd       string `json:"cwd"`
	Workspace struct {
		Project string `json:"project_dir"`
	} `json:"workspace"`

	// InBar means that the line is for that bar.
	InBar bool `json:"-"`
	// Direct means that the client itself wrote this, which it does on a socket where a script would use a pipe.
	Direct bool `json:"-"`
}

// ReadSession takes what comes in good time, and leaves a terminal alone.
func ReadSession(input *os.File, inBar bool) Session {
	patience := scriptPatience
	if inBar {
		patience = barPatience
	}
	var session Session
	info, err := input.Stat()
	if err != nil || info.Mode()&fs.ModeCharDevice != 0 {
		return Session{InBar: inBar}
	}
	if json.NewDecoder(io.LimitReader(timedReader{input, time.Now().Add(patience)}, maxInput)).Decode(&session) != nil {
		return Session{InBar: inBar}
	}
	session.InBar = inBar || session.ID != ""
	session.Direct = session.Workspace.Project != "" && info.Mode()&fs.ModeSocket != 0
	return session
}

// A timedReader waits until a deadline. What has already come is read however late it is.
// An inherited descriptor blocks, so the file's own deadline would have no effect.
type timedReader struct {
	file     *os.File
	deadline time.Time
}

func (r timedReader) Read(buffer []byte) (int, error) {
	for {
		wait := max(0, time.Until(r.deadline).Milliseconds())
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(r.file.Fd()), Events: unix.POLLIN}}, int(wait))
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return 0, err
		case ready == 0:
			return 0, os.ErrDeadlineExceeded
		default:
			return r.file.Read(buffer)
		}
	}
}
