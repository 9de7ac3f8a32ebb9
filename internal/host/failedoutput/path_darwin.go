package failedoutput

import (
	"bytes"
	"os"
	"syscall"
	"unsafe"
)

// pathOf returns a name under which a file that is open only for writing can be read.
func pathOf(file *os.File) (string, error) {
	var name [1024]byte // MAXPATHLEN
	if _, _, errno := syscall.Syscall(syscall.SYS_FCNTL, file.Fd(), syscall.F_GETPATH, uintptr(unsafe.Pointer(&name[0]))); errno != 0 {
		return "", errno
	}
	path, _, _ := bytes.Cut(name[:], []byte{0})
	return string(path), nil
}
