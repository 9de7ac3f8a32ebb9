package process

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// GatherCode asks the kernel to keep this program's code in huge pages. Each later run then maps it with a few page faults,
// and not with a hundred. It takes some milliseconds if there is something to do. A kernel that cannot do it declines.
func GatherCode() {
	maps, err := os.Open("/proc/self/maps")
	if err != nil {
		return
	}
	defer func() { _ = maps.Close() }()
	var start, end uintptr
	if _, err := fmt.Fscanf(maps, "%x-%x r-xp", &start, &end); err == nil {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, (end-start)/hugePage*hugePage, unix.MADV_COLLAPSE)
	}
}
