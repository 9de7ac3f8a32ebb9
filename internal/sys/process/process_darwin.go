package process

import (
	"bytes"
	"encoding/binary"
	"time"

	"golang.org/x/sys/unix"
)

// startOf reads the number of arguments, the program's path, the arguments and then the environment.
func startOf(pid int) (args, environ []string) {
	const countSize = 4
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < countSize {
		return nil, nil
	}
	_, rest, _ := bytes.Cut(data[countSize:], []byte{0})
	words := split(bytes.TrimLeft(rest, "\x00")) // the path is padded
	count := min(int(binary.NativeEndian.Uint32(data)), len(words))
	return words[:count], words[count:]
}

// Parent is 0 if it is not known.
func Parent(pid int) int {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return int(info.Eproc.Ppid)
}

// ChildrenCPU is not known here.
func ChildrenCPU(int) time.Duration { return 0 }
