package failedoutput

import (
	"os"
	"strconv"
)

// pathOf returns a name under which a file that is open only for writing can be read.
func pathOf(file *os.File) (string, error) {
	return "/proc/self/fd/" + strconv.Itoa(int(file.Fd())), nil
}
