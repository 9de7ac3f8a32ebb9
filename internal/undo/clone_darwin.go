package undo

import (
	"os"

	"golang.org/x/sys/unix"
)

// clone makes a new file that shares the blocks of another, which APFS can.
func clone(source *os.File, to string) bool {
	return unix.Fclonefileat(int(source.Fd()), unix.AT_FDCWD, to, unix.CLONE_NOOWNERCOPY) == nil
}
