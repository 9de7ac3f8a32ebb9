package startup

import (
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

// prepareHeap has a second processor fault in the memory that a call is about to use, which otherwise comes a page at a time.
// The stack has just been allocated, so the heap goes on behind it. The request changes no content, so a wrong guess costs only time.
func prepareHeap() {
	const populateWrite, page, skipped, length = 23, 4 << 10, 64 << 10, 640 << 10
	if runtime.NumCPU() == 1 {
		return
	}
	var onStack byte
	start := uintptr(unsafe.Pointer(&onStack))&^(page-1) + skipped
	go func() {
		_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, length, populateWrite)
		time.Sleep(time.Second) // the first timer sets up the runtime's poller, which the hook's deadline would otherwise wait for
	}()
}
