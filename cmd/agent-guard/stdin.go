package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// inputPatience is long for a host, which writes as soon as it has started a hook. A script with an idle pipe waits it out.
const inputPatience = 3 * time.Second

// An input is what standard input holds for a binary that was started with no arguments.
type input uint8

const (
	noInput   input = iota // a terminal, or a stream that has ended empty
	someInput              // a payload
	idleInput              // a stream that is open and silent, on which a payload may yet come
)

// awaitInput waits until a pipe or socket has something to read or has ended, and reads none of it.
func awaitInput(file *os.File, patience time.Duration) input {
	info, err := file.Stat()
	switch {
	case err != nil, info.Mode()&fs.ModeCharDevice != 0, info.Mode().IsRegular() && info.Size() == 0:
		return noInput
	case info.Mode().IsRegular():
		return someInput
	}
	watched := []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLIN}}
	for end := time.Now().Add(patience); watched[0].Revents == 0; { // a signal ends a poll early
		left := time.Until(end)
		if left <= 0 {
			return idleInput
		}
		if _, err := unix.Poll(watched, int(left.Milliseconds())+1); err != nil && !errors.Is(err, unix.EINTR) {
			return idleInput
		}
	}
	if waiting, err := unix.IoctlGetInt(int(file.Fd()), fionread()); err == nil && waiting == 0 {
		return noInput
	}
	return someInput
}

// startedAsHook reports whether a binary with no arguments has been given a payload. If one may yet come,
// it exits with the code that blocks a call: help and a success would look like an allow.
func startedAsHook() bool {
	found := awaitInput(os.Stdin, inputPatience)
	if found == idleInput {
		fmt.Fprintf(os.Stderr, "agent-guard: no command was given, and no event came on standard input within %s. "+
			"For the commands, run: agent-guard help\n", inputPatience)
		os.Exit(int(exitError))
	}
	return found == someInput
}

// fionread is the request for the number of bytes that wait to be read. Package unix has no one name for it.
func fionread() uint {
	if runtime.GOOS == "linux" {
		return 0x541b
	}
	return 0x4004667f
}
